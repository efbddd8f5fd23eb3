"""Putting a document's own inline codes into a stored translation."""

from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

from ppnmt_cli.formats.document import Unit
from ppnmt_cli.formats.inline import Part, partners
from ppnmt_cli.formats.xml_inline import Tag
from ppnmt_cli.segments import Code

_SHAPES = {"open": "\ufff9", "close": "\ufffb", "standalone": "\ufffc"}


class StoredTag(NamedTuple):
    """The payload of a code that comes back from an index: what tells it from the others."""

    number: str | None
    native: str


def shape(parts: Sequence[Part]) -> str:
    """The text with only the kind of each code, so that bold in one format matches a link in another."""
    return "".join(part if isinstance(part, str) else _SHAPES[part.kind] for part in parts)


def as_written(parts: Sequence[Part]) -> str:
    """The text with each code spelled as in the original document."""
    return "".join(part if isinstance(part, str) else spelling(part) for part in parts)


def with_codes_of(unit: Unit, source: Sequence[Part]) -> list[Part] | None:
    """The unit's target with the codes of `source`, which has the shape of the unit's. None if they do not tally."""
    own = dict(zip(_codes(unit.source), _codes(source), strict=True))
    origin = twins(unit)
    if any(sum(code.kind != "close" for code in _codes(side)) != len(origin) for side in (unit.source, unit.target)):
        return None
    stored_ends = _ends(unit.source)
    origin |= {end: stored_ends[origin[start]] for start, end in _ends(unit.target).items()}
    return [part if isinstance(part, str) else own[origin[part]] for part in unit.target]


def twins(unit: Unit) -> dict[Code, Code]:
    """The target's opening and standalone codes, each with its twin in the source, if it has one."""
    free = [code for code in _codes(unit.source) if code.kind != "close"]
    wanted = [code for code in _codes(unit.target) if code.kind != "close"]
    origin: dict[Code, Code] = {}
    clues: tuple[Callable[[Code], Hashable], ...] = id, number, spelling, lambda code: code.kind
    for clue in clues:
        for code in wanted:
            alike = (other for other in free if other.kind == code.kind and clue(other) == clue(code))
            if code not in origin and clue(code) and (twin := next(alike, None)):
                origin[code] = twin
                free.remove(twin)
    return origin


def with_codes_found(target: str, source: Sequence[Part]) -> list[Part] | None:
    """`target` with each code of `source` where it is spelled out. None if one is missing or out of place."""
    parts: list[Part] = [target]
    for code in _codes(source):
        spelled = spelling(code)
        for index, part in enumerate(parts):
            if isinstance(part, str) and spelled and spelled in part:
                before, _, after = part.partition(spelled)
                parts[index : index + 1] = before, code, after
                break
        else:
            return None
    return parts if _ends(parts) == _ends(source) else None


def _codes(parts: Sequence[Part]) -> list[Code]:
    return [part for part in parts if isinstance(part, Code)]


def _ends(parts: Sequence[Part]) -> dict[Code, Code]:
    codes = _codes(parts)
    return {codes[start]: codes[end] for start, end in partners(codes).items()}


def number(code: Code) -> str | None:
    """What links a code in the target to its twin in the source: `x` in TMX, `id` in XLIFF."""
    if isinstance(code.payload, Tag):
        return code.payload.element.get("x") or code.payload.element.get("id")
    return code.payload.number if isinstance(code.payload, StoredTag) else None


def spelling(code: Code) -> str:
    return (code.payload.native if isinstance(code.payload, Tag | StoredTag) else "") or code.display
