"""The word classes that a pattern may ask for, as in `<verb>`."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from ppnmt_cli.languages.frequencies import word_frequencies
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.lemmas import lemma
from ppnmt_cli.languages.predicates import Subject
from ppnmt_cli.languages.tagging import classes_of, tag
from ppnmt_cli.languages.tokens import text_of, tokenize
from ppnmt_cli.languages.words import Token
from ppnmt_cli.models.alignment import WordAlignment

CHANGED = "changed"
COPIED = "copied"
AS_VERB, NOT_AS_VERB = "as a verb", "not as a verb"
"""For the words of a plain pair, where a noun is spelled like a verb's form. Bags cannot name these."""
BY_SUBJECT = {"you": ("you", "asked"), "order": ("order",), "other": ("I", "we", "third")}
"""Classes of verbs, by the subjects that they may have in the source."""
_GENDERS = {"masculine": "m", "feminine": "f", "neuter": "n"}
WORD_CLASSES = ("verb", "noun", "plural", "participle", COPIED, *_GENDERS, *BY_SUBJECT, CHANGED)


def is_of_class(words: Sequence[Token], place: int, word_class: str, lang: str) -> bool:
    """With no tagger, a verb is what the dictionary lists under an infinitive, and any other word may be a noun."""
    word = words[place].text
    if word_class in _GENDERS:
        return word.isalpha() and language(lang).genders(word) == _GENDERS[word_class]
    if word_class == "plural":
        return word.isalpha() and language(lang).numbers_of(word) == {True}
    if word_class == "participle":
        return _is_participle(words, place, lang)
    if word_class == NOT_AS_VERB:
        return not _follows_subject(words, place, lang)
    if word_class == AS_VERB:
        return is_of_class(words, place, "verb", lang) or _follows_subject(words, place, lang)
    if language(lang).has_tagger:
        return classes_of(tuple(words), lang)[place] == word_class
    return ("verb" in language(lang).word_classes(lemma(word.lower(), lang))) == (word_class == "verb")


@lru_cache(maxsize=256)
def verb_subjects(words: tuple[Token, ...], source: str, source_lang: str, lang: str) -> Mapping[int, Subject]:
    """Whom a translation's verbs are about, by their places."""
    alignment = WordAlignment(source, text_of(words), lang=lang)
    placed = ((alignment.place(each.start), each) for each in language(source_lang).predicates(source))
    return language(lang).verb_subjects(words, placed)


def _is_participle(words: Sequence[Token], place: int, lang: str) -> bool:
    return any(each.start == words[place].start and each.tag.endswith("(PP)") for each in tag(text_of(words), lang))


def _follows_subject(words: Sequence[Token], place: int, lang: str) -> bool:
    return language(lang).follows_subject([word.text.lower() for word in words[max(place - 2, 0) : place]])


def is_copied(word: str, counterpart: str, source: str, lang: str) -> bool:
    """A word of the source that was left as it was. It is no word of `lang` if its counterpart is not in use."""
    is_in_source = word.casefold() in (each.text.casefold() for each in tokenize(source))
    return is_in_source and counterpart.casefold() not in word_frequencies(lang, "best")
