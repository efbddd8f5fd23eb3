"""Trados packages: a project file and SDLXLIFF files in a ZIP archive. One target language is filled in a run."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

from ppnmt_cli.errors import UserError
from ppnmt_cli.files.archive import open_zip, repacked
from ppnmt_cli.files.xml import Element, parse_xml, serialize_xml
from ppnmt_cli.formats.document import BilingualDocument, Bitext, ReadOptions, Unit
from ppnmt_cli.formats.xliff import Xliff
from ppnmt_cli.languages.codes import same_language
from ppnmt_cli.segments import Finding, Translation

_EXPORT_AGAIN = "Ask for the package again."
_RESOURCES = (".sdltm", ".sdltb")


class TradosPackage(BilingualDocument):
    def __init__(self, data: bytes, name: str, options: ReadOptions) -> None:
        self._name, self._archive = name, open_zip(data, name)
        projects = [member for member in self._archive.namelist() if member.lower().endswith(".sdlproj")]
        if not projects:
            raise UserError("not a Trados package: it has no project file", mend=_EXPORT_AGAIN, file=name)
        self._project = projects[0]
        project = self._read_project()
        pairs = {each.get("TargetLanguageCode", ""): each for each in project.iter("{*}LanguageDirection")}
        self.target_lang = self._chosen(list(filter(None, pairs)), options.target_lang)
        self.source_lang = pairs[self.target_lang].get("SourceLanguageCode")
        self._files = {
            member: Xliff(self._archive.read(member), f"{name} ({member})", options)
            for member in self._members(project, self.target_lang)
        }
        self._ends = list(accumulate(len(file.segments) for file in self._files.values()))
        self.segments = [
            replace(segment, location=f"{_file_name(member)}, {segment.location}")
            for member, file in self._files.items()
            for segment in file.segments
        ]
        self.hints = [f"{_file_name(member)}: {hint}" for member, file in self._files.items() for hint in file.hints]
        if others := [lang for lang in pairs if lang and lang != self.target_lang]:
            self.hints.append(f"Left the files for {', '.join(others)} alone: a run fills one language.")
        if resources := [_file_name(each) for each in self._archive.namelist() if each.lower().endswith(_RESOURCES)]:
            self.hints.append(f"Did not use {', '.join(resources)}: export as TMX or TBX, for --memory or --glossary.")

    def check(self, translations: Sequence[Translation]) -> Sequence[Finding]:
        number = bisect_left(self._ends, len(translations))
        file = list(self._files.values())[number]
        return file.check(translations[self._ends[number] - len(file.segments) :])

    def write(self, translations: Sequence[Translation], target_lang: str) -> bytes:
        """The return package."""
        return repacked(
            self._archive, self._filled(translations, target_lang) | {self._project: self._returned_project()}
        )

    def write_same_kind(self, translations: Sequence[Translation], target_lang: str) -> bytes:
        """A project package stays one, which the translator can open in Trados."""
        return repacked(self._archive, self._filled(translations, target_lang))

    def bitext(self) -> Bitext:
        units: list[Unit] = []
        untranslated: list[tuple[int, Unit]] = []
        for member, file in self._files.items():
            own = file.bitext()
            untranslated += [(len(units) + place, _in_file(unit, member)) for place, unit in own.untranslated]
            units += [_in_file(unit, member) for unit in own.units]
        return Bitext(units, self.source_lang, self.target_lang, untranslated)

    def _read_project(self) -> Element:
        return parse_xml(self._archive.read(self._project), f"{self._name} ({self._project})").getroot()

    def _chosen(self, offered: list[str], asked: str | None) -> str:
        fitting = [lang for lang in offered if asked is None or same_language(lang, asked)]
        fitting = [lang for lang in fitting if lang.lower() == (asked or "").lower()] or fitting
        if len(fitting) == 1:
            return fitting[0]
        if not offered:
            raise UserError("the package names no target language", mend=_EXPORT_AGAIN, file=self._name)
        cause = f"the package is for {' and '.join(offered)}" + ("" if fitting else f", not {asked}")
        raise UserError(cause, mend=f"Choose a language, as with -t {(fitting or offered)[0]}.", file=self._name)

    def _members(self, project: Element, lang: str) -> list[str]:
        """The language's bilingual files, but for those that are only for reference."""
        members = {_normal(member): member for member in self._archive.namelist()}
        found = []
        for file in project.iter("{*}LanguageFile"):
            role = next((each.get("Role") for each in file.iterancestors("{*}ProjectFile")), None)
            # The project lists earlier versions too, and the package holds the last.
            paths = [version.get("PhysicalPath", "") for version in file.iter("{*}FileVersion")]
            if file.get("LanguageCode", "").lower() != lang.lower() or role not in (None, "Translatable") or not paths:
                continue
            held = [members[path] for path in map(_normal, paths) if path in members]
            if not held:
                raise UserError(f"the package lacks its file {paths[-1]}", mend=_EXPORT_AGAIN, file=self._name)
            found.append(held[-1])
        found = found or [member for path, member in members.items() if path.startswith(f"{lang.lower()}/")]
        if bilingual := [member for member in dict.fromkeys(found) if member.lower().endswith(".sdlxliff")]:
            return bilingual
        raise UserError(f"the package has no SDLXLIFF file for {lang}", mend=_EXPORT_AGAIN, file=self._name)

    def _filled(self, translations: Sequence[Translation], target_lang: str) -> dict[str, bytes]:
        return {
            member: file.write(translations[end - len(file.segments) : end], target_lang)
            for (member, file), end in zip(self._files.items(), self._ends, strict=True)
        }

    def _returned_project(self) -> bytes:
        project = self._read_project()
        project.set("PackageType", "ReturnPackage")
        return serialize_xml(project.getroottree())


def _in_file(unit: Unit, member: str) -> Unit:
    return replace(unit, location=f"{_file_name(member)}, {unit.location}")


def _normal(path: str) -> str:
    return path.replace("\\", "/").lower()


def _file_name(member: str) -> str:
    return re.split(r"[/\\]", member)[-1]
