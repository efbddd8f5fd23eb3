"""The word classes that a pattern may ask for, as in `<verb>`."""

from collections.abc import Sequence

from ppnmt_cli.languages.clauses import Word, classes_of, split_words, text_of
from ppnmt_cli.languages.codes import base_language
from ppnmt_cli.languages.frequencies import word_frequencies
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.lemmas import lemma
from ppnmt_cli.languages.romance.determiners import determiners_of
from ppnmt_cli.languages.romance.words import precedes_its_noun
from ppnmt_cli.languages.tagging import tag

CHANGED = "changed"
COPIED = "copied"
AS_VERB, NOT_AS_VERB = "as a verb", "not as a verb"
"""For the words of a plain pair, where a noun is spelled like a verb's form. Bags cannot name these."""
_BEFORE_FRENCH_VERBS = "je j' tu il elle on nous vous ils elles qui ne n' se s' me m' te t' y a ont été"
BY_SUBJECT = {"you": ("you", "asked"), "order": ("order",), "other": ("I", "we", "third")}
"""Classes of verbs, by the subjects that they may have in the source."""
_GENDERS = {"masculine": "m", "feminine": "f", "neuter": "n"}
WORD_CLASSES = ("verb", "noun", "plural", "participle", COPIED, *_GENDERS, *BY_SUBJECT, CHANGED)


def is_of_class(words: Sequence[Word], place: int, word_class: str, lang: str) -> bool:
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


def _is_participle(words: Sequence[Word], place: int, lang: str) -> bool:
    """Only German's tagger says so."""
    return any(each.start == words[place].start and each.tag.endswith("(PP)") for each in tag(text_of(words), lang))


def _follows_subject(words: Sequence[Word], place: int, lang: str) -> bool:
    """As in "il produit" and "l'usine produit", but not "le produit" or "un bon produit"."""
    before = [word.text.lower() for word in words[max(place - 2, 0) : place]]
    if base_language(lang) != "fr" or not before or determiners_of(before[-1], "fr"):
        return False
    is_noun = len(before) == 2 and determiners_of(before[0], "fr") and "noun" in language("fr").word_classes(before[1])
    return before[-1] in _BEFORE_FRENCH_VERBS.split() or bool(is_noun and not precedes_its_noun(before[-1]))


def is_copied(word: str, counterpart: str, source: str, lang: str) -> bool:
    """An English word left as it was. "Configure" is French too, as "configurez" shows. No one says "discontinuez"."""
    is_in_source = word.casefold() in (each.text.casefold() for each in split_words(source))
    return is_in_source and counterpart.casefold() not in word_frequencies(lang, "best")
