"""The files that cover a whole run: JSON Lines, the review page and the translation memory."""

from collections.abc import Sequence
from pathlib import Path

from ppnmt_cli.checks.variants import Variants
from ppnmt_cli.errors import UserError
from ppnmt_cli.files.backups import Saver
from ppnmt_cli.languages.codes import same_language
from ppnmt_cli.report.json_lines import json_line
from ppnmt_cli.report.page import ReviewPage
from ppnmt_cli.report.summary import Summary
from ppnmt_cli.segments import Translation
from ppnmt_cli.settings import Profile


class Exports:
    """Keeps only what the requested files need, so that a plain run's memory does not grow."""

    def __init__(self, json: Path | None, report: Path | None, tmx: Path | None, saver: Saver) -> None:
        self.json, self.report, self.tmx, self.saver = json, report, tmx, saver
        self.json_lines: list[str] = []
        self.page = ReviewPage()
        self.translations: list[Translation] = []
        self.pair: tuple[str, str] | None = None

    def start_file(self, name: str, profile: Profile, model: str) -> None:
        pair = profile.source, profile.target
        self.pair = self.pair or pair
        if self.tmx and not all(map(same_language, pair, self.pair)):
            cause = f"it is {' → '.join(pair)}, but {self.tmx} holds {' → '.join(self.pair)}"
            raise UserError(cause, mend="With --tmx, translate one language pair in a run.", file=name)
        self.profile = profile
        self.page.start_file(name, profile, model)

    def add(self, name: str, translation: Translation, variants: Sequence[Variants] | None = None) -> None:
        if self.json:
            self.json_lines.append(json_line(name, translation, variants))
        if self.report:
            self.page.add(translation, self.profile)
        if self.tmx:
            self.translations.append(translation)

    def write(self, summary: Summary, failed: Sequence[str]) -> None:
        if self.json:
            self.saver.save(self.json, "".join(self.json_lines).encode())
        if self.report:
            self.saver.save(self.report, self.page.render(summary, failed))
        if self.tmx and self.pair:
            from ppnmt_cli.formats.tmx.writer import export_tmx

            self.saver.save(self.tmx, export_tmx(self.translations, *self.pair))
