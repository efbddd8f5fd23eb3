import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ppnmt_cli.errors import UserError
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
    count = len(sources(srt(*cues)))
    result = translate(srt(*cues), *[" ".join(words)] * count)
    blocks = [block.split("\n", 2) for block in result.split("\n\n")[:-1]]
    assert srt(*(block[2] for block in blocks)) == result
    tags = r"<[^>]*>|\{[^}]*\}"
    assert [re.findall(tags, block[2]) for block in blocks] == [re.findall(tags, cue) for cue in cues]
    assert re.findall(r"eins|zwei,|Donaudampfschiff|\?", result) == words * count
