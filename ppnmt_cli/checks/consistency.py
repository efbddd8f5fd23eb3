"""Whether one source has one translation throughout a job."""

from dataclasses import replace
from typing import NamedTuple

from ppnmt_cli.languages.words import fold
from ppnmt_cli.segments import Check, Finding, Translation

_REMEMBERED = 100_000
"""Sources, so that an endless stream needs no endless memory."""
_SHOWN_CHARACTERS = 80


class _First(NamedTuple):
    target: int
    """A hash."""
    shown: str
    file: str
    location: str


class Consistency:
    """Sees a job's segments in order, and flags each that is translated unlike the first with its source."""

    def __init__(self) -> None:
        self._firsts: dict[int, _First] = {}

    def review(self, translation: Translation, file: str = "", target_lang: str = "") -> Translation:
        segment, target = translation.segment, " ".join(translation.target.split())
        if not translation.sentences or not target:
            return translation
        # A context, a speaker and a plural form are all reasons to translate a source anew.
        source = " ".join(segment.display().split())
        key = hash((source, segment.is_label, segment.context, segment.speaker, segment.terms, target_lang))
        if "plural" in segment.flags:
            return translation
        if key not in self._firsts:
            shown = target if len(target) <= _SHOWN_CHARACTERS else target[:_SHOWN_CHARACTERS] + "…"
            self._firsts[key] = _First(hash(fold(target)), shown, file, segment.location)
            if len(self._firsts) > _REMEMBERED:
                self._firsts = dict(list(self._firsts.items())[_REMEMBERED // 2 :])
        first = self._firsts[key]
        if first.target == hash(fold(target)):
            return translation
        place = ", ".join(filter(None, (first.file if first.file != file else "", first.location)))
        where = f"in {place}" if place else "above"
        finding = Finding(Check.INCONSISTENT, f"the same source is “{first.shown}” {where}")
        head, *rest = translation.sentences
        return replace(translation, sentences=(replace(head, findings=(*head.findings, finding)), *rest))
