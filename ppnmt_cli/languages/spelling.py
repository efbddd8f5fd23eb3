"""Telling a misspelling from a rare word, by simplemma's dictionaries and wordfreq's counts."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import cache, lru_cache

from ppnmt_cli.languages.compounds import splits
from ppnmt_cli.languages.frequencies import frequency, word_frequencies
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.lemmas import is_known

_SHORTEST, _LONGEST = 5, 40
_SHORTEST_PART, _SHORTEST_HEAD = 3, 7
"""Of a compound, and of the last part in which a slip is looked for."""
_COMMON = 3e-6
"""A share of running text that no misspelling reaches."""
_LIKELIER = 100
"""How many times commoner a word is than its misspellings."""
_EARLY = 3
"""Among so many first letters, almost any other would begin a word too."""
_LAST_CHARACTER = chr(0x10FFFF)


@lru_cache(maxsize=1024)
def correction(word: str, lang: str) -> str:
    """The common word that a misspelling is one slip away from. Empty for any other word.

    No dictionary has every word, so one that is merely unknown passes.
    """
    small = word.lower()
    if not _SHORTEST <= len(word) <= _LONGEST or frequency(small, lang) > _COMMON:
        return ""
    # The dictionary is asked last, since few words come so far and it takes seconds to load.
    for start, head in _suspects(small, lang):
        near = _neighbours(head, lang)
        if not near or is_known(small, lang) or _is_compound(small, lang):
            continue
        spelled = (form for each in near for form in {each, each.replace("ss", "ß")})  # The lists have no ß.
        near = [each for each in spelled if is_known(each, lang) and (not start or each[:2] == head[:2])]
        # Another ending makes a form that the dictionary lacks, and no slip.
        if near and not any(_is_inflected(head, each, lang) for each in near):
            mended = start + max(sorted(near), key=lambda each: frequency(each, lang))
            return mended.capitalize() if word[0].isupper() else mended
    return ""


def _suspects(word: str, lang: str) -> list[tuple[str, str]]:
    """The word as a sound start, which may be empty, and a rest that may hold a slip."""
    if not language(lang).forms_compounds or len(word) < _SHORTEST + _SHORTEST_HEAD:
        return [("", word)]
    cuts = [(start, head) for start, head in splits(word, _SHORTEST, _SHORTEST_PART) if _is_common_start(start, lang)]
    if any(frequency(head, lang) for _, head in cuts) or frequency(word, lang, "best"):
        return [("", word)]
    return [("", word), *(cut for cut in cuts if len(cut[1]) >= _SHORTEST_HEAD and not frequency(cut[1], lang, "best"))]


def _is_common_start(text: str, lang: str) -> bool:
    shares = word_frequencies(lang)
    return text in shares or (text[-1] in language(lang).compound_links and text[:-1] in shares)


def _is_compound(word: str, lang: str, parts: int = 4) -> bool:
    if not language(lang).forms_compounds or parts < 2:
        return False
    return any(
        (_is_part(head, lang) or _is_compound(head, lang, parts - 1))
        for start, head in splits(word, 2, _SHORTEST_PART)
        if _is_first_part(start, lang)
    )


def _is_first_part(text: str, lang: str) -> bool:
    own = language(lang)
    if text in own.word_prefixes or text in own.particles:
        return True
    # A verb's stem and a noun that drops its ending are first parts too.
    stems = [text.removesuffix(link) for link in own.compound_links] + [text + link for link in own.compound_links]
    return len(text) >= _SHORTEST_PART and any(_is_part(stem, lang) for stem in dict.fromkeys(stems))


@lru_cache(maxsize=131072)
def _is_part(text: str, lang: str) -> bool:
    """Dictionaries hold so many rare short words that any string could be made of them."""
    share = frequency(text, lang, "best")
    is_likely = share > (_COMMON if len(text) < _SHORTEST else 0)
    return len(text) >= _SHORTEST_PART and is_likely and is_known(text, lang)


def _neighbours(word: str, lang: str) -> list[str]:
    """The far commoner words that are one slip away."""
    shares = word_frequencies(lang)
    near = [each for each in _slips(word.casefold(), lang) if each in shares]
    return [each for each in near if shares[each] > _LIKELIER * frequency(word, lang, "best")]


def _is_inflected(word: str, known: str, lang: str) -> bool:
    own = language(lang)
    is_longer = any(word == known + ending and not known.endswith(ending) for ending in own.endings)
    return is_longer or any(word.endswith(end) and is_known(word[: -len(end)], lang) for end in own.feminine_endings)


def _slips(word: str, lang: str) -> Iterator[str]:
    """With a letter lost, moved, changed or added. Only what begins and ends as some listed word does is tried."""
    may_slip_early = word[_EARLY + 1 :] in _tails(lang)
    for start, rest in splits(word, 0, 0):
        if len(start) < _EARLY and not may_slip_early:
            continue
        yield start + rest[1:]
        yield start + rest[1:2] + rest[:1] + rest[2:]
        if not (letters := _next_letters(start, lang)):
            return
        for letter in letters:
            yield start + letter + rest[1:]
            yield start + letter + rest


@lru_cache(maxsize=65536)
def _next_letters(start: str, lang: str) -> list[str]:
    words, letters = _in_order(lang), []
    at = bisect_right(words, start)
    while at < len(words) and words[at].startswith(start):
        letters.append(words[at][len(start)])
        at = bisect_right(words, start + letters[-1] + _LAST_CHARACTER)
    return letters


@cache
def _tails(lang: str) -> set[str]:
    """What an early slip leaves whole of each word."""
    return {word[cut:] for word in _in_order(lang) for cut in range(_EARLY, _EARLY + 3)}


@cache
def _in_order(lang: str) -> list[str]:
    return sorted(filter(str.isalpha, word_frequencies(lang)))
