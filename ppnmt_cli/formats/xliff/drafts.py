"""Telling a draft that ppnmt wrote from one that a person has corrected.

Many editors leave a unit's state as it is, so each unit carries a checksum of its drafts.
"""

import re
import zlib

from lxml import etree

from ppnmt_cli.files.xml import Element, local_name
from ppnmt_cli.formats.xml_inline import read_inline

NAMESPACE = "urn:ppnmt:xliff"
_PREFIX = "ppnmt:"

etree.register_namespace("ppnmt", NAMESPACE)


def remember_draft(unit: Element, target: Element) -> None:
    """A unit whose `extradata` belongs to the client keeps it, and is judged by its state alone."""
    stored = unit.get(_attribute(unit), _PREFIX)
    if stored.startswith(_PREFIX):
        checksums = dict.fromkeys([*stored.removeprefix(_PREFIX).split(), _checksum(target)])
        unit.set(_attribute(unit), _PREFIX + " ".join(checksums))


def is_edited(unit: Element, target: Element) -> bool:
    stored = unit.get(_attribute(unit), "")
    # A tool may have cut the draft into segments since.
    checksums = map(_checksum, (target, *target.iterancestors("{*}target")))
    return stored.startswith(_PREFIX) and set(stored.removeprefix(_PREFIX).split()).isdisjoint(checksums)


def _attribute(unit: Element) -> str:
    """The strict schema of XLIFF 1.2 allows no foreign attributes, and XLIFF 2 has no `extradata`."""
    return "extradata" if local_name(unit) == "trans-unit" else f"{{{NAMESPACE}}}drafts"


def _checksum(target: Element) -> str:
    """The same however a tool indents the XML, or spells and adds tags."""
    text = " ".join(part for part in read_inline(target) if isinstance(part, str))
    words = re.findall(r"\w+|\S", text)
    return f"{zlib.crc32(' '.join(words).encode()):08x}"
