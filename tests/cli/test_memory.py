import json

import pytest
from lxml import etree

from ppnmt_cli.memory import stored_index

PAST = (
    '<?xml version="1.0" encoding="UTF-8"?>\n<tmx version="1.4"><header srclang="en" x-client="Acme"/><body>\n'
    '<tu tuid="7" changedate="29990101T000000Z"><prop type="x-job">12</prop><note>checked</note>'
    '<tuv xml:lang="en"><seg>Your dog is old.</seg></tuv><tuv xml:lang="de"><seg>Ihr Hund ist alt.</seg></tuv></tu>\n'
    "</body></tmx>\n"
)
CORRECTIONS = "en\tde\nYour dog is old.\tDein Hund ist alt.\nGood morning.\tMoin.\n"


@pytest.fixture
def plain(ppnmt, toy_marian):
    options = "translate", "-s", "en", "-t", "de", "--model", toy_marian
    return lambda text, *arguments: ppnmt(*options, *arguments, stdin=text).stdout


@pytest.fixture
def corrections(folder):
    (folder / "done.tsv").write_text(CORRECTIONS)
    return "done.tsv"


def test_a_correction_counts_at_once_and_the_old_units_stay_whole(ppnmt, plain, folder, corrections):
    (folder / "past.tmx").write_text(PAST)
    assert plain("Your dog is big.\n", "--memory", "past.tmx") == "Ihr Hund ist groß.\n"
    result = ppnmt("memory", "add", "past.tmx", "--from", corrections)
    assert "added 1, replaced 1, already there 0, could not align 0" in result.stdout
    both = plain("Your dog is old.\nYour dog is big.\n", "--memory", "past.tmx")
    assert both == "Dein Hund ist alt.\nDein Hund ist groß.\n"
    before, after = etree.fromstring(PAST.encode()), etree.parse(folder / "past.tmx")
    for path in "header", "body/tu":
        assert etree.tostring(after.find(path)).strip() == etree.tostring(before.find(path)).strip()


def test_adding_creates_the_memory_and_the_same_work_again_changes_nothing(ppnmt, folder, corrections):
    assert "added 2," in ppnmt("memory", "add", "new.tmx", "--from", corrections).stdout
    first = (folder / "new.tmx").read_bytes()
    assert "added 0, replaced 0, already there 2" in ppnmt("memory", "add", "new.tmx", "--from", corrections).stdout
    assert (folder / "new.tmx").read_bytes() == first


def test_a_document_is_aligned_with_its_translation_by_sentence(ppnmt, folder):
    (folder / "a.txt").write_text("The dog is old. We need the key & the <car>.\n\nGood morning.\n")
    (folder / "b.txt").write_text("Der Hund ist alt. Wir brauchen Schlüssel & <Wagen>.\n\nGuten Morgen.\n", "utf-8")
    ppnmt("memory", "add", "new.tmx", "--from", "a.txt", "--translation", "b.txt", "-s", "en", "-t", "de")
    assert ["".join(seg.itertext()) for seg in etree.parse(folder / "new.tmx").iter("seg")] == [
        *("The dog is old.", "Der Hund ist alt."),
        *("We need the key & the <car>.", "Wir brauchen Schlüssel & <Wagen>."),
        *("Good morning.", "Guten Morgen."),
    ]


def test_unreviewed_machine_output_is_left_out(ppnmt, plain, folder):
    (folder / "a.txt").write_text("The dog is old.\n")
    plain(None, "a.txt", "-o", "job.xlf")
    assert "unreviewed machine output: 1" in ppnmt("memory", "add", "new.tmx", "--from", "job.xlf").stdout
    assert not (folder / "new.tmx").exists()


def test_a_broken_memory_is_named_and_left_as_it_is(ppnmt, folder, corrections):
    (folder / "past.tmx").write_text(PAST[:-20])
    result = ppnmt("memory", "add", "past.tmx", "--from", corrections)
    assert result.exit_code == 1
    assert "past.tmx" in result.stderr
    assert (folder / "past.tmx").read_text() == PAST[:-20]


@pytest.mark.parametrize("text", ["your DOG", "hund"])
def test_the_concordance_searches_both_sides(ppnmt, corrections, text):
    found = json.loads(ppnmt("memory", "search", text, "--memory", corrections, "--json").stdout)
    assert found == {"source": "Your dog is old.", "target": "Dein Hund ist alt.", "memory": "done.tsv"}


def test_json_and_the_page_name_the_unit_behind_a_change(plain, folder, corrections):
    record = json.loads(plain("Your dog is big.\n", "--memory", corrections, "--json", "--report", "page.html"))
    ((cause,),) = [change["causes"] for change in record["sentences"][0]["changes"]]
    assert (cause["kind"], cause["match"]["source"]) == ("memory", "Your dog is old.")
    assert cause["match"]["differences"] == [["old", "big"]]
    assert "Your dog is old." in (folder / "page.html").read_text("utf-8")


def test_no_strength_leaves_the_model_alone(plain, corrections):
    assert plain("Your dog is big.\n", "--memory", corrections, "--memory-strength", "0") == "Ihr Hund ist groß.\n"


def test_index_and_states_follow_the_cache(ppnmt, plain, home, corrections, monkeypatch):
    monkeypatch.setattr(stored_index, "WORTH_STORING_BYTES", 0)

    def stored():
        return [path for path in home.rglob("*") if path.is_file()]

    plain("Your dog is big.\n", "--memory", corrections, "--no-cache")
    assert not stored()
    plain("Your dog is big.\n", "--memory", corrections)
    assert "  memories: " in ppnmt("cache", "info").stdout
    ppnmt("cache", "clear")
    assert not stored()


def test_eval_takes_a_memory(ppnmt, toy_marian, folder, corrections):
    (folder / "test.jsonl").write_text('{"source": "Your dog is big.", "reference": "Dein Hund ist gro\\u00df."}\n')
    options = "-s", "en", "-t", "de", "--model", toy_marian, "--memory", corrections, "--json"
    unadapted, steered = json.loads(ppnmt("eval", "test.jsonl", *options).stdout)["results"]
    assert steered["bleu"]["score"] == pytest.approx(100) != unadapted["bleu"]["score"]


def test_a_client_is_set_up_from_past_work(ppnmt, folder):
    nouns = {"invoice": "Beleg", "printer": "Drucker", "contract": "Vertrag", "account": "Zugang"}
    verbs = {"open": "öffnen", "check": "prüfen", "change": "ändern", "delete": "löschen", "find": "finden"}
    rows = [
        f"You can {verb} your {noun}.\tDu kannst deinen {nouns[noun]} {verbs[verb]}."
        for noun in nouns
        for verb in verbs
    ]
    (folder / "past.tsv").write_text("\n".join(["en\tde", *rows]), "utf-8")
    assert ppnmt("profile", "init", "acme.yaml", "--from", "past.tsv").exit_code == 0
    text = (folder / "acme.yaml").read_text("utf-8")
    assert "informal-de" in text
    assert "past.tsv" in text
    assert "invoice\tBeleg" in (folder / "acme.terms.tsv").read_text("utf-8")
    assert ppnmt("profile", "check", "acme.yaml").exit_code == 0


@pytest.fixture
def translated(folder):
    nouns = {"invoice": "Beleg", "printer": "Drucker", "contract": "Vertrag"}
    for name, (verb, own) in {"a": ("open", "öffnen"), "b": ("check", "prüfen"), "c": ("find", "finden")}.items():
        for lang in "en", "de":
            (folder / lang).mkdir(exist_ok=True)
        (folder / f"en/{name}.md").write_text("\n\n".join(f"You can {verb} your {noun}." for noun in nouns), "utf-8")
        lines = (f"Du kannst deinen {noun} {own}." for noun in nouns.values())
        (folder / f"de/{name}.de.md").write_text("\n\n".join(lines), "utf-8")
    (folder / "en/new.md").write_text("Nobody has translated this.")


@pytest.mark.parametrize("option", ["--translation", "--from"])
def test_a_client_is_set_up_from_two_folders(ppnmt, folder, translated, option):
    result = ppnmt("profile", "init", "acme.yaml", "--from", "en", option, "de", "-s", "en", "-t", "de")
    assert "new.md: left out" in result.stderr
    assert "invoice\tBeleg" in (folder / "acme.terms.tsv").read_text("utf-8")
    assert len(etree.parse(folder / "acme.tmx").findall(".//tu")) == 9
    assert ppnmt("profile", "check", "acme.yaml").exit_code == 0


def test_a_client_is_set_up_from_two_documents(ppnmt, folder, translated):
    ppnmt("profile", "init", "acme.yaml", "--from", "en/a.md", "--translation", "de/a.de.md", "-s", "en", "-t", "de")
    assert "acme.tmx" in (folder / "acme.yaml").read_text("utf-8")
    assert len(etree.parse(folder / "acme.tmx").findall(".//tu")) == 3


def test_terms_are_extracted_from_two_folders(ppnmt, translated):
    result = ppnmt("glossary", "extract", "--from", "en", "--translation", "de", "-s", "en", "-t", "de")
    assert "printer\tDrucker" in result.stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--from en -s en -t de", "--translation"),
        ("--from en/a.md -s en -t de", "not a bilingual file"),
        ("--from en --translation de", "-s en -t de"),
        ("--from en --translation de/a.de.md -s en -t de", "not a folder"),
        ("--from en/a.md --translation missing.md -s en -t de", "missing.md"),
    ],
)
def test_past_work_that_cannot_be_paired_leaves_no_file(ppnmt, folder, translated, arguments, message):
    result = ppnmt("profile", "init", "acme.yaml", *arguments.split())
    assert result.exit_code == 1
    assert message in result.stderr
    assert not list(folder.glob("acme.*"))
