"""In which word class a bag's word replaces another, and so how it is to be inflected."""

from ppnmt_cli.bags.completion import INFLECTING
from ppnmt_cli.bags.word_classes import is_of_class
from ppnmt_cli.languages.clauses import clause_words
from ppnmt_cli.languages.codes import base_language
from ppnmt_cli.languages.frequencies import word_frequencies
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.placings import Placing
from ppnmt_cli.languages.romance.determiners import determiners_of
from ppnmt_cli.languages.romance.words import precedes_its_noun
from ppnmt_cli.languages.words import WordClass

_FUNCTION_WORD = 5e-4
"""A word's share of general text above which it is taken for grammar, which no article agrees with."""


def class_of_swap(text: str, placing: Placing, listed: str, lang: str) -> WordClass | None:
    """`listed` is the old word as the bag gives it. None if the new one is written as it is."""
    if not _may_inflect(text, placing, listed, lang):
        return None
    words = clause_words(text)
    last = next(at for at, word in enumerate(words) if word.end >= placing.end)
    old, new = language(lang).word_classes(listed), language(lang).word_classes(placing.term)
    if words[last].opens_sentence and listed.islower():
        new = language(lang).word_classes(placing.term.lower()) or new
    if language(lang).has_tagger and placing.old[0].isupper() and not words[last].opens_sentence:
        old |= {"noun"}
    if not new and placing.term[0].isupper():  # A loan word or a name, which no table has.
        new |= {"noun"}
    shared = [each for each in INFLECTING if each in old & new]
    if not language(lang).has_tagger:
        is_adjective = "adjective" in shared and not _heads_phrase(text, placing, listed, lang)
        return "adjective" if is_adjective else next(iter(shared), None)
    if "verb" in new and any(verb == placing.old.lower() for verb, _ in language(lang).split_forms(listed)):
        return "verb"  # Its particle has shown that, where the tagger may miss an order.
    return next((each for each in shared if is_of_class(words, last, each, lang)), None)


def _may_inflect(text: str, placing: Placing, listed: str, lang: str) -> bool:
    """Neither a compound's part does, nor a word of grammar. A verb does, however common, and before "-le" too."""
    old, new = placing.old.split(), placing.term.split()
    if not (old and new) or text[: placing.start].endswith("-"):
        return False
    if language(lang).word_classes(listed) == {"verb"} and "verb" in language(lang).word_classes(placing.term.lower()):
        return True
    judged = old[:1] if "adjective" in language(lang).word_classes(listed) else [old[0], new[0]]
    return not text[placing.end :].startswith("-") and not any(is_function_word(word, lang) for word in judged)


def _heads_phrase(text: str, placing: Placing, listed: str, lang: str) -> bool:
    """Many adjectives are nouns too: "les employés", "l'essentiel"."""
    before = [word.text.lower() for word in clause_words(text[: placing.start])[-1:]]
    return any(determiners_of(word, base_language(lang)) for word in before) and not precedes_its_noun(listed)


def is_function_word(word: str, lang: str) -> bool:
    return word_frequencies(lang).get(word.casefold(), 0.0) > _FUNCTION_WORD and "noun" not in language(
        lang
    ).word_classes(word)
