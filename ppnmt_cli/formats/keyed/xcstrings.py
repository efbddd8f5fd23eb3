"""Xcode's string catalogues, which hold every language of an app."""

import json
from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import replace
from typing import Any, NamedTuple

from ppnmt_cli.formats.document import BilingualDocument, Bitext, ReadOptions, Unit, left_alone
from ppnmt_cli.formats.inline import displayed
from ppnmt_cli.formats.keyed.apple import apple_parts
from ppnmt_cli.formats.keyed.document import KeyedFile
from ppnmt_cli.formats.keyed.entries import Entry, plural_categories, plural_source, printf_flags
from ppnmt_cli.formats.keyed.json import KeyPath, members, parse_json, whole_characters
from ppnmt_cli.formats.keyed.names import apple_code
from ppnmt_cli.languages.codes import language_code
from ppnmt_cli.replacements import Replacement, replaced
from ppnmt_cli.segments import Translation

_Object = dict[str, Any]
_Path = tuple[str, ...]
_GROUPINGS = ("variations", "substitutions", "plural", "device")
_PHRASES = "stringSet"
"""The ways to ask Siri for a shortcut. Each is a slot, whose path ends in this and its number."""


class _Slot(NamedTuple):
    """One string unit that the target language needs."""

    name: str
    path: _Path
    """Within a localization."""
    entry: Entry
    unit: _Object
    """What the file has there."""


class StringCatalog(KeyedFile, BilingualDocument):
    def __init__(self, data: bytes, name: str, options: ReadOptions) -> None:
        super().__init__(data, name, options)
        catalog = parse_json(self.source, name)
        self._members = {member.path: member for member in members(self.source)}
        try:
            self._strings: dict[str, _Object] = catalog["strings"]
            self._source_code: str = catalog["sourceLanguage"]
            self.source_lang = language_code(self._source_code)
            self._codes = {code for each in self._strings.values() for code in each.get("localizations", {})}
            others = sorted(self._codes - {self._source_code})
            asked = options.target_lang or (others[0] if len(others) == 1 else None)
            self.target_lang = language_code(asked) if asked else None
            self._code = self._code_of(asked) if asked else ""
            self._slots = [slot for key in self._strings for slot in self._slots_of(key)]
        except (KeyError, TypeError, AttributeError):
            raise self._error("this is not a string catalogue as Xcode writes it", "Export it again.") from None
        self._pending = [slot for slot in self._slots if self._is_open(slot)]
        self.segments = [
            segment for slot in self._pending if slot.entry.is_translatable for segment in slot.entry.segments()
        ]
        done = len(self._strings) - len({slot.name for slot in self._pending})
        self.hints = left_alone(done, "string", "already translated, or not to be translated")

    def _code_of(self, lang: str) -> str:
        return lang if lang in self._codes else apple_code(lang)

    def _localization(self, name: str, code: str) -> _Object:
        return self._strings[name].get("localizations", {}).get(code, {})

    def _source_of(self, name: str) -> _Object:
        return self._localization(name, self._source_code) or {"stringUnit": {"value": name}}

    def _slots_of(self, name: str) -> Iterator[_Slot]:
        string = self._strings[name]
        if string.get("shouldTranslate") is False or string.get("extractionState") == "stale":
            return
        line = self._line(self._members["strings", name].key_start)
        model = Entry(name, line, [], note=str(string.get("comment", "")))
        sources = dict(_entries(self._source_of(name), (), model, self.target_lang))
        units = dict(_units(self._localization(name, self._code), ()))
        # A translator may vary a string by number or device where the source does not.
        if units and not units.keys() & sources.keys():
            return
        # And a language may have fewer phrases.
        if any(_PHRASES in path for path in units):
            sources = {path: entry for path, entry in sources.items() if path in units}
        for path, entry in sources.items() if any(each.is_translatable for each in sources.values()) else ():
            yield _Slot(
                name,
                path,
                replace(entry, key=":".join((name, *(step for step in path if step not in _GROUPINGS)))),
                units.get(path, {}),
            )

    def _is_open(self, slot: _Slot) -> bool:
        return not slot.unit.get("value") or (self._options.redo and slot.unit.get("state") in ("new", "needs_review"))

    def write(self, translations: Sequence[Translation], target_lang: str) -> bytes:
        remaining, values = iter(translations), []
        for slot in self._pending:
            own = [next(remaining)] if slot.entry.is_translatable else []
            text = displayed(slot.entry.translated(iter(own))) if own else slot.entry.text
            values.append((slot, text, all(translation.origin == "file" for translation in own)))
        return self._with_values(values, target_lang)

    def _with_values(self, values: Sequence[tuple[_Slot, str, bool]], target_lang: str) -> bytes:
        """Each value comes with its slot, and whether it has been reviewed."""
        code = self._code or self._code_of(target_lang)
        localizations: dict[str, _Object] = {}
        for (name, path, _, _), text, is_reviewed in values:
            node = localizations.setdefault(name, deepcopy(self._localization(name, code)))
            source = self._source_of(name)
            state = "translated" if is_reviewed else "needs_review"
            if path[:1] == (_PHRASES,):
                phrases, at = node.get(_PHRASES, {}).get("values", []), int(path[1])
                node[_PHRASES] = {"state": state, "values": [*phrases[:at], text, *phrases[at + 1 :]]}
                continue
            for step in path:
                node, source = node.setdefault(step, {}), source.get(step, {})
                node |= {key: source[key] for key in ("argNum", "formatSpecifier") if key in source}
            node["stringUnit"] = {"state": state, "value": text}
        edits = [
            self._put(("strings", name, "localizations"), self._strings[name]["localizations"], code, localization)
            if "localizations" in self._strings[name]
            else self._put(("strings", name), self._strings[name], "localizations", {code: localization})
            for name, localization in localizations.items()
        ]
        return self._encoded(replaced(self.source, edits)) if edits else self._data

    def _put(self, path: KeyPath, parent: _Object, key: str, value: _Object) -> Replacement:
        """The edit that gives an object a member, laid out and sorted as Xcode does it."""
        place = self._members[path]
        outer = self._break_before(place.key_start)
        lead = outer and outer + "  "
        dumped = json.dumps(value, ensure_ascii=False, indent=2, separators=(",", " : "), sort_keys=True)
        member = f"{json.dumps(key)} : {dumped}".replace("\n", lead)
        if old := self._members.get((*path, key)):
            return old.key_start, old.end, member
        if later := next(filter(None, (self._members.get((*path, each)) for each in parent if each > key)), None):
            return later.key_start, later.key_start, f"{member},{lead}"
        end = place.start + len(self.source[place.start : place.end - 1].rstrip())
        return (end, end, f",{lead}{member}") if parent else (end, place.end - 1, lead + member + outer)

    def bitext(self) -> Bitext:
        """What needs review counts as a machine's."""
        if not self.target_lang and len(self._codes) > 1:
            raise self._error(f"it has several languages: {', '.join(sorted(self._codes))}", "Name one with -t.")
        units: list[Unit] = []
        untranslated = []
        for _, _, entry, stored in self._slots:
            target = apple_parts(str(stored.get("value", "")))
            unit = Unit(entry.parts, target, f"line {entry.line}", entry.key)
            if target:
                units.append(replace(unit, is_machine=stored.get("state") != "translated"))
            elif entry.is_translatable:
                untranslated.append((len(units), unit))
        return Bitext(units, self.source_lang, self.target_lang, untranslated)


def _units(node: _Object, path: _Path) -> Iterator[tuple[_Path, _Object]]:
    for key, inner in node.items():
        if key == "stringUnit" and inner.get("value"):
            yield path, inner
        elif key == _PHRASES:
            for number, phrase in enumerate(inner["values"]):
                yield (*path, key, str(number)), {"state": inner.get("state"), "value": phrase}
        elif isinstance(inner, dict):
            yield from _units(inner, (*path, key))


def _entries(node: _Object, path: _Path, model: Entry, lang: str | None) -> Iterator[tuple[_Path, Entry]]:
    """What a source localization asks of the language, which has plural forms of its own."""

    def entry(unit: _Object) -> Entry:
        text = whole_characters(unit["value"])
        return replace(model, parts=apple_parts(text), flags=printf_flags(text, "objc-format"))

    for key, inner in node.items():
        if key == "stringUnit":
            yield path, entry(inner)
        elif key == _PHRASES:
            yield from ((own, entry(unit)) for own, unit in _units({key: inner}, path))
        elif key == "plural" and "other" in inner and all("stringUnit" in form for form in inner.values()):
            forms = {category: entry(form["stringUnit"]) for category, form in inner.items()}
            for category in dict.fromkeys([*forms.keys() & {"zero"}, *(plural_categories(lang) if lang else forms)]):
                yield (*path, key, category), plural_source(forms, category, lang)
        elif isinstance(inner, dict):
            yield from _entries(inner, (*path, key), model, lang)
