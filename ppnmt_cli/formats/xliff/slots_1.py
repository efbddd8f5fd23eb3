"""The segments of XLIFF 1.x, and their states. memoQ adds to the standard's."""

from copy import deepcopy

from ppnmt_cli.files.xml import XML_LANG, Element
from ppnmt_cli.formats.xliff.slots import MACHINE_ORIGINS, Slot, add_target, child, inherited

MEMOQ = "{MQXliff}"


class Slot1(Slot):
    """A whole XLIFF 1.x trans-unit."""

    def target(self) -> Element | None:
        return child(self.unit, "target")

    def is_locked(self) -> bool:
        return (
            inherited(self.unit, "translate") == "no"
            or self.unit.get("approved") == "yes"
            or self._state() in ("final", "signed-off")
            or self.unit.get(f"{MEMOQ}locked") in ("locked", "true")
        )

    def is_marked_untranslated(self) -> bool:
        return self.unit.get(f"{MEMOQ}status") == "NotStarted"

    def is_marked_outdated(self) -> bool:
        # memoQ keeps its own status up to date, and not the state.
        is_begun = self.unit.get(f"{MEMOQ}status") not in (None, "NotStarted")
        return self._state() in ("new", "needs-translation") and not is_begun

    def is_marked_unreviewed(self) -> bool:
        if status := self.unit.get(f"{MEMOQ}status"):
            is_fuzzy = status == "PreTranslated" and is_fuzzy_rate(self.unit.get(f"{MEMOQ}percent"), 100)
            return is_fuzzy or status in ("MachineTranslated", "AssembledFromFragments")
        target = child(self.unit, "target")
        qualifier = None if target is None else target.get("state-qualifier")
        return qualifier in (*MACHINE_ORIGINS, "fuzzy-match") and not self.is_confirmed()

    def is_confirmed(self) -> bool:
        return (
            self._state() in ("translated", "final", "signed-off")
            or self.unit.get("approved") == "yes"
            or self.unit.get(f"{MEMOQ}status", "").endswith(("Confirmed", "Proofread"))
        )

    def open_target(self, target_lang: str, from_memory: bool) -> Element:
        target = self._unit_target(target_lang)
        target.set("state", "needs-review-translation")
        target.set("state-qualifier", "exact-match" if from_memory else "leveraged-mt")
        if self.unit.get(f"{MEMOQ}status"):
            self.unit.set(f"{MEMOQ}status", "PreTranslated" if from_memory else "MachineTranslated")
        return target

    def _state(self) -> str | None:
        target = child(self.unit, "target")
        return None if target is None else target.get("state")

    def _unit_target(self, target_lang: str) -> Element:
        file = next(self.unit.iterancestors("{*}file"))
        if not file.get("target-language"):
            file.set("target-language", target_lang)
        target = child(self.unit, "target")
        if target is None:
            source = [*self.unit.iterchildren("{*}source", "{*}seg-source")][-1]
            target = add_target(source)
            if source.get(XML_LANG):
                target.set(XML_LANG, file.get("target-language", ""))
        return target


class MarkedSlot1(Slot1):
    """One <mrk mtype="seg"> of a segmented XLIFF 1.2 trans-unit."""

    def target(self) -> Element | None:
        whole = super().target()
        if whole is None:
            return None
        marks = segment_marks(whole)
        if not marks:
            return whole
        own = (mark for mark in marks if mark.get("mid") == self.source.get("mid"))
        # A segment with no counterpart was merged into a neighbour, and shares that one's fate.
        return next(own, whole)

    def is_locked(self) -> bool:
        whole = super().target()
        is_merged = whole is not None and self.target() is whole and bool(segment_marks(whole))
        return is_merged or super().is_locked()

    def is_marked_outdated(self) -> bool:
        """The state is the whole unit's, which needs translation as long as one of its segments does."""
        return False

    def is_marked_untranslated(self) -> bool:
        return super().is_marked_untranslated() or super().is_marked_outdated()

    def open_target(self, target_lang: str, from_memory: bool) -> Element:
        # One machine-made segment makes the whole unit machine output.
        has_machine_output = self._unit_target(target_lang).get("state-qualifier") == "leveraged-mt"
        super().open_target(target_lang, from_memory and not has_machine_output)
        return self._own_mark(target_lang)

    def _own_mark(self, target_lang: str) -> Element:
        whole = self._unit_target(target_lang)
        if not segment_marks(whole):
            layout = deepcopy(next(self.source.iterancestors("{*}seg-source")))
            for mark in segment_marks(layout):
                mark.text, mark[:] = None, []
            whole.text, whole[:] = layout.text, list(layout)
        own = self.target()
        assert own is not None
        return own


def is_fuzzy_rate(rate: str | None, exact: float) -> bool:
    try:
        return 0 < float(rate or 0) < exact
    except ValueError:
        return False


def segment_marks(element: Element) -> list[Element]:
    return [mark for mark in element.iter("{*}mrk") if mark.get("mtype") == "seg"]
