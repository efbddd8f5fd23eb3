"""What a program holds on to between translations."""

from collections.abc import Collection, Hashable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from ppnmt_cli.errors import Notify, UserError, ignore
from ppnmt_cli.files.cache import STATES, Cache, FileCache
from ppnmt_cli.glossary.termbase import Glossary
from ppnmt_cli.memory.recall import Memory
from ppnmt_cli.models.adapter import Adapter
from ppnmt_cli.models.checkpoint import Checkpoint
from ppnmt_cli.models.model import Model
from ppnmt_cli.models.opening import open_model
from ppnmt_cli.models.stock import licence_trap
from ppnmt_cli.models.store import choose_model, model_choices, served_choice, untrained
from ppnmt_cli.pipeline.context.history import History
from ppnmt_cli.pipeline.flow import Pipeline
from ppnmt_cli.pipeline.kept_results import KeptResults
from ppnmt_cli.profiles.speakers import speaker_profiles
from ppnmt_cli.runtime.engine import Engine
from ppnmt_cli.runtime.progress import LearningProgress, Progress, ProgressEstimate, learn_unseen
from ppnmt_cli.segments import Segment, Translation
from ppnmt_cli.settings import Hardware, Profile
from ppnmt_cli.workbench.inspection import report_bags
from ppnmt_cli.workbench.overrides import asked_languages, files_behind, glossary_files
from ppnmt_cli.workbench.plan import plan
from ppnmt_cli.workbench.runs import DEFAULT_OPTIONS, Collector, FileResult, Options, Run
from ppnmt_cli.workbench.styles import StyleLibrary

if TYPE_CHECKING:
    from ppnmt_cli.pipeline.proofreading import Proofreader
    from ppnmt_cli.workbench.checking import CheckedWork


class Workbench:
    """Loads each model, glossary and memory once, however many profiles use it. One thread may use it at a time."""

    def __init__(
        self,
        *,
        device: str = "auto",
        threads: int | None = None,
        precision: str = "auto",
        cache: bool = True,
        notify: Notify = ignore,
        progress: Progress | None = None,
        learning: LearningProgress = learn_unseen,
        allow_remote: Collection[str] = (),
    ) -> None:
        """`allow_remote` has the other machines on which a model may be served."""
        self._allow_remote = allow_remote
        self._hardware, self.notify = Hardware(device, threads, precision), notify
        self._progress = ProgressEstimate(progress)
        self._cache = Cache() if cache else None
        self._may_download = True
        self._checkpoints: dict[tuple[str, ...], Checkpoint] = {}
        self._engines: dict[Hashable, Engine] = {}
        self._glossaries: FileCache[Glossary] = FileCache()
        self._memories: FileCache[Memory] = FileCache()
        self._styles = StyleLibrary(cache, notify, learning)
        self._pipelines: FileCache[Pipeline] = FileCache()

    def add_model(self, model: Model) -> None:
        """Use a model of the caller's own wherever its name is asked for."""
        self._engines[model.name] = Engine(model, self._cache, self._progress)

    def translate(
        self, segments: Iterable[Segment | str] | str, profile: Profile, options: Options = DEFAULT_OPTIONS
    ) -> Iterator[Translation]:
        """One translation for each segment of a text. A string is one segment."""
        pipeline = self.pipeline(profile, options.model)
        return pipeline.translate(
            segments, unadapted=options.unadapted, alternatives=options.alternatives, history=History()
        )

    def translate_files(
        self,
        files: Iterable[Path | str],
        profile: Profile,
        output: Path | str | None = None,
        options: Options = DEFAULT_OPTIONS,
    ) -> list[FileResult]:
        """Files and folders, as `ppnmt translate` takes them. A bad file has its error in its result."""
        paths, destination, languages = (
            list(map(Path, files)),
            str(output) if output else None,
            asked_languages(profile),
        )
        tasks = plan(paths, destination, options.format, self.notify, options.xliff, languages, options.update)
        collector = Collector()
        Run(self.pipeline, tasks, profile, options, self.notify).translate(collector)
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
            return self.engine(replace(profile, adapter=None), options.model) if use_model else None

        beside = Path(translation) if translation else None
        return check_work(
            Path(file), beside, profile, options.reading, self.glossary, engine, self._styles, self.notify
        )

    def pipeline(self, profile: Profile, model: str | None = None) -> Pipeline:
        """The profile made ready. Its files are read again once they have changed; its model loads on first use."""
        return self._pipelines.get((profile, model), files_behind(profile, model), lambda: self._build(profile, model))

    def pipeline_with(self, memory: Memory, profile: Profile, model: str | None = None) -> Pipeline:
        """A new one, with `memory` in the place of the profile's files."""
        engines = self.engine(profile, model), self.engine(profile, model, is_stock=True)
        return Pipeline(profile, *engines, self.glossary, partial(self._styles.load, engines[0]), memory)

    def proofreader(self, profile: Profile, engine: Engine | None) -> "Proofreader":
        from ppnmt_cli.workbench.checking import proofreader_for

        return proofreader_for(profile, self.glossary, engine, self._styles)

    def glossary(self, profile: Profile) -> Glossary:
        key = profile.glossaries, profile.source, profile.target
        paths = glossary_files(profile)
        return self._glossaries.get(key, paths, lambda: Glossary.load(*key, self.notify, cache=bool(self._cache)))

    def memory(self, profile: Profile) -> Memory:
        key = profile.memories, profile.source, profile.target
        return self._memories.get(key, profile.memories, lambda: Memory.load(*key, bool(self._cache), self.notify))

    def checkpoint(self, profile: Profile, model: str | None = None) -> Checkpoint:
        names = model_choices(profile, model)
        if names not in self._checkpoints:
            self._checkpoints[names] = choose_model(names, self.notify, self._may_download, self._hardware)
        return self._checkpoints[names]

    def _build(self, profile: Profile, model: str | None) -> Pipeline:
        report_bags(profile, self.notify)
        self.glossary(profile)  # A broken one is reported before a model is fetched.
        self._styles.read(profile)
        memory = self.memory(profile)
        engines = self.engine(profile, model), self.engine(profile, model, is_stock=True)
        styles_of = partial(self._styles.load, engines[0])
        return Pipeline(profile, *engines, self.glossary, styles_of, memory, self._kept_results(profile, engines))

    def _kept_results(self, profile: Profile, engines: Iterable[Engine]) -> KeptResults | None:
        """The cache of finished segments, keyed on all that they depend on. A pipe among the inputs has no key."""
        files = [file for file in files_behind(profile, None) if not file.is_dir()]
        if not self._cache or not all(file.is_file() for file in files):
            return None
        models = [engine.model for engine in engines]
        files += [file for model in models for file in model.files]
        settings = [profile, *speaker_profiles(profile).values()], [(model.identity, model.name) for model in models]
        return KeptResults(self._cache, settings, dict.fromkeys(files), has_memory=bool(profile.memories))

    def _served_engine(self, url: str, profile: Profile) -> Engine:
        from ppnmt_cli.models.served.model import ServedModel

        if profile.adapter:
            cause = f"{profile.name} has an adapter, which a model on a server cannot use"
            raise UserError(cause, mend="Use the profile that it was adapted from.")
        if ("served", url) not in self._engines:
            served = ServedModel(url, self._allow_remote)
            if trap := licence_trap(" ".join(served.hints)):
                self.notify(f"{served.name} {trap}")
            self._engines["served", url] = Engine(served, self._cache, self._progress)
        return self._engines["served", url]

    def engine(self, profile: Profile, model: str | None, is_stock: bool = False) -> Engine:
        """With `is_stock`, the model as it was before any training. An adapter is merged into a copy of the weights."""
        if model in self._engines:
            return self._engines[model]
        if url := served_choice(model_choices(profile, model)):
            return self._served_engine(url, profile)
        checkpoint = self.checkpoint(profile, model)
        checkpoint = untrained(checkpoint, self.notify) if is_stock else checkpoint
        adapter = Adapter.open(profile.adapter, checkpoint) if profile.adapter and not is_stock else None
        key = checkpoint.path.resolve(), adapter.digest if adapter else None
        if key not in self._engines:
            searched = open_model(checkpoint, adapter, self._hardware, self._cache and Cache(STATES))
            self._engines[key] = Engine(searched, self._cache, self._progress)
        return self._engines[key]
