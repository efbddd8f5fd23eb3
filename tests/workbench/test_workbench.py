from dataclasses import replace
from pathlib import Path

import pytest

from ppnmt_cli.errors import UserError
from ppnmt_cli.files.cache import entry_sizes
from ppnmt_cli.models.seq2seq import loading
from ppnmt_cli.profiles import load_profile
from ppnmt_cli.settings import BagRef, Decoding, LexiconRef, Profile
from ppnmt_cli.translator import Translator
from ppnmt_cli.workbench import Options, Workbench


@pytest.fixture
def plain(toy_marian, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Profile("en", "de", models=(str(toy_marian),))


def saved(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")
    return Path(name)


def test_five_profiles_hold_one_copy_of_the_weights(plain, monkeypatch):
    loads, load = [], loading.load_network
    monkeypatch.setattr(loading, "load_network", lambda *arguments: loads.append(1) or load(*arguments))
    profiles = [
        plain,
        replace(plain, decoding=Decoding(beam=1)),
        replace(plain, bags=(BagRef(saved("du.txt", "Ihr -> dein\n")),)),
        replace(plain, glossaries=(LexiconRef(saved("terms.tsv", "dog\tKöter\n")),)),
        replace(plain, target="de-AT"),
    ]
    workbench = Workbench(cache=False)
    targets = [next(workbench.translate("Where is your dog?", profile)).target for profile in profiles]
    assert [target.removeprefix("Wo ist ") for target in targets] == [
        *["Ihr Hund?"] * 2,
        "dein Hund?",
        "Ihr Köter?",
        "Ihr Hund?",
    ]
    assert next(Translator(plain, workbench=workbench).translate("I see the car.")).target == "Ich sehe den Wagen."
    assert len(loads) == 1


def test_a_changed_glossary_is_read_again(plain):
    workbench, profile = Workbench(), replace(plain, glossaries=(LexiconRef(saved("terms.tsv", "dog\tKöter\n")),))
    assert next(workbench.translate("I see the dog.", profile)).target == "Ich sehe den Köter."
    saved("terms.tsv", "dog\tRechner\n")
    assert next(workbench.translate("I see the dog.", profile)).target == "Ich sehe den Rechner."


def test_files_are_translated_past_a_bad_one(plain):
    saved("job/a.docx", "not a Word file")
    saved("job/b.txt", "I see the dog.\n")
    bad, good = Workbench().translate_files(["job"], plain, "out", Options(unadapted=True))
    assert "a.docx" in str(bad.error)
    assert (good.error, good.output.read_text()) == (None, "Ich sehe den Hund.\n")
    assert good.translations[0].unadapted == "Ich sehe den Hund."


@pytest.mark.parametrize("output", ["in.txt", "base.yaml"])
def test_python_callers_get_the_safeguards(plain, output):
    saved("base.yaml", f"source: en\ntarget: de\nmodels: ['{plain.models[0]}']\n")
    profile = load_profile(saved("own.yaml", "extends: base.yaml\n"))
    with pytest.raises(UserError, match="would overwrite an input"):
        Workbench().translate_files([saved("in.txt", "Good morning.\n")], profile, output)


@pytest.mark.parametrize("cache", [False, True])
def test_a_large_glossarys_index_is_stored_only_with_the_cache(plain, monkeypatch, tmp_path, cache):
    monkeypatch.setenv("PPNMT_HOME", str(tmp_path / "home"))
    monkeypatch.setattr("ppnmt_cli.glossary.lexicon.CACHED_FROM", 1)
    profile = replace(plain, glossaries=(LexiconRef(saved("terms.tsv", "dog\tKöter\n")),))
    assert next(Workbench(cache=cache).translate("Where is your dog?", profile)).target == "Wo ist Ihr Köter?"
    assert ("glossaries" in entry_sizes()) == cache
