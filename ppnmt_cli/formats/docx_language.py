"""Telling Word which language the text is now in, for proofing, hyphenation and writing direction."""

from copy import deepcopy

from ppnmt_cli.files.xml import Element, local_name, sibling_tag
from ppnmt_cli.languages.codes import is_right_to_left, same_language

# The schema fixes the order of properties. These are the ones that come after <rtl> and after <bidi>.
_AFTER_RTL = {"cs", "em", "lang", "eastAsianLayout", "specVanish", "oMath", "rPrChange"}
_AFTER_BIDI = {"adjustRightInd", "snapToGrid", "spacing", "ind", "contextualSpacing", "mirrorIndents"}
_AFTER_BIDI |= {"jc", "textDirection", "textAlignment", "textboxTightWrap", "outlineLvl", "divId", "cnfStyle", "rPr"}
_AFTER_BIDI |= {"suppressOverlap", "sectPr", "pPrChange"}


def set_language(root: Element, lang: str) -> None:
    """Change every language setting under `root`."""
    import langcodes

    is_east_asian = any(same_language(lang, code) for code in ("zh", "ja", "ko"))
    attribute = "bidi" if is_right_to_left(lang) else "eastAsia" if is_east_asian else "val"
    # Word knows languages only with a region.
    full = langcodes.Language.get(lang).maximize()
    for setting in root.iter(sibling_tag(root, "lang")):
        setting.set(sibling_tag(root, attribute), "-".join(filter(None, (full.language, full.territory))))


def set_direction(paragraph: Element, lang: str) -> None:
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
