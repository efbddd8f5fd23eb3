"""Whether two spellings are forms of one word, and which other forms a word has. No grammar of any language is used."""

import unicodedata
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache

from rapidfuzz.distance import Indel

from ppnmt_cli.languages.codes import base_language
from ppnmt_cli.languages.frequencies import word_frequencies
from ppnmt_cli.languages.lemmas import is_known, lemma
from ppnmt_cli.languages.words import capitalised, skeleton
from ppnmt_cli.thresholds import STYLES

LAST_LETTERS = 2
_GENDER_SIGNS = str.maketrans("", "", ":*_")
"""As in "Kund:innen"."""


def is_one_word(text: str) -> bool:
    return text.translate(_GENDER_SIGNS).isalpha()


def are_forms(one: str, other: str, lang: str) -> bool:
    """By their letters, or by the dictionary."""
    return look_alike(one, other) or share_a_lemma(one, other, lang)


def share_a_lemma(one: str, other: str, lang: str) -> bool:
    return not _lemmas(one, lang).isdisjoint(_lemmas(other, lang))


def look_alike(one: str, other: str) -> bool:
    first, second = (unicodedata.normalize("NFD", word.casefold()) for word in (one, other))
    return first[0] == second[0] and Indel.normalized_similarity(first, second) >= STYLES.alike


def forms_ending_in(word: str, last_letters: str, lang: str) -> list[str]:
    """The common words that have its lemma and its first letter, and that end so. They are spelled as `listed`."""
    candidates = _by_edges(lang).get((skeleton(word)[:1], last_letters), ())
    stem = skeleton(word)
    # The dictionary is slow, and even an irregular form keeps some of its word's letters.
    near = (form for form in candidates if Indel.normalized_similarity(stem, skeleton(form)) >= STYLES.alike - 0.1)
    return [form for form in near if form != listed(word, lang) and lemma(form, lang).lower() in _lemmas(word, lang)]


def is_in_use(word: str, lang: str) -> bool:
    """Whether it is common, or the dictionary has it. In a language with no word list, every word is."""
    word = word.translate(_GENDER_SIGNS)
    own = listed(word, lang)
    return (
        own in word_frequencies(lang)
        or is_known(word.lower(), lang)
        or is_known(own, lang)
        or not word_frequencies(lang)
    )


def spelled_like(word: str, form: str, lang: str) -> str:
    """With the word's own letters as far as they go, since word lists have no capitals and no "ß"."""
    if form.upper().casefold() == form:
        form = form.upper().lower()  # Word lists lack a letter's final shape too.
    for length in range(len(word), 0, -1):
        if form.startswith(stem := listed(word[:length], lang)):
            return word[:length] + form[len(stem) :]
    return capitalised(form) if word.istitle() else form


def plain_letters(word: str, lang: str) -> str:
    """In lower case, and with one spelling for a letter that has two, as Romanian "ș" and "ş"."""
    return "".join(listed(each, lang) if each.casefold() == each else each for each in word.lower())


def in_letters_of(text: str, word: str, lang: str) -> str:
    """Where a letter has two spellings, the word gets the one that `text` has."""
    own = {plain_letters(letter, lang): letter for letter in sorted(set(text)) if letter.islower()}
    return "".join(own.get(plain_letters(each, lang), each) if each.islower() else each for each in word)


@lru_cache(maxsize=65536)
def listed(word: str, lang: str) -> str:
    """As wordfreq spells it: in lower case, and with Romanian "ș" for "ş"."""
    if word.isascii() or not word_frequencies(lang):
        return word.casefold()
    from wordfreq.preprocess import preprocess_text

    return preprocess_text(word, base_language(lang))  # type: ignore[arg-type]  # It takes a code too.


def _lemmas(word: str, lang: str) -> set[str]:
    return {lemma(each, lang).lower() for each in (word.lower(), listed(word, lang))}


@cache
def _by_edges(lang: str) -> Mapping[tuple[str, str], Sequence[str]]:
    """The common words by their first letter and their last ones."""
    found = defaultdict(list)
    for word in word_frequencies(lang):
        found[skeleton(word[:1]), word[-LAST_LETTERS:]].append(word)
    return dict(found)
