"""What a document's styles say about its text, and telling them the text's new language."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from lxml import etree

from ppnmt_cli.files.xml import Element
from ppnmt_cli.formats.odf.names import FO, STYLE, TEXT
from ppnmt_cli.formats.office.looks import Look
from ppnmt_cli.formats.office.run_roles import Role, role_by_font, role_by_name
from ppnmt_cli.languages.codes import is_right_to_left, same_language, with_region

_MAX_DEPTH = 20
_UNSEEN = ("rsid", "language", "country", "script", "rfc-language-tag", "-asian", "-complex", "kerning", "spacing")
_EMPHASIS = {
    "font-weight": "b",
    "font-style": "i",
    "text-underline-style": "u",
    "text-line-through-style": "strike",
    "background-color": "highlight",
}
_OFF = ("normal", "none", "transparent")

Properties = dict[str, str]
"""By their names without a namespace."""


class Styles:
    def __init__(self, roots: Iterable[Element]) -> None:
        """Of two styles with one name, the later root's counts: each part numbers its automatic styles anew."""
        styles = (style for root in roots for style in root.iter(f"{STYLE}style"))
        self._styles = {(style.get(f"{STYLE}family"), style.get(f"{STYLE}name")): style for style in styles}

    def properties(self, family: str, name: str | None, kind: str = "text") -> Properties:
        found: Properties = {}
        for _, style in reversed(list(self._ancestry(family, name))):
            for each in () if style is None else style.iterchildren(f"{STYLE}{kind}-properties"):
                found |= {etree.QName(key).localname: str(value) for key, value in each.items()}
        return found

    def is_code(self, family: str, name: str | None) -> bool:
        roles = (role_by_name(own.replace("_20_", " ")) for own, _ in self._ancestry(family, name))
        return next((role for role in roles if role is not None), "") == "code"

    def _ancestry(self, family: str, name: str | None) -> Iterator[tuple[str, Element | None]]:
        for _ in range(_MAX_DEPTH):
            if not name:
                return
            yield name, (style := self._styles.get((family, name)))
            name = None if style is None else style.get(f"{STYLE}parent-style-name")


def style_name(element: Element) -> str | None:
    return element.get(f"{TEXT}style-name")


def look_of(properties: Properties) -> Look:
    """Under Word's names, by which emphasis is known."""
    seen = ((name, value) for name, value in properties.items() if not name.endswith(_UNSEEN) and value not in _OFF)
    return frozenset((_EMPHASIS.get(name, name), value) for name, value in seen)


def role_of(properties: Properties) -> Role:
    position = properties.get("text-position", "0").partition(" ")[0]
    if position.strip("0%."):
        return "sub" if position.startswith(("sub", "-")) else "sup"
    return role_by_font((properties.get("font-family") or properties.get("font-name", "")).strip("'\"0123456789"))


def language_of(properties: Properties) -> str | None:
    return None if properties.get("language") in ("none", "zxx") else properties.get("language")


def set_language(roots: Sequence[Element], lang: str, foreign: Collection[str]) -> None:
    """`foreign` are the languages of passages that were not translated. Their styles keep their marks."""
    language, *subtags = with_region(lang).split("-")
    country = next((each for each in subtags if each.isupper()), "none")
    names = f"{FO}language", f"{FO}country"
    if is_right_to_left(lang):
        names = f"{STYLE}language-complex", f"{STYLE}country-complex"
    elif any(same_language(lang, code) for code in ("zh", "ja", "ko")):
        names = f"{STYLE}language-asian", f"{STYLE}country-asian"
    for root in roots:
        for properties in root.iter(f"{STYLE}text-properties"):
            if properties.get(f"{FO}language", "none") not in ("none", "zxx", *foreign):
                properties.attrib.update(dict(zip(names, (language, country), strict=True)))
        _set_direction(root, "rl-tb" if is_right_to_left(lang) else "lr-tb")


def _set_direction(root: Element, mode: str) -> None:
    """Vertical writing stays."""
    for properties in root.iter(f"{STYLE}paragraph-properties", f"{STYLE}page-layout-properties"):
        is_page = properties.tag.endswith("page-layout-properties")
        if properties.get(f"{STYLE}writing-mode", "lr-tb" if is_page else "") in {"lr-tb", "rl-tb"} - {mode}:
            properties.set(f"{STYLE}writing-mode", mode)
