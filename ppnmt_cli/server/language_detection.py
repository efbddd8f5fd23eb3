"""Which of a few languages a text is in, for clients that do not say."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from ppnmt_cli.languages.frequencies import word_frequencies

_SAMPLE = 2_000
_UNSEEN = 1e-9


class DetectedLanguage(NamedTuple):
    language: str
    confidence: float
    """The share of the words that are likeliest in this language."""


def detect_language(text: str, languages: Sequence[str]) -> DetectedLanguage:
    """By how common its words are in each. In a tie the first wins."""
    words = re.findall(r"[^\W\d_]+", text[:_SAMPLE].casefold())
    shares = {lang: [word_frequencies(lang).get(word, _UNSEEN) for word in words] for lang in languages}
    best = max(shares, key=lambda lang: sum(map(math.log, shares[lang])))
    highest = map(max, zip(*shares.values(), strict=True))
    won = sum(own == most > _UNSEEN for own, most in zip(shares[best], highest, strict=True))
    return DetectedLanguage(best, won / max(len(words), 1))
