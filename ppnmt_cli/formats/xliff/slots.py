"""Where XLIFF 1.x and 2.x keep a segment's source and target, and its state. memoQ adds to the states of 1.2."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping
from copy import deepcopy
from dataclasses import dataclass

from ppnmt_cli.files.xml import XML_LANG, XML_SPACE, Element, sibling_tag
from ppnmt_cli.formats.inline import Part
from ppnmt_cli.formats.xliff.drafts import is_edited, remember_edit
from ppnmt_cli.formats.xml_inline import read_inline

_SOFTWARE = re.compile(
    r"po|resx|winres|plist|csharp|java\w*|mac|x-(?:android|ios|apple|gettext|qt|json|resx|strings|arb|yaml).*|ng2.template"
)
_LABELS = ("heading", "ppnmt:heading", "button", "pushbutton", "defpushbutton", "menuitem")
MACHINE_ORIGINS = ("leveraged-mt", "mt-suggestion")
MEMOQ = "{MQXliff}"


@dataclass
class Slot(ABC):
    """One of the file's own segments."""

    unit: Element
    source: Element
    location: str
    languages: tuple[str | None, str | None]
    natives: Mapping[str, str]

    @property
    def context(self) -> str:
        return self.unit.get("resname") or self.unit.get("name") or self.unit.get("id", "")

    @property
    def is_software(self) -> bool:
        datatype = inherited(self.unit, "datatype") or ""
        return bool(self.unit.get("resname") or self.unit.get("restype") or _SOFTWARE.fullmatch(datatype.lower()))

    @property
    def is_label(self) -> bool:
        """Whether the unit or its group is a heading, a button or a menu item."""
        kinds = (each.get("restype") or each.get("type") for each in (self.unit, *self.unit.iterancestors("{*}group")))
        return any(kind in _LABELS for kind in kinds)

    def read(self, element: Element) -> list[Part]:
        """The content of the source or the target."""
        return read_inline(element, self.natives)

    def is_edited(self) -> bool:
        """Whether a person has changed what ppnmt wrote, whatever the state says."""
        return (target := self.target()) is not None and is_edited(self.unit, target)

    def is_unreviewed(self) -> bool:
        """Whether the target is a machine's or a fuzzy match, as it was filled in."""
        return self.target() is not None and self.is_marked_unreviewed() and not self.is_edited()

    def is_unconfirmed_match(self) -> bool:
        """Whether the target is still the exact match that was filled in."""
        return self.target() is not None and self.is_marked_match() and not (self.is_confirmed() or self.is_edited())

    def is_rejected(self) -> bool:
        """Whether a reviewer has turned the target down."""
        return False

    @abstractmethod
    def target(self) -> Element | None: ...

    @abstractmethod
    def is_locked(self) -> bool: ...

    @abstractmethod
    def is_marked_untranslated(self) -> bool:
        """Whether the file says that work has not begun, so that a copy of the source is no translation."""

    def is_marked_outdated(self) -> bool:
        """Whether the file asks for a translation, whatever the target holds."""
        return False

    @abstractmethod
    def is_marked_unreviewed(self) -> bool: ...

    @abstractmethod
    def is_marked_match(self) -> bool: ...

    @abstractmethod
    def is_confirmed(self) -> bool:
        """Whether the file says that a person has passed the target."""

    @abstractmethod
    def confirm(self) -> None:
        """Mark the target, which must be there, as passed by its translator."""

    def mark_edited(self, target: Element) -> None:
        """Mark the target as a person's, though not as confirmed."""
        remember_edit(self.unit, target)

    def has_shared_target(self) -> bool:
        """Whether the target is that of the unit's other segments too."""
        return False

    def shares_state(self) -> bool:
        """Whether the file has only one state for all segments of the unit."""
        return False

    @abstractmethod
    def open_target(self, target_lang: str, from_memory: bool) -> Element:
        """The element to write the translation into, made if need be, and marked for review."""


def child(element: Element, name: str) -> Element | None:
    return element.find(sibling_tag(element, name))


def inherited(element: Element, attribute: str) -> str | None:
    return next(filter(None, (each.get(attribute) for each in (element, *element.iterancestors()))), None)


def add_target(source: Element) -> Element:
    target = source.makeelement(sibling_tag(source, "target"))
    if space := source.get(XML_SPACE):
        target.set(XML_SPACE, space)
    parent, previous = next(source.iterancestors()), source.getprevious()
    target.tail, source.tail = source.tail, parent.text if previous is None else previous.tail
    parent.insert(parent.index(source) + 1, target)
    return target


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
        return self._qualifier() in (*MACHINE_ORIGINS, "fuzzy-match") and not self.is_confirmed()

    def is_marked_match(self) -> bool:
        if status := self.unit.get(f"{MEMOQ}status"):
            return status == "PreTranslated"
        return self._qualifier() in ("exact-match", "id-match", "leveraged-tm")

    def is_rejected(self) -> bool:
        if status := self.unit.get(f"{MEMOQ}status"):
            return status == "Rejected"
        return self._qualifier().startswith("rejected-") and not self.is_confirmed()

    def confirm(self) -> None:
        target = child(self.unit, "target")
        assert target is not None
        target.set("state", "translated")
        target.attrib.pop("state-qualifier", "")
        if self.unit.get(f"{MEMOQ}status"):
            self.unit.set(f"{MEMOQ}status", "ManuallyConfirmed")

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

    def _qualifier(self) -> str:
        target = child(self.unit, "target")
        return "" if target is None else target.get("state-qualifier", "")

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

    def has_shared_target(self) -> bool:
        segmented = next(self.source.iterancestors("{*}seg-source"))
        return self.target() is super().target() and len(segment_marks(segmented)) > 1

    def shares_state(self) -> bool:
        return True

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


class Slot2(Slot):
    """An XLIFF 2 <segment>."""

    @property
    def _segment(self) -> Element:
        return next(self.source.iterancestors())

    def target(self) -> Element | None:
        return child(self._segment, "target")

    def is_locked(self) -> bool:
        return inherited(self.unit, "translate") == "no" or self._segment.get("state") in ("reviewed", "final")

    def is_marked_untranslated(self) -> bool:
        return self._segment.get("state") == "initial"

    def is_marked_unreviewed(self) -> bool:
        origin = self._segment.get("subState", "").rpartition(":")[2]
        is_machine = origin in ("machine-translation", "mt", *MACHINE_ORIGINS)
        return is_machine and self._segment.get("state") not in ("reviewed", "final")

    def is_marked_match(self) -> bool:
        return self._segment.get("subState") == "ppnmt:exact-match"

    def confirm(self) -> None:
        self._segment.set("state", "translated")
        self._segment.attrib.pop("subState", "")

    def is_confirmed(self) -> bool:
        is_ours = self._segment.get("subState", "").startswith("ppnmt:")
        state = self._segment.get("state", "initial")
        return state in ("reviewed", "final") or (state == "translated" and not is_ours)

    def open_target(self, target_lang: str, from_memory: bool) -> Element:
        root = self.unit.getroottree().getroot()
        if not root.get("trgLang"):
            root.set("trgLang", target_lang)
        self._segment.set("state", "translated")
        self._segment.set("subState", "ppnmt:exact-match" if from_memory else "ppnmt:machine-translation")
        target = self.target()
        return add_target(self.source) if target is None else target
