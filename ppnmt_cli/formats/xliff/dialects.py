"""Finding a file's segments, and those of Trados and Phrase, which keep their state in their own way."""

from collections.abc import Iterator

from ppnmt_cli.files.xml import Element, sibling_tag
from ppnmt_cli.formats.inline import Part
from ppnmt_cli.formats.xliff.phrase_tags import with_phrase_tags
from ppnmt_cli.formats.xliff.slots import Slot, child
from ppnmt_cli.formats.xliff.slots_1 import MarkedSlot1, Slot1, is_fuzzy_rate, segment_marks
from ppnmt_cli.formats.xliff.slots_2 import Slot2
from ppnmt_cli.formats.xml_inline import text_of

SDL = "{http://sdl.com/FileTypes/SdlXliff/1.0}"
PHRASE = "{http://www.memsource.com/mxlf/2.0}"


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
        return super().is_confirmed() or any(status.get("conf", "Draft") != "Draft" for status in self._statuses())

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
