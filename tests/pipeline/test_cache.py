import sqlite3
import subprocess
import sys

import pytest

from ppnmt_cli.decoding.search import Search
from ppnmt_cli.files import cache as cache_module
from ppnmt_cli.files.cache import Cache
from ppnmt_cli.settings import Decoding

DOG = "I see the dog."


@pytest.fixture
def decoded(monkeypatch):
    """The searches that reach the model, without the passes that only read a finished translation."""
    jobs, run = [], Search.run
    monkeypatch.setattr(
        Search,
        "run",
        lambda self, new, watch: jobs.extend(job for job in new if not job.prefix) or run(self, new, watch),
    )
    return jobs


def test_repeats_are_decoded_once_even_with_no_cache(toy, decoded):
    assert len(list(toy().translate([DOG] * 600))) == 600
    assert len(decoded) == 1
    assert Cache().count() == 0


def test_a_second_run_costs_only_the_edits(toy, decoded):
    list(toy(cache=True).translate([DOG, "The car is old."]))
    second = [translation.target for translation in toy(cache=True).translate([DOG, "The car is new."])]
    assert second == ["Ich sehe den Hund.", "Der Wagen ist neu."]
    assert len(decoded) == 3


def test_other_settings_glossaries_and_bags_are_not_answered_from_the_cache(toy, decoded):
    list(toy(cache=True).translate(DOG))
    list(toy(cache=True, decoding=Decoding(beam=2)).translate(DOG))
    assert len(decoded) == 2
    assert next(toy(cache=True, glossary="dog\tKöter\n").translate(DOG)).target == "Ich sehe den Köter."
    assert next(toy(("Hund -> Pkw\n", 1.0), cache=True).translate(DOG)).target == "Ich sehe den Pkw."


def test_a_fully_cached_run_imports_no_torch(toy, toy_marian):
    list(toy(cache=True).translate(DOG))
    script = (
        "import sys; from ppnmt_cli.translator import Translator; from ppnmt_cli.settings import Profile;"
        f"print(next(Translator(Profile('en', 'de'), model=sys.argv[1]).translate({DOG!r})).target,"
        "'torch' in sys.modules)"
    )
    run = subprocess.run([sys.executable, "-c", script, toy_marian], capture_output=True, text=True, check=True)
    assert run.stdout == "Ich sehe den Hund. False\n"


def test_a_corrupt_file_is_replaced(toy):
    Cache().path.parent.mkdir(parents=True)
    Cache().path.write_bytes(b"not a database" * 100)
    assert next(toy(cache=True).translate(DOG)).target == "Ich sehe den Hund."
    assert Cache().count() > 0


def test_a_corrupt_value_is_decoded_again(toy):
    list(toy(cache=True).translate(DOG))
    with sqlite3.connect(Cache().path) as db:
        db.execute("UPDATE results SET value = 'rubbish'")
    assert next(toy(cache=True).translate(DOG)).target == "Ich sehe den Hund."


def test_a_locked_cache_is_passed_by_and_kept(toy, monkeypatch):
    monkeypatch.setattr(cache_module, "_LOCK_WAIT_SECONDS", 0)
    Cache().put({b"key": b"value"})
    other = sqlite3.connect(Cache().path)
    other.execute("BEGIN EXCLUSIVE")
    assert next(toy(cache=True).translate(DOG)).target == "Ich sehe den Hund."
    other.close()
    assert Cache().get([b"key"]) == {b"key": b"value"}


def test_the_oldest_entries_go_at_the_cap(monkeypatch):
    monkeypatch.setenv("PPNMT_CACHE_MB", "1")
    keys = [str(number).encode() for number in range(300)]
    for key in keys:
        Cache().put({key: bytes(10_000)})
    assert Cache().size() < 1.1 * 2**20
    assert list(Cache().get([keys[0], keys[-1]])) == [keys[-1]]
    Cache().remove()
    assert Cache().count() == 0
