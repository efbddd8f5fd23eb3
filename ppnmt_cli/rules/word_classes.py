"""The word classes that a pattern may ask for, as in `<verb>`."""

from collections.abc import Sequence
from functools import lru_cache

from ppnmt_cli.languages.frequencies import word_frequencies
from ppnmt_cli.languages.grammar.tagging import has_tagger
from ppnmt_cli.languages.morphology import genders, lemma, numbers_of, tag, word_classes
from ppnmt_cli.rules.clauses import Word, split_words, text_of

CHANGED = "changed"
COPIED = "copied"
BY_SUBJECT = {"you": ("you", "asked"), "order": ("order",), "other": ("I", "we", "third")}
"""Classes of verbs, by the subjects that they may have in the source."""
_GENDERS = {"masculine": "m", "feminine": "f", "neuter": "n"}
WORD_CLASSES = ("verb", "noun", "plural", COPIED, *_GENDERS, *BY_SUBJECT, CHANGED)


def is_of_class(words: Sequence[Word], place: int, word_class: str, lang: str) -> bool:
    """With no tagger, a verb is what the dictionary lists under an infinitive, and any other word may be a noun."""
    word = words[place].text
    if word_class in _GENDERS:
        return word.isalpha() and genders(word, lang) == _GENDERS[word_class]
    if word_class == "plural":
        return word.isalpha() and numbers_of(word, lang) == {True}
    if has_tagger(lang):
        return classes_of(tuple(words), lang)[place] == word_class
    return ("verb" in word_classes(lemma(word.lower(), lang), lang)) == (word_class == "verb")


def is_copied(word: str, counterpart: str, source: str, lang: str) -> bool:
    """An English word left as it was. "Configure" is French too, as "configurez" shows. No one says "discontinuez"."""
    is_in_source = word.casefold() in (each.text.casefold() for each in split_words(source))
    return is_in_source and counterpart.casefold() not in word_frequencies(lang, "best")


@lru_cache(maxsize=256)
def classes_of(words: tuple[Word, ...], lang: str) -> list[str | None]:
    """The tagger cuts words in its own way, so each takes the class of the one in which it starts."""
    classes = {at: each.word_class for each in tag(text_of(words), lang) for at in range(each.start, each.end)}
    return [classes.get(word.start) for word in words]
