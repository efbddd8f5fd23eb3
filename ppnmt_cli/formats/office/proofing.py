"""Telling Word and PowerPoint which language the text is now in, for proofing, hyphenation and writing direction."""

from collections.abc import Collection
from copy import deepcopy

from ppnmt_cli.files.xml import Element, local_name, sibling_tag
from ppnmt_cli.formats.office.atoms import is_cell_text, is_drawing_text
from ppnmt_cli.languages.codes import is_right_to_left, same_language, with_region

# The schema fixes the order of properties. These are the ones that come after <rtl> and after <bidi>.
_AFTER_RTL = {"cs", "em", "lang", "eastAsianLayout", "specVanish", "oMath", "rPrChange"}
_AFTER_BIDI = {"adjustRightInd", "snapToGrid", "spacing", "ind", "contextualSpacing", "mirrorIndents"}
_AFTER_BIDI |= {"jc", "textDirection", "textAlignment", "textboxTightWrap", "outlineLvl", "divId", "cnfStyle", "rPr"}
_AFTER_BIDI |= {"suppressOverlap", "sectPr", "pPrChange"}


def mark_language(paragraph: Element, lang: str, foreign: Collection[str] = ()) -> None:
    """`foreign` are the languages of passages in it that were not translated. Their runs keep their marks."""
    if is_drawing_text(paragraph):
        _mark_drawing(paragraph, lang, foreign)
    elif not is_cell_text(paragraph):
        set_language(paragraph, lang, foreign)
        _set_direction(paragraph, lang)


def set_language(root: Element, lang: str, foreign: Collection[str] = ()) -> None:
    """Change Word's language settings under `root`."""
    attribute = "val"
    if is_right_to_left(lang):
        attribute = "bidi"
    elif any(same_language(lang, code) for code in ("zh", "ja", "ko")):
        attribute = "eastAsia"
    for setting in root.iter(sibling_tag(root, "lang")):
        if setting.get(sibling_tag(root, "val")) not in foreign:
            setting.set(sibling_tag(root, attribute), with_region(lang))


def _mark_drawing(paragraph: Element, lang: str, foreign: Collection[str]) -> None:
    for run in paragraph.iterchildren("{*}r"):
        properties = _properties(run, "rPr")
        properties.attrib.pop("err", "")
        if properties.get("lang") not in foreign:
            properties.set("lang", with_region(lang))
    if is_right_to_left(lang) or paragraph.find("{*}pPr[@rtl]") is not None:
        _properties(paragraph, "pPr").set("rtl", str(int(is_right_to_left(lang))))


def _set_direction(paragraph: Element, lang: str) -> None:
    runs = [run for run in paragraph.iter(sibling_tag(paragraph, "r")) if run.find("{*}t") is not None]
    for flag in [*paragraph.iterfind("{*}pPr/{*}bidi"), *paragraph.iterfind(".//{*}rPr/{*}rtl")]:
        next(flag.iterancestors()).remove(flag)
    if not is_right_to_left(lang):
        return
    _switch_on(_properties(paragraph, "pPr"), "bidi", _AFTER_BIDI)
    for run in runs:
        properties = _properties(run, "rPr")
        _switch_on(properties, "rtl", _AFTER_RTL)
        # Right-to-left text takes its weight, slant and size from properties of its own.
        for plain in list(properties.iterchildren("{*}b", "{*}i", "{*}sz")):
            if properties.find(f"{plain.tag}Cs") is None:
                plain.addnext(twin := deepcopy(plain))
                twin.tag = f"{plain.tag}Cs"


def _properties(element: Element, name: str) -> Element:
    if element.find(tag := sibling_tag(element, name)) is None:
        element.insert(0, element.makeelement(tag))
    return next(element.iterchildren(tag))


def _switch_on(properties: Element, name: str, later: set[str]) -> None:
    position = next((index for index, child in enumerate(properties) if local_name(child) in later), len(properties))
    properties.insert(position, properties.makeelement(sibling_tag(properties, name)))
