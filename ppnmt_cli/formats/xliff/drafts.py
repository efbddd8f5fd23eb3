"""Telling a draft that ppnmt wrote from one that a person has corrected.

Many editors leave a unit's state as it is, so each unit carries a checksum of its drafts. A checksum has up to
three parts, "words/tags/spaces", and two agree if the parts that both have do: the first jobs have only the words.
"""

import re
import zlib
from collections.abc import Iterable

from lxml import etree

from ppnmt_cli.files.xml import Element, local_name
from ppnmt_cli.formats.inline import Part
from ppnmt_cli.formats.xml_inline import read_inline, tag_of

NAMESPACE = "urn:ppnmt:xliff"
_PREFIX = "ppnmt:"
_ANNOTATIONS = ("mrk", "sm", "em")
_TOKEN = re.compile(r"\w+|[^ \t\r\n]")
_SPACE = re.compile(r"[ \t\r\n]*\n[ \t]+|[ \t\r]+")
"""A line end with no indentation after it has been typed."""
_MOVABLE = re.compile(r"\0|[^\S \t\r\n]")

etree.register_namespace("ppnmt", NAMESPACE)


def remember_draft(unit: Element, target: Element) -> None:
    """A unit whose `extradata` belongs to the client keeps it, and is judged by its state alone."""
    if unit.get(_attribute(unit), _PREFIX).startswith(_PREFIX):
        _store(unit, [*_stored(unit), _checksum(unit, target)])


def forget_draft(unit: Element, target: Element) -> None:
    """Before the target is replaced. Whoever types its wording again has then made an edit."""
    if stored := _stored(unit):
        own = _checksum(unit, target)
        _store(unit, [checksum for checksum in stored if not _agree(checksum, own)])


def remember_edit(unit: Element, target: Element) -> None:
    """Whatever the state says, the target is a person's: no draft has its checksum."""
    forget_draft(unit, target)
    if unit.get(_attribute(unit), _PREFIX).startswith(_PREFIX):
        _store(unit, [*_stored(unit), "typed"])


def has_drafts(unit: Element) -> bool:
    return bool(_stored(unit))


def is_edited(unit: Element, target: Element) -> bool:
    if not (stored := _stored(unit)):
        return False
    # A tool may have cut the draft into segments since.
    own = (_checksum(unit, each) for each in (target, *target.iterancestors("{*}target")))
    return not any(_agree(checksum, other) for checksum in own for other in stored)


def may_hide_an_edit(unit: Element, target: Element, draft: Iterable[Part] = ()) -> bool:
    """Whether the unit has a checksum of the target's words alone, and a person may have changed something else.

    That is a tag among the words, a special space, or any space where a new `draft` has the same words.
    """
    parts = read_inline(target)
    if (words := _words(parts)) not in _stored(unit):
        return False
    shape = "".join(part if isinstance(part, str) else "\0" * bool(_tag_name(part)) for part in parts)
    return bool(_MOVABLE.search(shape.strip("\0 \t\r\n"))) or words == _words(draft)


def _stored(unit: Element) -> list[str]:
    stored = unit.get(_attribute(unit), "")
    return stored.removeprefix(_PREFIX).split() if stored.startswith(_PREFIX) else []


def _store(unit: Element, checksums: Iterable[str]) -> None:
    unit.set(_attribute(unit), _PREFIX + " ".join(dict.fromkeys(checksums)))


def _agree(one: str, other: str) -> bool:
    return one.startswith(other) or other.startswith(one)


def _attribute(unit: Element) -> str:
    """The strict schema of XLIFF 1.2 allows no foreign attributes, and XLIFF 2 has no `extradata`."""
    return "extradata" if local_name(unit) == "trans-unit" else f"{{{NAMESPACE}}}drafts"


def _checksum(unit: Element, target: Element) -> str:
    """The same however a tool indents the XML, spells and numbers tags, or adds comments."""
    parts = read_inline(target)
    sources = unit.findall("{*}source") or unit.findall("{*}*/{*}source") if len(target) else []
    names = (_tag_name(part) for source in sources for part in read_inline(source))
    places = {name: place for place, name in enumerate(filter(None, names))}
    tokens = []
    for part in parts:
        if isinstance(part, str):
            tokens += _TOKEN.findall(part)
        elif name := _tag_name(part):
            tokens.append(f"<{places.get(name)}>")
    checksum = f"{_words(parts)}/{_crc(tokens)}"
    # An annotation cuts the text, and the space at a cut may be the XML's own.
    if any(local_name(inner) in _ANNOTATIONS for inner in target.iterdescendants()):
        return checksum
    texts = (_SPACE.sub(" ", part).strip(" \n") for part in parts if isinstance(part, str))
    return f"{checksum}/{_crc(filter(None, texts))}"


def _tag_name(part: Part) -> tuple[str, str, str | None] | None:
    """What a tag has in common with its twin in the source. None for text and annotations."""
    if isinstance(part, str) or local_name(element := tag_of(part).element) in _ANNOTATIONS:
        return None
    return local_name(element), part.kind, element.get("id") or element.get("startRef")


def _words(parts: Iterable[Part]) -> str:
    return _crc(re.findall(r"\w+|\S", " ".join(part for part in parts if isinstance(part, str))))


def _crc(tokens: Iterable[str]) -> str:
    return f"{zlib.crc32(' '.join(tokens).encode()):08x}"
