"""Whom an English clause is about."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ppnmt_cli.bags.word_classes import verb_subjects
from ppnmt_cli.languages.en.orders import order_starts
from ppnmt_cli.languages.en.subjects import address_starts, predicates
from ppnmt_cli.languages.tokens import tokenize


@pytest.mark.parametrize(
    ("source", "subjects"),
    [
        ("I think you know what he wants.", ["I", "you", "third"]),
        ("Which team do you think will win?", ["you", "third"]),
        ("What did your boss say?", ["third"]),
        ("We want you to stay.", ["we", "asked"]),
        ("Sit down, it works.", ["order", "third"]),
    ],
)
def test_each_clause_has_its_subject(source, subjects):
    assert [predicate.subject for predicate in predicates(source)] == subjects


def test_you_is_a_subject_or_an_object():
    source = "If you ask, we will help you."
    assert (address_starts(source, "subject"), address_starts(source, "object")) == ((3,), (25,))


@pytest.mark.parametrize(
    ("source", "is_order"),
    [("For help contact the team.", True), ("In winter the shops close their doors.", False), ("Can't say.", False)],
)
def test_an_order_may_follow_a_phrase_with_no_comma(source, is_order):
    assert bool(order_starts(source)) is is_order


def sentences_of(words):
    return st.lists(st.sampled_from(words.split()), max_size=8).map(" ".join)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(sentences_of("you your he do is want to ever For help not and ? ,"), sentences_of("es se quiere que no y ? ,"))
def test_any_words_are_matched_with_no_subject_used_twice(source, draft):
    subjects = verb_subjects(tuple(tokenize(draft)), source, "en", "es")
    assert sum(subject != "unsaid" for subject in subjects.values()) <= len(predicates(source))


@pytest.mark.parametrize(
    ("source", "count"),
    [
        ("When you are ready, press Start and follow the steps.", 2),
        ("Switch on the lamp and wait until it glows.", 2),
        ("Water pipes and taps rust quickly.", 0),
    ],
)
def test_a_verb_that_looks_like_a_noun_is_an_order_beside_another(source, count):
    assert len(order_starts(source)) == count
