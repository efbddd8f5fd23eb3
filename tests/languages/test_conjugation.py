import pytest

from ppnmt_cli.languages.conjugation import Cell, verb_table


@pytest.mark.parametrize(
    ("lang", "verb", "second_person", "participle"),
    [
        ("de", "sein", "bist", "gewesen"),
        ("de", "anerkennen", "erkennst an", "anerkannt"),
        ("de", "Rad fahren", "fährst Rad", "Rad gefahren"),
        ("fr", "asseoir", "assieds", "assis"),
        ("fr", "appeler", "appelles", "appelé"),
        ("es", "volver", "vuelves", "vuelto"),
        ("es", "vaciarse", "te vacías", "vaciado"),
        ("it", "finire", "finisci", "finito"),
        # No dictionary has these.
        ("de", "verpixeln", "verpixelst", "verpixelt"),
        ("de", "einschnorbeln", "schnorbelst ein", "eingeschnorbelt"),
        ("fr", "schtroumpfiser", "schtroumpfises", "schtroumpfisé"),
        ("es", "zumpaparse", "te zumpapas", "zumpapado"),
    ],
)
def test_known_and_new_verbs_are_conjugated(lang, verb, second_person, participle):
    table = verb_table(verb, lang)
    assert (table[Cell("present", 1)], table[Cell("past_participle")]) == (second_person, participle)


@pytest.mark.parametrize(("word", "lang"), [("Haus", "de"), ("", "de"), ("mettre à jour", "fr"), ("puhua", "fi")])
def test_what_is_no_infinitive_or_of_another_language_has_no_table(word, lang):
    assert verb_table(word, lang) == {}
