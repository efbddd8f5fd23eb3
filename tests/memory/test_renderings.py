"""What a memory learns of its own terms, with no model."""

import random

import pytest

from ppnmt_cli.memory.adding import add_to_memory
from ppnmt_cli.memory.recall import Memory
from ppnmt_cli.training.term_proposals import propose_terms

TERMS = {
    "gasket": "Dichtung",
    "nozzle": "Düse",
    "crankshaft": "Kurbelwelle",
    "onion address": "Onion-Adresse",
    "backup copy": "Sicherungskopie",
    "flexible coupling": "elastische Kupplung",
}
FRAMES = {
    "The {} is missing.": "Die {} fehlt.",
    "Check the {} daily.": "Prüfe täglich die {}.",
    "We have replaced the {}.": "Wir haben die {} ersetzt.",
    "Without the {}, nothing works.": "Ohne die {} funktioniert nichts.",
}
PAIRS = [(source.format(term), target.format(TERMS[term])) for term in TERMS for source, target in FRAMES.items()]


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        (tmp_path / name).write_text(text, "utf-8")
        return tmp_path / name

    return write


def table(pairs):
    return "en\tde\n" + "".join(f"{source}\t{target}\n" for source, target in pairs)


def renderings(paths, text):
    terms = (term for term in Memory.load(paths, "en", "de").terms(text) if term.rendering.target)
    return {text[slice(*term.span)]: term.entry.target[slice(*term.rendering.target)] for term in terms}


@pytest.mark.parametrize("seed", range(3))
def test_words_compounds_and_phrases_are_proposed_whatever_the_order(seed):
    pairs = random.Random(seed).sample(PAIRS, len(PAIRS))
    proposed = {each.source: each.target for each in propose_terms(pairs, "en", "de")}
    assert TERMS.items() <= proposed.items()
    assert not {"onion", "coupling", "backup"} & proposed.keys()


def test_a_term_with_no_constant_rendering_is_not_proposed():
    words = "Schraube", "Mutter", "Niete", "Klammer"
    varied = [(en.format("fastener"), de.format(word)) for (en, de), word in zip(FRAMES.items(), words, strict=True)]
    assert "fastener" not in {each.source for each in propose_terms(PAIRS + varied, "en", "de")}


def test_a_name_keeps_its_form_and_a_word_its_negation():
    frames = {"We sell to {}.": "Wir verkaufen nach {}.", "Goods from {} are cheap.": "Waren aus {} sind billig."}
    frames |= {"She lives in {}.": "Sie wohnt in {}.", "{} has agreed.": "{} hat zugestimmt."}
    names = [(source.format("Norway"), target.format("Norwegen")) for source, target in frames.items()]
    denials = [(f"The {term} is unsupported.", f"Die {TERMS[term]} wird nicht unterstützt.") for term in TERMS]
    proposed = {each.source: each.target for each in propose_terms(PAIRS + names + denials, "en", "de")}
    assert (proposed["Norway"], proposed.get("unsupported")) == ("Norwegen", None)


def test_a_term_is_found_in_another_form_and_in_an_unlike_sentence(write):
    found = renderings([write("past.tsv", table(PAIRS))], "Nobody sells such nozzles or an onion address.")
    assert (found["nozzles"], found["onion address"]) == ("Düse", "Onion-Adresse")


def test_the_newest_correction_wins_at_once(write, tmp_path):
    memory = tmp_path / "client.tmx"
    add_to_memory(memory, write("past.tsv", table(PAIRS)))
    for word, (source, target) in {
        "Spritze": ("A nozzle leaks.", "leckt"),
        "Tülle": ("No nozzle fits.", "passt"),
    }.items():
        add_to_memory(memory, write("done.tsv", table([(source, f"Die {word} {target}.")])))
        assert renderings([memory], "Who made this nozzle?")["nozzle"] == word


def test_the_earlier_memory_wins(write):
    other = [(source, target.replace("Düse", "Tülle")) for source, target in PAIRS]
    paths = [write("own.tsv", table(other)), write("old.tsv", table(PAIRS))]
    assert renderings(paths, "Who made this nozzle?")["nozzle"] == "Tülle"


@pytest.mark.parametrize("pairs", [[], [("12 34", "56")], [("It is.", "Es ist.")], [("the", "Kurbelwelle")]])
def test_work_without_content_words_teaches_nothing(pairs):
    assert not list(propose_terms(pairs, "en", "de", min_count=1))
