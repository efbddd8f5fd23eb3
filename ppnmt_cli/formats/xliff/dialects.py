"""Finding a file's segments, and those of Trados and Phrase, which keep their state in their own way."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal

from ppnmt_cli.files.xml import Element, sibling_tag
from ppnmt_cli.formats.inline import Part, pair_up
from ppnmt_cli.formats.xliff.slots import MarkedSlot1, Slot, Slot1, Slot2, child, is_fuzzy_rate, segment_marks
from ppnmt_cli.formats.xml_inline import Spelled, text_of
from ppnmt_cli.segments import Code

SDL = "{http://sdl.com/FileTypes/SdlXliff/1.0}"
PHRASE = "{http://www.memsource.com/mxlf/2.0}"
_PHRASE_NAME = r"\d{1,5}|[biu^_]{1,4}"
_PHRASE_TAG = re.compile(rf"\{{(?P<open>{_PHRASE_NAME})>|<(?P<close>{_PHRASE_NAME})\}}|\{{(?P<alone>\d{{1,5}}|j)\}}")
"""Phrase spells its tags in the text: {1>a pair<1}, {b>bold<b}, and {2} alone."""


class PhraseSlot(Slot1):
    """Phrase writes its tags as text, and keeps the status in attributes of its own."""

    def read(self, element: Element) -> list[Part]:
        return with_phrase_tags(super().read(element))

    def is_locked(self) -> bool:
        return super().is_locked() or self.unit.get(f"{PHRASE}locked") == "true"

    def is_marked_unreviewed(self) -> bool:
        if self.is_confirmed() or self.unit.get(f"{PHRASE}level-edited") == "true":
            return False
        origin = self.unit.get(f"{PHRASE}trans-origin")
        is_fuzzy = origin == "tm" and is_fuzzy_rate(self.unit.get(f"{PHRASE}score"), 1)
        return origin == "mt" or is_fuzzy or super().is_marked_unreviewed()

    def is_marked_match(self) -> bool:
        is_match = self.unit.get(f"{PHRASE}trans-origin") == "tm" or super().is_marked_match()
        return is_match and self.unit.get(f"{PHRASE}level-edited") != "true"

    def confirm(self) -> None:
        super().confirm()
        self.unit.set(f"{PHRASE}confirmed", "1")

    def is_confirmed(self) -> bool:
        return super().is_confirmed() or self.unit.get(f"{PHRASE}confirmed", "0") not in ("0", "false")

    def open_target(self, target_lang: str, from_memory: bool) -> Element:
        self.unit.set(f"{PHRASE}trans-origin", "tm" if from_memory else "mt")
        self.unit.set(f"{PHRASE}score", "1.0" if from_memory else "0.0")
        return super().open_target(target_lang, from_memory)


class TradosSlot(MarkedSlot1):
    """Trados keeps each segment's status in an <sdl:seg> of its own."""

    def is_locked(self) -> bool:
        return super().is_locked() or any(status.get("locked") == "true" for status in self._statuses())

    def is_marked_untranslated(self) -> bool:
        return any(status.get("origin") == "source" and not status.get("conf") for status in self._statuses())

    def is_marked_unreviewed(self) -> bool:
        if not self._statuses():
            return super().is_marked_unreviewed()
        status = self._statuses()[0]
        is_fuzzy = status.get("origin") == "tm" and is_fuzzy_rate(status.get("percent"), 100)
        return (is_fuzzy or status.get("origin") in ("mt", "nmt", "amt")) and not self.is_confirmed()

    def is_confirmed(self) -> bool:
        levels = (status.get("conf", "") for status in self._statuses())
        return super().is_confirmed() or any(level.startswith(("Translated", "Approved")) for level in levels)

    def is_marked_match(self) -> bool:
        if not self._statuses():
            return super().is_marked_match()
        return self._statuses()[0].get("origin") == "tm"

    def is_rejected(self) -> bool:
        return any(status.get("conf", "").startswith("Rejected") for status in self._statuses())

    def mark_edited(self, target: Element) -> None:
        if not self._statuses():
            super().mark_edited(target)
        for status in self._statuses():
            status.set("origin", "interactive")
            status.attrib.pop("origin-system", "")

    def shares_state(self) -> bool:
        return not self._statuses()

    def confirm(self) -> None:
        if not self._statuses():
            super().confirm()
        for status in self._statuses():
            status.set("conf", "Translated")

    def open_target(self, target_lang: str, from_memory: bool) -> Element:
        if not self._statuses():
            return super().open_target(target_lang, from_memory)
        for status in self._statuses():
            for stale in ("percent", "text-match", "struct-match"):
                status.attrib.pop(stale, "")
            status.attrib.update({"conf": "Draft", "origin": "tm" if from_memory else "mt", "origin-system": "ppnmt"})
            if from_memory:
                status.set("percent", "100")
        return self._own_mark(target_lang)

    def _statuses(self) -> list[Element]:
        # The halves of a split segment are "4 a" in one place and "4_x0020_a" in the other.
        number = self.source.get("mid", "").replace("_x0020_", " ")
        return [status for status in self.unit.iter(f"{SDL}seg") if status.get("id") == number]


def find_slots(root: Element) -> Iterator[Slot]:
    for file in root.iterchildren("{*}file"):
        yield from _slots_2(file, root) if root.get("version", "").startswith("2") else _slots_1(file)


def _slots_1(file: Element) -> Iterator[Slot]:
    languages = file.get("source-language") or None, file.get("target-language") or None
    is_trados = file.get("datatype") == "x-sdlfilterframework2"
    natives = {tag.get("id", ""): text_of(tag[0]) for tag in file.iter(f"{SDL}tag") if len(tag)}
    for unit in file.iter(sibling_tag(file, "trans-unit")):
        location = f"unit {unit.get('id', '')}"
        source, segmented = child(unit, "source"), child(unit, "seg-source")
        marks = [] if segmented is None else segment_marks(segmented)
        for mark in marks:
            if is_trados or unit.find(f"{SDL}seg-defs") is not None:
                yield TradosSlot(unit, mark, f"segment {mark.get('mid')}", languages, natives)
            else:
                yield MarkedSlot1(unit, mark, f"{location}, segment {mark.get('mid')}", languages, natives)
        # Trados leaves only its structure units unsegmented, unless the whole file is still unprepared.
        if not marks and source is not None and not (is_trados and not text_of(source).strip()):
            is_phrase = PHRASE.strip("{}") in unit.nsmap.values()
            yield (PhraseSlot if is_phrase else Slot1)(unit, source, location, languages, natives)


def _slots_2(file: Element, root: Element) -> Iterator[Slot]:
    languages = root.get("srcLang") or None, root.get("trgLang") or None
    for unit in file.iter(sibling_tag(file, "unit")):
        natives = {data.get("id", ""): text_of(data) for data in unit.iterfind("{*}originalData/{*}data")}
        sources = unit.findall("{*}segment/{*}source")
        for number, source in enumerate(sources, 1):
            location = f"unit {unit.get('id', '')}" + (f", segment {number}" if len(sources) > 1 else "")
            yield Slot2(unit, source, location, languages, natives)


def with_phrase_tags(parts: Sequence[Part]) -> list[Part]:
    if len(parts) == 1 and isinstance(parts[0], str):
        return pair_up(list(_split(parts[0])), lambda code: code.display.strip("</>"))
    # Beside XML elements, a pair is made only where it cannot overlap one of them.
    return [new for part in parts for new in (with_phrase_tags([part]) if isinstance(part, str) else [part])]


def _split(text: str) -> Iterator[Part]:
    done = 0
    for tag in _PHRASE_TAG.finditer(text):
        if tag.start() > done:
            yield text[done : tag.start()]
        done = tag.end()
        if tag["alone"]:
            # A tag that clings to a word is a footnote or a break rather than a variable.
            before, after = text[tag.start() - 1 : tag.start()], text[done : done + 1]
            clings = before.isalnum() or before in ("}", ".", ",") or after.isalpha()
            yield Code(tag[0], payload=Spelled(tag[0]), is_word=tag["alone"] != "j" and not clings)
        else:
            # In Phrase's spelling, the checks would read a pair and its words as one placeholder.
            name = tag["open"] or tag["close"]
            label = f"t{name}" if name.isdecimal() else name.replace("^", "sup").replace("_", "sub")
            kind: Literal["open", "close"] = "open" if tag["open"] else "close"
            yield Code(f"<{label}>" if tag["open"] else f"</{label}>", kind, Spelled(tag[0]))
    if done < len(text):
        yield text[done:]
