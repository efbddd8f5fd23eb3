"""The ZIP container of an Office file or an e-book: its parts, what they are, and how they refer to each other."""

import posixpath
import re
from collections.abc import Iterator
from urllib.parse import unquote

from lxml import etree

from ppnmt_cli.files.archive import open_zip, repacked, unpacked_size
from ppnmt_cli.files.xml import Element, parse_xml, serialize_xml

_KIND = re.compile(r"(?:officedocument|ms-\w+)\.(?:[\w-]+\.)*(\w+)\+xml$")


class Package:
    def __init__(self, data: bytes, name: str, outer_size: int = 0) -> None:
        """`outer_size` is what the archives around this one have unpacked already."""
        self.name = name
        self._archive = open_zip(data, name, outer_size)
        self.size = unpacked_size(self._archive)
        self._members = {member.lower(): member for member in self._archive.namelist()}
        self._roots: dict[str, Element] = {}
        self._replaced: dict[str, bytes] = {}
        self.content_types = dict(self._content_types())

    def kind(self, part: str) -> str:
        """The last word of its content type, such as "main", "slide" or "chart"."""
        found = _KIND.search(self.content_types.get(part, ""))
        return found[1] if found else ""

    def parts(self, *kinds: str) -> list[str]:
        return [part for kind in kinds for part in self.content_types if self.kind(part) == kind]

    def member(self, path: str) -> str | None:
        """Its name as the archive spells it. References often differ from that in their capitals."""
        return self._members.get(posixpath.normpath(f"/{path}").lstrip("/").lower())

    def read(self, part: str) -> bytes:
        return self._archive.read(part)

    def root(self, part: str) -> Element:
        """Changes to it go into `pack`."""
        if part not in self._roots:
            self._roots[part] = self._parse(part)
        return self._roots[part]

    def replace(self, part: str, data: bytes) -> None:
        self._replaced[part] = data

    def related(self, part: str) -> dict[str, str]:
        """The parts that it refers to, by the id of the reference."""
        folder, name = posixpath.split(part)
        listing = self.member(posixpath.join(folder, "_rels", f"{name}.rels"))
        targets = {}
        for each in self.root(listing).iter("{*}Relationship") if listing else ():
            target = self.member(posixpath.join(folder, unquote(each.get("Target", ""))))
            if target and each.get("TargetMode") != "External":
                targets[each.get("Id", "")] = target
        return targets

    def reached_from(self, part: str, *kinds: str) -> list[str]:
        return [target for target in self.related(part).values() if self.kind(target) in kinds]

    def pack(self) -> bytes:
        """A part that has not changed keeps its bytes."""
        edited = {
            part: serialize_xml(root.getroottree())
            for part, root in self._roots.items()
            if etree.tostring(root) != etree.tostring(self._parse(part))
        }
        return repacked(self._archive, self._replaced | edited)

    def _parse(self, part: str) -> Element:
        return parse_xml(self.read(part), f"{self.name} ({part})").getroot()

    def _content_types(self) -> Iterator[tuple[str, str]]:
        if "[content_types].xml" not in self._members:
            return
        types = self.root(self._members["[content_types].xml"])
        defaults = {each.get("Extension", "").lower(): each for each in types.iter("{*}Default")}
        overrides = {each.get("PartName", "").lower().lstrip("/"): each for each in types.iter("{*}Override")}
        for lowered, member in sorted(self._members.items()):
            entry = overrides.get(lowered, defaults.get(lowered.rpartition(".")[2]))
            if entry is not None:
                yield member, entry.get("ContentType", "")


def reference_id(element: Element) -> str:
    """Its `r:id`, whose namespace differs between the standard's two flavours."""
    return next((str(value) for name, value in element.items() if str(name).endswith("relationships}id")), "")


def short_name(part: str) -> str:
    return posixpath.basename(part).removesuffix(".xml")
