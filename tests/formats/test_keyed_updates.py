"""An app's strings from the first translation to a later release: updates, jobs, checks and memories."""

import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from ppnmt_cli.cli.app import app
from ppnmt_cli.formats.bitext import read_pairs
from ppnmt_cli.formats.document import ReadOptions
from ppnmt_cli.settings import Profile
from ppnmt_cli.workbench import Options, Workbench
from tests.formats.documents import opened
from tests.scripted_model import ScriptedModel, word_by_word

PAIR = "-s", "en", "-t", "de"
WORDS = {"Open": "Öffnen", "Save": "Sichern", "Print": "Drucken", "Close": "Schließen", "file": "plik"}
LAYOUTS = {
    ".xml": ("<resources>{}</resources>", '<string name="{}">{}</string>', "\n"),
    ".strings": ("{}", '"{}" = "{}";', "\n"),
    ".properties": ("{}", "{}={}", "\n"),
    ".yml": ("en:\n{}", "  {}: {}", "\n"),
    ".resx": ("<root>{}</root>", '<data name="{}"><value>{}</value></data>', "\n"),
    ".arb": ("{{{}}}", '"{}": "{}"', ",\n"),
}


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def save(name, **strings):
    frame, entry, between = LAYOUTS[Path(name).suffix]
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(frame.format(between.join(entry.format(*pair) for pair in strings.items())), "utf-8")


def edit(name, old, new):
    Path(name).write_bytes(Path(name).read_bytes().replace(old.encode(), new.encode()))


def values(name):
    return {entry.key: entry.text for entry in opened(Path(name).read_bytes(), name).entries}


def translate(source, output, lang="de", redo=False, **options):
    """The keys that were translated."""
    bench = Workbench(cache=False)
    bench.add_model(ScriptedModel(word_by_word(WORDS)))
    options = Options(model="scripted", reading=ReadOptions(redo=redo), **options)
    results = bench.translate_files([source], Profile("en", lang), output, options)
    assert [result.error for result in results if result.error] == []
    return [each.segment.context for result in results for each in result.translations]


def ppnmt(*arguments):
    result = CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


@pytest.mark.parametrize("suffix", LAYOUTS)
def test_an_update_translates_new_and_changed_keys_and_keeps_the_rest(suffix):
    source, output = f"en{suffix}", f"de{suffix}"
    save(source, a="Open", b="Save", c="Print", gone="Close")
    translate(source, output)
    edit(output, "Sichern", "Speichern")
    save(source, new="Open", a="Open", b="Save", c="Save")
    assert translate(source, output) == ["new", "c"]
    assert values(output) == {"new": "Öffnen", "a": "Öffnen", "b": "Speichern", "c": "Sichern"}
    assert translate(source, output) == []
    assert translate(source, output, redo=True) == ["new", "a", "c"]
    assert values(output)["b"] == "Speichern"


def test_an_edit_follows_a_renamed_key_and_is_backed_up_out_of_the_builds_sight():
    save("en.xml", a="Save")
    translate("en.xml", "de/strings.xml")
    edit("de/strings.xml", "Sichern", "Speichern")
    save("en.xml", b="Save")
    assert translate("en.xml", "de/strings.xml") == []
    save("en.xml", b="Print")
    assert translate("en.xml", "de/strings.xml") == ["b"]
    assert values("de/.strings.backup-2.xml") == {"b": "Speichern"}
    assert [path.name for path in Path("de").glob("[!.]*")] == ["strings.xml"]


def test_a_clients_translation_is_kept_but_for_a_list_that_has_grown():
    Path("en.yml").write_text("en:\n  a: Open\n  comma: '.'\n  list: [Print, Save]\n  n: {one: A file, other: Files}\n")
    Path("de.yml").write_text(
        "de:\n  a: Auf\n  comma: ','\n  list: [Ab]\n  n: {zero: Nichts, one: Eine, other: Viele}\n"
    )
    assert translate("en.yml", "de.yml") == ["list.0", "list.1"]
    assert list(values("de.yml").values()) == ["Auf", ",", "Drucken", "Sichern", "Nichts", "Eine", "Viele"]


def test_another_languages_translation_is_not_kept():
    save("en.xml", a="Open")
    translate("en.xml", "out.xml")
    assert translate("en.xml", "out.xml", "fr") == ["a"]


@pytest.mark.parametrize("suffix", LAYOUTS)
def test_an_update_goes_through_a_quote_a_job_a_check_and_a_memory(suffix):
    source, output = f"en{suffix}", f"de{suffix}"
    save(source, a="Open")
    translate(source, output)
    save(source, b="Save", a="Open")
    quote = ppnmt("count", source, "--update", output, "--json", *PAIR)
    assert json.loads(quote[quote.index("{") :])["total"]["words"] == 1
    assert translate(source, "job.xlf", update=Path(output)) == ["b"]
    for old, new in ("Sichern", "Ablegen"), ("Ablegen", "Speichern"):
        edit("job.xlf", old, new)
        ppnmt("merge", "job.xlf", "-o", output)
        assert values(output) == {"b": new, "a": "Öffnen"}
    assert translate(source, output, redo=True) == ["a"]
    assert "No findings" in ppnmt("check", source, "--translation", output, "--no-model", *PAIR)
    ppnmt("memory", "add", "m.tmx", "--from", source, "--translation", output, *PAIR)
    assert set(read_pairs("m.tmx").pairs) == {("Open", "Öffnen"), ("Save", "Speichern")}


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("a.ts", "<TS><context><name>A</name><message><source>Save</source></message></context></TS>"),
        ("a.xcstrings", '{"sourceLanguage": "en", "strings": {"Save": {}}}'),
    ],
)
def test_a_bilingual_file_goes_through_a_job_a_check_and_a_memory(name, source):
    Path(name).write_text(source)
    translate(name, "job.xlf")
    edit("job.xlf", "Sichern", "Speichern")
    ppnmt("merge", "job.xlf", "-o", f"de-{name}")
    assert "No findings" in ppnmt("check", f"de-{name}", "--no-model", *PAIR)
    ppnmt("memory", "add", "m.tmx", "--from", f"de-{name}", *PAIR)
    assert read_pairs("m.tmx").pairs == [("Save", "Speichern")]


def test_a_job_that_has_each_value_whole_still_merges():
    Path("en.json").write_text('{"a": "Open|Save", "n_one": "Print", "n_other": "Close"}')
    bench = Workbench(cache=False)
    bench.add_model(ScriptedModel(word_by_word(WORDS)))
    options = Options(model="scripted", reading=ReadOptions(edition=1))
    bench.translate_files(["en.json"], Profile("en", "fr"), "job.xlf", options)
    edit("job.xlf", ', "edition": 1', "")
    ppnmt("merge", "job.xlf", "-o", "fr.json")
    assert values("fr.json") == {"a": "Öffnen|Sichern", "n_one": "Drucken", "n_other": "Schließen"}


def test_added_plural_forms_have_partners():
    Path("en.json").write_text('{"n_one": "{{count}} file", "n_other": "{{count}} files"}')
    assert translate("en.json", "pl.json", "pl") == ["n_one", "n_few", "n_many", "n_other"]
    assert "No findings" in ppnmt("check", "en.json", "--translation", "pl.json", "--no-model", "-s", "en", "-t", "pl")


def test_a_folder_is_a_languages_only_beside_the_original():
    for name in (
        "in/Strings.resx",
        "in/cs/Menu.resx",
        "in/locales/en/a.yml",
        "in/locales/fr/a.yml",
        "in/fr/Strings.resx",
    ):
        save(name, a="Open")
    translate("in", "out")
    written = {path.relative_to("out").as_posix() for path in Path("out").rglob("[!.]*.*")}
    assert written == {"Strings.de.resx", "cs/Menu.de.resx", "locales/en/a.yml"}


def test_a_project_gets_its_translations_where_each_platform_looks_for_them():
    expected = {
        "res/values/strings.xml": "res/values-pt-rBR/strings.xml",
        "en.lproj/Localizable.strings": "pt-BR.lproj/Localizable.strings",
        "messages.properties": "messages_pt_BR.properties",
        "locales/devise.en.yml": "locales/devise.pt-BR.yml",
        "Strings.resx": "Strings.pt-BR.resx",
        "app_en.arb": "app_pt_BR.arb",
    }
    for name in *expected, "res/values-fr/strings.xml", "pom.xml", "config.yml", "gradle.properties", "app_fr.arb":
        save(f"app/{name}", a="Open")
    Path("app/index.ts").write_text("export {};")
    translate("app", "out", "pt-BR")
    assert {path.relative_to("out").as_posix() for path in Path("out").rglob("[!.]*.*") if path.is_file()} == {
        *expected.values()
    }
    translate("app/res/values/strings.xml", "app/res")
    assert values("app/res/values-de/strings.xml") == {"a": "Öffnen"}
