"""The small commands, and the manual pages."""

import runpy
from pathlib import Path

import pytest

from ppnmt_cli import __version__
from ppnmt_cli.files.cache import CacheEntry
from ppnmt_cli.profiles import load_profile
from ppnmt_cli.profiles.catalogue import catalogue


def test_version(ppnmt):
    assert ppnmt("--version").stdout == f"ppnmt {__version__}\n"


def test_man_pages_are_up_to_date(pytestconfig):
    generated = runpy.run_path(str(pytestconfig.rootpath / "scripts" / "man_pages.py"))["pages"]()
    written = {path.name: path.read_text() for path in (pytestconfig.rootpath / "man").glob("*.1")}
    assert written == generated, "Run: .venv/bin/python scripts/man_pages.py"


def test_the_shell_completes_profile_names(start, monkeypatch):
    monkeypatch.setenv("_PPNMT_COMPLETE", "complete_bash")
    monkeypatch.setenv("COMP_WORDS", "ppnmt translate --profile informal-d")
    monkeypatch.setenv("COMP_CWORD", "3")
    assert start().communicate()[0] == b"informal-de\n"


@pytest.mark.parametrize("name", catalogue("profiles"))
def test_bundled_profiles_are_valid(ppnmt, name):
    result = ppnmt("profile", "check", name)
    assert (result.exit_code, result.stderr) == (0, "")


def test_a_new_profile_is_listed_and_valid(ppnmt, home):
    assert ppnmt("profile", "init", "acme", "--extends", "formal-de").stdout == f"{home / 'profiles' / 'acme.yaml'}\n"
    assert "acme\ten → de\tuser\t" in ppnmt("profile", "list").stdout
    assert ppnmt("profile", "check", "acme").stdout.startswith("acme is valid.")
    assert load_profile("acme").bags == load_profile("formal-de").bags
    assert "already there" in ppnmt("profile", "init", "acme").stderr


def test_a_broken_profile_does_not_break_the_list(ppnmt, home):
    (home / "profiles").mkdir(parents=True)
    (home / "profiles" / "bad.yaml").write_text("sorce: en\n")
    listing = ppnmt("profile", "list").stdout
    assert "Did you mean 'source'?" in listing
    assert "formal-de\ten → de\tbundled" in listing


def test_a_shown_profile_loads_again(ppnmt):
    shown = ppnmt("profile", "show", "informal-de", "medical-de").stdout
    Path("copy.yaml").write_text(shown, encoding="utf-8")
    assert ppnmt("profile", "show", "copy.yaml").stdout == shown


def test_check_names_every_broken_file(ppnmt):
    Path("bag.txt").write_text("du\tmuch\n")
    Path("past.tmx").write_text("<tmx>")
    Path("p.yaml").write_text("source: en\ntarget: de\nbags: [bag.txt]\nmemories: [past.tmx]\n")
    result = ppnmt("profile", "check", "p.yaml")
    assert result.exit_code == 1
    assert "bag.txt:1:" in result.stderr
    assert "past.tmx:1:" in result.stderr


def test_check_opens_the_model_and_the_adapter(ppnmt, t5_small):
    Path("style.safetensors").write_text("not weights")
    Path("adapter.yaml").write_text("source: en\ntarget: de\nadapter: style.safetensors\n")
    Path("spanish.yaml").write_text(f"source: en\ntarget: es\nmodels: {t5_small}\n")
    Path("moved.yaml").write_text(f"source: en\ntarget: de\nmodels: [./gone, {t5_small}]\n")
    assert "cannot read the adapter" in ppnmt("profile", "check", "adapter.yaml").stderr
    assert "Choose a model for en-es" in ppnmt("profile", "check", "spanish.yaml").stderr
    assert "gone is not on disk" in ppnmt("profile", "check", "moved.yaml").stdout


def test_model_pull_and_list_find_a_model_on_disk(ppnmt, t5_small):
    folder = Path(ppnmt("model", "pull", t5_small).stdout.strip())
    assert (folder / "config.json").is_file()
    assert f"{t5_small}\t" in ppnmt("model", "list").stdout


def test_the_cache_fills_and_clears(ppnmt, translate):
    def is_empty():
        return "entries: 0\n" in ppnmt("cache", "info").stdout

    translate("--no-cache", stdin="Good morning.")
    assert is_empty()
    translate(stdin="Good morning.")
    assert not is_empty()
    entry = CacheEntry("styles", "client", enabled=True)
    entry.write(b"terms")
    assert "  styles: " in ppnmt("cache", "info").stdout
    ppnmt("cache", "clear")
    assert is_empty()
    assert entry.read() is None
