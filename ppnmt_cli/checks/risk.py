"""The risk of an error that no check finds, and the words that it rests on.

No small model can tell a fluent error from a free translation, but it can rank sentences by how unsure it is of them.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

from ppnmt_cli.checks.coverage import recall
from ppnmt_cli.checks.wording import weighted_length
from ppnmt_cli.languages.frequencies import is_function_word
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.words import WORD
from ppnmt_cli.models.model import touched
from ppnmt_cli.segments import DoubtfulWord, Range, SentenceResult
from ppnmt_cli.thresholds import RISK

_LENGTH_SLACK = 10
"""Letters added to both lengths, since that of a label says little."""


def rated_by_length(result: SentenceResult) -> SentenceResult:
    """Without a model, all that is known is that a long sentence has more room for an error."""
    words = len(WORD.findall(result.source))
    return replace(result, doubt=RISK.by_length * words / (words + RISK.usual_words))


def rated_by_scores(
    result: SentenceResult,
    text: str,
    pieces: Sequence[Range],
    log_probs: Sequence[float],
    lang: str,
    without_source: Sequence[float] = (),
    wanted: Collection[str] = (),
) -> SentenceResult:
    """`text` is the translation as the model read it. The `wanted` words are a profile's, and above doubt.

    In another's work, a word may surprise the model only because it would have chosen a synonym. There, the
    log-probabilities `without_source` weigh each word by how odd it is in its own language.
    """
    doubts = {}
    for word in _open_words(result, text, wanted):
        own = touched(pieces, word)
        doubts[word] = min(-sum(log_probs[at] for at in own), RISK.lost) / RISK.lost
        if without_source:
            oddness = min(-sum(without_source[at] for at in own), RISK.oddest) / RISK.usually_odd
            doubts[word] = (doubts[word] + RISK.any_word) * oddness
    return _rated(result, text, doubts, lang)


def rated_by_comparison(result: SentenceResult, own: str, lang: str) -> SentenceResult:
    """For a model that can only write. It doubts the words that its `own` translation lacks."""
    if not own:
        return rated_by_length(result)
    text = result.target
    return _rated(result, text, {word: 1 - recall(text[slice(*word)], own) for word in _open_words(result, text)}, lang)


def _open_words(result: SentenceResult, text: str, wanted: Collection[str] = ()) -> list[Range]:
    """Those that no glossary or style has settled."""
    styled = (word for cause in result.causes if cause.kind == "style" for word in cause.words)
    settled = set(WORD.findall(" ".join((*wanted, *styled, *(use.found or "" for use in result.terms)))))
    return [word.span() for word in WORD.finditer(text) if word[0].isalpha() and word[0] not in settled]


def _rated(result: SentenceResult, text: str, doubts: Mapping[Range, float], lang: str) -> SentenceResult:
    total = sum(doubts.values())
    doubtful = (
        word for word in doubts if doubts[word] >= RISK.doubtful and not is_function_word(text[slice(*word)], lang)
    )
    worst = sorted(sorted(doubtful, key=doubts.__getitem__)[-RISK.most_marked :])
    words = _placed((DoubtfulWord(text[slice(*word)], *word) for word in worst), text, result.target)
    return replace(result, doubt=total / (total + RISK.risky_words), doubtful_words=words)


def rated_by_parts(result: SentenceResult, parts: Sequence[SentenceResult]) -> SentenceResult:
    """For a sentence that was translated in parts."""
    odds = sum(part.doubt / (1 - part.doubt) for part in parts)  # The words in doubt add up.
    return replace(rated_by_sentences(result, parts), doubt=odds / (1 + odds))


def rated_by_sentences(result: SentenceResult, sentences: Sequence[SentenceResult]) -> SentenceResult:
    """A passage has the doubt of its most doubtful sentence."""
    words, text = [], ""
    for each in sentences:
        words += [DoubtfulWord(word, len(text) + start, len(text) + end) for word, start, end in each.doubtful_words]
        text += each.target + " "
    doubt = max((each.doubt for each in sentences), default=0.0)
    return replace(result, doubt=doubt, doubtful_words=_placed(words, text, result.target))


def with_shortness(result: SentenceResult, source: str, target: str, lang: str, target_lang: str) -> SentenceResult:
    """A translation that is shorter than usual has more often lost something, or gone word for word."""
    expected = weighted_length(source) * language(target_lang).length / language(lang).length
    ratio = (expected + _LENGTH_SLACK) / (weighted_length(target) + _LENGTH_SLACK)
    odds = result.doubt / (1 - result.doubt) * min(max(ratio**2, 0.5), 2)
    return replace(result, doubt=odds / (1 + odds))


def with_adapting(result: SentenceResult) -> SentenceResult:
    """With the risk of the words that adapting brought in. The less alike a memory's unit, the more they count."""
    words = WORD.findall(result.target.casefold())
    weights: dict[str, float] = {}
    for cause in result.causes:
        weight = 2 * (1 - cause.match.similarity) + 0.5 if cause.match else 0.5
        weights |= dict.fromkeys(WORD.findall(" ".join(cause.words).casefold()), weight)
    moved = min(sum(weights.get(word, 0.0) for word in words) / max(len(words), 1), 1.0)
    return replace(result, doubt=1 - (1 - result.doubt) * (1 - RISK.adapted * moved))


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
