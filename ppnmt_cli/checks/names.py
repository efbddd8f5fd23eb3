"""Whether the names of a source are in its translation, and no others.

A name that both languages write alike is about as common in one as in the other. CLDR knows the names of countries.
"""

from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import dropwhile

import regex
from rapidfuzz.distance import Indel

from ppnmt_cli.languages.frequencies import frequency, is_function_word
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.lemmas import word_forms
from ppnmt_cli.languages.locale_data import cldr, month_names, weekday_names
from ppnmt_cli.languages.mentions import gender_of_name
from ppnmt_cli.languages.words import letter_runs, skeleton
from ppnmt_cli.segments import Check, Finding
from ppnmt_cli.thresholds import CHECKS

_SHORTEST = 4
_TRANSCRIBED = 9
"""From this many letters, a name that no list has may be from another script, and be transcribed anew."""
_STEM = 3
"""The letters that a country's name shares with its adjective."""
_SHOWN = 3
_CAPITALISED_RUN = regex.compile(r"\p{Lu}[\p{L}\p{M}]*+(?:[ -]\p{Lu}[\p{L}\p{M}]*+)*+")
_AFTER_TITLE = r"\b(?&title)\.? (\p{Lu}\p{Ll}+)\b"
_SHORT_OR_CAPITALS = regex.compile(r"(?<![\w-]|\d\s)(?:\p{Lu}\p{Ll}{2}|\p{Lu}{3,5})(?![\w-]|\s\d)")
"""Beside a number, it is a unit."""
_SENTENCE_START = regex.compile(r"(?r)(?:^|[.!?:])\W*")


def check_names(
    source: str, target: str, source_lang: str, target_lang: str, terms: Iterable[str] = ()
) -> Iterator[Finding]:
    """The glossary decides about the words of its `terms`, in either language."""
    if not (language(source_lang).keeps_names and language(target_lang).keeps_names):
        return
    settled = " ".join(terms)
    lost = _unanswered(source, f"{target} {settled}", source_lang, target_lang)
    added = _unanswered(target, f"{source} {settled}", target_lang, source_lang)
    lost = lost or _lost_surnames(source, f"{target} {settled}", source_lang, target_lang)
    if not (lost or added):
        gone = _short_names(source, f"{target} {settled}", source_lang, target_lang)
        new = _short_names(target, f"{source} {settled}", target_lang, source_lang) if gone else []
        # Alone, such a word may have been spelled out, or be no name.
        lost, added = next((([one], [other]) for one in gone for other in new if _are_rivals(one, other)), ([], []))
    if lost and added:
        yield Finding(Check.NAME, f"{_listed(lost)} has become {_listed(added)}")
    elif lost:
        yield Finding(Check.NAME, f"{_listed(lost)} is missing from the translation")
    elif added and not _has_translated_name(source, target, source_lang, target_lang):
        yield Finding(Check.NAME, f"{_listed(added)} is not in the source")


def _listed(names: list[str]) -> str:
    return ", ".join(f"“{name}”" for name in names[:_SHOWN])


def _unanswered(text: str, other: str, *langs: str) -> list[str]:
    """The names in `text` that `other` lacks, each with the rest of its words."""
    gone = {word for word in letter_runs(text) if word[0].isupper() and word not in other and _stays(word, *langs)}
    names: list[str] = []
    for run in _CAPITALISED_RUN.finditer(text) if gone else ():
        words = letter_runs(run[0])
        opens = bool(_SENTENCE_START.match(text, 0, run.start()))
        if opens and language(langs[0]).capitalises_nouns and is_function_word(words[0], langs[0]):
            words, opens = words[1:], False  # The "Das" of "Das Tier" is no first name.
        lost = (word for at, word in enumerate(words) if word in gone and _is_name(words, at, opens, *langs))
        if any(not _is_answered(word, other, *langs) for word in lost):
            names.append(" ".join(dropwhile(lambda word: not _stays(word, *langs), words)))
    return list(dict.fromkeys(names))


def _lost_surnames(source: str, target: str, lang: str, other_lang: str) -> list[str]:
    """A title shows that even an everyday word is a name, unless it names an office: "Mr Brown", not "Mr President"."""
    own, lost = language(lang), []
    for name in own.pattern(_AFTER_TITLE).findall(source):
        if skeleton(name) in skeleton(target) or own.pattern("(?&office)").fullmatch(name):
            continue
        # What looks like another spelling of an everyday word is its translation.
        if name.lower() in word_forms(lang) or not _is_answered(name, target, lang, other_lang):
            lost.append(name)
    return lost


def _short_names(text: str, other: str, lang: str, other_lang: str) -> list[str]:
    """The first names of three letters, and the abbreviations that both languages use, which `other` lacks."""
    words = (word for word in _SHORT_OR_CAPITALS.findall(text) if word.lower() not in other.lower())
    shares = ((word, frequency(word, lang), frequency(word, other_lang)) for word in words if not text.isupper())
    shared = (
        word
        for word, own, theirs in shares
        if 0 < own <= CHECKS.name_alike * theirs and theirs <= CHECKS.name_alike * own
    )
    return [word for word in shared if word.isupper() or gender_of_name(word)]


def _are_rivals(one: str, other: str) -> bool:
    """Another language may put an abbreviation's letters in its own order."""
    return one.isupper() == other.isupper() and sorted(one) != sorted(other)


@lru_cache(maxsize=131072)
def _stays(word: str, lang: str, other_lang: str) -> bool:
    """Whether the other language would leave a word as it is if it were a name, or has a known word for it."""
    if word in _countries(lang, other_lang):
        return True
    is_translated = word in language(lang).translated_names or word in month_names(lang) or word in weekday_names(lang)
    if len(word) < _SHORTEST or word[:-1].isupper() or is_translated:
        return False
    if frequency(word, lang) > CHECKS.name_alike * max(frequency(word, other_lang), CHECKS.listed):
        return False  # Most words are settled without the long lists, which take a second to load.
    own, other = frequency(word, lang, "best"), frequency(word, other_lang, "best")
    return own <= CHECKS.name_alike * other and (other > 0 or not language(lang).capitalises_nouns)


def _is_name(words: tuple[str, ...], at: int, opens: bool, lang: str, other_lang: str) -> bool:
    """For one of several words in a row that have capitals, which may open a sentence."""
    word = words[at]
    if word in _countries(lang, other_lang):
        return True
    # Where every noun has a capital, only the other language's dictionary can tell a name.
    has_nouns = language(lang).capitalises_nouns
    judge, is_first = other_lang if has_nouns else lang, opens and not at
    if word.lower() not in word_forms(judge):
        is_known = any(word.lower() in word_forms(each) for each in (lang, other_lang))
        is_ordinary = is_first and (is_known or not frequency(word, lang, "best"))
        return not is_ordinary and not (has_nouns and len(words) == 1 and _is_native(word, lang, other_lang))
    # It is an ordinary word too, and then is a name only among names, as "Berg" is after "Anna".
    if len(words) == 1:
        return not (has_nouns or is_first) and _is_proper(word, judge)
    is_among_names = all(_stays(each, lang, other_lang) for each in words[opens and at > 0 :])
    return is_among_names and (_is_proper(word, judge) or (at > 0 and _is_proper(words[at - 1], judge)))


def _is_native(word: str, lang: str, other_lang: str) -> bool:
    """Whether a noun that is a rare name abroad is rather the language's own word."""
    return frequency(word, lang, "best") > CHECKS.name_alike / 2 * frequency(word, other_lang, "best")


def _is_proper(word: str, lang: str) -> bool:
    """Whether a word is first of all a name. A noun has a plural that is in use."""
    forms, plural = word_forms(lang), word + language(lang).endings[0]
    is_noun = frequency(plural, lang, "best") * CHECKS.name_alike > frequency(word, lang, "best")
    return word.lower() not in forms or (forms.get(word, "").istitle() and not is_noun)


def _is_answered(name: str, other: str, lang: str, other_lang: str) -> bool:
    bare, words = skeleton(name), {word: skeleton(word) for word in letter_runs(other)}
    if any(bare in word or bare[:-1] == word for word in words.values()):
        return True
    if any(word[1:].startswith(bare[1:]) and len(word) > len(bare) + _STEM for word in words.values()):
        return True  # A compound's first part, as the language spells it.
    if country := skeleton(_countries(lang, other_lang).get(name, "")):
        return any(word.startswith(country[:_STEM]) or country in word for word in words.values())
    alike = (word for word in words if Indel.normalized_similarity(bare, words[word]) >= CHECKS.respelled_name)
    return any(_is_spelling_of(word, name, other_lang, lang) for word in alike)


def _is_spelling_of(word: str, name: str, lang: str, name_lang: str) -> bool:
    """Whether one language has a spelling that the other lacks: "Netanjahu" for "Netanyahu", not "Hanna" for "Anna"."""
    here, there = (
        frequency(word, each, "best") - frequency(name, each, "best") / CHECKS.name_alike for each in (lang, name_lang)
    )
    is_unlisted = not frequency(name, lang, "best") and len(name) >= _TRANSCRIBED
    is_local = frequency(word, lang, "best") > 0 == frequency(word, name_lang, "best")
    return is_unlisted or is_local or here > 0 >= there or _is_cognate(word, name)


def _is_cognate(word: str, name: str) -> bool:
    """An adjective that is made of the name, or the same word in small letters."""
    return word.islower() and skeleton(word)[:_STEM] == skeleton(name)[:_STEM]


def _has_translated_name(source: str, target: str, lang: str, other_lang: str) -> bool:
    """Such a one, an adjective or an abbreviation may be what a new name stands for: "Großbritannien" for "UK"."""
    gone = (word for word in letter_runs(source) if word[0].isupper() and word not in target)
    # An everyday word that both languages have is a brand, which nobody translates: "Apple".
    gone = (word for word in gone if _is_proper(word, lang) or not _stays(word, lang, other_lang))
    return any(word != letter_runs(source)[0] or _is_proper(word, lang) for word in gone if len(word) > 1)


@cache
def _countries(lang: str, other_lang: str) -> dict[str, str]:
    """The countries and continents whose name is one word in both languages."""
    own, other = cldr(lang), cldr(other_lang)
    if not own or not other:
        return {}
    pairs = ((name, other.territories.get(code, "")) for code, name in own.territories.items() if code != "001")
    return {name: theirs for name, theirs in pairs if name.isalpha() and theirs.isalpha()}
