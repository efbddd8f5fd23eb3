"""Showing a run of `ppnmt translate` as it goes, and summing it up."""

from contextlib import ExitStack

from ppnmt_cli.cli.display import Display, View
from ppnmt_cli.cli.messages import ExitCode, complain, notify
from ppnmt_cli.errors import UserError, counted
from ppnmt_cli.pipeline.flow import Pipeline
from ppnmt_cli.report.exports import Exports
from ppnmt_cli.report.progress import Bar
from ppnmt_cli.report.summary import Summary
from ppnmt_cli.segments import Translation
from ppnmt_cli.workbench.inputs import Input
from ppnmt_cli.workbench.plan import STDIN, Order
from ppnmt_cli.workbench.runs import Watcher


class Presenter(Watcher):
    def __init__(self, display: Display, exports: Exports, files: int) -> None:
        self._display, self._exports, self._files = display, exports, files
        self._summary = Summary()
        self._failed: list[str] = []
        self._bar = Bar()
        self._is_document = False
        self.bar = ExitStack()

    def start_file(self, order: Order, opened: Input, pipeline: Pipeline) -> None:
        self._exports.start_file(order.name, pipeline.profile, pipeline.model_name)
        self._display.start_file(order.name, named=self._files > 1)
        self._is_document = opened.document is not None
        console = self._display.progress_console(reads_stdin=order.input == STDIN)
        label = order.name if order.input == STDIN else order.input.name
        self._bar = self.bar.enter_context(Bar(console, label, opened.total))
        self.is_impatient = self._display.on_terminal and self._display.view is not View.NOTHING

    def working(self, ahead: float) -> None:
        self._bar.working(ahead)

    def add(self, order: Order, translation: Translation, ending: str) -> None:
        self._summary.add(order.name, translation)
        self._exports.add(order.name, translation)
        self._display.show_review(order.name, translation, ending)
        self._bar.advance()
        if not self._is_document:
            self._display.show_line(translation.target + ending)

    def finish_file(self, order: Order, data: bytes) -> None:
        self.bar.close()
        if self._is_document:
            self._display.show_document(data)
            if not order.output and self._display.view is View.REVIEW:
                notify(f"{order.name}: shown, not saved. Give -o to write the translated file.")

    def fail_file(self, order: Order, error: UserError) -> None:
        self.bar.close()
        self._failed.append(order.name)
        complain(error)

    def sum_up(self, strict: bool) -> ExitCode:
        summary, failed = self._summary, self._failed
        if len(failed) < self._files:
            # After a review, the worst must be what is left on the screen.
            if summary.findings and self._display.view is View.REVIEW:
                notify("Needs a look, worst first:")
            for line in summary.listing():
                notify(line)
            if summary.findings or not self._display.quiet:
                notify(f"{summary.totals()} {summary.verdict()}")
            self._exports.write(summary, failed)
        if failed and self._files > 1:
            notify(f"{len(failed):,} of {counted(self._files, 'file')} not translated: {', '.join(failed)}")
        if failed:
            return ExitCode.FAILED
        return ExitCode.FINDINGS if strict and summary.findings else ExitCode.OK
