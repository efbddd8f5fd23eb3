"""A workbench seen under one profile."""

from collections.abc import Iterable, Iterator

from ppnmt_cli.errors import Notify, ignore
from ppnmt_cli.pipeline.context.history import History
from ppnmt_cli.segments import Segment, Translation
from ppnmt_cli.settings import Profile
from ppnmt_cli.workbench.bench import Workbench


class Translator:
    def __init__(
        self,
        profile: Profile,
        *,
        model: str | None = None,
        device: str = "auto",
        threads: int | None = None,
        cache: bool = True,
        notify: Notify = ignore,
        workbench: Workbench | None = None,
    ) -> None:
        """Translators that are given one `workbench` share its models, and take their hardware and cache from it."""
        workbench = workbench or Workbench(device=device, threads=threads, cache=cache, notify=notify)
        self._pipeline = workbench.pipeline(profile, model)
        self.profile, self.model_name = profile, self._pipeline.model_name

    def translate(
        self, segments: Iterable[Segment | str] | str, *, unadapted: bool = False, alternatives: int = 0
    ) -> Iterator[Translation]:
        """One translation for each segment. A string is one segment, and `segments` is read a window ahead."""
        return self._pipeline.translate(segments, unadapted=unadapted, alternatives=alternatives, history=History())
