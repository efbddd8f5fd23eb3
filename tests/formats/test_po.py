import shutil
import subprocess

import polib
import pytest
from hypothesis import given

from ppnmt_cli.errors import UserError
from ppnmt_cli.formats.document import ReadOptions
from ppnmt_cli.formats.registry import open_document
from ppnmt_cli.segments import Translation
from tests.formats.documents import awkward_words, opened, sources, translated

TEMPLATE = """\
#, fuzzy
msgid ""
msgstr ""
"Project-Id-Version: PACKAGE VERSION\\n"
"Content-Type: text/plain; charset=CHARSET\\n"
"Plural-Forms: nplurals=INTEGER; plural=EXPRESSION;\\n"

#. A verb.
#: menu.c:12
msgctxt "menu"
msgid "Open\\n"
msgstr ""

#, c-format
msgid "%d ticket"
msgid_plural "%d tickets"
msgstr[0] ""
msgstr[1] ""

#, c-format
msgid "%s has %d"
msgstr ""

#~ msgid "Gone"
#~ msgstr "Weg"
"""
TARGETS = ["Öffnen", "%d Karte", "%d Karten", "%d bei %s"]
GERMAN = 'msgid ""\nmsgstr "Language: de\\nContent-Type: text/plain; charset={}\\n"\n\nmsgid "Size"\nmsgstr "Größe"\n'


def test_a_template_becomes_a_catalogue_with_its_contexts_and_comments():
    catalogue = polib.pofile(translated(TEMPLATE, "app.pot", TARGETS))
    verb, tickets, reordered, obsolete = catalogue
    assert (verb.msgctxt, verb.comment, verb.occurrences) == ("menu", "A verb.", [("menu.c", "12")])
    assert verb.msgstr == "Öffnen\n"
    assert tickets.flags == ["fuzzy", "c-format"]
    assert reordered.msgstr == "%2$d bei %1$s"
    assert (obsolete.obsolete, obsolete.msgstr) == (True, "Weg")
    assert catalogue.metadata["Language"] == "de"


@pytest.mark.parametrize(
    ("lang", "slots"),
    [("de", "12"), ("nl", "12"), ("ja", "2"), ("pl", "122"), ("ru", "122"), ("ar", "212222")],
)
def test_every_plural_slot_of_the_target_language_is_filled(lang, slots):
    entry = polib.pofile(translated(TEMPLATE, "app.pot", TARGETS, lang))[1]
    assert list(entry.msgstr_plural.values()) == [TARGETS[int(slot)] for slot in slots]


@pytest.mark.skipif(not shutil.which("msgfmt"), reason="gettext is not installed")
@pytest.mark.parametrize("lang", ["de", "ja", "ru", "ar", "pt-BR"])
def test_msgfmt_accepts_it_with_the_fuzzy_messages(lang, tmp_path):
    command = ["msgfmt", "-c", "--use-fuzzy", "-o", tmp_path / "a.mo", "-"]
    result = subprocess.run(command, input=translated(TEMPLATE, "app.pot", TARGETS, lang).encode(), capture_output=True)
    assert (result.returncode, result.stderr) == (0, b"")


def test_translated_messages_stay_as_they_are():
    source = GERMAN.format("UTF-8")
    assert opened(source, "de.po").target_lang == "de"
    assert translated(source, "de.po", []) == source


def test_the_declared_encoding_is_read_and_utf8_is_written():
    source = (GERMAN.format("ISO-8859-15") + '\nmsgid "5 €"\nmsgstr ""\n').replace("\n", "\r\n").encode("iso-8859-15")
    result = translated(source, "de.po", ["5 Euro"])
    assert "charset=UTF-8" in result
    assert 'msgstr "Größe"\r\n\r\n' in result
    assert result.endswith('\r\n#, fuzzy\r\nmsgid "5 €"\r\nmsgstr "5 Euro"\r\n')


def test_an_english_catalogue_of_copies_is_a_template():
    assert sources('msgid ""\nmsgstr "Language: en\\n"\n\nmsgid "Size"\nmsgstr "Size"\n', "en.po") == ["Size"]


@given(awkward_words)
def test_any_translation_reads_back_from_a_file_with_no_header(words):
    [entry] = polib.pofile(translated('msgid "one"\nmsgstr ""\n', "a.po", [words]))
    assert (entry.msgstr, entry.flags) == (words, ["fuzzy"])


@pytest.mark.parametrize(
    ("source", "line"),
    [('msgid "a"\nmsgstr "b\n', 2), ('msgid "a"\nmsgid "b"\n', 2), ('\n\nmsgid "a"\n', 3), ("Dear Ann,", 1)],
)
def test_a_broken_catalogue_is_named_with_its_line(source, line):
    with pytest.raises(UserError, match=rf"a\.po:{line}: not a valid PO file"):
        opened(source, "a.po")


def test_a_segment_has_its_messages_context():
    assert [segment.context for segment in opened(TEMPLATE, "app.pot").segments] == ["menu", "", "", ""]


def test_a_segment_is_a_software_string_with_its_flags():
    singular, plural = opened(TEMPLATE, "app.pot").segments[1:3]
    assert singular.is_software
    assert (singular.flags, plural.flags) == ({"c-format", "singular"}, {"c-format", "plural"})


def test_a_star_takes_an_argument_when_directives_are_numbered():
    source = '#, c-format\nmsgid "%.*s has %d"\nmsgstr ""\n'
    assert polib.pofile(translated(source, "a.po", ["%d bei %.*s"]))[0].msgstr == "%3$d bei %2$.*1$s"


ONE_FILE = '#, c-format\nmsgid "One file"\nmsgid_plural "%d files"\nmsgstr[0] ""\nmsgstr[1] ""\n'


@pytest.mark.parametrize(
    ("lang", "targets", "singular"),
    [
        ("de", ["Eine Datei", "%d Dateien"], "Eine Datei"),
        ("fr", ["Un fichier", "%d fichiers"], "%d fichier"),
        ("ru", ["Удалён один файл", "Удалено %d файлов"], "Удалён %d файл"),
        ("ru", ["Удалён файл", "Удалено %d файлов"], "Удалено %d файлов"),
    ],
)
def test_a_singular_that_serves_other_numbers_shows_its_count(lang, targets, singular):
    assert polib.pofile(translated(ONE_FILE, "a.po", targets, lang))[0].msgstr_plural[0] == singular


def test_a_form_for_zero_is_not_taken_for_the_plural():
    forms = "nplurals=3; plural=n==0 ? 0 : n==1 ? 1 : 2;"
    header = f'msgid ""\nmsgstr "Language: lv\\nPlural-Forms: {forms}\\n"\n\n'
    entry = 'msgid "file"\nmsgid_plural "files"\nmsgstr[0] "none"\nmsgstr[1] "one"\nmsgstr[2] "many"\n'
    units = opened(header + entry, "lv.po").bitext().units
    assert [(unit.context, *unit.target) for unit in units] == [(":zero", "none"), ("", "one"), (":other", "many")]


WORKED_ON = (
    GERMAN.format("UTF-8")
    + '\n#, fuzzy\n#| msgid "Closed"\nmsgctxt "verb"\nmsgid "Close"\nmsgstr "Zu"\n\nmsgid "Save"\nmsgstr "Save"\n'
)


def test_redo_takes_fuzzy_entries_and_copies_but_no_human_work():
    assert sources(WORKED_ON, "de.po") == []
    document = open_document(WORKED_ON.encode(), "de.po", None, ReadOptions(redo=True))
    result = document.write([Translation(each, f"Neu {each.text}") for each in document.segments], "de").decode()
    entries = [(each.msgstr, each.fuzzy, each.previous_msgid) for each in polib.pofile(result)]
    assert entries == [("Größe", False, None), ("Neu Close", True, None), ("Neu Save", True, None)]


def test_what_a_person_confirmed_is_not_fuzzy():
    assert not polib.pofile(translated('#, fuzzy\nmsgid "one"\nmsgstr ""\n', "a.po", ["eins"], origin="file"))[0].fuzzy


def test_a_fuzzy_entry_is_a_machines_unit():
    units = opened(WORKED_ON, "de.po").bitext().units
    assert [(unit.context, unit.is_machine) for unit in units] == [("", False), ("verb", True), ("", False)]


KEYS = 'msgid "cart.empty"\nmsgstr "{}"\n\nmsgid "checkout_button"\nmsgstr "{}"\n'


@pytest.mark.parametrize("header", ["", 'msgid ""\nmsgstr "Language: en_US\\n"\n\n'])
def test_the_text_of_a_catalogue_of_keys_is_translated(header):
    source = header + KEYS.format("Your basket is empty.", "Pay now")
    assert sources(source, "en.po") == ["Your basket is empty.", "Pay now"]
    result = translated(source, "en.po", ["Leer.", "Zahlen"])
    assert [(each.msgid, each.msgstr) for each in polib.pofile(result)][1] == ("checkout_button", "Zahlen")
    again = open_document(result.encode(), "de.po", None, ReadOptions(redo=True))
    assert not again.segments
    assert "key" in again.hints[0]


def test_keys_are_never_translated():
    assert sources(KEYS.format("Ihr Warenkorb ist leer.", "Jetzt zahlen"), "a.po") == []
    with pytest.raises(UserError, match="ids are keys"):
        opened(KEYS.format("", ""), "a.po")


@pytest.mark.parametrize(
    ("lang", "rule"),
    [(lang, "n > 1") for lang in ("fr", "fr-CA", "pt-BR")] + [(lang, "n != 1") for lang in ("es", "it", "pt", "he")],
)
def test_plural_forms_are_those_that_msginit_writes(lang, rule):
    catalogue = polib.pofile(translated(TEMPLATE, "app.pot", TARGETS, lang))
    assert catalogue.metadata["Plural-Forms"] == f"nplurals=2; plural=({rule});"
    assert len(catalogue[1].msgstr_plural) == 2


def test_redo_leaves_a_draft_that_a_person_edited_and_left_fuzzy():
    drafted = translated('msgid "Open"\nmsgstr ""\n\nmsgid "Save"\nmsgstr ""\n', "a.po", ["Offen", "Sichern"])
    result = translated(drafted.replace("Offen", "Öffnen"), "a.po", ["Speichern"], redo=True)
    assert [entry.msgstr for entry in polib.pofile(result)] == ["Öffnen", "Speichern"]
    assert [each.text for each in opened(result, "a.po", redo=True).segments] == ["Save"]


def test_each_plural_of_a_language_is_translated_for_its_own_form():
    template = 'msgid "%d file"\nmsgid_plural "%d files"\nmsgstr[0] ""\nmsgstr[1] ""\n'
    forms = ["%d plik", "%d pliki", "%d plików"]
    segments = opened(template, "a.pot", target_lang="pl").segments
    assert [each.flags - {"plural"} for each in segments] == [{"singular"}, {"few"}, {"many"}]
    result = translated(template, "a.pot", forms, "pl", target_lang="pl")
    assert list(polib.pofile(result)[0].msgstr_plural.values()) == forms
    assert [unit.context for unit in opened(result, "a.po").bitext().units] == ["", ":few", ":many"]
    assert len(opened(template, "a.pot", target_lang="pl", edition=1).segments) == 2
