"""A rerun is answered with finished segments, and never after anything that they depend on has changed."""

import os
import pickle
import subprocess
import sys
import zlib
from dataclasses import replace

import pytest

from ppnmt_cli.pipeline import kept_results
from ppnmt_cli.pipeline.passes import Passes
from ppnmt_cli.segments import Code, Segment
from ppnmt_cli.settings import BagRef, LexiconRef, Profile
from ppnmt_cli.workbench import Options, Workbench

SEGMENTS = [
    Segment.build(["I see the ", Code("<b>", "open", object()), "dog", Code("</b>", "close", object()), "."]),
    Segment("I see you. The car is old."),
    Segment("The computer is big."),
    Segment("12"),
]
FILES = {
    "terms.tsv": "dog\tKöter\n",
    "du.txt": "du\ndich\nSie\t-1\n",
    "past.tsv": "en\tde\nThe computer is big.\tDer Rechner ist groß.\n",
}


@pytest.fixture
def profile(tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    glossaries, bags = (LexiconRef(tmp_path / "terms.tsv"),), (BagRef(tmp_path / "du.txt"),)
    return Profile("en", "de", bags=bags, glossaries=glossaries, memories=(tmp_path / "past.tsv",))


@pytest.fixture
def translate(toy_marian):
    def run(profile, segments=SEGMENTS, cache=True, **options):
        return list(Workbench(cache=cache).translate(segments, profile, Options(str(toy_marian), **options)))

    return run


def test_a_rerun_gives_the_same_records_without_any_pass(translate, profile, monkeypatch):
    first = translate(profile, unadapted=True)
    monkeypatch.delattr(Passes, "prepare")
    assert translate(profile, unadapted=True) == first
    assert [each.origin for each in first] == ["model", "model", "memory", "copy"]


@pytest.mark.parametrize(
    ("name", "old", "new"), [("terms.tsv", "Köter", "Wagen"), ("past.tsv", "groß", "weiß"), ("du.txt", "-1", "+1")]
)
def test_an_edit_counts_even_with_the_same_size_and_time(translate, profile, tmp_path, name, old, new):
    first, file = translate(profile), tmp_path / name
    status = file.stat()
    file.write_text(FILES[name].replace(old, new), encoding="utf-8")
    os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert first != translate(profile) == translate(profile, cache=False)


def test_other_settings_options_and_terms_are_not_answered_with_it(translate, profile):
    translate(profile)
    assert translate(replace(profile, glossaries=()))[0].target == "Ich sehe den <b>Hund</b>."
    assert translate(profile, unadapted=True)[0].unadapted == "Ich sehe den <b>Hund</b>."
    with_term = [SEGMENTS[0], replace(SEGMENTS[1], terms=(("car", "Pkw"),)), *SEGMENTS[2:]]
    assert "Pkw" in translate(profile, with_term)[1].target


def test_the_cache_cannot_make_the_program_call_anything(tmp_path):
    class Trap:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "made"),)

    assert kept_results._unpack(zlib.compress(pickle.dumps(Trap())), SEGMENTS[0]) is None
    assert kept_results._unpack(b"damaged", SEGMENTS[0]) is None
    assert not (tmp_path / "made").exists()


def test_a_rerun_from_the_shell_imports_no_model_and_no_pass(toy_marian):
    command = [sys.executable, "-X", "importtime", "-m", "ppnmt_cli", "translate", "-p", "informal-de"]
    command += ["--model", toy_marian]
    first, second = (
        subprocess.run(command, input="I see you.", text=True, capture_output=True, check=True) for _ in range(2)
    )
    assert first.stdout == second.stdout != ""
    for module in ("torch", "ppnmt_cli.pipeline.passes"):
        assert f" {module}\n" in first.stderr and f" {module}\n" not in second.stderr
