"""One run of `ppnmt translate`: each job in turn, then the files and the summary that cover them all."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ppnmt_cli.atomic import write_atomically
from ppnmt_cli.cli.display import Display, View
from ppnmt_cli.cli.exports import Exports
from ppnmt_cli.cli.jobs import STDIN, Job
from ppnmt_cli.cli.messages import ExitCode, complain, notify
from ppnmt_cli.cli.overrides import profile_for_file
from ppnmt_cli.cli.sources import Source, open_source
from ppnmt_cli.errors import UserError
from ppnmt_cli.formats.document import ReadOptions
from ppnmt_cli.report.progress import growing_parts, progress_bar
from ppnmt_cli.report.summary import Summary, count
from ppnmt_cli.segments import Translation
from ppnmt_cli.settings import Profile
from ppnmt_cli.translator import Translator


@dataclass(frozen=True)
class Request:
    profile: Profile
    reading: ReadOptions
    model: str | None
    device: str
    threads: int | None
    cache: bool
    unadapted: bool
    alternatives: int
    strict: bool


class Run:
    def __init__(self, request: Request, display: Display, exports: Exports) -> None:
        self.request, self.display, self.exports = request, display, exports
        self.summary = Summary()
        self.translators: dict[Profile, Translator] = {}

    def translate(self, jobs: Sequence[Job]) -> ExitCode:
        failed = [job.name for job in jobs if not self.attempt(job, named=len(jobs) > 1)]
        if len(failed) < len(jobs):
            self.sum_up()
            self.exports.write(self.summary, failed)
        if failed and len(jobs) > 1:
            notify(f"{len(failed):,} of {count(len(jobs), 'file')} not translated: {', '.join(failed)}")
        if failed:
            return ExitCode.FAILED
        return ExitCode.FINDINGS if self.request.strict and self.summary.findings else ExitCode.OK

    def attempt(self, job: Job, named: bool) -> bool:
        profile = None
        try:
            source = open_source(job, self.request.reading)
            profile = profile_for_file(self.request.profile, job.name, *source.languages)
            self.translate_file(job, source, self.translator(profile), named)
        except UserError as error:
            # A missing model or a broken glossary is no fault of this file, and would fail all the others alike.
            if profile == self.request.profile and profile not in self.translators:
                raise
            complain(error if error.file else UserError(error.cause, mend=error.mend, file=job.name, line=error.line))
            return False
        return True

    def translator(self, profile: Profile) -> Translator:
        if profile not in self.translators:
            asked = self.request
            self.translators[profile] = Translator(
                profile, model=asked.model, device=asked.device, threads=asked.threads, cache=asked.cache, notify=notify
            )
        return self.translators[profile]

    def translate_file(self, job: Job, source: Source, translator: Translator, named: bool) -> None:
        self.exports.start_file(job.name, translator.profile, translator.model_name)
        self.display.start_file(job.name, named)
        results = self.results(job, source, translator)
        if source.document:
            data = source.document.write([translation for translation, _ in results], translator.profile.target)
            self.display.show_document(data)
        else:
            data = b"".join(self.lines(results, keep=job.output is not None))
        if job.output:
            write_atomically(job.output, data)
        elif source.document and self.display.view is View.REVIEW:
            notify(f"{job.name}: shown, not saved. Give -o to write the translated file.")

    def lines(self, results: Iterator[tuple[Translation, str]], keep: bool) -> Iterator[bytes]:
        for translation, ending in results:
            self.display.show_line(translation.target + ending)
            if keep:
                yield (translation.target + ending).encode()

    def results(self, job: Job, source: Source, translator: Translator) -> Iterator[tuple[Translation, str]]:
        """Each translation with its line ending, shown and counted on the way."""
        console = self.display.progress_console(reads_stdin=job.input == STDIN)
        with progress_bar(console, job.input.name if job.input != STDIN else job.name, source.total) as advance:
            batches = (part for batch in source.batches for part in (growing_parts(batch) if console else [batch]))
            for lines in batches:
                translations = translator.translate(
                    [line.segment for line in lines],
                    unadapted=self.request.unadapted,
                    alternatives=self.request.alternatives,
                )
                for line, translation in zip(lines, translations, strict=True):
                    self.summary.add(job.name, translation)
                    self.exports.add(job.name, translation, translator.profile)
                    self.display.show_review(job.name, translation, line.ending)
                    advance()
                    yield translation, line.ending

    def sum_up(self) -> None:
        if self.display.view is not View.REVIEW:
            for line in self.summary.listing():
                notify(line)
        if self.summary.findings or not self.display.quiet:
            notify(f"{self.summary.totals()} {self.summary.verdict()}")
