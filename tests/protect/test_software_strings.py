import re

import pytest
from hypothesis import given as for_any
from hypothesis import strategies as st

from ppnmt_cli.protect.comparable import as_language
from ppnmt_cli.protect.icu import find_messages
from ppnmt_cli.protect.prepare import Preparer
from ppnmt_cli.segments import Check, Code, Segment
from tests.protect import scripted


@pytest.fixture
def write(t5_vocabulary):
    return lambda *texts, flags="", **options: scripted.written(t5_vocabulary, *texts, flags=flags, **options)


@pytest.fixture
def given(t5_vocabulary):
    return lambda text, flags="", **options: scripted.given(t5_vocabulary, text, flags=flags, **options)


@pytest.mark.parametrize(
    ("source", "seen", "output", "expected"),
    [
        ("Save &As...", "Save As...", "Speichern als..", "Speichern &als..."),
        ("Pre_ferences", "Preferences", "Einstellungen", "_Einstellungen"),
        ("Show _hidden files", "Show hidden files", "Verborgenes sehen", "Verborgenes se_hen"),
        ("For_mat", "Format", "Das Format", "Das For_mat"),
        ("~Open", "Open", "Öffnen", "Ö~ffnen"),
        ("E&xit", "Exit", "Beenden", "&Beenden"),
        ("&Send %s", "Send X1", "X1 abgeben", "%s &abgeben"),
        ("Find && Replace", "Find & Replace", "Suchen & Ersetzen", "Suchen && Ersetzen"),
        ("&Cut && paste", "Cut & paste", "Schneiden & Kleben", "S&chneiden && Kleben"),
        ("&Cut and paste", "Cut and paste", "Schneiden & Kleben", "S&chneiden && Kleben"),
        ("&Open…", "Open…", "開く...", "開く(&O)…"),
    ],
)
def test_an_access_key_goes_on_one_letter(given, write, source, seen, output, expected):
    assert (given(source), write(source, output)) == ([seen], expected)


@pytest.mark.parametrize("name", ["time_zone", "max_size", "User_ID", "R&D", "AT&T", "Q&As", "&amp;", "__init__"])
def test_a_name_has_no_access_key(given, write, name):
    (seen,) = given(f"Change {name}")
    assert write(f"Change {name}", seen.replace("Change", "Wechsle")) == f"Wechsle {name}"


def test_a_columns_name_in_a_document_has_none(given):
    assert given("Sort by First_name", flags=None) == ["Sort by X1"]


@for_any(st.text("abÄß ,1()", max_size=12))
def test_there_is_one_access_key_whatever_the_model_writes(t5_vocabulary, output):
    result = scripted.written(t5_vocabulary, "Save &As", output, flags="")
    assert result.count("&") == len(re.findall(r"&\w", result)) == 1


@pytest.mark.parametrize(
    "pair",
    [
        *["{{link}}|{{/link}}", "{b}|{/b}", "{{#bold}}|{{/bold}}", "[link]|[/link]", "<0>|</0>", "%1$s|%2$s", "%s|%s"],
        *[
            "{linkStart}|{linkEnd}",
            "%(start_link)s|%(end_link)s",
            "{$START_LINK}|{$CLOSE_LINK}",
            "{aOpen}|{aClose}",
        ],
        *[":ref:`| <privacy>`", "`| <https://a.org>`_", ":guilabel:`|`", "[|](https://a.org/b_(c))", "[|](%s)"],
    ],
)
def test_a_pair_encloses_its_words(given, write, pair):
    opening, closing = pair.split("|")
    source = f"Read the {opening}privacy policy{closing} first."
    assert given(source) == ["Read the privacy policy first."]
    assert write(source, "Lies zuerst die ⟦Regeln⟧.") == f"Lies zuerst die {opening}Regeln{closing}."


def test_a_start_and_an_end_may_be_values(given):
    assert given("From {dateStart} to {dateEnd}") == ["From X1 to X2"]


def test_each_icu_branch_is_translated_in_its_whole_sentence(given, write):
    source = "Hi. {n, plural, one {# guest has} other {# guests have}} accepted."
    assert given(source) == ["Hi.", "1 guest has accepted.", "37 guests have accepted."]
    assert write(source, "Hallo.", "1 Gast sagt zu.", "37 Gäste sagen zu.") == (
        "Hallo. {n, plural, one {# Gast sagt zu.} other {# Gäste sagen zu.}}"
    )


def test_a_java_choice_is_translated_in_whole_sentences(given, write):
    source = "There {0,choice,1#is one file|1<are {0} files} here."
    assert given(source, flags="java-format") == ["There is one file here.", "There are 37 files here."]
    assert write(source, "Il n'y a qu'un fichier.", "Il y a 37 fichiers.", lang="fr", flags="java-format") == (
        "{0,choice,1#Il n’y a qu’un fichier.|1<Il y a {0} fichiers.}"
    )


def test_a_message_that_cannot_be_widened_is_flagged(preparer):
    segment = Segment.build([Code("<ph/>"), " sees {n, plural, one {# cat} other {# cats}} here."])
    outer = preparer.prepare(segment).sentences[0]
    assert "apart from their sentence" in outer.restore("X1 sieht X2.").findings[0].message


def formatted(text, values, count="#"):
    """A small MessageFormat for English."""
    pieces, done = [], 0
    for message in [*find_messages(text), None]:
        plain = re.sub(r"(?<!')#", count, text[done : message and message.start]).replace("'#'", "#")
        pieces.append(re.sub(r"\{(\w+), number\}", lambda found: str(values[found[1]]), plain))
        if message:
            value, branches = values[message.argument], dict(zip(message.selectors, message.branches, strict=True))
            start, end = branches.get("one" if value == 1 else value, branches["other"])
            pieces.append(formatted(text[start:end], values, str(value) if message.counts else count))
            done = message.end
    return "".join(pieces)


PIECES = [
    *["We saw", "and", "order #7", "today."],
    *["{a, plural, one {# cat} other {# cats}}", "{b, plural, one {a dog} other {# dogs}}"],
    *["{g, select, f {her} other {them}}", "{a, plural, one {it} other {# of {g, select, f {hers} other {theirs}}}}"],
]


@for_any(
    st.lists(st.sampled_from(PIECES), max_size=5).map(" ".join),
    st.integers(1, 2),
    st.integers(1, 3),
    st.sampled_from("fm"),
)
def test_a_rewritten_message_says_the_same(t5_vocabulary, text, a, b, g):
    job = scripted.prepared(t5_vocabulary, text)
    rewritten = job.assemble([sentence.original for sentence in job.sentences])
    values = {"a": a, "b": b, "g": g}
    assert formatted(rewritten, values) == formatted(text, values)


@pytest.mark.parametrize(
    ("lang", "selectors"),
    [("de", "one other"), ("fr", "=1 one other"), ("pl", "one few many other"), ("ar", "one zero two few many other")],
)
def test_the_targets_plural_forms_get_branches(t5_vocabulary, lang, selectors):
    job = scripted.prepared(t5_vocabulary, "{n, plural, one {One file} other {# files}}", lang=lang)
    (message,) = find_messages(job.assemble([sentence.original for sentence in job.sentences]))
    assert message.selectors == selectors.split()


def test_each_form_is_shown_a_number_of_its_own(given):
    assert given("{n, plural, one {# file} other {# files}}", lang="pl")[:3] == ["1 file", "73 files", "37 files"]


@pytest.mark.parametrize("count", ["%d", "%1$lu", "%(count)s", "{count}", "{{numItems}}", "{0,number}", "%n", "%1"])
def test_a_count_is_shown_as_a_numeral(given, write, count):
    source = f"You have {count} friends"
    assert (given(source), write(source, "37 Freunde")) == (["You have 37 friends"], f"{count} Freunde")


@pytest.mark.parametrize(
    ("text", "seen"),
    [
        ("You have {0} open tickets", "You have 37 open tickets"),
        ("%s orders were cancelled", "37 orders were cancelled"),
        ("%1 of %2 tracks copied", "37 of 48 tracks copied"),
    ],
)
def test_a_placeholders_place_may_show_that_it_counts(given, text, seen):
    assert given(text) == [seen]


@pytest.mark.parametrize(
    ("shown", "seen"), [('<x id="3"></x>', "37"), ("[X3X]", "37"), ("<x1/>", "37"), ("<code>.tmp</code>", "X1")]
)
def test_a_cat_tools_placeholder_may_count(t5_vocabulary, shown, seen):
    job = Preparer("en", "de", t5_vocabulary).prepare(Segment.build([Code(shown), " files deleted"]))
    assert job.sentences[0].text == f"{seen} files deleted"


def test_a_mask_that_the_model_made_up_is_flagged(t5_vocabulary):
    (sentence,) = scripted.prepared(t5_vocabulary, "Open %s in 2 tabs").sentences
    assert "made up the placeholder “X2”" in sentence.restore("Öffne X1 in 2 X2").findings[0].message


@pytest.mark.parametrize(
    "text", ["%s likes this", "%s was removed", "%s status changed", "Open the %s files", "At %d.%d today"]
)
def test_other_placeholders_are_not(given, text):
    assert "37" not in given(text)[0]


def test_a_count_behind_its_noun_is_flagged(t5_vocabulary):
    (sentence,) = scripted.prepared(t5_vocabulary, "You have %d friends", lang="fr").sentences
    assert [finding.check for finding in sentence.restore("Vous avez des amis 37").findings] == [Check.PLACEHOLDER]


@pytest.mark.parametrize(
    "pattern",
    [
        "MMM d, yyyy",
        "dd/MM/yy",
        "EEEE, MMMM d 'at' h:mm a",
        "MMMM Do YYYY",
        "yyyy-MM-dd'T'HH:mm:ss",
        "F j, Y",
        "'Week' w 'of' yyyy",
        "yyyy",
        "%-d %b",
    ],
)
def test_a_date_pattern_is_left_alone(write, pattern):
    assert write(pattern) == pattern


@pytest.mark.parametrize(
    ("flags", "source", "output", "expected"),
    [
        ("java-format", "Cannot open {0}.", "Impossible d'ouvrir X1.", "Impossible d''ouvrir {0}."),
        ("java-format", "can''t use ''{0}''", "n'utilise pas « X1 »", "n''utilise pas ''{0}''"),
        ("java-format", "Add '{' to {0}", "Ajout d'un X1 à X2", "Ajout d''un '{' à {0}"),
        ("", "The image of {name}", "L'image d'X1", "L’image d’{name}"),
        ("python-brace-format", "The image of {name}", "L'image de X1", "L'image de {name}"),
        ("", "Don\\'t open it", "Ne l'ouvre pas", "Ne l\\'ouvre pas"),
        ("c-format", "%s is ten percent full", "X1 est plein à 10%", "%s est plein à 10%%"),
    ],
)
def test_the_formats_escapes_are_written(write, flags, source, output, expected):
    assert write(source, output, lang="fr", flags=flags) == expected


@pytest.mark.parametrize(
    ("source", "seen"),
    [
        ("HEAD pointer: %s", "X1 pointer: X2"),
        ("cannot use ORDER BY here", "cannot use X1 here"),
        ("multiple WITH clauses not allowed", "multiple X1 clauses not allowed"),
        ("Do not specify the ONLY keyword.", "Do not specify the X1 keyword."),
        ('run "git add" to stage the file', 'run "X1" to stage the file'),
        ("the mode is set to 'nothing'", "the mode is set to 'X1'"),
        ("Write it as YYYY-MM-DD or mode=fast.", "Write it as X1 or X2."),
        ("unknown option %.*s", "unknown option X1"),
        ('Valid values are "on" and "off".', 'Valid values are "X1" and "X2".'),
        ("value must be true or false", "value must be X1 or X2"),
    ],
)
def test_keywords_and_values_are_masked_in_any_file(given, source, seen):
    assert given(source, flags=None) == [seen]


@pytest.mark.parametrize(
    "text",
    [
        *[
            "Do NOT touch it.",
            'He called it "nothing" at all.',
            "She said 'never' twice.",
            "It is NULL AND VOID.",
        ],
        *['Click "Save" now.', "Press the Delete button.", "They lost control-freak Tim.", "A sad day, Adam said."],
    ],
)
def test_prose_is_not_masked(given, text):
    assert not re.search(r"[XF]\d", given(text, flags=None)[0])


@pytest.mark.parametrize("text", ['It is a "good" day.', 'This plan is very "green".', "Say “hello” to the team."])
def test_a_manner_of_speaking_is_prose_in_a_program_too(given, text):
    assert not re.search(r"X\d", given(text)[0])


def test_a_command_needs_no_quotation_marks(given):
    assert given("Run npm install, then git push.", flags=None) == ["Run X1, then X2."]


def test_a_programs_string_is_evidence(given):
    text = 'Choose "auto" for STRICT mode'
    assert (given(text), given(text, flags=None)) == (['Choose "X1" for X2 mode'], [text])


@pytest.mark.parametrize("output", ["Modus ist „X1“.", "Modus ist X1", "Modus ist « X1 »"])
def test_a_quoted_value_keeps_its_marks(write, output):
    assert write("the mode is set to 'nothing'", output) == "Modus ist 'nothing'"


@pytest.mark.parametrize(
    ("lang", "keys", "expected"),
    [
        ("de", "Ctrl+Alt+Delete", "Strg+Alt+Entf"),
        ("de", "Ctrl+Right", "Strg+Rechts"),
        ("de", "Shift + Page Up", "Umschalt + Bild auf"),
        ("de", "Home", "Pos1"),
        ("de-CH", "Ctrl+Delete", "Ctrl+Delete"),
        ("fr", "Ctrl-Shift-S", "Ctrl-Maj-S"),
        ("pl", "Cmd+Left", "Cmd+Left"),
    ],
)
def test_keys_get_the_target_keyboards_names(write, lang, keys, expected):
    assert write(f"Press {keys} now.", "Jetzt F5.", lang=lang, flags=None) == f"Jetzt {expected}."


def test_a_wrapped_sentence_is_translated_whole_and_broken_again(given, write):
    source = "You can change the language in the\nSettings window at any time."
    assert given(source) == [source.replace("\n", " ")]
    assert write(source, "Die Sprache ändern Sie jederzeit in den Einstellungen.") == (
        "Die Sprache ändern Sie jederzeit\nin den Einstellungen."
    )


@pytest.mark.parametrize(
    "text",
    ["Name: %s\nSize: %d", "The file could not be saved\nPlease try again.", "Choose one of these two\n- red pen"],
)
def test_separate_lines_stay_separate(given, text):
    assert len(given(text)) == 2


def test_a_second_try_shows_a_label_as_a_sentence(given, write):
    assert given("stage the file", cautious=True) == ["Stage the file."]
    assert write("stage the file", "Die Datei vormerken.", cautious=True) == "die Datei vormerken"
    assert write("stage the file", "Datei vormerken.", cautious=True) == "Datei vormerken"


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        ("Do&n't save", "&Nicht speichern", ("Don't save", "Nicht speichern")),
        ("It doesn''t", "Geht''s nicht", ("It doesn't", "Geht's nicht")),
        ("Press Home.", "Drück Pos1.", ("Press \ufffc.", "Drück \ufffc.")),
        ('Set it to "never".', 'Auf "never" setzen.', ('Set it to "\ufffc".', 'Auf "\ufffc" setzen.')),
        ('Set it to "never".', 'Auf "nie" setzen.', ('Set it to "never".', 'Auf "nie" setzen.')),
    ],
)
def test_checks_are_given_the_language_alone(source, target, expected):
    assert as_language(source, target, "en", "de") == expected


def test_a_style_sheet_and_a_file_pattern_are_not_shown_to_the_model(given):
    assert given("<style>p, li { margin: 0 }</style><p>Text files (*.text)</p>") == ["Text files (X1)"]


def test_a_drop_cap_stays_on_the_first_letter(write):
    assert write("<i>O</i>nce he came.", "Er kam ⟦einmal⟧.") == "<i>E</i>r kam einmal."


def test_a_count_stays_inside_the_tags_of_its_noun(write):
    assert write("You have <b>%d notes</b>.", "Sie haben 37 ⟦Notizen⟧.") == "Sie haben <b>%d Notizen</b>."
