"""A workbench's styles: each file is read once, and each model learns it once."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from ppnmt_cli.errors import Notify
from ppnmt_cli.files.cache import FileCache
from ppnmt_cli.models.model import Brief, Contrast
from ppnmt_cli.runtime.engine import Engine
from ppnmt_cli.runtime.progress import LearningProgress
from ppnmt_cli.settings import Profile, StyleRef

if TYPE_CHECKING:
    from ppnmt_cli.pipeline.styles.loaded import Styles
    from ppnmt_cli.pipeline.styles.objections import LearnedStyle


def read_style(ref: StyleRef, profile: Profile) -> list[Contrast]:
    from ppnmt_cli.styles.examples import check_examples
    from ppnmt_cli.styles.table import read_examples

    rows = read_examples(ref.path, profile.source, profile.target)
    check_examples(ref.path, rows)
    return [Contrast(source, unwanted, wanted) for source, wanted, unwanted in rows] if ref.weight < 0 else rows


class StyleLibrary:
    def __init__(self, uses_cache: bool, notify: Notify, progress: LearningProgress) -> None:
        self._settings = uses_cache, notify, progress
        self._rows: FileCache[list[Contrast]] = FileCache()
        self._learned: FileCache[LearnedStyle] = FileCache()

    def read(self, profile: Profile) -> dict[StyleRef, list[Contrast]]:
        """The examples of each style that has any weight."""
        return {
            ref: self._rows.get(_key(ref, profile), [ref.path], partial(read_style, ref, profile))
            for ref in profile.styles
            if ref.weight and profile.strength
        }

    def load(self, engine: Engine, profile: Profile) -> "Styles":
        from ppnmt_cli.pipeline.styles.learning import StyleLearner
        from ppnmt_cli.pipeline.styles.loaded import ShownStyle, Styles

        examples = self.read(profile)
        if not engine.model.can_learn:
            return Styles(shown=[ShownStyle.of(ref.name, rows) for ref, rows in examples.items()])
        learner, styles = StyleLearner(engine, Brief(profile.source, profile.target), *self._settings), []
        for ref, rows in examples.items():
            key = _key(ref, profile), engine.model.identity
            learned = self._learned.get(key, [ref.path], partial(learner.learned, ref, rows))
            styles.append(replace(learned, style=replace(learned.style, weight=abs(ref.weight) * profile.strength)))
        return Styles(styles)


def _key(ref: StyleRef, profile: Profile) -> tuple[object, ...]:
    return ref.path, ref.weight < 0, profile.source, profile.target
