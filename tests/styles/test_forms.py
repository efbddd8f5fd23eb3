import pytest

from ppnmt_cli.models.model import Contrast
from ppnmt_cli.styles.forms import ShownForms, counterparts, leading_words, other_forms

PAIRS = ("Gehst du?", "Gehen Sie?"), ("Dein Hund bellt.", "Ihr Hund bellt."), ("Du bist da.", "Sie sind da.")


@pytest.fixture(scope="module")
def shown():
    return ShownForms([Contrast("", *pair) for pair in PAIRS], "de")


@pytest.mark.parametrize(
    ("old", "new"), [("sind", "bist"), ("Ihr", "Dein"), ("geben", "gibst"), ("glauben", "glaubst")]
)
def test_a_word_takes_the_form_that_the_examples_show_or_one_with_their_ending(shown, old, new):
    assert shown.of(old)[0] == new


@pytest.mark.parametrize(("old", "new"), [("glauben", "glaube"), ("geben", "gebst"), ("glauben", "gehst")])
def test_another_ending_a_made_up_form_and_another_word_are_not_shown(shown, old, new):
    assert not shown.is_shown(old, new)


def test_other_forms_keep_the_spelling_of_their_word():
    assert "Großer" in other_forms("Große", "de")
    assert other_forms("uhamba", "zu") == []


def test_forms_change_for_a_subject_and_not_for_a_possessive():
    examples = [Contrast("", *pair) for pair in PAIRS] * 2
    assert leading_words(examples, frozenset({"du", "dein", "sie", "ihr"})) == {"du"}
    assert leading_words([Contrast("", "Ai timp?", "Aveți timp?")] * 2, frozenset()) == set()


def test_words_are_paired_by_form_and_then_by_place():
    assert counterparts(["Sie", "gehen"], ["gehst", "du"]) == [1, 0]
    assert counterparts(["Gehen", "Sie", "bitte"], ["Geh", "nun"]) == [0, None]
