"""In which word class a bag's word replaces another, and so how it is to be inflected."""

from ppnmt_cli.bags.completion import INFLECTING
from ppnmt_cli.bags.word_classes import is_of_class
from ppnmt_cli.languages.frequencies import is_function_word
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.placings import Placing
from ppnmt_cli.languages.tokens import tokenize
from ppnmt_cli.languages.words import WordClass


def class_of_swap(text: str, placing: Placing, listed: str, lang: str) -> WordClass | None:
    """`listed` is the old word as the bag gives it. None if the new one is written as it is."""
    if not _may_inflect(text, placing, listed, lang):
        return None
    grammar, words = language(lang), tokenize(text, lang)
    last = next(at for at, word in enumerate(words) if word.end >= placing.end)
    old, new = grammar.word_classes(listed), grammar.word_classes(placing.term)
    if words[last].opens_sentence and listed.islower():
        new = grammar.word_classes(placing.term.lower()) or new
    if grammar.has_tagger and placing.old[0].isupper() and not words[last].opens_sentence:
        old |= {"noun"}
    if not new and placing.term[0].isupper():  # A loan word or a name, which no table has.
        new |= {"noun"}
    shared = [each for each in INFLECTING if each in (old or new) & new]
    if not grammar.has_tagger:
        before = next((word.text.lower() for word in reversed(words) if word.end <= placing.start), "")
        is_adjective = "adjective" in shared and not grammar.stands_as_noun(listed, before)
        return "adjective" if is_adjective else next(iter(shared), None)
    if "verb" in new and any(verb == placing.old.lower() for verb, _ in grammar.split_forms(listed)):
        return "verb"  # Its particle has shown that, where the tagger may miss an order.
    return next((each for each in shared if is_of_class(words, last, each, lang)), None)


def _may_inflect(text: str, placing: Placing, listed: str, lang: str) -> bool:
    """Neither a compound's part does, nor a word of grammar. A verb does, however common, and before a hyphen too."""
    old, new, classes = placing.old.split(), placing.term.split(), language(lang).word_classes
    if not (old and new) or text[: placing.start].endswith("-"):
        return False
    if classes(listed) == {"verb"} and "verb" in classes(placing.term.lower()):
        return True
    judged = old[:1] if "adjective" in classes(listed) else [old[0], new[0]]
    return not text[placing.end :].startswith("-") and not any(is_grammar_word(word, lang) for word in judged)


def is_grammar_word(word: str, lang: str) -> bool:
    """No article agrees with it."""
    return is_function_word(word, lang) and "noun" not in language(lang).word_classes(word)
