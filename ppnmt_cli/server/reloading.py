"""The workbench of a server, whose files are edited while it runs."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from ppnmt_cli.bags.syntax import read_bag
from ppnmt_cli.errors import UserError
from ppnmt_cli.glossary.termbase import Glossary
from ppnmt_cli.memory.recall import Memory
from ppnmt_cli.models.checkpoint import Checkpoint
from ppnmt_cli.models.store import find_local, model_choices
from ppnmt_cli.pipeline.flow import Pipeline
from ppnmt_cli.segments import Segment
from ppnmt_cli.server.last_good import LastGood, ReloadErrors
from ppnmt_cli.server.selection import Selection
from ppnmt_cli.settings import Profile
from ppnmt_cli.workbench import Workbench
from ppnmt_cli.workbench.overrides import glossary_files

_WARM_UP = Segment("Can you open the <b>door</b> for {name} at 5 today?", terms=(("door", "portal"),))
"""Takes the paths that load something on first use: tags, masks, numbers, terms and the bags."""


class ReloadingWorkbench(Workbench):
    """A workbench that keeps using a file's last good version while the file is broken."""

    def __init__(self, model: str | None, **settings: Any) -> None:
        super().__init__(**settings)
        self._model = model
        reload_errors = ReloadErrors(self.notify)
        self._kept: defaultdict[Hashable, LastGood[Any]] = defaultdict(lambda: LastGood(reload_errors))

    def warm_up(self, selections: Iterable[Selection]) -> None:
        """Load everything now, since tools wait only seconds for an answer. Nothing is downloaded afterwards."""
        for selection in selections:
            list(self.pipeline_for(selection).translate([_WARM_UP]))
        for engine in self._engines.values():
            engine.model.load()  # The cache may have answered its warm-up.
        self._may_download = False

    def pipeline_for(self, selection: Selection) -> Pipeline:
        def build() -> Pipeline:
            return self._build(selection.resolved(), self._model)

        inputs: object
        try:
            inputs = selection, self.glossary(selection.profile), self.memory(selection.profile)
        except UserError as error:
            # An edit to the profile has brought in a file that never worked. Building fails in the same way.
            inputs = selection, str(error)
        return self._kept[selection.key].get(build, partial(_files_of, selection), inputs)

    def _kept_results(self, profile: Profile, engines: object) -> None:
        """A file's last good version may be in use, so the files on disk do not say what a result came from."""

    def glossary(self, profile: Profile) -> Glossary:
        kept = self._kept["glossary", profile.glossaries, profile.source, profile.target]
        return kept.get(partial(super().glossary, profile), partial(glossary_files, profile))

    def memory(self, profile: Profile) -> Memory:
        kept = self._kept["memory", profile.memories, profile.source, profile.target]
        return kept.get(partial(super().memory, profile), lambda: profile.memories)

    def checkpoint(self, profile: Profile, model: str | None = None) -> Checkpoint:
        names = model_choices(profile, model)
        if not self._may_download and not any(map(find_local, names)):
            cause = f"the model of {profile.name}, {names[0]}, is not on disk, and a request starts no download"
            raise UserError(cause, mend=f"Get it with: ppnmt model pull {names[0]}")
        return super().checkpoint(profile, model)


def _files_of(selection: Selection) -> Iterator[Path]:
    for profile in filter(None, (selection.profile, selection.register)):
        yield from (style.path for style in profile.styles)
        for bag in profile.bags:
            yield from read_bag(bag.path).files
    if selection.profile.adapter:
        yield selection.profile.adapter
