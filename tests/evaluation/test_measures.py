import pytest
from hypothesis import given
from hypothesis import strategies as st

from ppnmt_cli.evaluation.measures import Label, contrast, gender_label, register_label, strip_marks, term_rate

INFORMAL, FORMAL = "[F]Hast du[/F] [F]deinen[/F] Hut?", "[F]Haben Sie[/F] [F]Ihren[/F] Hut?"


@pytest.mark.parametrize(
    ("output", "label"),
    [
        ("Hast du einen Hut?", Label.WANTED),
        ("du Hast ihn", Label.WANTED),
        ("Haben Sie einen Hut?", Label.OPPOSITE),
        ("Hast du Ihren Hut?", Label.MIXED),
        ("Haben du einen Hut?", Label.UNMATCHED),
        ("Hast du?", Label.UNMATCHED),
        ("hast du einen Hut", Label.UNMATCHED),
        ("", Label.UNMATCHED),
    ],
)
def test_register_needs_every_word_of_a_phrase_between_spaces(output, label):
    assert register_label(output, INFORMAL, FORMAL) is label


def test_an_empty_mark_matches_nothing():
    assert register_label("Hallo", "[F] [/F]Hallo", "Hallo") is Label.UNMATCHED


@pytest.mark.parametrize(
    ("output", "label"),
    [
        ("DIE Frau kommt", Label.WANTED),
        ("Ein Arzt", Label.OPPOSITE),
        ("Der Ärztin", Label.MIXED),
        ("kommt", Label.UNMATCHED),
    ],
)
def test_gender_goes_by_the_words_of_only_one_reference(output, label):
    assert gender_label(output, "Die Ärztin kommt", "Der Arzt kommt") is label


def test_accuracy_ignores_dodging_and_coverage_does_not():
    steered = [Label.WANTED, Label.WANTED, Label.WANTED, Label.OPPOSITE, Label.MIXED, Label.UNMATCHED]
    result = contrast(steered, [Label.OPPOSITE] * 4 + [Label.WANTED, Label.MIXED])
    assert (result.accuracy, result.coverage) == (3 / 4, 3 / 5)


def test_a_share_of_nothing_is_not_a_figure():
    result = contrast([Label.UNMATCHED], [Label.MIXED])
    assert (result.accuracy, result.coverage, term_rate(["x"], [[]])) == (None, None, None)


def test_terms_count_inside_words_and_only_in_their_own_row():
    terms = [[("drive", "Antrieb"), ("pump", "Pumpe")], [("valve", "Ventil"), ("drive", "Antrieb")]]
    assert term_rate(["Die Allradantriebe", "Pumpe"], terms) == 1 / 4


@given(st.lists(st.sampled_from(["Hast", "du", "Haben", "Sie", "deinen", "Ihren", "Hut"])).map(" ".join))
def test_swapping_the_references_swaps_the_label(output):
    swapped = {Label.WANTED: Label.OPPOSITE, Label.OPPOSITE: Label.WANTED}
    label = register_label(output, INFORMAL, FORMAL)
    assert register_label(output, FORMAL, INFORMAL) is swapped.get(label, label)


def test_marks_are_stripped():
    assert strip_marks(INFORMAL) == "Hast du deinen Hut?"
