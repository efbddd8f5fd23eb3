"""A model as the second reader of a finished translation, whoever made it.

What it finds depends on nothing but the sentence, so that `translate` and `check` give one verdict. It reads closely
only what has an odd length, odd negators or numbers in another order, so most drafts and matches cost it nothing.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from ppnmt_cli.checks import coverage
from ppnmt_cli.checks.amounts.places import in_source_order
from ppnmt_cli.checks.chatter import check_chatter
from ppnmt_cli.checks.model_view import Reading, usual_gain
from ppnmt_cli.checks.negation import check_prefixes, has_odd_negators, unanswered
from ppnmt_cli.checks.placeholders import carried
from ppnmt_cli.checks.risk import (
    rated_by_comparison,
    rated_by_length,
    rated_by_scores,
    rated_by_sentences,
    with_shortness,
)
from ppnmt_cli.checks.wording import weighted_length
from ppnmt_cli.languages.casing import normal_case
from ppnmt_cli.languages.negators import affirmed
from ppnmt_cli.models.model import Write
from ppnmt_cli.pipeline.scorer import Scorer
from ppnmt_cli.protect.icu import find_messages
from ppnmt_cli.protect.placeholders import AS_WORD
from ppnmt_cli.protect.sentences import split_sentences
from ppnmt_cli.runtime.tasks import Task, together
from ppnmt_cli.segments import Check, Finding, SentenceResult
from ppnmt_cli.settings import Decoding
from ppnmt_cli.thresholds import CHECKS

_LABEL = 20
"""With fewer letters than this on both sides, a label leaves no room for a lost or added clause."""
_PLAIN_MARKS = str.maketrans({AS_WORD: "X", "\xa0": " ", "\u202f": " ", "’": "'"} | dict.fromkeys("„“”«»", '"'))


@dataclass(frozen=True)
class SecondReader(Scorer):
    def review(self, result: SentenceResult, is_own: bool = False) -> Task[SentenceResult]:
        """With its omissions and additions, and without a negation that is only a paraphrase.

        What `is_own` is the model's translation as it came, and need not be compared with that.
        """
        source, target = self._readable(result)
        if not (source and target) or max(map(weighted_length, (source, target))) < _LABEL:
            return result
        if any(find_messages(result.source)):
            return result  # Its length depends on how many branches its language needs.
        if self.model.can_score and self.model.fits(source, target):
            result = _with(result, (yield from self._exchanged_numbers(source, target)))
        excess = coverage.excess_length(source, target, *self._langs)
        # The model's own drafts were read as they were written, and only a short one needs a closer look.
        if coverage.is_clearly_short(excess) if is_own else coverage.is_odd(excess):
            if self.can_read(source, target):
                result = _with(result, (yield from self._gaps(source, target, excess)))
            elif not (is_own or self.model.can_score) and coverage.is_clearly_odd(excess):
                result = _with(result, coverage.check_against(target, (yield from self._translation(source)), excess))
        if any(finding.check is Check.NEGATION for finding in result.findings):
            if (yield from self._are_paraphrases(source, target)):
                return replace(result, findings=tuple(f for f in result.findings if f.check is not Check.NEGATION))
        elif not is_own and has_odd_negators(source, target, *self._langs):
            return _with(result, check_prefixes(source, target, (yield from self._translation(source)), *self._langs))
        return result

    def rate(self, result: SentenceResult, wanted: Sequence[str] = ()) -> Task[SentenceResult]:
        """With its risk, for work that is no draft and no approved match. The profile asks for the `wanted` words."""
        sides = zip((result.source, result.target), self._langs, strict=True)
        sources, targets = (
            [text[slice(*span)].strip() for span in split_sentences(text, lang)] for text, lang in sides
        )
        pairs = list(zip(sources, targets, strict=True)) if len(sources) == len(targets) > 1 else []
        # A translator may have moved words from one sentence to the next.
        if not pairs or any(coverage.is_clearly_odd(coverage.excess_length(*pair, *self._langs)) for pair in pairs):
            return (yield from self._rate(result, wanted))
        each = yield from together(self._rate(SentenceResult(*pair, terms=result.terms), wanted) for pair in pairs)
        return rated_by_sentences(_with(result, (finding for one in each for finding in one.findings)), each)

    def _rate(self, result: SentenceResult, wanted: Sequence[str]) -> Task[SentenceResult]:
        source, target = self._readable(result)
        if not (source and target) or not self.model.fits(source, target):
            return rated_by_length(result)
        if not self.model.can_score:
            return rated_by_comparison(result, (yield from self._translation(source)), self.brief.target_lang)
        if not self.can_read(source, target):
            return (yield from rated(self, result, source, target))
        reading = yield from self.read(source, target)
        alone: Sequence[float] = ()
        if coverage.is_like_own(reading):
            result = _with(result, coverage.check_own(reading))  # As it was, when the model wrote it.
        else:
            alone = (yield from self.score("", target)).log_probs
        pieces, lang = reading.target.ranges, self.brief.target_lang
        result = rated_by_scores(result, target, pieces, reading.log_probs, lang, alone, wanted)
        return with_shortness(result, source, target, *self._langs)

    @property
    def _langs(self) -> tuple[str, str]:
        return self.brief.source_lang, self.brief.target_lang

    def _readable(self, result: SentenceResult) -> tuple[str, str]:
        return readable(result.source, self.brief.source_lang), readable(result.target, self.brief.target_lang)

    def _translation(self, source: str) -> Task[str]:
        """The model's own. Empty where a language model did something else."""
        sentences = [source[start:end].strip() for start, end in split_sentences(source, self.brief.source_lang)]
        answers = yield [Write(sentence, self.brief, Decoding(beam=1)) for sentence in sentences]
        own = " ".join(answer[0].text for answer in answers if answer).strip()
        return "" if self.model.is_prompted and check_chatter(source, own, *self._langs) else own

    def _gains(self, given: Reading) -> Task[list[float]]:
        return given.gains((yield from self.score("", given.target.text)).log_probs)

    def _gaps(self, source: str, target: str, excess: float) -> Task[list[Finding]]:
        given = yield from self.read(source, target)
        is_like_own = coverage.is_like_own(given)
        if excess > 0 and not is_like_own:
            return list(coverage.check_additions(given, (yield from self._gains(given)), excess))
        if found := [each for each in coverage.check_own(given) if is_like_own or each.check is Check.OMISSION]:
            return found
        phrases = coverage.least_noticed(given, excess, *self._langs) if coverage.is_clearly_short(excess) else []
        sources = (" ".join(f"{source[:start]}{source[end:]}".split()) for start, end in phrases)
        scores = yield from together(self.score(shorter, target) for shorter in sources)
        return list(coverage.check_phrases(given, phrases, [each.log_probs for each in scores]))

    def _exchanged_numbers(self, source: str, target: str) -> Task[list[Finding]]:
        if not (trials := in_source_order(source, target, *self._langs)):
            return []
        given, *others = yield from together(self.score(source, text) for text in (target, *dict(trials)))
        gains = (other.total - given.total for other in others)
        return [finding for (_, finding), gain in zip(trials, gains, strict=True) if gain > CHECKS.exchanged]

    def _are_paraphrases(self, source: str, target: str) -> Task[bool]:
        """In "rare" as "nicht oft", the pair fits no better without its "nicht". With a true fault it does."""
        lost, added = unanswered(source, target, *self._langs)
        if not (lost or added) or not self.can_read(source, target):
            return False
        own = yield from self._translation(source)
        also = unanswered(source, own, *self._langs)
        if not own or (lost and also.lost) or (added and also.added):
            return False  # The model cannot judge a fault that it makes too.
        given = yield from self.read(source, target)
        gain = usual_gain((yield from self._gains(given)))
        trials = [(CHECKS.lost_negator, affirmed(source, word, self._langs[0]), target) for word in lost]
        for word in added:
            # A paraphrase has other surprising words, so a negator that is the only surprise gets no slack.
            is_alone = given.within(word.start, word.start + len(word.word)) < sum(given.log_probs) / 2
            trials.append((0 if is_alone else CHECKS.added_negator, source, affirmed(target, word, self._langs[1])))
        scores = yield from together(self.score(one, other) for _, one, other in trials)
        return all(
            given.change(scored.log_probs) < slack * gain for (slack, _, _), scored in zip(trials, scores, strict=True)
        )


def rated(scorer: Scorer, result: SentenceResult, source: str, text: str) -> Task[SentenceResult]:
    """With the model's doubt of its translation, which the model knows as `text`. A search has left these scores."""
    if not (scorer.model.can_score and scorer.model.fits(source, text)):
        return rated_by_length(result)
    scores = yield from scorer.score(source, text)
    result = rated_by_scores(result, text, scores.pieces, scores.log_probs, scorer.brief.target_lang)
    return with_shortness(result, source, text, scorer.brief.source_lang, scorer.brief.target_lang)


def readable(text: str, lang: str) -> str:
    """Finished text as a model would have written it: without codes, shouting and typographic marks."""
    return " ".join(normal_case(carried(text).prose.translate(_PLAIN_MARKS), lang).text.split())


def _with(result: SentenceResult, findings: Iterable[Finding]) -> SentenceResult:
    known = {finding.check for finding in result.findings}
    return replace(result, findings=(*result.findings, *(new for new in findings if new.check not in known)))
