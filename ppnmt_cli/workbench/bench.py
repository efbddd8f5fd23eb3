"""What a program holds on to between translations."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from ppnmt_cli.errors import Notify, ignore
from ppnmt_cli.files.cache import Cache, FileCache
from ppnmt_cli.glossary.termbase import Glossary
from ppnmt_cli.memory.recall import Memory
from ppnmt_cli.models.adapter import Adapter
from ppnmt_cli.models.checkpoint import Checkpoint
from ppnmt_cli.models.store import choose_model, model_choices, untrained
from ppnmt_cli.pipeline.flow import Pipeline
from ppnmt_cli.pipeline.kept_results import KeptResults
from ppnmt_cli.runtime.engine import Engine
from ppnmt_cli.runtime.headway import Headway, Progress
from ppnmt_cli.segments import Segment, Translation
from ppnmt_cli.settings import Profile
from ppnmt_cli.workbench.inspection import report_bags
from ppnmt_cli.workbench.keeping import kept_results
from ppnmt_cli.workbench.overrides import files_behind
from ppnmt_cli.workbench.plan import plan
from ppnmt_cli.workbench.runs import DEFAULT_OPTIONS, Collector, FileResult, Options, Run

if TYPE_CHECKING:
    from ppnmt_cli.workbench.checking import CheckedWork


class Workbench:
    """Loads each model, glossary and memory once, however many profiles use it. One thread may use it at a time."""

    def __init__(
        self,
        *,
        device: str = "auto",
        threads: int | None = None,
        precision: str = "float32",
        cache: bool = True,
        notify: Notify = ignore,
        progress: Progress | None = None,
    ) -> None:
        self._device, self._threads, self.notify = device, threads, notify
        self._precision, self._headway = precision, Headway(progress)
        self._cache = Cache() if cache else None
        self._checkpoints: dict[tuple[str, ...], Checkpoint] = {}
        self._engines: dict[tuple[Path, str | None], Engine] = {}
        self._glossaries: FileCache[Glossary] = FileCache()
        self._memories: FileCache[Memory] = FileCache()
        self._pipelines: FileCache[Pipeline] = FileCache()

    def translate(
        self, segments: Iterable[Segment | str] | str, profile: Profile, options: Options = DEFAULT_OPTIONS
    ) -> Iterator[Translation]:
        """One translation for each segment. A string is one segment."""
        pipeline = self.pipeline(profile, options.model)
        return pipeline.translate(segments, unadapted=options.unadapted, alternatives=options.alternatives)

    def translate_files(
        self,
        files: Iterable[Path | str],
        profile: Profile,
        output: Path | str | None = None,
        options: Options = DEFAULT_OPTIONS,
    ) -> list[FileResult]:
        """Files and folders, as `ppnmt translate` takes them. A bad file has its error in its result."""
        orders = plan(
            list(map(Path, files)), str(output) if output else None, options.format, self.notify, options.xliff
        )
        collector = Collector()
        Run(self.pipeline, orders, profile, options, self.notify).translate(collector)
        return collector.results

    def check(
        self,
        file: Path | str,
        profile: Profile,
        translation: Path | str | None = None,
        options: Options = DEFAULT_OPTIONS,
        use_model: bool = True,
    ) -> "CheckedWork":
        """Review a bilingual file, or a document beside its `translation`, as `ppnmt check` does."""
        from ppnmt_cli.workbench.checking import check_work

        def engine(profile: Profile) -> Engine | None:
            return self._engine(self.checkpoint(profile, options.model), None) if use_model else None

        beside = Path(translation) if translation else None
        return check_work(Path(file), beside, profile, options.reading, self.glossary, engine, self.notify)

    def pipeline(self, profile: Profile, model: str | None = None) -> Pipeline:
        """The profile made ready. Its files are read again once they have changed; its model loads on first use."""
        return self._pipelines.get((profile, model), files_behind(profile, model), lambda: self._build(profile, model))

    def glossary(self, profile: Profile) -> Glossary:
        key = profile.glossaries, profile.source, profile.target
        paths = [lexicon.path for lexicon in profile.glossaries]
        return self._glossaries.get(key, paths, lambda: Glossary.load(*key, self.notify, cache=bool(self._cache)))

    def memory(self, profile: Profile) -> Memory:
        key = profile.memories, profile.source, profile.target
        return self._memories.get(key, profile.memories, lambda: Memory.load(*key, bool(self._cache), self.notify))

    def checkpoint(self, profile: Profile, model: str | None = None) -> Checkpoint:
        names = model_choices(profile, model)
        if names not in self._checkpoints:
            self._checkpoints[names] = choose_model(names, self.notify)
        return self._checkpoints[names]

    def _build(self, profile: Profile, model: str | None) -> Pipeline:
        report_bags(profile, self.notify)
        self.glossary(profile)  # A broken one is reported before a model is fetched.
        memory, checkpoint = self.memory(profile), self.checkpoint(profile, model)
        adapter = Adapter.open(profile.adapter, checkpoint) if profile.adapter else None
        engines = self._engine(checkpoint, adapter), self._engine(untrained(checkpoint, self.notify), None)
        return Pipeline(profile, *engines, self.glossary, memory, self._kept_results(profile, engines))

    def _kept_results(self, profile: Profile, engines: Iterable[Engine]) -> KeptResults | None:
        return kept_results(self._cache, profile, engines) if self._cache else None

    def _engine(self, checkpoint: Checkpoint, adapter: Adapter | None) -> Engine:
        """An adapter is merged into the weights, so it needs a copy of its own."""
        key = checkpoint.path.resolve(), adapter.digest if adapter else None
        if key not in self._engines:
            self._engines[key] = Engine(
                checkpoint, adapter, self._device, self._threads, self._cache, self._precision, self._headway
            )
        return self._engines[key]
