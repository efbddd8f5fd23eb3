"""The word classes that a pattern may ask for, as in `<verb>`."""

from collections.abc import Sequence
from functools import lru_cache

from ppnmt_cli.languages.grammar.tagging import has_tagger
from ppnmt_cli.languages.morphology import genders, lemma, tag, word_classes
from ppnmt_cli.rules.clauses import Word

CHANGED = "changed"
_GENDERS = {"masculine": "m", "feminine": "f", "neuter": "n"}
WORD_CLASSES = ("verb", "noun", *_GENDERS, CHANGED)


def is_of_class(words: Sequence[Word], place: int, word_class: str, lang: str) -> bool:
    """With no tagger, a verb is what the dictionary lists under an infinitive, and any other word may be a noun."""
    word = words[place].text
    if word_class in _GENDERS:
        return word.isalpha() and genders(word, lang) == _GENDERS[word_class]
    if has_tagger(lang):
        return classes_of(tuple(words), lang)[place] == word_class
    return ("verb" in word_classes(lemma(word.lower(), lang), lang)) == (word_class == "verb")


@lru_cache(maxsize=256)
def classes_of(words: tuple[Word, ...], lang: str) -> list[str | None]:
    """The tagger cuts words in its own way, so each takes the class of the one in which it starts."""
    text = ""
    for word in words:
        text = text.ljust(word.start) + word.text
    classes = {at: each.word_class for each in tag(text, lang) for at in range(each.start, each.end)}
    return [classes.get(word.start) for word in words]
