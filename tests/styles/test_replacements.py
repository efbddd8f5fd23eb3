import pytest

from ppnmt_cli.models.model import Contrast
from ppnmt_cli.styles.replacements import invents_words, replaceable_words, vanished


def test_only_words_that_the_examples_replace_outright_may_come_and_go():
    pairs = ("Gehst du?", "Gehen Sie?"), ("Dein Hund bellt.", "Ihr Hund bellt."), ("Du bist da.", "Sie sind da.")
    examples = [Contrast("", *pair) for pair in pairs]
    assert replaceable_words(examples, "de") == {"sie", "ihr", "du", "dein"}
    assert replaceable_words(examples) == {"sie", "ihr", "du", "dein", "sind", "bist"}


@pytest.mark.parametrize(
    ("old", "new", "gone"),
    [
        ("Sie verstehen das.", "Du verstehst das.", {"sie"}),
        ("Sie verstehen das.", "Du weißt das.", {"sie", "verstehen"}),
        ("Der Arzt kommt heute.", "Die Ärztin kommt.", {"heute"}),
    ],
)
def test_another_form_of_a_word_keeps_it(old, new, gone):
    assert vanished(old, new, "de") == gone


def test_a_form_that_the_language_lacks_is_invented():
    assert invents_words("Sie nehmen es.", "Du nehmsst es.", "de")
    assert not invents_words("Sie nehmen es.", "Du nimmst es.", "de")
    assert not invents_words("Wena uhamba.", "Nina nihamba.", "zu")
