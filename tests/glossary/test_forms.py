"""A term's wording among its neighbours, with no model: the word in brackets gives way to it, or is a copy of it."""

import re

import pytest

from ppnmt_cli.glossary.termbase import Glossary
from ppnmt_cli.glossary.verify import find_terms
from ppnmt_cli.languages.de.compounds import compound_cuts, joined
from ppnmt_cli.languages.placings import apply_cheapest
from ppnmt_cli.pipeline.terms.forms import Forms
from ppnmt_cli.pipeline.terms.misfits import falls_back_to_source, is_among_untranslated, is_broken
from ppnmt_cli.pipeline.terms.places import Place


def match_in(source, entry):
    (match,) = Glossary().match(source, [tuple(entry.split("="))])
    return match


@pytest.mark.parametrize(
    ("source", "entry", "marked", "right"),
    [
        (
            "Check the safety valve.",
            "valve=Absperrorgan",
            "Prüfen Sie die Sicherheit [].",
            "das Sicherheitsabsperrorgan.",
        ),
        ("We take further action.", "action=Aktion", "Wir ergreifen weitere [Maßnahmen].", "weitere Aktionen."),
        ("We pay for overtime.", "overtime=Mehrarbeit", "Wir zahlen für [Überstunden].", "für Mehrarbeit."),
        ("We take each action.", "action=Aktion", "Wir ergreifen die [Maßnahmen].", "die Aktion."),
        ("Press the button.", "button=Drucktaster", "Drücken Sie die [Taste].", "den Drucktaster."),
        ("Press the buttons.", "button=Wandtaster", "Drücken Sie die [Tasten].", "die Wandtaster."),
        ("Clean the trap.", "trap=Ölabscheider", "Reinigen Sie die [Falle].", "den Ölabscheider."),
        ("Thank the buyer for her order.", "buyer=Kunde", "Danken Sie der [Käuferin].", "der Kundin."),
        ("Note the incident ID.", "incident=Meldung", "Notieren Sie die [] ID.", "die Meldungs-ID."),
        ("Open the Cloud Storage page.", "page=Maske", "Öffnen Sie die Cloud Storage [Seite].", "Cloud-Storage-Maske."),
        ("Open the page Settings.", "page=Maske", "Öffnen Sie die [] Einstellungen.", "die Maske Einstellungen."),
        ("Sort the Owner column.", "Owner=Halter", "Sortieren Sie die Spalte [Besitzer].", "die Spalte Halter."),
        ("The buyer shall pay.", "buyer=kaufende Partei", "Der [Käuferpartei] zahlt.", "Die kaufende Partei zahlt."),
        (
            "List the IDs of intercompany invoices.",
            "intercompany=intern",
            "Die IDs von [] Rechnungen.",
            "internen Rechnungen.",
        ),
        ("We keep business data.", "business=geschäftlich", "Wir speichern [] Daten.", "geschäftliche Daten."),
        (
            "Fit it with a clamp or a nut.",
            "nut=selbstsichernde Mutter",
            "Montieren Sie es mit Klemme oder [].",
            "oder selbstsichernder Mutter.",
        ),
    ],
)
def test_a_term_joins_its_neighbours_as_the_source_does(source, entry, marked, right):
    match, (before, old, after) = match_in(source, entry), re.split(r"[\[\]]", marked)
    text = before + (old or match.targets[0]) + after
    forms = Forms(source, text, "en", "de")
    if old:
        choices = forms.in_place_of(Place(len(before), len(before + old), "noun", 1.0), match)
    else:
        choices = forms.of_copy(find_terms([match], text, "de")[0], match)
    assert apply_cheapest(text, choices).endswith(right)


@pytest.mark.parametrize(("word", "cuts"), [("Geschäftseinsichten", [9]), ("Sicherheitsventil", [11])])
def test_a_link_goes_with_the_first_part(word, cuts):
    assert compound_cuts(word)[:1] == cuts


@pytest.mark.parametrize(
    ("source", "text", "is_doubted"),
    [
        ("Use Valve-Driven Cooling.", "Nutzen Sie Ventil-Driven Cooling.", True),
        ("Use the valve sensor.", "Nutzen Sie den Ventilsensor.", False),
        ("Use the Valve Monitor.", "Nutzen Sie den Ventil-Monitor.", False),
        ("Use the ACME valve.", "Nutzen Sie das ACME-Ventil.", False),
    ],
)
def test_a_term_among_untranslated_words_is_doubted(source, text, is_doubted):
    match = match_in(source, "valve=Ventil")
    (found,) = find_terms([match], text, "de")
    assert is_among_untranslated(match, found, source, text, ("en", "de")) is is_doubted


@pytest.mark.parametrize(
    ("entry", "text", "broken"),
    [
        ("business=geschäftlich", "Die Zielgeschäftlich Aufgabe fehlt.", True),
        ("business=geschäftlich", "Die geschäftliche Aufgabe fehlt.", False),
        ("task=offene Frage", "Der offene Fragebogen fehlt.", True),
        ("task=Tätigkeit", "Der Tätigkeits- und Ablauf fehlt.", True),
    ],
)
def test_a_word_that_was_glued_or_halved_is_broken(entry, text, broken):
    match = match_in("The business task is missing.", entry)
    (found,) = find_terms([match], text, "de")
    assert is_broken(match, found, "The business task is missing.", text, "Die Aufgabe fehlt.", ("en", "de")) is broken


def test_an_adjective_does_not_enter_a_name():
    source, text = "Open the Business Builder.", "Öffnen Sie den geschäftlichen Builder."
    match = match_in(source, "Business=geschäftlich")
    (found,) = find_terms([match], text, "de")
    assert is_broken(match, found, source, text, "Öffnen Sie den Business Builder.", ("en", "de"))


@pytest.mark.parametrize("compound", ["Fachbereichs|leiter", "Zugriffs|leiter", "Besuchs|leiter", "Fahrzeug|leiter"])
def test_a_noun_takes_the_link_that_running_text_gives_it(compound):
    first = compound.partition("|")[0].removesuffix("s")
    assert joined(first, "Leiter") == compound.replace("|", "")


@pytest.mark.parametrize("copied", ["Storniert Aufträge", "Storniert-Aufträge"])
def test_a_copied_participle_is_declined_before_its_noun(copied):
    source, text = "Cancelled orders are listed.", f"{copied} werden aufgeführt."
    match = match_in(source, "cancel=stornieren")
    choices = Forms(source, text, "en", "de").of_copy(find_terms([match], text, "de")[0], match)
    assert "Stornierte Aufträge werden aufgeführt." in [
        apply_cheapest(text, [choices[0]._replace(options=(option,))]) for option in choices[0].options
    ]


def test_a_participle_does_not_replace_the_noun_that_stands_for_its_whole_phrase():
    source, text = "Cancelled orders are listed.", "Stornierungen werden aufgeführt."
    forms = Forms(source, text, "en", "de")
    assert not forms.in_place_of(Place(0, 13, "noun", 1.0), match_in(source, "cancel=annullieren"))


@pytest.mark.parametrize(
    ("source", "entry", "marked", "right"),
    [
        ("The applicant sent her file.", "applicant=Bewerber", "Die [Antragstellerin] kam.", "Die Bewerberin kam."),
        ("Ms Li is our client.", "client=Kunde", "Sie ist unsere [Klientin].", "Sie ist unsere Kundin."),
        ("She is an officer.", "officer=Beamter", "Sie ist eine [Polizistin].", "Sie ist eine Beamtin."),
        ("The applicant sent a file.", "applicant=Bewerber", "Die [Antragstellerin] kam.", "Der Bewerber kam."),
        ("Her machine stops.", "machine=Rechner", "Die [Maschine] steht.", "Der Rechner steht."),
        ("Employee complaints", "employee=Fachkraft", "Klagen von [Mitarbeitern]", "Klagen von Fachkräften"),
    ],
)
def test_a_term_keeps_the_sex_and_number_that_the_source_implies(source, entry, marked, right):
    before, old, after = re.split(r"[\[\]]", marked)
    text, place = before + old + after, Place(len(before), len(before + old), "noun", 1.0)
    assert apply_cheapest(text, Forms(source, text, "en", "de").in_place_of(place, match_in(source, entry))) == right


@pytest.mark.parametrize(
    ("source", "marked", "right"),
    [
        ("Smoking is prohibited.", "Rauchen ist nicht [erlaubt].", "Rauchen ist untersagt."),
        ("Smoking is prohibited.", "Rauchen ist nicht mehr [erlaubt].", "Rauchen ist nicht mehr erlaubt."),
        ("It is not as yet prohibited.", "Es ist noch nicht [gesperrt].", "Es ist noch nicht untersagt."),
        ("Smoking is not prohibited.", "Rauchen ist nicht [verboten].", "Rauchen ist nicht untersagt."),
    ],
)
def test_a_term_that_says_no_takes_the_place_of_the_models_negator_too(source, marked, right):
    before, old, after = re.split(r"[\[\]]", marked)
    text, place = before + old + after, Place(len(before), len(before + old), "adjective", 1.0)
    choices = Forms(source, text, "en", "de").in_place_of(place, match_in(source, "prohibited=untersagt"))
    assert apply_cheapest(text, choices) == right


def test_the_last_part_of_a_compound_is_not_doubled():
    source, text = "Work with solvents.", "Arbeit mit Lösungsmitteln."
    place = Place(11, 25, "noun", 1.0, after="mitteln")
    choices = Forms(source, text, "en", "de").in_place_of(place, match_in(source, "solvent=Lösemittel"))
    assert apply_cheapest(text, choices) == "Arbeit mit Lösemitteln."


@pytest.mark.parametrize(("text", "is_copy"), [("Pull out the Korb and the Arm.", True), ("Den Korb ziehen.", False)])
def test_a_rewriting_in_the_source_language_is_noticed(text, is_copy):
    source = "Pull out the basket and the arm."
    assert falls_back_to_source(source, text, "Den Kasten ziehen.", ("en", "de")) is is_copy
