"""One keyed string, and the segments that it is translated as."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from ppnmt_cli.formats.inline import Part, displayed, has_words, join_texts
from ppnmt_cli.formats.keyed.notes import forbids_translation, length_limit, locked_words
from ppnmt_cli.formats.po.messages import counted_singular
from ppnmt_cli.languages.locale_data import cldr
from ppnmt_cli.protect.counts import CATEGORIES, PLURAL, SINGULAR, category_of
from ppnmt_cli.segments import Code, Range, Segment, Translation

Spell = Callable[[Sequence[Part]], str]
"""Writes a value as its file does, with quotes and escapes. A code's payload is its own spelling."""

_DIRECTIVE = re.compile(r"(?<!\d)%(?:\d+\$)?[-+#0-9.,]*(?:ll|l)?[dfisu@]")
_BAR = re.compile(r"\{[^{}]*\}|\[\[[^\[\]]*\]\]|<[^<>]*>|\\\||\|\|+|(\|)")
_RANGE = re.compile(r"\s*(?:\{[\d, ]+\}|[\[\]] ?-?(?:[\d.]+|\*|Inf) ?, ?\+?(?:[\d.]+|\*|Inf) ?[\[\]])")
_PLACEHOLDER = re.compile(r"[%{$]|:count")


class Form(NamedTuple):
    """What makes an entry one form of a plural, and how to write another like it."""

    category: str
    """CLDR's. The entry's key ends in it."""
    item: Range
    """The whole of it, with its key."""
    name_at: int
    """Where the category is spelled."""
    separator: str
    """What stands between two items."""


@dataclass(frozen=True)
class Entry:
    key: str
    line: int
    parts: Sequence[Part]
    span: Range = (0, 0)
    """Where the value is spelled."""
    spell: Spell = displayed
    note: str = ""
    flags: frozenset[str] = frozenset()
    max_length: int = 0
    is_fixed: bool = False
    """Whether it is no text, or is marked as not to be translated."""
    form: Form | None = None
    has_bars: bool = False
    """Whether a bar divides plural forms, as in Vue I18n, Laravel and Symfony."""

    @property
    def text(self) -> str:
        return displayed(self.parts)

    @property
    def is_translatable(self) -> bool:
        return has_words(self.parts) and not self.is_fixed and not forbids_translation(self.note, self.text)

    @property
    def stem(self) -> str:
        """The key without its plural category."""
        return self.key.removesuffix(self.form.category) if self.form else self.key

    def segments(self) -> list[Segment]:
        pieces = [piece for piece in self._pieces() if isinstance(piece, list)]
        limit = self.max_length or length_limit(self.note)
        segments = []
        for index, parts in enumerate(pieces):
            flags = self.flags
            if len(pieces) > 1 and _PLACEHOLDER.search(displayed(pieces[-1])):
                flags |= {SINGULAR if index == len(pieces) - 2 else PLURAL}
            segment = Segment.build(parts, f"line {self.line}")
            segments.append(
                replace(segment, context=self.key, is_software=True, flags=flags, note=self.note, max_length=limit)
            )
        return segments

    def translated(self, translations: Iterator[Translation]) -> list[Part]:
        """The value with the next translations in the place of its segments."""
        parts: list[Part] = []
        for piece in self._pieces():
            if isinstance(piece, list):
                translation = next(translations)
                parts += translation.segment.parts(translation.text)
            else:
                parts.append(piece)
        return join_texts(parts)

    def _pieces(self) -> Iterator[str | list[Part]]:
        """Text to copy, and the parts of each segment."""
        parts = _with_locked(self.parts, locked_words(self.note, self.text))
        forms = _between_bars(parts) if self.has_bars else [parts]
        ranges = [found[0] if (found := _RANGE.match(displayed(form[:1]))) else "" for form in forms]
        # In "{0} file|{0} files", the braces are a placeholder.
        has_ranges = len({each.strip() for each in ranges if each}) > 1
        for index, form in enumerate(forms):
            yield "|" * bool(index)
            if has_ranges and ranges[index]:
                yield ranges[index]
                form = [displayed(form[:1]).removeprefix(ranges[index]), *form[1:]]
            yield form


def _with_locked(parts: Sequence[Part], words: Sequence[str]) -> list[Part]:
    if not words:
        return list(parts)
    locked = re.compile(rf"(?<!\w)({'|'.join(map(re.escape, sorted(words, key=len, reverse=True)))})(?!\w)")
    return [piece for part in parts for piece in (with_codes(part, locked) if isinstance(part, str) else [part])]


def _between_bars(parts: Sequence[Part]) -> list[list[Part]]:
    if re.search(r"\{[^{}]*,\s*(?:plural|select\w*|choice)\s*,|(?m:^\s*\|)", displayed(parts)):
        return [list(parts)]
    forms: list[list[Part]] = [[]]
    for part in parts:
        if isinstance(part, str):
            done = 0
            for bar in (found for found in _BAR.finditer(part) if found[1]):
                forms[-1].append(part[done : bar.start()])
                forms.append([])
                done = bar.end()
            part = part[done:]
        forms[-1].append(part)
    return forms


def with_codes(text: str, pattern: re.Pattern[str]) -> list[Part]:
    """`text` with each match of the pattern's one group kept from translation."""
    return [Code(piece) if index % 2 else piece for index, piece in enumerate(pattern.split(text)) if piece]


def printf_flags(text: str, flag: str) -> frozenset[str]:
    """Only a string with a directive goes through the formatter, which wants its percent signs doubled."""
    return frozenset([flag] if _DIRECTIVE.search(text) else [])


def looks_like_plural(texts: Mapping[str, str]) -> bool:
    """For a format with no mark for plurals, where "step_one" and "step_two" are keys like any other."""
    is_counted = any(map(_PLACEHOLDER.search, texts.values()))
    return (
        "other" in texts
        and texts.keys() <= set(CATEGORIES)
        and (is_counted or texts.keys() - {"zero"} == {"one", "other"})
    )


def plural_categories(lang: str) -> list[str]:
    locale = cldr(lang)
    return [each for each in CATEGORIES if each == "other" or each in (locale.plural_form.tags if locale else ["one"])]


def count_flags(category: str) -> frozenset[str]:
    return frozenset((category, SINGULAR if category == "one" else PLURAL))


def plural_source(forms: Mapping[str, Entry], category: str, lang: str | None) -> Entry:
    """What the form of `category` is translated from, under the key of "other" or of the source's own form."""
    other = forms["other"]
    entry = forms.get(category, other)
    # "One file" will not do for a form that also serves 0, as in French, or 21, as in Russian.
    if category == "one" and lang and any(category_of(number, lang) == "one" for number in (0, 21)):
        counted = counted_singular(entry.text, other.text)
        if counted != entry.text:
            has_codes = any(isinstance(part, Code) for part in (*entry.parts, *other.parts))
            entry = replace(other, parts=other.parts if has_codes else [counted], line=entry.line)
    return replace(entry, flags=entry.flags | count_flags(category))
