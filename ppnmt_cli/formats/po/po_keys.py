"""Catalogues whose ids are keys ("cart.empty"), and whose source text stands where a translation would."""

import re
from collections.abc import Iterable, Sequence

from ppnmt_cli.formats.po.po_syntax import Entry
from ppnmt_cli.languages.frequencies import word_frequencies

_KEY = re.compile(r"[A-Za-z][\w-]*(?:[._:/][\w-]+)+|[a-z]+(?:[A-Z][a-z0-9]+)+|[a-z]+(?:-[a-z0-9]+){2,}")
_WORD = re.compile(r"(?<![%{\w(])[^\W\d_]{2,}")
_COMMON = 2e-6


def is_key(entry: Entry) -> bool:
    return bool(_KEY.fullmatch(entry.sources[0]))


def has_keys(entries: Sequence[Entry]) -> bool:
    """A lone word may be a key or a label, so phrases decide against keys."""
    keys = sum(map(is_key, entries))
    phrases = sum(" " in entry.sources[0] for entry in entries)
    return 2 * keys >= len(entries) and keys > 4 * phrases


def is_written_in(texts: Iterable[str], lang: str) -> bool:
    words = [word.casefold() for text in texts for word in _WORD.findall(text)]
    frequencies = word_frequencies(lang)
    return sum(frequencies.get(word, 0) > _COMMON for word in words) > 0.7 * len(words)
