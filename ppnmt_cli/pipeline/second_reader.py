"""A model as the second reader of someone else's work. It translates each source itself, and compares."""

from collections import deque
from collections.abc import Sequence
from dataclasses import replace

from ppnmt_cli.checks.coverage import check_given
from ppnmt_cli.checks.model_view import Calibration, Reading
from ppnmt_cli.checks.negation import check_prefixes, unanswered
from ppnmt_cli.checks.placeholders import carried
from ppnmt_cli.checks.wording import weighted_length
from ppnmt_cli.languages.casing import normal_case
from ppnmt_cli.languages.negators import affirmed
from ppnmt_cli.models.model import Brief, Model, Write
from ppnmt_cli.pipeline.scorer import Scorer
from ppnmt_cli.protect.placeholders import AS_WORD
from ppnmt_cli.protect.sentences import split_sentences
from ppnmt_cli.runtime.tasks import Task, together
from ppnmt_cli.segments import Check, SentenceResult, Translation
from ppnmt_cli.settings import Decoding

_GREEDY = Decoding(beam=1)
_SAMPLE, _GAIN_SAMPLE = 128, 24
"""How many of the model's latest translations calibrate it, and how many of its first are read without a source."""
_LABEL = 20
"""With fewer letters than this on both sides, a label leaves no room for a lost or added clause."""
_USUAL_LENGTH, _SLACK = (1.0, 1.25), 10
_SPARE_NEGATOR = {"lost": -1.0, "added": 0.6}
"""An unanswered negator is a fault if taking it out changes the pair's likelihood by more than so many gains."""
_PLAIN_MARKS = str.maketrans({AS_WORD: "X", "\xa0": " ", "\u202f": " ", "’": "'"} | dict.fromkeys("„“”«»", '"'))


class SecondReader:
    def __init__(self, model: Model, source_lang: str, target_lang: str) -> None:
        self._scorer, self._langs = Scorer(model, Brief(source_lang, target_lang)), (source_lang, target_lang)
        self._sample: deque[Reading] = deque(maxlen=_SAMPLE)
        self._gains: list[list[float]] = []

    def review(self, results: Sequence[SentenceResult]) -> Task[list[SentenceResult]]:
        """The results with their omissions and additions, and without the negations that are only paraphrases."""
        own = yield from together(map(self._translate, results))
        readings = list(filter(None, own))
        self._sample.extend(readings)
        self._gains += yield from together(map(self._gains_of, readings[: _GAIN_SAMPLE - len(self._gains)]))
        scale = Calibration.of(self._sample, [gain for gains in self._gains for gain in gains])
        return (yield from together(self._review(*each, scale) for each in zip(results, own, strict=True)))

    def review_match(self, match: Translation) -> Task[Translation]:
        """Reading costs as much as translating, so of a memory's match only sentences of an odd length are read."""
        doubtful = [result for result in match.sentences if _has_odd_length(result)]
        reviewed = dict(zip(doubtful, (yield from self.review(doubtful)), strict=True))
        return replace(match, sentences=tuple(reviewed.get(result, result) for result in match.sentences))

    def _readable(self, result: SentenceResult) -> tuple[str, str]:
        return readable(result.source, self._langs[0]), readable(result.target, self._langs[1])

    def _translate(self, result: SentenceResult) -> Task[Reading | None]:
        source, target = self._readable(result)
        if max(map(weighted_length, (source, target))) < _LABEL or not self._scorer.can_read(source, target):
            return None
        sentences = [source[start:end].strip() for start, end in split_sentences(source, self._langs[0])]
        answers = yield [Write(sentence, self._scorer.brief, _GREEDY) for sentence in sentences]
        own = " ".join(answer[0].text for answer in answers).strip()
        # Where the model writes nothing or never stops, the given translation is its own measure.
        return (yield from self._scorer.read(source, own if self._scorer.can_read(source, own) else target))

    def _gains_of(self, reading: Reading) -> Task[list[float]]:
        return reading.gains((yield from self._scorer.score("", reading.target.text)).log_probs)

    def _review(self, result: SentenceResult, own: Reading | None, scale: Calibration) -> Task[SentenceResult]:
        if not own:
            return result
        given = yield from self._scorer.read(*self._readable(result))
        gains = yield from self._gains_of(given)
        known = {finding.check for finding in result.findings}
        findings = [*result.findings, *(new for new in check_given(given, own, gains, scale) if new.check not in known)]
        has_negation = any(finding.check is Check.NEGATION for finding in findings)
        if has_negation and (yield from self._are_paraphrases(given, own, scale)):
            findings = [finding for finding in findings if finding.check is not Check.NEGATION]
        elif not has_negation:
            findings += check_prefixes(given.source.text, given.target.text, own.target.text, *self._langs)
        return replace(result, findings=tuple(findings))

    def _are_paraphrases(self, given: Reading, own: Reading, scale: Calibration) -> Task[bool]:
        """In "rare" as "nicht oft", the pair fits no better without its "nicht". With a true fault it does."""
        source, target = given.source.text, given.target.text
        lost, added = unanswered(source, target, *self._langs)
        also = unanswered(source, own.target.text, *self._langs)
        if (lost and also.lost) or (added and also.added) or not (lost or added):
            return False  # The model cannot judge a fault that it makes too.
        trials = [("lost", affirmed(source, word, self._langs[0]), target) for word in lost]
        trials += [("added", source, affirmed(target, word, self._langs[1])) for word in added]
        scores = yield from together(self._scorer.score(one, other) for _, one, other in trials)
        return all(
            given.change(scored.log_probs) < _SPARE_NEGATOR[kind] * scale.gain
            for (kind, _, _), scored in zip(trials, scores, strict=True)
        )


def readable(text: str, lang: str) -> str:
    """Finished text as a model would have written it: without codes, shouting and typographic marks."""
    return " ".join(normal_case(carried(text).prose.translate(_PLAIN_MARKS), lang).text.split())


def _has_odd_length(result: SentenceResult) -> bool:
    before, after = weighted_length(result.source), weighted_length(result.target)
    return not _USUAL_LENGTH[0] * before - _SLACK <= after <= _USUAL_LENGTH[1] * before + _SLACK
