"""Having a model learn a style, and measuring the result on the examples that were held back."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from ppnmt_cli.errors import Notify
from ppnmt_cli.files.cache import CacheEntry
from ppnmt_cli.files.stamps import digest
from ppnmt_cli.models.model import Brief, Contrast, Style
from ppnmt_cli.pipeline.scorer import Scorer
from ppnmt_cli.pipeline.second_reader import readable
from ppnmt_cli.pipeline.styles.objections import LearnedStyle, objections
from ppnmt_cli.pipeline.thresholds import THRESHOLDS
from ppnmt_cli.runtime.engine import Engine
from ppnmt_cli.runtime.progress import LearningProgress
from ppnmt_cli.runtime.tasks import Task, together
from ppnmt_cli.settings import StyleRef
from ppnmt_cli.styles.examples import check_examples, sample, split
from ppnmt_cli.styles.forms import ShownForms, leading_words
from ppnmt_cli.styles.replacements import replaceable_words

_WELL_LEARNED = 0.7
_LEAST_ODDS, _SURE_ODDS = -1.0, 1.5


class Measured(NamedTuple):
    """What the cache keeps of a style besides the model's perturbation."""

    examples: Sequence[Contrast]
    acts_from: float
    flags_from: float
    replaceable: Sequence[str]
    irregular: Sequence[str]
    held_back: int
    preferred_before: int
    preferred: int
    """In how many of those the model prefers the wanted translation, without the style and with it."""


class _Trial(NamedTuple):
    is_preferred_before: bool
    is_preferred: bool
    wanted_odds: float
    unwanted_odds: float
    """The strongest objection to each translation."""


@dataclass(frozen=True)
class StyleLearner:
    engine: Engine
    brief: Brief
    uses_cache: bool
    notify: Notify
    progress: LearningProgress

    def learned(self, ref: StyleRef, rows: Sequence[Contrast]) -> LearnedStyle:
        """At weight 1."""
        is_new = False

        def make() -> bytes:
            nonlocal is_new
            is_new = True
            with self.progress(ref.name) as progress:
                return json.dumps(self._learn(ref, rows, progress)).encode()

        owner = ref.path.resolve(), ref.weight < 0, self.engine.model.identity, self.brief
        examples, *figures = json.loads(CacheEntry("styles", owner, enabled=self.uses_cache, inputs=rows).blob(make))
        measured = Measured([Contrast(*each) for each in examples], *figures)
        if is_new or _is_poor(measured):
            self.notify(_report(ref.name, measured))
        style = self._style(measured.examples)
        words = frozenset(measured.replaceable), frozenset(measured.irregular)
        forms = ShownForms(measured.examples, self.brief.target_lang)
        leading = leading_words(measured.examples, words[0])
        return LearnedStyle(ref.name, style, measured.acts_from, measured.flags_from, *words, forms, leading)

    def _style(self, examples: Sequence[Contrast]) -> Style:
        return Style(digest((self.brief, list(examples))).hex(), tuple(examples))

    def _learn(self, ref: StyleRef, rows: Sequence[Contrast], progress: Callable[[float], None]) -> Measured:
        model, langs = self.engine.model, (self.brief.source_lang, self.brief.target_lang)
        rows = [Contrast(*map(readable, row, (*langs, langs[1]))) for row in sample(rows)]
        rows = [row for row in rows if model.fits(row.source, row.wanted) and model.fits(row.source, row.unwanted)]
        check_examples(ref.path, rows)
        examples, held_back = split(rows, *langs)
        style = self._style(examples)
        model.learn(style, self.brief, progress)
        trials = self.engine.complete(together(self._try(style, each) for each in held_back))
        before, after = (sum(each.is_preferred_before for each in trials), sum(each.is_preferred for each in trials))
        words = sorted(replaceable_words(rows, langs[1])), sorted(replaceable_words(rows))
        return Measured(examples, *_thresholds(trials), *words, len(trials), before, after)

    def _try(self, style: Style, example: Contrast) -> Task[_Trial]:
        plain, targets = Scorer(self.engine.model, self.brief), (example.wanted, example.unwanted)
        found = yield from together(objections(plain, style, example.source, target) for target in targets)
        preferred = []
        for scorer in plain, replace(plain, brief=replace(self.brief, styles=(style,))):
            wanted, unwanted = yield from together(scorer.score(example.source, target) for target in targets)
            preferred.append(wanted.total > unwanted.total)
        return _Trial(preferred[0], preferred[1], *(max((each.odds for each in own), default=0.0) for own in found))


def _thresholds(trials: Sequence[_Trial]) -> tuple[float, float]:
    """To act on nine in ten of the unwanted translations, and to flag one in ten of the wanted ones at most."""
    unwanted, wanted = sorted(each.unwanted_odds for each in trials), sorted(each.wanted_odds for each in trials)
    tenth = len(trials) // 10
    return max(min(unwanted[tenth] - 0.5, THRESHOLDS.objection), _LEAST_ODDS), max(wanted[-1 - tenth], _SURE_ODDS)


def _is_poor(measured: Measured) -> bool:
    return measured.preferred < _WELL_LEARNED * measured.held_back


def _report(name: str, measured: Measured) -> str:
    figures = (
        f"the model now prefers the wanted translation in {measured.preferred} of {measured.held_back} examples "
        f"that were held back, against {measured.preferred_before} before"
    )
    if _is_poor(measured):
        return f"warning: the style {name} was learned poorly: {figures}. Add examples that differ only in the style."
    return f"Learned the style {name}: {figures}."
