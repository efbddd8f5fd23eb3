"""Lines that people write by mistake: each is read as it was meant, or warned of by its number."""

import pytest

from ppnmt_cli.bags import conditions
from ppnmt_cli.bags.lint import declared_mismatch, lint
from ppnmt_cli.bags.matching import match_bag
from ppnmt_cli.bags.syntax import read_bag
from ppnmt_cli.errors import UserError
from ppnmt_cli.paths import bundled_dir


@pytest.mark.parametrize("arrow", ["->", " → ", " => ", " –> ", " --> ", " ⇒ ", " ➔ "])
def test_every_arrow_makes_a_pair(bag_of, revisions, arrow):
    bag = bag_of(f"Handy{arrow}Mobiltelefon\n")
    assert revisions(bag, "Das Handy klingelt.") == ["Das Mobiltelefon klingelt."]
    assert lint(bag, "en", "de") == []


def test_decimal_commas_are_weights(bag_of):
    bag = bag_of("Kundschaft;1,5\nUser;-1\nvor Ort\t0,5\n")
    assert [(entry.text, entry.weight) for entry in bag.entries] == [
        ("Kundschaft", 1.5),
        ("User", -1),
        ("vor Ort", 0.5),
    ]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("Handy = Mobiltelefon", "not a pair"),
        ("Handy > Mobiltelefon", "not a pair"),
        ("Handy - > Mobiltelefon", "not a pair"),
        ("Laptop: Notebook", "not a pair"),
        ("die steile Treppe -> die Leiter", "own.txt:1 changes one of these words first"),
        ("-User", "sign is read as part"),
        ("User (-1)", "no weight"),
        ("rot, grün, blau", "one phrase"),
        ("// Wörter", "read as a phrase"),
        (r"when \bphone\b", "read as a phrase"),
        ("Handy -> Telefon, Smartphone", "whole right side"),
        ("Handy -> Telefon\t2", "number is written"),
        ("ß -> ss", "can never fire"),
        ("-ung -> -ion", "can never fire"),
        ("kartoffel -> Erdapfel", "capitals count"),
        ("Treppe -> Leiter", "own.txt:1 takes"),
        (r"@when \bGerät\b", "looks German"),
    ],
)
def test_a_near_miss_is_named_by_its_line(bag_of, line, cause):
    (warning,) = lint(bag_of(f"Treppe -> Stiege\n{line}\nSpital\n"), "en", "de")
    assert warning.line.number == 2
    assert cause in warning.cause


def test_sound_lines_draw_no_warning(bag_of):
    text = "Kundschaft\nvor Ort  2\nWindows 10\nE-Mail\n*drucker\nzum Download -> zum Laden | zum Abruf\n"
    assert lint(bag_of(text + "@when \\bphones?\\b\nGerät -> Telefon\n"), "en", "de") == []


def test_conditions_for_another_source_language_are_left_out_and_named(bag_of, revisions):
    bag = bag_of("@source en\nMail -> Post\n@unless phone\nGerät -> Ding\n")
    assert declared_mismatch(bag, "en-GB") is None
    assert "own.txt:3" in str(declared_mismatch(bag, "fr"))
    assert revisions(bag.for_source("fr"), "Die Mail am Gerät.", "Le téléphone.") == ["Die Post am Gerät."]


@pytest.mark.parametrize("name", ["informal-de", "formal-es", "feminine-fr"])
def test_bundled_conditions_are_declared_as_english(name):
    assert {each.language for each in read_bag(bundled_dir("bags") / f"{name}.txt").conditions} == {"en"}


def test_a_pattern_that_runs_away_names_its_line(bag_of, monkeypatch):
    monkeypatch.setattr(conditions, "TIME_LIMIT", 0.01)
    bag = bag_of("Spital\n@when (.|\\s)*[?!]$\nGerät -> Telefon\n")
    with pytest.raises(UserError, match=r"own\.txt:2: this pattern took over"):
        match_bag(bag, "Is it? " + "a " * 200, "Das Gerät.", "de")


def test_a_pair_that_fits_in_too_many_ways_names_its_line(bag_of):
    bag = bag_of("a ... ... ... ... ... ... b $ -> = = = = = = = c\n")
    with pytest.raises(UserError, match=r"own\.txt:1: this pattern fits"):
        match_bag(bag, "", "a " * 60 + "b a", "de")


def test_the_bundled_bags_draw_no_warning():
    for path in bundled_dir("bags").glob("*.txt"):
        assert lint(read_bag(path), "en", path.stem.split("-")[1]) == []
