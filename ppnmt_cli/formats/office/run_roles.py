"""What a run's formatting says about its text: that it is raised, code, a symbol, or in another language."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal

from ppnmt_cli.files.xml import Element, local_name, sibling_tag
from ppnmt_cli.formats.fonts import draws_symbols, is_monospace

Role = Literal["", "sup", "sub", "code", "monospace", "symbol"]

_PRIVATE_USE = re.compile("[\ue000-\uf8ff]+")
_CODE_STYLE = re.compile(
    r"\b(?:code(?:block)?|preformatted|verbatim|source text|macro text|teletype|listing|quellcode|quelltext"
    r"|html (?:keyboard|sample|typewriter|variable))\b"
)
_ABOUT_CODE = re.compile(r"caption|heading|title|label|\bof\b|\b(?:post|postal|zip|dress)\b")
_HEADING = re.compile(r"(?i)heading \d|(?:ctr)?title")
_POSITIONS: dict[str | None, Role] = {"superscript": "sup", "subscript": "sub"}
_MAX_STYLE_DEPTH = 20


def value_of(element: Element, name: str = "val") -> str | None:
    """Word puts its attributes in a namespace, and the other programs do not."""
    return element.get(sibling_tag(element, name), element.get(name))


def role_by_name(style: str) -> Role | None:
    """None if a style's name says nothing of code."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z\d])|(?<=HTML)|_", " ", style).lower()
    if not _CODE_STYLE.search(spaced):
        return None
    return "" if _ABOUT_CODE.search(spaced) else "code"


def role_by_font(font: str) -> Role:
    if draws_symbols(font):
        return "symbol"
    return "monospace" if is_monospace(font) else ""


class Roles:
    def __init__(self, roots: Iterable[Element] = (), styles: Iterable[Element] = (), styles_hide: bool = True) -> None:
        """`roots` hold the file's text, and `styles` Word's styles."""
        self._styles = {value_of(style, "styleId"): style for root in styles for style in root.iter("{*}style")}
        self._hiding_styles = {key for key in self._styles if styles_hide and self._hides(key)}
        self._style_roles: dict[str | None, Role] = {}
        lengths = {True: 0, False: 0}
        for run in (run for root in roots for run in root.iter("{*}r")):
            lengths[_direct_role(run.find("{*}rPr")) == "monospace"] += len(run.findtext("{*}t") or "")
        # A screenplay is typed in Courier, and is no code.
        self._is_typewritten = lengths[True] > 4 * lengths[False]

    def of(self, run: Element) -> Role:
        if _PRIVATE_USE.fullmatch(run.findtext("{*}t") or ""):
            return "symbol"
        styled = [self._style_role(key) for key in _style_keys(run)]
        role = "code" if "code" in styled else _direct_role(run.find("{*}rPr")) or next(filter(None, styled), "")
        return "" if role == "monospace" and self._is_typewritten else role

    def is_hidden(self, run: Element) -> bool:
        """A run's own setting wins. Its style and its paragraph's each toggle, so two cancel out."""
        if (own := run.find("{*}rPr/{*}vanish")) is not None:
            return _is_on(own)
        return bool(self._hiding_styles) and sum(key in self._hiding_styles for key in _style_keys(run)) == 1

    def _hides(self, key: str | None) -> bool:
        flags = (style.find("{*}rPr/{*}vanish") for _, style in self._ancestry(key) if style is not None)
        return next((_is_on(flag) for flag in flags if flag is not None), False)

    def _ancestry(self, key: str | None) -> Iterator[tuple[str | None, Element | None]]:
        """A style, then those that it is based on. The last may be undefined."""
        for _ in range(_MAX_STYLE_DEPTH):
            yield key, (style := self._styles.get(key))
            if style is None or (parent := style.find("{*}basedOn")) is None:
                return
            key = value_of(parent)

    def is_heading(self, paragraph: Element) -> bool:
        """By its style, whose name Word stores in English, or as a slide's title."""
        named = paragraph.find("{*}pPr/{*}pStyle")
        style = self._styles.get(value_of(named)) if named is not None else None
        name = style.find("{*}name") if style is not None else None
        shapes = paragraph.iterancestors("{*}sp")
        kinds = [each.get("type") for shape in shapes for each in shape.iterfind("{*}nvSpPr/{*}nvPr/{*}ph")]
        return any(_HEADING.fullmatch(each or "") for each in (*kinds, value_of(name) if name is not None else ""))

    def language(self, run: Element) -> str | None:
        properties = run.find("{*}rPr")
        if properties is None:
            return None
        setting = properties.find("{*}lang")
        return properties.get("lang") if setting is None else value_of(setting)

    def _style_role(self, key: str | None) -> Role:
        if key not in self._style_roles:
            self._style_roles[key] = self._inherited_role(key)
        return self._style_roles[key]

    def _inherited_role(self, own: str | None) -> Role:
        for key, style in self._ancestry(own):
            names = [key, *(value_of(name) for name in ([] if style is None else style.iterchildren("{*}name")))]
            if (named := role_by_name(" ".join(filter(None, names)))) is not None:
                return named
            if style is None:
                break
            if value_of(style, "type") == "character" and (role := _direct_role(style.find("{*}rPr"))):
                return role
        return ""


def _style_keys(run: Element) -> list[str | None]:
    """Of the run's style and of its paragraph's."""
    paragraph = next(run.iterancestors("{*}p"), run)
    named = [run.find("{*}rPr/{*}rStyle"), paragraph.find("{*}pPr/{*}pStyle")]
    return [value_of(each) for each in named if each is not None]


def _is_on(flag: Element) -> bool:
    return value_of(flag) not in ("0", "false", "off")


def _direct_role(properties: Element | None) -> Role:
    if properties is None:
        return ""
    font, position = "", _baseline(properties.get("baseline", ""))
    for child in properties:
        name = local_name(child)
        if name == "vertAlign":
            position = _POSITIONS.get(value_of(child), "")
        elif name in ("rFonts", "latin", "rFont"):
            font = value_of(child, "ascii") or child.get("typeface") or child.get("val") or ""
    return position or role_by_font(font)


def _baseline(offset: str) -> Role:
    if not offset.strip("-0%."):
        return ""
    return "sub" if offset.startswith("-") else "sup"
