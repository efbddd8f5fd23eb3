"""Translating files: the safeguards first, then each file in turn, where a bad one does not stop the rest."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ppnmt_cli.checks.consistency import Consistency
from ppnmt_cli.errors import ModelError, Notify, UserError
from ppnmt_cli.files.backups import Saver
from ppnmt_cli.files.safeguards import check_outputs
from ppnmt_cli.formats.document import ReadOptions
from ppnmt_cli.formats.plain import Line
from ppnmt_cli.pipeline.context.history import History
from ppnmt_cli.pipeline.flow import Pipeline
from ppnmt_cli.profiles.speakers import unheard_speakers
from ppnmt_cli.segments import Translation
from ppnmt_cli.settings import Profile
from ppnmt_cli.workbench.heading_links import linked_headings
from ppnmt_cli.workbench.inputs import Input, open_input, reading_for
from ppnmt_cli.workbench.outputs import as_job, checked_by_format, save_strings, written
from ppnmt_cli.workbench.overrides import files_behind, profile_for_file
from ppnmt_cli.workbench.plan import STDIN, FileTask

_FIRST_PART = 16


@dataclass(frozen=True)
class Options:
    """The settings of a run that are no part of a profile."""

    model: str | None = None
    """Instead of the profile's."""
    unadapted: bool = False
    alternatives: int = 0
    format: str | None = None
    reading: ReadOptions = field(default_factory=ReadOptions)
    xliff: str | None = None
    """Write jobs for a CAT tool in this version. An output named .xlf is one in any case."""
    update: Path | None = None
    """For keyed strings: the existing translation, where it is not the output."""


DEFAULT_OPTIONS = Options()


class RunListener:
    """Is told of a run's steps as they happen."""

    wants_early_results = False
    """Whether someone waits for the first results, which then come in small parts."""

    def start_file(self, task: FileTask, opened: Input, pipeline: Pipeline) -> None:
        """An error that is raised here fails the file."""

    def add(self, task: FileTask, translation: Translation, ending: str) -> None: ...

    def finish_file(self, task: FileTask, data: bytes) -> None:
        """`data` is the translated file. It is empty for plain text with no output, which may have no end."""

    def fail_file(self, task: FileTask, error: UserError) -> None: ...


@dataclass
class FileResult:
    """One file's translations, or the error that stopped it."""

    input: Path
    output: Path | None
    translations: list[Translation]
    error: UserError | None = None


class Collector(RunListener):
    """A listener that keeps each file's result."""

    def __init__(self) -> None:
        self.results: list[FileResult] = []
        self._translations: list[Translation] = []

    def add(self, task: FileTask, translation: Translation, ending: str) -> None:
        self._translations.append(translation)

    def finish_file(self, task: FileTask, data: bytes) -> None:
        self.results.append(FileResult(task.input, task.output, self._translations))
        self._translations = []

    def fail_file(self, task: FileTask, error: UserError) -> None:
        self.results.append(FileResult(task.input, None, [], error))
        self._translations = []


class Run:
    """The translation of several files under one profile."""

    def __init__(
        self,
        pipelines: Callable[[Profile, str | None], Pipeline],
        tasks: Sequence[FileTask],
        profile: Profile,
        options: Options,
        notify: Notify,
        other_outputs: Iterable[Path] = (),
        saver: Saver | None = None,
    ) -> None:
        """Refuses a run that would destroy something. `other_outputs` are those that the caller will write."""
        self._pipelines, self._tasks, self._profile = pipelines, tasks, profile
        self._options, self._notify, self._saver = options, notify, saver or Saver(notify)
        self._consistency = Consistency()
        inputs = [task.input for task in tasks]
        check_outputs(
            [*(task.output for task in tasks if task.output), *other_outputs],
            [*(path for path in inputs if path != STDIN), *files_behind(profile, options.model)],
            reads_stdin=STDIN in inputs,
        )

    def translate(self, listener: RunListener) -> None:
        reading = reading_for(self._options.reading, self._profile)
        linked = linked_headings(self._tasks, reading.encoding)
        for task in self._tasks:
            is_file_at_fault = True
            try:
                opened = open_input(task, replace(reading, linked_headings=linked.get(task.input)), self._notify)
                profile = profile_for_file(self._profile, task.name, *opened.languages)
                # A missing model or a broken glossary would fail all the other files alike.
                is_file_at_fault = profile != self._profile
                pipeline = self._pipelines(profile, self._options.model)
                is_file_at_fault = True
                self._translate_file(task, opened, pipeline, listener)
            except UserError as error:
                if not is_file_at_fault or isinstance(error, ModelError):
                    raise
                named = UserError(error.cause, mend=error.mend, file=error.file or task.name, line=error.line)
                listener.fail_file(task, named)

    def _translate_file(self, task: FileTask, opened: Input, pipeline: Pipeline, listener: RunListener) -> None:
        if opened.document and (note := unheard_speakers(pipeline.profile, opened.document.segments)):
            self._notify(f"{task.name}: {note}")
        listener.start_file(task, opened, pipeline)
        translations: list[Translation] = []
        data = bytearray()
        for line, translation in self._translations(opened, pipeline, listener.wants_early_results):
            translation = self._consistency.review(translation, task.name, pipeline.profile.target)
            if opened.document:
                translations.append(translation)
                translations[-1] = translation = checked_by_format(opened.document, translations)
            elif task.output:
                data += (translation.target + line.ending).encode()
            listener.add(task, translation, line.ending)
        if task.xliff:
            data += as_job(task, opened, translations, pipeline.profile)
        elif opened.document:
            data += written(opened.document, translations, pipeline.profile.target, task.output)
        if task.output and opened.update and not task.xliff:
            save_strings(self._saver, task.output, bytes(data), opened.update, translations, pipeline.profile.target)
        elif task.output:
            self._saver.save(task.output, bytes(data))
        listener.finish_file(task, bytes(data))

    def _translations(self, opened: Input, pipeline: Pipeline, in_parts: bool) -> Iterator[tuple[Line, Translation]]:
        unadapted, alternatives = self._options.unadapted, self._options.alternatives
        history = History()
        for batch in opened.batches:
            for lines in growing_parts(batch) if in_parts else [batch]:
                segments = [line.segment for line in lines]
                translations = pipeline.translate(
                    segments, unadapted=unadapted, alternatives=alternatives, history=history
                )
                yield from zip(lines, translations, strict=True)


def growing_parts(lines: Sequence[Line]) -> Iterator[Sequence[Line]]:
    """Large batches are faster, but someone who reads along should not wait minutes for the first sentence."""
    start = 0
    while start < len(lines):
        end = 2 * start + _FIRST_PART
        yield lines[start:end]
        start = end
