"""Joining hard-wrapped lines, and the words that were broken at their ends."""

import re
from collections.abc import Sequence

from ppnmt_cli.languages.frequencies import word_frequencies
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.lemmas import is_known
from ppnmt_cli.languages.words import is_unspaced

_LONGEST_WORD = 60
_FIRST_HALF = re.compile(r"([^\W\d_]+)[-\u2010]$")
_SECOND_HALF = re.compile(r"[^\W\d_]+")
_CONJUNCTIONS = "(?&and_or)|(?&other_conjunction)"
_COMMON_WORD = 2e-5
_SOFT_HYPHEN = "\u00ad"


def join_wrapped(lines: Sequence[str], lang: str | None = None) -> str:
    """The lines as one, keeping the first one's indentation. Without a language, every hyphen stays."""
    pieces = [lines[0]]
    for line in lines[1:]:
        before, after = pieces[-1].rstrip(), line.lstrip()
        first, second = _FIRST_HALF.search(before[-_LONGEST_WORD:]), _SECOND_HALF.match(after)
        if before.endswith(_SOFT_HYPHEN) or (first and second and lang and _is_one_word(first[1], second[0], lang)):
            pieces[-1:] = before[:-1], after
        elif first:
            is_suspended = second and _is_conjunction(second[0], lang or "") and not after.startswith("-", second.end())
            pieces[-1:] = before, " " if is_suspended else "", after
        else:
            pieces[-1:] = before, "" if is_unspaced(before[-1:]) and is_unspaced(after) else " ", after
    return "".join(pieces)


def _is_conjunction(word: str, lang: str) -> bool:
    return bool(language(lang).pattern(_CONJUNCTIONS).fullmatch(word))


def _is_one_word(first: str, second: str, lang: str) -> bool:
    """Yes for "re-turn", no for "well-known", "non-EU" and "pre- and post-war"."""
    frequencies = word_frequencies(lang)
    if len(first) == 1 or first.isupper() != second[0].isupper() or not frequencies:
        return False

    if frequencies.get((first + second).casefold(), 0) > _COMMON_WORD:
        return True
    if _is_conjunction(second, lang) or is_known(f"{first}-{second}".lower(), lang):
        return False
    # Where nouns have capitals, the second noun of a hyphenated compound would have one too.
    if is_known((first + second).lower(), lang) or (language(lang).capitalises_nouns and first.istitle()):
        return True
    return not all(half.casefold() in frequencies or is_known(half.lower(), lang) for half in (first, second))
