"""How a run looks to a reader, in any of the three programs. Runs that look alike are one stretch of text."""

from lxml import etree

from ppnmt_cli.files.xml import Element, local_name

# The programs split runs over these, though no reader sees a difference.
_UNSEEN = {"lang", "altLang", "noProof", "hint", "bCs", "iCs", "szCs", "kern", "spacing", "w", "rPrChange", "rtl"}
_UNSEEN |= {"dirty", "err", "webHidden", "smtClean", "smtId", "bmk", "family", "charset", "scheme", "panose"}
_UNSEEN |= {"pitchFamily"}
_EMPHASIS = {"hlinkClick": "link", "b": "b", "i": "i", "u": "u", "strike": "s", "highlight": "mark", "rStyle": "style"}
_OFF = {"0", "none", "noStrike", "val=0", "val=false", "val=none"}
_SEEN_ON_SPACES = {"u", "strike", "highlight", "shd"}

Look = frozenset[tuple[str, ...]]
"""The visible properties of a run: each one's name, then its values."""


def look_of(properties: Element | None) -> Look:
    """`properties` are a run's, or the font of an Excel cell."""
    if properties is None:
        return frozenset()
    # PowerPoint, charts and diagrams keep bold and italics in attributes.
    attributes = [(str(name), str(value)) for name, value in properties.items() if (name, value) != ("baseline", "0")]
    children = [(local_name(child), *_values(child)) for child in properties.iterchildren("{*}*")]
    children = [("rFont", *values) if name == "name" else (name, *values) for name, *values in children]
    return frozenset(each for each in (*attributes, *children) if each[0] not in _UNSEEN and each != ("rFonts",))


def emphasis(look: Look) -> list[str]:
    names = {name for name, *values in look if _OFF.isdisjoint(values)}
    return [label for name, label in _EMPHASIS.items() if name in names]


def shows_nothing(text: str, look: Look) -> bool:
    return not text.strip() and all(name not in _SEEN_ON_SPACES or not _OFF.isdisjoint(rest) for name, *rest in look)


def _values(element: Element) -> list[str]:
    named = ((etree.QName(name).localname, value) for each in element.iter("{*}*") for name, value in each.items())
    return sorted(f"{name}={value!s}" for name, value in named if name not in _UNSEEN)
