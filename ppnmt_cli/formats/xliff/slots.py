"""Where XLIFF keeps a segment's source and target, in any version."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass

from ppnmt_cli.files.xml import XML_SPACE, Element, sibling_tag
from ppnmt_cli.formats.inline import Part
from ppnmt_cli.formats.xliff.drafts import is_edited
from ppnmt_cli.formats.xml_inline import read_inline

_SOFTWARE = re.compile(
    r"po|resx|winres|plist|csharp|java\w*|mac|x-(?:android|ios|apple|gettext|qt|json|resx|strings|arb|yaml).*|ng2.template"
)
MACHINE_ORIGINS = ("leveraged-mt", "mt-suggestion")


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

    def read(self, element: Element) -> list[Part]:
        """The content of the source or the target."""
        return read_inline(element, self.natives)

    def is_unreviewed(self) -> bool:
        """Whether the target is a machine's or a fuzzy match, as it was filled in."""
        target = self.target()
        return target is not None and self.is_marked_unreviewed() and not is_edited(self.unit, target)

    def is_unconfirmed_match(self) -> bool:
        """Whether the target is still the exact match that ppnmt filled in."""
        if (target := self.target()) is None or self.is_confirmed() or is_edited(self.unit, target):
            return False
        marks = target.get("state-qualifier"), next(target.iterancestors()).get("subState")
        return "exact-match" in marks or "ppnmt:exact-match" in marks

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
    def is_confirmed(self) -> bool:
        """Whether the file says that a person has passed the target."""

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
