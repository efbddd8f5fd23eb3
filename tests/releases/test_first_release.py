"""What users stored with the first release, and the programs that they wrote against it.

That release wrote or read every file in `f1a4dce/`. Never edit them: a failure here is a broken promise.
"""

import json
import os
import shutil
import subprocess
import sys
from itertools import product
from pathlib import Path

import pytest

from ppnmt_cli.bags.matching import match_bag
from ppnmt_cli.bags.revision import edits_of
from ppnmt_cli.bags.syntax import read_bag
from ppnmt_cli.formats.registry import open_document
from ppnmt_cli.glossary.glossary_files import read_terms
from ppnmt_cli.profiles import load_profile
from ppnmt_cli.replacements import replaced
from ppnmt_cli.settings import BagRef, Decoding, LexiconRef, Perturbation
from ppnmt_cli.translator import Translator

STORED = Path(__file__).with_name("f1a4dce")
SEGMENT_FIELDS = "file location source translation unadapted origin findings terms memory_match sentences"
SENTENCE_FIELDS = "source translation unadapted terms findings changes alternatives"


def test_every_key_of_a_profile_is_read():
    profile = load_profile(STORED / "profile.yaml")
    assert (profile.source, profile.target, profile.description) == ("en", "de", "Every key of format 1")
    assert (profile.models, profile.adapter) == ((str(STORED / "model"),), STORED / "trained.safetensors")
    assert profile.bags == (BagRef(STORED / "bag.txt", 0.5, False),)
    assert profile.glossaries == (
        LexiconRef(STORED / "glossary.tsv", True, ("1", "2")),
        LexiconRef(STORED / "dictionary.tsv", False),
    )
    assert (profile.injection, profile.memories) == ("append", (STORED / "memory.tsv",))
    assert (profile.protect, profile.strength) == ((r"ACME-\d+",), 1.5)
    perturbation = Perturbation(0.2, 2, 4, False, 1.5, 0.2, 0.9, 0, 9, True, 3.0, 0.5)
    assert profile.decoding == Decoding(3, 4.0, 0.9, True, False, False, perturbation)


def test_the_adapter_the_glossary_and_the_memory_still_act():
    sources = ["Do you have the table?", "Where is your dog?", "Good morning.", "I see the ACME-7."]
    translator = Translator(load_profile(STORED / "profile.yaml"))
    translations = list(translator.translate(sources, unadapted=True))
    assert translations[0].unadapted == "Haben Sie den Tisch?"
    targets = [translation.target for translation in translations]
    assert targets == ["Hast du den Tisch?", "Wo ist dein Köter?", "Moin.", "Ich sehe den ACME-7."]


def test_the_glossary_opens_whole():
    entries = read_terms(STORED / "glossary.tsv").entries
    assert [(each.source, each.targets, each.forbidden, each.case_sensitive, each.note) for each in entries] == [
        ("dog", ("Köter",), (), False, "a note"),
        ("dog", (), ("Hund",), False, ""),
        ("computer", ("Rechner", "Plotter"), (), False, ""),
        ("PC", ("Rechner", "Plotter"), (), False, ""),
        ("", (), ("Handy",), False, ""),
        ("Acme", ("Acme",), (), True, ""),
    ]


def test_the_bags_words_keep_their_weights():
    weights = {entry.text: entry.weight for entry in read_bag(STORED / "bag.txt").entries}
    assert weights == {"Kundschaft": 1, "vor Ort": 2, "User": -1, "Handy": -0.5, "*drucker": 0.5, "Gerät": 1.5}


@pytest.mark.parametrize(
    ("source", "draft", "offered"),
    [
        ("", "Haben Sie Zeit, wenn Sie heute warten?", ["Hast Du Zeit, wenn Du heute wartest?"]),
        ("", "Bitte nicht stören.", ["Nicht stören."]),
        ("", "Hallo, Ihr Team hat Ihr Tisch.", ["Guten Tag, Ihr Team hat Dein Tisch."]),
        ("", "Zitat Telefon Ende Telefon", ["Zitat Telefon Ende Fernsprecher"]),
        ("", "dein Chef zum Download", ["Ihr Herr Chef zum Herunterladen"]),
        ("", "Die Aktivierung", ["Die Aktivieren"]),
        ("the car", "Der Wagen, der Drucker", ["Der Pkw, der Plotter", "Der Auto, der Plotter"]),
        ("the printer", "Der Wagen, der Drucker", ["Der Wagen, der Drucker"]),
    ],
)
def test_the_bags_pairs_offer_what_they_did(source, draft, offered):
    reading = match_bag(read_bag(STORED / "bag.txt"), source, draft, "de")
    edits = edits_of(draft, reading.words, reading.choices)
    options = ([(edit.start, edit.end, each.text) for each in edit.wordings] for edit in edits)
    assert [replaced(draft, path) for path in product(*options)] == offered


@pytest.fixture
def shell(home, t5_small, tmp_path, pytestconfig):
    """Runs a script as a user would, with the bundled profiles on a model that is at hand."""
    (home / "profiles").mkdir(parents=True)
    for name in ("informal-de", "formal-de"):
        (home / "profiles" / f"{name}.yaml").write_text(f"extends: {name}\nmodels: {t5_small}\n")
    environment = os.environ | {"PYTHONPATH": str(pytestconfig.rootpath)}

    def run(script):
        script = f'set -e; python() {{ "{sys.executable}" "$@"; }}; ppnmt() {{ python -m ppnmt_cli "$@"; }}; {script}'
        return subprocess.check_output(["sh", "-c", script], cwd=tmp_path, env=environment, text=True)

    return run


def test_the_python_scripts_of_its_manual(shell, tmp_path):
    shutil.copy(STORED / "letter.docx", tmp_path)
    assert shell(f"python '{STORED / 'scripting.py.txt'}'").startswith("Wer ist dein Lieblingssänger? []\n")
    (segment,) = open_document((tmp_path / "brief.docx").read_bytes(), "brief.docx").segments
    assert segment.text == "Wer ist dein Lieblingssänger?"


def test_the_shell_scripts_of_its_manual(shell, tmp_path):
    (tmp_path / "strings.tsv").write_text("id1\tWho is your favorite singer?\n")
    (tmp_path / "ui.po").write_text('msgid "Who is your favorite singer?"\nmsgstr ""\n')
    (tmp_path / "job").mkdir()
    (tmp_path / "job" / "a.txt").write_text("Good morning.\n")
    (tmp_path / "acme.yaml").write_text("extends: formal-de\n")
    shutil.copy(STORED / "letter.docx", tmp_path / "cover.docx")

    pasted = shell("cut -f2 strings.tsv | ppnmt translate -p informal-de -q | paste strings.tsv -")
    assert pasted == "id1\tWho is your favorite singer?\tWer ist dein Lieblingssänger?\n"
    assert shell("ppnmt translate -p formal-de --threads 1 -q < job/a.txt") == "Guten Morgen.\n"
    shell("ppnmt translate job/ cover.docx -p acme.yaml -o job-de/")
    assert {"a.txt", "cover.docx"} <= {path.name for path in (tmp_path / "job-de").iterdir()}

    record = json.loads(shell("ppnmt translate ui.po -p informal-de --json -o de.po"))
    assert set(SEGMENT_FIELDS.split()) <= set(record)
    assert set(SENTENCE_FIELDS.split()) <= set(record["sentences"][0])
    (change,) = record["sentences"][0]["changes"]
    assert (change["old"], change["new"], change["direct"]) == ("Ihr", "dein", True)
    assert (change["causes"][0]["kind"], change["causes"][0]["name"]) == ("bag", "informal-de")
