"""The check that a term's own phrase agrees, with no model: the term in brackets stands in the sentence."""

import random
import re

import pytest

from ppnmt_cli.edits import apply_cheapest
from ppnmt_cli.languages.de.determiners import determiner_of
from ppnmt_cli.languages.de.nouns import SLOTS, nouns_of
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.placings import Placing


def placed(marked, term=None, **facts):
    before, written, after = re.split(r"[\[\]]", marked)
    return before + written + after, Placing(len(before), len(before + written), term or written, **facts)


@pytest.mark.parametrize(
    ("marked", "right"),
    [
        ("Dieser [gegenseitige Vereinbarung] gilt.", "Diese gegenseitige Vereinbarung gilt."),
        ("Vernichten Sie alle [Vertrauliche Informationen].", "Vernichten Sie alle Vertraulichen Informationen."),
        ("Es gilt für die alten [technische Daten].", "Es gilt für die alten technischen Daten."),
        ("Wählen Sie einen kurzen [Zeitintervall].", "Wählen Sie ein kurzes Zeitintervall."),
        ("Es gelten unsere [Allgemeine Bedingungen].", "Es gelten unsere Allgemeinen Bedingungen."),
        ("Ist das Ihr neue [Wagen]?", "Ist das Ihr neuer Wagen?"),
        ("Wir arbeiten mit [Aufträge].", "Wir arbeiten mit Aufträgen."),
        ("Wir fragen den [Lieferant].", "Wir fragen den Lieferanten."),
        ("Das ist der Name des [Hersteller].", "Das ist der Name des Herstellers."),
        ("Es liegt im [Betriebsanleitung].", "Es liegt in der Betriebsanleitung."),
    ],
)
def test_a_phrase_that_does_not_agree_is_found_and_mended(marked, right):
    text, placing = placed(marked)
    assert language("de").discord(text, placing)
    assert apply_cheapest(text, language("de").agreeing(text, placing)) == right


@pytest.mark.parametrize(
    "marked",
    [
        "Die dem Amt zur Verfügung gestellten [Mittel] reichen.",
        "Die Lizenzen und sonstigen [Papiere] liegen bei.",
        "Niemand muss der anderen [Vertrauliche Informationen] geben.",
        "Es geht um Kunden, die schwere [Probleme] haben.",
        "Im [Sinne] dieser Regel gilt das nicht.",
        "Das ist der Name des [Release].",
        "Wegen dem [Vertrag] bleibt er.",
        "Das war in den 1990er [Jahren].",
        "Öffnen Sie die [Server] Einstellungen.",
        "Er geht von [Kunde] zu Kunde.",
        "DIE [VERTRAG]",
        "Wir gewähren ihr [Ermäßigung].",
    ],
)
def test_good_german_is_not_reported(marked):
    assert language("de").discord(*placed(marked)) is None


def test_the_glossarys_gender_outranks_the_table():
    assert language("de").discord(*placed("Öffnen Sie das [Filter].", gender="m"))
    assert not language("de").discord(*placed("Öffnen Sie das [Auftrag].", gender="n"))


def test_a_declined_phrase_agrees_and_a_mended_one_does_too():
    chance = random.Random(5)
    for _ in range(150):
        noun = nouns_of(chance.choice(["Vertrag", "Leitung", "Ventil", "Lieferant", "Datei", "Verzeichnis"]))[0]
        determiner = determiner_of(chance.choice(["der", "dieser", "kein", "unser"]))
        slot = chance.choice([slot for slot in SLOTS if slot.gender in (noun.gender, "p")])
        other = chance.choice(SLOTS)
        ending = determiner.adjective_ending(slot)
        rest = f"neu{ending} [{noun.forms(slot, ending)[0]}]."
        assert not language("de").discord(*placed(f"Hier: {determiner.form(slot)} {rest}"))
        text, placing = placed(f"Hier: {determiner.form(other)} {rest}")
        mended = apply_cheapest(text, language("de").agreeing(text, placing))
        assert not language("de").discord(*placed(re.sub(r"(\w+)\.$", r"[\1].", mended)))


def test_a_french_article_of_the_wrong_gender_is_found_and_mended():
    text, placing = placed("Branchez le même [conduite] au robinet.")
    assert apply_cheapest(text, language("fr").agreeing(text, placing)) == "Branchez la même conduite au robinet."
    assert all(language("fr").discord(*placed(each)) for each in ("Voici mon [commande].", "Voici le [outil]."))
    assert not any(language("fr").discord(*placed(each)) for each in ("Voici mon [installation].", "Voici les [prix]."))


@pytest.mark.parametrize(
    ("lang", "text", "term"), [("es", "He [tenido] suerte.", "dar"), ("it", "L'ha [capito].", "fare")]
)
def test_a_participle_is_offered_no_other_auxiliary_where_none_is_listed(lang, text, term):
    text, placing = placed(text, term)
    assert language(lang).constructions(text, placing) == []


@pytest.mark.parametrize(
    ("term", "plural"), [("long métrage", "longs métrages"), ("grande surface", "grandes surfaces")]
)
def test_a_french_term_may_open_with_an_adjective(term, plural):
    assert language("fr").in_number(term, True) == plural
    assert language("fr").in_number(plural, False) == term
