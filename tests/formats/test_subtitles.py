import re
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ppnmt_cli.errors import UserError
from ppnmt_cli.formats.document import ReadOptions
from ppnmt_cli.formats.subtitles import Subtitles
from ppnmt_cli.segments import Translation

VTT = """WEBVTT - a title

STYLE
::cue { color: red }

NOTE keep this

intro
00:01.000 --> 00:02.000 line:0 align:start
<v Kim>Salt &amp; pepper <00:01.500>are <b>here</b>.
"""


def srt(*cues):
    return "".join(f"{n}\n00:00:{n:02},000 --> 00:00:{n:02},900\n{cue}\n\n" for n, cue in enumerate(cues, 1))


def sources(text):
    return [segment.display() for segment in Subtitles(text.encode(), "a.srt").segments]


def translate(text, *targets):
    """In a target, {0} is the segment's first code."""
    document = Subtitles(text.encode(), "a.srt")
    translations = [
        Translation(segment, target.format(*filter(lambda char: char >= "\U00100000", segment.text)))
        for segment, target in zip(document.segments, targets, strict=True)
    ]
    return document.write(translations, "de").decode()


def test_a_sentence_that_spans_cues_is_translated_whole_and_shared_out():
    text = srt("<i>They had to put</i>", "the concert off.")
    assert sources(text) == ["They had to put the concert off."]
    assert translate(text, "Sie mussten das Konzert verschieben.") == srt(
        "<i>Sie mussten das</i>", "Konzert verschieben."
    )


def test_speakers_and_finished_sentences_stay_apart():
    assert sources(srt("- Who is it?\n- Me.", "Ask Dr.", "Okafor.")) == ["Who is it?", "Me.", "Ask Dr. Okafor."]


def test_a_long_pause_ends_a_sentence():
    assert len(sources(srt("We waited", "and waited.").replace("00:00:02", "00:09:02"))) == 2


def test_a_pair_that_is_shared_out_is_closed_in_each_cue():
    result = translate(srt("It is <b>very</b> cold", "out there."), "Es ist {0}sehr sehr sehr kalt{1} hier.")
    assert result == srt("Es ist <b>sehr sehr sehr</b>", "<b>kalt</b> hier.")


def test_webvtt_keeps_its_blocks_settings_and_escapes():
    assert sources(VTT) == ["Salt & pepper are <b>here</b>."]
    expected = VTT.partition("<v Kim>")[0] + "<v Kim>Salz &amp; Pfeffer <00:01.500>sind &lt;3 <b>hier</b>.\n"
    assert translate(VTT, "Salz & Pfeffer sind <3 {0}hier{1}.") == expected


@pytest.mark.parametrize("text", [VTT, "\ufeff" + srt("{\\an8}One.", "42", "♪").replace("\n", "\r\n"), "", "WEBVTT\n"])
def test_an_identity_translation_gives_back_the_file(text):
    document = Subtitles(text.encode(), "a.srt")
    assert document.write([Translation(each, each.text) for each in document.segments], "de") == text.encode()


@pytest.mark.parametrize(
    ("text", "line"), [(srt("One.", "Two.").replace("02,000 -->", "02,000 ->"), 6), ("Just some prose.\n", 1)]
)
def test_a_broken_file_is_refused_with_its_line(text, line):
    with pytest.raises(UserError, match=rf"a\.srt:{line}: "):
        sources(text)


lines = st.sampled_from(["we go on", "<i>and on</i>", "- Stop.", "<i>over", "two lines</i>", "Done.", "{\\an8}up here"])


@given(
    st.lists(st.lists(lines, min_size=1, max_size=3).map("\n".join), max_size=8),
    st.lists(st.sampled_from(["eins", "zwei,", "Donaudampfschiff", "?"]), min_size=1, max_size=12),
)
def test_times_tags_and_words_hold_for_any_translation(cues, words):
    rolls_up = any(cue.split("\n")[0] in before.split("\n") for before, cue in pairwise(cues))
    count = len(sources(srt(*cues)))
    result = translate(srt(*cues), *[" ".join(words)] * count)
    blocks = [block.split("\n", 2) for block in result.split("\n\n")[:-1]]
    assert srt(*(block[2] for block in blocks)) == result
    tags = r"<[^>]*>|\{[^}]*\}"
    if rolls_up:
        return
    assert [re.findall(tags, block[2]) for block in blocks] == [re.findall(tags, cue) for cue in cues]
    assert re.findall(r"eins|zwei,|Donaudampfschiff|\?", result) == words * count


def opened(text, **options):
    return Subtitles(text.encode(), "a.srt", ReadOptions(source_lang="en", **options))


@pytest.mark.parametrize(
    ("cues", "expected"),
    [
        (["FRANK: One\nDR. GRACE: two."], [("FRANK", "One"), ("DR. GRACE", "two.")]),
        (["Ann: One. Tom: Two.", "Six."], [("Ann", "One."), ("Tom", "Two."), ("", "Six.")]),
        (["ANN: One.\nTwo.\n- Six."], [("ANN", "One."), ("ANN", "Two."), ("", "Six.")]),
        (["<v.loud Ann Lee>One</v> <v Tom>two</v>"], [("Ann Lee", "One"), ("Tom", "two")]),
        (["ANN: We wait", "ANN: for you."], [("ANN", "We wait for you.")]),
        (["ANN (quietly): One.", "TOM (V.O.): Two."], [("ANN", "quietly"), ("ANN", "One."), ("TOM", "Two.")]),
        (["[Grace] One.", "[sighs]"], [("Grace", "One."), ("", "sighs")]),
        (["WARNING: Wet floor.", "Remember: Be quick."], [("", "WARNING: Wet floor."), ("", "Remember: Be quick.")]),
    ],
)
def test_a_segment_has_one_speaker(cues, expected):
    assert [(segment.speaker, segment.text) for segment in opened(srt(*cues)).segments] == expected


@pytest.mark.parametrize(
    ("cues", "expected"),
    [
        (["Berlin, winter 1961", "Nobody knew."], ["Berlin, winter 1961", "Nobody knew."]),
        (["Three years later", "Peter came home."], ["Three years later", "Peter came home."]),
        (["Last night I spoke to", "Peter."], ["Last night I spoke to Peter."]),
        (["Yesterday we met", "Peter at home."], ["Yesterday we met Peter at home."]),
        (["[door opens\nand closes]", "come in. [sighs]"], ["door opens and closes", "come in.", "sighs"]),
        (["We asked the WHO\n(its office) again."], ["We asked the WHO (its office) again."]),
        (["♪ We sing all day", "turn it off."], ["We sing all day", "turn it off."]),
        (["♪ We sing ♪ Turn it off."], ["We sing", "Turn it off."]),
        (["♪ Hold my hand ♪ ♪ and stay ♪"], ["Hold my hand", "and stay"]),
        (["- Yes. - No."], ["Yes.", "No."]),
    ],
)
def test_cues_join_only_within_a_sentence(cues, expected):
    assert [segment.text for segment in opened(srt(*cues)).segments] == expected


def test_labels_brackets_and_notes_stay_in_their_places():
    text = srt("- ANN: (sighs) <i>Go.</i>", "♪ I have never ♪", "♪ seen it ♪")
    expected = srt("- ANN: (seufzt) <i>Geh.</i>", "♪ Ich habe es nie ♪", "♪ gesehen ♪")
    assert translate(text, "seufzt", "Geh.", "Ich habe es nie gesehen") == expected


LONG = "Wir fahren morgen früh mit dem ersten Zug nach Hause."


@pytest.mark.parametrize(
    ("cue", "targets", "expected"),
    [
        ("<i>We go.</i>", [LONG], "<i>Wir fahren morgen früh mit\ndem ersten Zug nach Hause.</i>"),
        ("We go.\nYes.", [LONG, "Ja."], "Wir fahren morgen früh mit dem\nersten Zug nach Hause. Ja."),
        ("- We go.\n- Yes.", [LONG, "Ja."], f"- {LONG}\n- Ja."),
    ],
)
def test_long_lines_are_broken_evenly_but_speakers_keep_their_own(cue, targets, expected):
    assert translate(srt(cue).replace("\n", "\r\n"), *targets) == srt(expected).replace("\n", "\r\n")


@pytest.mark.parametrize(
    ("limits", "expected"),
    [
        ({}, ["reading-speed"]),
        ({"line_length": 20}, ["too-long", "reading-speed"]),
        ({"reading_speed": 60}, []),
        ({"line_length": 0, "reading_speed": 0}, []),
    ],
)
def test_a_cue_over_a_limit_is_flagged(limits, expected):
    document = opened(srt("We go."), **limits)
    assert [finding.check for finding in document.check([Translation(document.segments[0], LONG)])] == expected


scraps = ["ANN: ", "- ", "[", "]", "(", ")", "♪ ", " ♪", "<i>", "</i>", "<v Tom>", "word", "word", ". ", " ", "x\nx"]


@given(st.lists(st.lists(st.sampled_from(scraps), min_size=1, max_size=9).map("".join), max_size=4))
def test_any_cue_goes_through_with_every_word_translated(cues):
    text = srt(*cues)
    document = opened(text)
    translations = [Translation(each, each.text.replace("word", "term")) for each in document.segments]
    result = document.write(translations, "de").decode()
    assert result.count("term") == text.count("word")
    assert [result.count(mark) for mark in "♪[]()"] == [text.count(mark) for mark in "♪[]()"]
    assert result.count("-->") == len(cues)


def test_an_abbreviation_at_the_end_of_a_cue_ends_no_sentence():
    assert sources(srt("It leaves at 9 p.m.", "on Friday.", "Be there.")) == [
        "It leaves at 9 p.m. on Friday.",
        "Be there.",
    ]


def test_dots_that_join_two_cues_stay_between_them():
    text = srt("We have to call...", "...the meeting off.", "Well...", "Go home.")
    assert sources(text) == ["We have to call the meeting off.", "Well...", "Go home."]
    result = translate(text, "Wir müssen das Treffen absagen.", "Nun...", "Geh heim.")
    assert result == srt("Wir müssen das...", "...Treffen absagen.", "Nun...", "Geh heim.")


def test_a_line_that_rolls_up_is_translated_once():
    def rolling(first, timed, second):
        cues = f" \n{timed}", f"{first}\n ", f"{first}\n{second}", f"{second}\n "
        return "WEBVTT\n\n" + "".join(f"00:0{n}.000 --> 00:0{n + 1}.000\n{cue}\n\n" for n, cue in enumerate(cues))

    text = rolling("We bake.", "We<00:00.500><c> bake.</c>", "You need flour.")
    assert sources(text) == ["We bake.", "You need flour."]
    result = translate(text, "Wir backen.", "Du brauchst Mehl.")
    assert re.findall("<[^<>]*>", result) == ["<00:00.500>", "<c>", "</c>"]
    assert re.sub("<[^<>]*>", "", result) == rolling("Wir backen.", "Wir backen.", "Du brauchst Mehl.")


def test_a_line_that_is_only_said_twice_is_two_segments():
    assert sources(srt("No.", "No.")) == ["No.", "No."]


@pytest.mark.parametrize(
    ("lang", "cue", "count"),
    [("en", "Ask Capt.", 1), ("es", "Llame a la Sra.", 1), ("en", "No.", 2), ("en", "Ask Tom.", 2)],
)
def test_a_title_at_the_end_of_a_cue_goes_on_to_its_name(lang, cue, count):
    document = Subtitles(srt(cue, "Okafor.").encode(), "a.srt", ReadOptions(source_lang=lang))
    assert len(document.segments) == count
