"""Reading TMX translation memories, a unit at a time, since a client's may hold a million."""

import re
import zlib
from collections import Counter
from collections.abc import Iterator
from functools import cache, cached_property
from typing import NamedTuple

from ppnmt_cli.errors import UserError
from ppnmt_cli.files.xml import XML_LANG, Element, line_of, local_name, stream_xml
from ppnmt_cli.formats.document import Bitext, Unit
from ppnmt_cli.formats.inline import Part
from ppnmt_cli.formats.xml_inline import read_inline, text_of
from ppnmt_cli.languages.codes import language_code, same_language

MACHINE = "MT!"
"""The author of machine output, as Trados names it."""
DRAFT, MATCH, CORRECTION = "x-ppnmt-draft", "x-ppnmt-match", "x-ppnmt-correction"
# The properties in which ppnmt, OmegaT, memoQ and Okapi keep a unit's place.
CONTEXT = ("x-context-id", "id", "x-context", "x-resname", "x-msgctxt", "msgctxt")
BEFORE, AFTER = ("prev", "x-context-pre"), ("next", "x-context-post")
_MARKUP = re.compile(r"<[^<>]*>")


class StoredUnit(NamedTuple):
    """A <tu> and two of its <tuv>."""

    unit: Element
    source: Element
    target: Element


class Tmx:
    def __init__(self, data: bytes, name: str) -> None:
        self._data, self._name = data, name
        root = next(stream_xml(data, name, "*")).getroottree().getroot()
        if local_name(root) != "tmx":
            raise UserError(f"not a TMX file: it starts with <{local_name(root)}>", file=name, line=line_of(root))

    def bitext(self, source_lang: str | None = None, target_lang: str | None = None) -> Bitext:
        """A memory can be read in either direction."""
        source_lang, target_lang = self.pair(source_lang, target_lang)
        units = list(self.units(source_lang, target_lang)) if source_lang and target_lang else []
        return Bitext(units, source_lang, target_lang)

    def pair(self, source_lang: str | None, target_lang: str | None) -> tuple[str | None, str | None]:
        """The languages, with any that is not given taken from the file."""
        if (source_lang and target_lang) or not self._languages:
            return source_lang, target_lang
        if source_lang is None:
            is_reversed = target_lang and same_language(target_lang, self._source_lang)
            source_lang = self._other_than(target_lang or "") if is_reversed else self._source_lang
        return source_lang, target_lang or self._other_than(source_lang)

    def units(self, source_lang: str, target_lang: str) -> Iterator[Unit]:
        """Those that have both languages, in the file's order."""
        return (_unit(*stored, location) for location, stored in self.stored_units(source_lang, target_lang))

    def stored_units(self, source_lang: str, target_lang: str) -> Iterator[tuple[str, StoredUnit]]:
        """The elements behind `units`, each with its unit's location."""
        is_empty = True
        for number, element in enumerate(self._elements(), 1):
            variants = _variants_of(element)
            source = _nearest(tuple(variants), source_lang)
            target = _nearest(tuple(tag for tag in variants if tag != source), target_lang)
            if source and target:
                is_empty = False
                yield f"unit {number}", StoredUnit(element, variants[source], variants[target])
        if is_empty:
            self._require(source_lang, target_lang)

    def side(self, lang: str | None = None) -> list[list[Part]]:
        """Everything in one language, by default the target's."""
        if not self._languages:
            return []
        lang = lang or self._other_than(self._source_lang)
        self._require(lang)
        found = (variants.get(_nearest(tuple(variants), lang)) for variants in map(_variants_of, self._elements()))
        return [read_inline(_segment(variant)) for variant in found if variant is not None]

    @property
    def is_bilingual(self) -> bool:
        return len({tag.partition("-")[0] for tag in self._languages}) == 2

    def has_pair(self, source_lang: str, target_lang: str) -> bool:
        return all(_nearest(tuple(self._languages), lang) for lang in (source_lang, target_lang))

    def tag_for(self, lang: str) -> str:
        """How the memory writes a language. One without a region takes the memory's, if it has but one."""
        tags = [tag for tag in self._languages if same_language(tag, lang)]
        if "-" not in lang and len(tags) == 1:
            return self._languages[tags[0]]
        return self._languages.get(_normal_tag(lang)) or language_code(lang) or lang

    def _elements(self) -> Iterator[Element]:
        return stream_xml(self._data, self._name, "{*}tu")

    @cached_property
    def _languages(self) -> dict[str, str]:
        """Each language's normal tag, and its spelling in the file."""
        written = Counter(_written_tag(each) for unit in self._elements() for each in unit.iterchildren("{*}tuv"))
        return {_normal_tag(tag): tag for tag in written if tag.strip()}

    @cached_property
    def _source_lang(self) -> str:
        header = next(stream_xml(self._data, self._name, "{*}header"), None)
        declared = "" if header is None else header.get("srclang", "")
        return _nearest(tuple(self._languages), declared) or next(iter(self._languages))

    def _require(self, *langs: str) -> None:
        for lang in langs:
            if self._languages and not _nearest(tuple(self._languages), lang):
                cause = f"the memory has no text in {lang}, only in {', '.join(self._languages)}"
                raise UserError(cause, mend="Use a memory for this language pair.", file=self._name)

    def _other_than(self, lang: str) -> str:
        others = [tag for tag in self._languages if not same_language(tag, lang)]
        if others and all(same_language(tag, others[0]) for tag in others):
            return others[0]
        cause = f"the memory's languages are {', '.join(self._languages)}"
        raise UserError(cause, mend="Name the pair to use.", file=self._name)


def fingerprint(segment: Element) -> str:
    """Stored with machine output, so that an edit shows even where the editor leaves no name."""
    return f"{zlib.crc32(' '.join(text_of(segment).split()).encode()):08x}"


def _unit(element: Element, source: Element, target: Element, location: str) -> Unit:
    props = {prop.get("type", ""): prop.text or "" for prop in element.iter("{*}prop")}

    def prop(names: tuple[str, ...]) -> str:
        return next((props[name] for name in names if name in props), "") if props else ""

    def latest(changed: str, created: str) -> str:
        return target.get(changed) or element.get(changed) or target.get(created) or element.get(created) or ""

    is_edited = DRAFT in props and props[DRAFT] != fingerprint(_segment(target))
    dates = (each.get(name, "") for each in (element, target) for name in ("changedate", "creationdate"))
    return Unit(
        read_inline(_segment(source)),
        read_inline(_segment(target)),
        location,
        context=prop(CONTEXT) or element.get("tuid", ""),
        before=_MARKUP.sub("", prop(BEFORE)),
        after=_MARKUP.sub("", prop(AFTER)),
        changed=max(date.replace("-", "").replace(":", "") for date in dates),
        target_lang=_normal_tag(_written_tag(target)),
        is_machine=latest("changeid", "creationid") == MACHINE and not is_edited,
        is_match=MATCH in props and props[MATCH] == fingerprint(_segment(target)) and not element.get("changeid"),
        is_correction=CORRECTION in props,
    )


def _segment(variant: Element) -> Element:
    return next(variant.iter("{*}seg"))


def _variants_of(unit: Element) -> dict[str, Element]:
    filled = (variant for variant in unit.iterchildren("{*}tuv") if next(variant.iter("{*}seg"), None) is not None)
    return {_normal_tag(_written_tag(variant)): variant for variant in filled}


def _written_tag(variant: Element) -> str:
    return variant.get(XML_LANG) or variant.get("lang", "")


@cache
def _normal_tag(tag: str) -> str:
    return tag.strip().lower().replace("_", "-")


@cache
def _nearest(tags: tuple[str, ...], lang: str) -> str:
    """The very tag that is asked for, else the one without a region, else any of the language. Empty if none."""
    alike = [tag for tag in tags if tag and same_language(tag, lang)]
    return min(alike, key=lambda tag: (tag != _normal_tag(lang), "-" in tag), default="")
