import pytest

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
        ("It is safe.", "No es seguro.", "es", "No"),
    ],
)
def test_a_lost_or_new_negation_is_named(source, target, lang, word):
    (finding,) = findings(source, target, lang)
    assert finding.check == "negation"
    assert f"“{word}”" in finding.message
