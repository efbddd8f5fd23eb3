import json

import pytest

RIGHT = "Take 2 tablets a day.\tNehmen Sie 2 Tabletten am Tag.\n"
WRONG = "Do not take 5 mg.\tNehmen Sie 50 mg.\n"


@pytest.fixture
def check(ppnmt):
    return lambda *arguments: ppnmt("check", *arguments, "--no-model")


@pytest.fixture
def table(folder):
    def write(*rows):
        (folder / "work.tsv").write_text("en\tde\n" + "".join(rows), "utf-8")
        return "work.tsv"

    return write


def records(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def names(result):
    return [sorted(finding["check"] for finding in record["findings"]) for record in records(result)]


def test_json_has_a_record_for_every_segment_and_no_file_changes(check, table, folder):
    name = table(RIGHT, WRONG)
    before = (folder / name).read_bytes()
    result = check(name, "--json")
    assert names(result) == [[], ["negation", "number"]]
    assert {record["origin"] for record in records(result)} == {"file"}
    assert result.exit_code == 0
    assert [file.read_bytes() for file in folder.iterdir()] == [before]


@pytest.mark.parametrize(("row", "code"), [(RIGHT, 0), (WRONG, 3)])
def test_strict(check, table, row, code):
    assert check(table(row), "--strict").exit_code == code


def test_one_source_with_two_translations(check, table):
    rows = ["Open the door.\tÖffnen Sie die Tür.\n", "Open the door.\tMachen Sie die Tür auf.\n"]
    assert names(check(table(*rows, rows[0]), "--json")) == [[], ["inconsistent"], []]


def test_a_profile_finds_register_and_terms(check, table, folder):
    (folder / "terms.tsv").write_text("en\tde\ntablet\tPille\n")
    assert names(check(table(RIGHT), "-p", "informal-de", "-g", "terms.tsv", "--json")) == [["register", "term"]]


@pytest.mark.parametrize(("source", "findings"), [("en", ["register"]), ("fr", [])])
def test_a_bag_s_conditions_hold_only_for_their_own_source_language(check, folder, source, findings):
    (folder / "own.txt").write_text("@source en\n@unless phone\nGerät\t-1\n", "utf-8")
    (folder / "own.yaml").write_text(f"source: {source}\ntarget: de\nbags: [own.txt]\n")
    (folder / "work.tsv").write_text(f"{source}\tde\nLe portable\tDas Gerät\n", "utf-8")
    result = check("work.tsv", "-p", "own.yaml", "--json")
    assert names(result) == [findings]
    assert ("for a source in English, not in French" in " ".join(result.stderr.split())) == (source == "fr")


def test_a_terms_wrong_article_is_found(check, table, folder):
    (folder / "terms.tsv").write_text("en\tde\ntablet\tPille\n")
    rows = ["Take the tablet.\tNehmen Sie den Pille.\n", "Break the tablet.\tTeilen Sie die Pille.\n"]
    assert names(check(table(*rows), "-g", "terms.tsv", "--json")) == [["agreement"], []]


def test_each_speaker_is_held_to_their_own_profile(check, folder):
    cues = "1\n00:00:01,000 --> 00:00:04,000\nANNA: {0}\n\n2\n00:00:05,000 --> 00:00:08,000\nBEN: {0}\n"
    (folder / "en.srt").write_text(cues.format("Are you tired?"))
    (folder / "de.srt").write_text(cues.format("Bist du müde?"), "utf-8")
    (folder / "film.yaml").write_text("extends: [formal-de]\nspeakers:\n  ANNA: informal-de\n")
    anna, ben = names(check("en.srt", "--translation", "de.srt", "-p", "film.yaml", "--json"))
    assert (anna, set(ben)) == ([], {"register"})


def test_a_document_beside_its_translation_that_lacks_a_paragraph(check, folder):
    (folder / "en.md").write_text(
        "# Care of the 3 pumps\n\nClean the filter with warm water every 14 days.\n\n"
        "Wear gloves.\n\nReplace the seal after 500 hours of use, or when it leaks.\n"
    )
    (folder / "de.md").write_text(
        "# Pflege der 3 Pumpen\n\nReinigen Sie den Filter alle 14 Tage mit warmem Wasser.\n\n"
        "Ersetzen Sie die Dichtung nach 500 Minuten Betrieb oder wenn sie leckt.\n"
    )
    result = check("en.md", "--translation", "de.md", "-s", "en", "-t", "de", "--json")
    assert names(result) == [[], [], ["omission"], ["unit"]]


def test_a_paragraph_left_in_the_source_language(check, folder):
    left = "Replace the seal when the water starts to drip from the housing.\n"
    (folder / "en.md").write_text("Wear gloves.\n\n" + left)
    (folder / "de.md").write_text("Tragen Sie Handschuhe.\n\n" + left)
    assert names(check("en.md", "--translation", "de.md", "-s", "en", "-t", "de", "--json")) == [[], ["untranslated"]]


UNFINISHED = {
    "de.po": 'msgid ""\nmsgstr "Language: de\\n"\n\nmsgid "Open"\nmsgstr "Öffnen"\n\nmsgid "Close"\nmsgstr ""\n\n'
    'msgid "Save %s"\nmsgstr "Speichern"\n',
    "de.xlf": '<xliff version="1.2"><file source-language="en" target-language="de"><body>'
    '<trans-unit id="1"><source>Open</source><target><mrk mtype="x-comment">Öffnen</mrk></target></trans-unit>'
    '<trans-unit id="2"><source>Close</source></trans-unit>'
    '<trans-unit id="3" translate="no"><source>Acme</source></trans-unit>'
    '<trans-unit id="4"><source>Save <x id="1"/></source><target>Speichern</target></trans-unit></body></file></xliff>',
}


@pytest.mark.parametrize("name", UNFINISHED)
def test_an_entry_without_a_translation_is_an_omission_in_its_place(check, folder, name):
    (folder / name).write_text(UNFINISHED[name], "utf-8")
    assert names(check(name, "--json")) == [[], ["omission"], ["placeholder"]]


def test_the_report_keeps_text_as_text(check, table, folder):
    check(table("Take 5 <script>x</script>.\tNimm 6 <script>x</script>.\n"), "--report", "page.html")
    assert "&lt;script&gt;" in (folder / "page.html").read_text()


def test_the_report_never_replaces_the_work(check, table, folder):
    assert check(table(RIGHT), "--report", "work.tsv").exit_code not in (0, 3)
    assert RIGHT in (folder / "work.tsv").read_text()


def test_a_document_alone_is_refused(check, folder):
    (folder / "en.md").write_text("Hello.\n")
    result = check("en.md", "-s", "en", "-t", "de")
    assert result.exit_code == 1
    assert "--translation" in result.stderr


def test_the_marian_path(ppnmt, table, toy_marian):
    name = table("Do you have the computer? The report is old.\tHaben Sie den Computer? Der Bericht ist alt.\n")
    assert names(ppnmt("check", name, "--model", toy_marian, "--json")) == [[]]


def test_a_model_names_the_lost_and_the_added_words(ppnmt, table, t5_small):
    source = "The council approved the new budget, although several members criticised the cuts to the library."
    whole = "Der Rat billigte den neuen Haushalt, obwohl mehrere Mitglieder die Kürzungen bei der Bibliothek rügten"
    targets = f"{whole}.", "Der Rat billigte den neuen Haushalt.", f"{whole}, und der Hund schläft im Garten am Zaun."
    messages = []
    for target in targets:
        (record,) = records(ppnmt("check", table(f"{source}\t{target}\n"), "--model", t5_small, "--json"))
        messages.append({finding["check"]: finding["message"] for finding in record["findings"]})
    assert not messages[0]
    assert "criticised the cuts" in messages[1]["omission"]
    assert "schläft im Garten" in messages[2]["addition"]
