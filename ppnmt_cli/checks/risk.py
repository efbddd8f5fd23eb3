"""The risk of an error that no check finds, and the words that it rests on.

No small model can tell a fluent error from a free translation, but it can rank sentences by how unsure it is of them.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from ppnmt_cli.checks.coverage import recall
from ppnmt_cli.languages.frequencies import is_function_word
from ppnmt_cli.languages.words import WORD
from ppnmt_cli.segments import DoubtfulWord, Range, SentenceResult

_MOST_WORDS = 3
_DOUBTFUL = 0.7
"""The improbability from which a word is doubtful."""
_LONG = 40
"""Words. A sentence so long has a risk of 0.3 by its length alone."""
_ADAPTED = 0.4
"""The risk that adapting adds if it rewrites the whole sentence."""


def rated_by_length(result: SentenceResult) -> SentenceResult:
    """Without a model, all that is known is that a long sentence has more room for an error."""
    words = len(WORD.findall(result.source))
    return replace(result, doubt=0.45 * words / (words + _LONG / 2))


def rated_by_scores(
    result: SentenceResult, text: str, pieces: Sequence[Range], log_probs: Sequence[float], lang: str
) -> SentenceResult:
    """`text` is the translation as the model read it."""
    doubts = {}
    for word in _open_words(result, text, lang):
        own = (
            score for (start, end), score in zip(pieces, log_probs, strict=True) if start < word[1] and word[0] < end
        )
        doubts[word] = 1 - math.exp(sum(own))
    return _rated(result, text, doubts)


def rated_by_comparison(result: SentenceResult, own: str, lang: str) -> SentenceResult:
    """For a model that can only write. It doubts the words that its `own` translation lacks."""
    words = _open_words(result, result.target, lang) if own else []
    return _rated(result, result.target, {word: 1 - recall(result.target[slice(*word)], own) for word in words})


def _open_words(result: SentenceResult, text: str, lang: str) -> list[Range]:
    """Those that carry the sense, and that no glossary has settled."""
    terms = {word for use in result.terms for word in WORD.findall(use.found or "")}
    words = (word for word in WORD.finditer(text) if word[0].isalpha() and word[0] not in terms)
    return [word.span() for word in words if not is_function_word(word[0], lang)]


def _rated(result: SentenceResult, text: str, doubts: Mapping[Range, float]) -> SentenceResult:
    worst = sorted(doubts, key=doubts.__getitem__, reverse=True)[:_MOST_WORDS]
    unsure = sum(doubts[word] for word in worst) / _MOST_WORDS
    doubt = 1 - (1 - rated_by_length(result).doubt) * (1 - 0.5 * unsure)
    words = (DoubtfulWord(text[slice(*word)], *word) for word in sorted(worst) if doubts[word] >= _DOUBTFUL)
    return replace(result, doubt=doubt, doubtful_words=_placed(words, text, result.target))


def rated_by_parts(result: SentenceResult, parts: Sequence[SentenceResult]) -> SentenceResult:
    """For a sentence that was translated in parts."""
    words, text = [], ""
    for part in parts:
        words += [DoubtfulWord(word, len(text) + start, len(text) + end) for word, start, end in part.doubtful_words]
        text += part.target + " "
    doubt = max(each.doubt for each in (rated_by_length(result), *parts))
    return replace(result, doubt=doubt, doubtful_words=_placed(words, text, result.target))


def with_adapting(result: SentenceResult) -> SentenceResult:
    """With the risk of the words that adapting brought in. The less alike a memory's unit, the more they count."""
    words = WORD.findall(result.target.casefold())
    weights: dict[str, float] = {}
    for cause in result.causes:
        weight = 2 * (1 - cause.match.similarity) + 0.5 if cause.match else 0.5
        weights |= dict.fromkeys(WORD.findall(" ".join(cause.words).casefold()), weight)
    moved = min(sum(weights.get(word, 0.0) for word in words) / max(len(words), 1), 1.0)
    return replace(result, doubt=1 - (1 - result.doubt) * (1 - _ADAPTED * moved))


def shown_as(result: SentenceResult, source: str, target: str) -> SentenceResult:
    """With its codes displayed."""
    words = _placed(result.doubtful_words, result.target, target)
    return replace(result, source=source, target=target, doubtful_words=words)


def _placed(words: Iterable[DoubtfulWord], old: str, new: str) -> tuple[DoubtfulWord, ...]:
    """Words of `old` in `new`, which is the same text with other codes, marks or capitals."""
    placed = []
    for word, start, _ in words:
        earlier = WORD.findall(old[:start].casefold()).count(word.casefold())
        found = [each for each in WORD.finditer(new) if each[0].casefold() == word.casefold()]
        placed += [DoubtfulWord(each[0], *each.span()) for each in found[earlier : earlier + 1]]
    return tuple(placed)
