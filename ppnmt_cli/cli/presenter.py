"""Showing a run of `ppnmt translate` as it goes, and summing it up."""

from contextlib import ExitStack

from ppnmt_cli.checks.variants import JobTerms
from ppnmt_cli.cli.display import Display, View
from ppnmt_cli.cli.messages import ExitCode, complain, notify
from ppnmt_cli.errors import UserError, counted
from ppnmt_cli.pipeline.flow import Pipeline
from ppnmt_cli.report.exports import Exports
from ppnmt_cli.report.progress import Bar
from ppnmt_cli.report.summary import Summary
from ppnmt_cli.segments import Translation
from ppnmt_cli.workbench.inputs import Input
from ppnmt_cli.workbench.plan import STDIN, FileTask
from ppnmt_cli.workbench.runs import RunListener


class Presenter(RunListener):
    """The command line's listener: it feeds the display, the exports and the summary."""

    def __init__(self, display: Display, exports: Exports, files: int, uses_cache: bool) -> None:
        self._display, self._exports, self._files = display, exports, files
        self._summary = Summary(job_terms=JobTerms(uses_cache))
        self._failed: list[str] = []
        self._begun: set[str] = set()
        self._segments_left = 0
        self._bar = Bar()
        self._is_document = False
        self.bar = ExitStack()

    def start_file(self, task: FileTask, opened: Input, pipeline: Pipeline) -> None:
        self._exports.start_file(task.name, pipeline.profile, pipeline.model_name)
        self._summary.scopes.append(pipeline.scope)
        self._summary.job_terms.start_file(task.name, pipeline.profile)
        self._display.start_file(task.name, named=self._files > 1)
        self._is_document = opened.document is not None
        self._begun.add(task.name)
        self._segments_left = opened.total or 0  # A stream has no end that is known in time.
        console = self._display.progress_console(reads_stdin=task.input == STDIN)
        label = task.name if task.input == STDIN else task.input.name
        self._bar = self.bar.enter_context(Bar(console, label, opened.total))
        self.wants_early_results = self._display.on_terminal and self._display.view is not View.NOTHING

    def working(self, ahead: float) -> None:
        self._bar.working(ahead)

    def add(self, task: FileTask, translation: Translation, ending: str) -> None:
        self._summary.add(task.name, translation)
        self._segments_left -= 1
        is_last = not self._segments_left and len(self._begun) == self._files
        is_json = self._exports.json or self._display.view is View.JSON
        variants = self._summary.job_terms.variants if is_last and is_json else None
        self._exports.add(task.name, translation, variants)
        self._display.show_review(task.name, translation, ending, variants)
        self._bar.advance()
        if not self._is_document:
            self._display.show_line(translation.target + ending)

    def finish_file(self, task: FileTask, data: bytes) -> None:
        self.bar.close()
        if self._is_document:
            self._display.show_document(data)
            if not task.output and self._display.view is View.REVIEW:
                notify(f"{task.name}: shown, not saved. Give -o to write the translated file.")

    def fail_file(self, task: FileTask, error: UserError) -> None:
        self.bar.close()
        self._failed.append(task.name)
        self._begun.add(task.name)
        complain(error)

    def sum_up(self, strict: bool) -> ExitCode:
        summary, failed = self._summary, self._failed
        if len(failed) < self._files:
            for line in () if self._display.quiet else (*summary.variant_listing(), *summary.withheld_listing()):
                notify(line)
            # After a review, the worst must be what is left on the screen.
            if summary.findings and self._display.view is View.REVIEW:
                notify("Needs a look, worst first:")
            for line in summary.listing():
                notify(line)
            for line in summary.closing(self._display.quiet):
                notify(line)
            self._exports.write(summary, failed)
        if failed and self._files > 1:
            notify(f"{len(failed):,} of {counted(self._files, 'file')} not translated: {', '.join(failed)}")
        if failed:
            return ExitCode.FAILED
        return ExitCode.FINDINGS if strict and summary.findings else ExitCode.OK
