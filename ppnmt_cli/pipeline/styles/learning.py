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
from ppnmt_cli.pipeline.styles.offers import Offers
from ppnmt_cli.pipeline.writer import Draft
from ppnmt_cli.runtime.engine import Engine
from ppnmt_cli.runtime.progress import LearningProgress
from ppnmt_cli.runtime.tasks import Task, together
from ppnmt_cli.settings import StyleRef
from ppnmt_cli.styles.examples import check_examples, sample, split
from ppnmt_cli.styles.exchanges import Exchanges, counterparts
from ppnmt_cli.styles.forms import plain_letters
from ppnmt_cli.styles.scope import Scope
from ppnmt_cli.thresholds import FORMS, STYLES


class Measured(NamedTuple):
    """What the cache keeps of a style besides the model's perturbation."""

    examples: Sequence[Contrast]
    acts_from: float
    flags_from: float
    held_back: int = 0
    """The words that differ between the two sides of the examples that were held back."""
    right: int = 0
    wrong: int = 0
    """How many of those the style changes as the example does, and how many words it changes in another way."""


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
        return self._assembled(ref.name, measured)

    def _assembled(self, name: str, measured: Measured) -> LearnedStyle:
        langs = self.brief.source_lang, self.brief.target_lang
        style, exchanges = self._style(measured.examples), Exchanges(measured.examples, *langs)
        # By Laplace's rule of succession, since two right changes prove little.
        is_reliable = measured.wrong + 1 <= STYLES.reliable * (measured.right + measured.wrong + 2)
        sure = FORMS.sure if is_reliable else STYLES.wary
        scope = Scope(exchanges.changed, *langs)
        return LearnedStyle(name, style, measured.acts_from, measured.flags_from, exchanges, scope, sure)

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
        odds = self.engine.complete(together(self._strongest_objections(style, each) for each in held_back))
        measured = Measured(examples, *_thresholds(odds))
        learned = self._assembled(ref.name, measured)
        counts = self.engine.complete(together(self._try(learned, each) for each in held_back))
        return Measured(*measured[:3], *map(sum, zip(*counts, strict=True)))

    def _strongest_objections(self, style: Style, example: Contrast) -> Task[list[float]]:
        """To the wanted translation, and to the unwanted one."""
        plain, targets = Scorer(self.engine.model, self.brief), (example.wanted, example.unwanted)
        found = yield from together(objections(plain, style, example.source, target) for target in targets)
        return [max(own.values(), default=0.0) for own in found]

    def _try(self, style: LearnedStyle, example: Contrast) -> Task[tuple[int, int, int]]:
        """The last three figures of a `Measured`, for the unwanted side as a draft."""
        plain, lang = Scorer(self.engine.model, self.brief), self.brief.target_lang
        perturbed = replace(plain, brief=replace(self.brief, styles=(style.style,)))
        if style.exchanges.moves_words:  # Then the example counts whole, if the model now prefers its wanted side.
            targets = example.wanted, example.unwanted
            better, worse = yield from together(perturbed.score(example.source, target) for target in targets)
            return 1, int(better.total > worse.total), 0
        offers = yield from Offers.of(plain, style, Draft(example.unwanted, example.source, 0.0))
        text = (yield from offers.rewording({}).chosen(perturbed, plain))[0] if offers.objected else example.unwanted
        wanted, made = (
            {(word, plain_letters(new, lang)) for word, new in counterparts(example.unwanted, each, lang).items()}
            for each in (example.wanted, text)
        )
        return len(wanted), len(made & wanted), len(made - wanted)


def _thresholds(odds: Sequence[Sequence[float]]) -> tuple[float, float]:
    """To act on nine in ten of the unwanted translations, and to flag one in ten of the wanted ones at most."""
    wanted, unwanted = map(sorted, zip(*odds, strict=True))
    tenth = len(odds) // 10
    acts_from = max(min(unwanted[tenth] - 0.5, STYLES.objection), STYLES.least_objection)
    return acts_from, max(wanted[-1 - tenth], STYLES.sure_objection)


def _is_poor(measured: Measured) -> bool:
    return measured.right < STYLES.well_learned * measured.held_back


def _report(name: str, measured: Measured) -> str:
    figures = (
        f"in the examples that were held back, it makes {measured.right} of the {measured.held_back} changes, "
        f"and {measured.wrong} that they do not have"
    )
    if _is_poor(measured):
        return f"warning: the style {name} was learned poorly: {figures}. Add examples that differ only in the style."
    return f"Learned the style {name}: {figures}."
