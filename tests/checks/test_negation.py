import pytest

from ppnmt_cli.checks.negation import check_prefixes
from ppnmt_cli.checks.review import check_sentence


def findings(source, target, lang):
    return check_sentence(source, target, "en", lang)


@pytest.mark.parametrize(
    ("source", "target", "lang"),
    [
        ("Do not open the lid.", "Öffnen Sie den Deckel nicht.", "de"),
        ("The file is unavailable.", "Die Datei ist nicht verfügbar.", "de"),
        ("It is not possible.", "Es ist unmöglich.", "de"),
        ("It is cold, isn't it?", "Es ist kalt, oder?", "de"),
        ("See Regulation No 5.", "Siehe Verordnung Nr. 5.", "de"),
        ("I saw nothing.", "Je n'ai rien vu.", "fr"),
        ("I never saw anything.", "Je n'ai jamais rien vu.", "fr"),
        ("I only have one.", "Je n'en ai qu'un.", "fr"),
        ("Have you ever been there?", "Y avez-vous jamais été ?", "fr"),
        ("I saw nothing.", "No vi nada.", "es"),
        ("Use it without water.", "Verwenden Sie es wasserfrei.", "de"),
        ("It is cheap as well as good.", "Es ist nicht nur billig, sondern auch gut.", "de"),
        ("I liked No Way Out.", "Mir gefiel No Way Out.", "de"),
        ("Do not go without it.", "Ne partez pas sans lui.", "fr"),
        ("Do not open it.", "Älä avaa sitä.", "fi"),
    ],
)
def test_another_way_to_say_no_passes(source, target, lang):
    assert findings(source, target, lang) == []


@pytest.mark.parametrize(
    ("source", "target", "lang", "word"),
    [
        ("Do not open the lid.", "Öffnen Sie den Deckel.", "de", "not"),
        ("It doesn’t contain nuts.", "Es enthält Nüsse.", "de", "doesn’t"),
        ("It contains nuts.", "Es enthält keine Nüsse.", "de", "keine"),
        ("Do not eat and do not drink.", "Nicht essen, und trinken.", "de", "not"),
        ("The tenant may sublet.", "Le locataire ne peut pas sous-louer.", "fr", "pas"),
        ("Never open it.", "Ouvrez-le.", "fr", "Never"),
        ("Use it without water.", "Verwenden Sie es mit Wasser.", "de", "without"),
        ("Use only water.", "Verwenden Sie nicht nur Wasser.", "de", "nicht"),
        ("There is no 5 mg dose.", "Es gibt eine Dosis von 5 mg.", "de", "no"),
        ("It is safe.", "No es seguro.", "es", "No"),
    ],
)
def test_a_lost_or_new_negation_is_named(source, target, lang, word):
    (finding,) = findings(source, target, lang)
    assert finding.check == "negation"
    assert f"“{word}”" in finding.message


@pytest.mark.parametrize(
    ("source", "target", "expected", "is_opposite"),
    [
        ("The key is invalid.", "Der Schlüssel ist gültig.", "Der Schlüssel ist ungültig.", True),
        ("It is a valid key.", "Es ist ein ungültiger Schlüssel.", "Es ist ein gültiges Kennwort.", True),
        ("The key is invalid.", "Der Schlüssel ist nicht gültig.", "Der Schlüssel ist ungültig.", False),
        ("The key is invalid.", "Der Schlüssel ist ungültig.", "Der Schlüssel ist gültig.", False),
        ("He is unhappy.", "Er ist traurig.", "Er ist unglücklich.", False),
    ],
)
def test_a_negation_inside_a_word_shows_beside_another_translation(source, target, expected, is_opposite):
    assert bool(list(check_prefixes(source, target, expected, "en", "de"))) == is_opposite


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("The column is NOT NULL here.", "Die Spalte ist hier NOT NULL."),
        ("Set the mode to 'nothing'.", "Setzen Sie den Modus auf 'nothing'."),
    ],
)
def test_a_programs_word_negates_nothing(source, target):
    assert findings(source, target, "de") == []
