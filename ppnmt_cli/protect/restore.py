"""A sentence as the model gets it, and the way back from the model's output."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, repeat
from typing import NamedTuple

from ppnmt_cli.languages.casing import capitalise, is_usually_small
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.words import is_in_word, is_unspaced
from ppnmt_cli.protect.alphabet import PLAIN_FORMS
from ppnmt_cli.protect.finishing import Finishing
from ppnmt_cli.protect.icu import find_messages
from ppnmt_cli.protect.placeholders import UNNUMBERED
from ppnmt_cli.protect.spelling import UNKNOWN, Speller
from ppnmt_cli.protect.tags import Tag, place_tags
from ppnmt_cli.segments import MARKER, Check, Finding, Range, Segment

_LINE_BREAK = re.compile("[\n\r\v\f\x1c-\x1e\x85\u2028\u2029]")
_ADDRESS = re.compile(r"[/\\]\S*[\w/]$|\w@\w|^www\.")
_LIKE_A_MASK = re.compile(r"\b[XYZ]\d\b")
_PLURAL = r" \p{Ll}+(?&plural_ending)\b"
_INITIAL = re.compile(r"\W*\w")
_QUOTE_BEFORE = re.compile(r"(?:« |[\"'“”„‘’‚«»])$")
_QUOTE_AFTER = re.compile(r"^(?: »|[\"'“”‘’«»])")


class Mask(NamedTuple):
    name: str
    original: str
    joins_left: str = ""
    joins_right: str = ""
    """The character that touches it on that side, from which a space was put in to set the mask apart."""
    quote: str = ""
    """The mark that stands on both sides of it, whatever the model or the locale would write."""

    @property
    def is_count(self) -> bool:
        return self.name.isdigit()

    @property
    def quoted(self) -> str:
        return self.quote + self.original + self.quote


class Restored(NamedTuple):
    text: str
    findings: tuple[Finding, ...] = ()


@dataclass(frozen=True)
class Sentence:
    source: str
    """As a reader sees it."""
    text: str
    """What the model is given."""
    required: tuple[str, ...]
    """The masks and literals that the output must hold, each as often as it is listed."""
    spans: tuple[Range, ...]
    """Ranges of `text` whose place in the output `restore` needs: tagged words, codes, then phrases in capitals."""
    original: str
    """The sentence in the segment's own text."""
    masks: tuple[Mask, ...]
    tags: tuple[Tag, ...]
    all_caps: bool
    fixed_case: frozenset[str]
    accented: tuple[tuple[str, str], ...]
    """Words that the model is given without their accents, and their spelling."""
    is_cut: bool
    """Whether it is a clause of a longer sentence, which goes on after it."""
    begins_small: bool
    """Whether the model is given a capital that the source lacks."""
    segment: Segment = field(compare=False, repr=False)
    speller: Speller = field(compare=False, repr=False)
    finishing: Finishing = field(compare=False, repr=False)

    def restore(self, output: str, spans: Sequence[Range | None] = (), preferred: Iterable[str] = ()) -> Restored:
        """Undo the protection. `spans` says where each of `self.spans` lies in `output`; None is unknown."""
        preferred = tuple(preferred)
        if output == self.text and tuple(spans) == self.spans and not self.finishing.typography:
            return Restored(self.original)
        output = MARKER.sub(UNKNOWN, _LINE_BREAK.sub(" ", output))
        # Words that are aligned to punctuation alone have no known place.
        given = [
            None if span and _has_word(self.text, own) and not _has_word(output, span) else span
            for own, span in zip(self.spans, chain(spans, repeat(None)), strict=False)
        ]
        # A drop cap belongs to the sentence's first letter, whatever word that begins.
        if (old := _INITIAL.match(self.text)) and (new := _INITIAL.match(output)):
            is_cut = is_in_word(self.text[old.end() : old.end() + 1])
            given = [
                new.span() if is_cut and own == old.span() else span
                for own, span in zip(self.spans, given, strict=True)
            ]
        ranges = [span or self._guess(own, output) for span, own in zip(given, self.spans, strict=True)]

        # One cell for each character of the output, so that positions hold through every change.
        cells = list(output)
        findings = list(self._respell(cells, output, preferred))
        for start, end in [(0, len(output))] if self.all_caps else ranges[len(self.tags) :]:
            capitalise(cells, output, start, end, self.fixed_case, self.speller.lang)
        if self.begins_small and is_usually_small(output.partition(" ")[0], self.speller.lang):
            cells[0] = cells[0].lower()
        missing = self._unmask(cells, output, findings) + self._missing_literals(output)
        self._keep_open(cells, output)
        if self.tags:
            findings += self._insert_tags(cells, output, ranges[: len(self.tags)], given)
        findings += (self._finding("{} was lost, and is added at the end", original) for original in missing)
        findings += self._doubts(output)
        text = self.finishing.apply("".join(cells), preferred, lost=missing)
        return Restored(text, tuple(findings))

    def unmasked(self, text: str) -> str:
        """Words of a draft as the reader sees them. A count's mask is a number, and cannot be told from any other."""
        shown = {mask.name: self.segment.display(mask.original) for mask in self.masks if not mask.is_count}
        return re.sub(r"\w+", lambda word: shown.get(word[0], word[0]), text)

    def _finding(self, message: str, original: str) -> Finding:
        return Finding(Check.PLACEHOLDER, message.format(f"“{self.segment.display(original)}”"))

    def _guess(self, span: Range, output: str) -> Range:
        """The words at the same share of the sentence's length."""
        start, end = (position * len(output) // len(self.text) for position in span)
        return output.rfind(" ", 0, start) + 1, (output + " ").find(" ", end)

    def _respell(self, cells: list[str], output: str, preferred: Iterable[str]) -> Iterator[Finding]:
        for plain, spelling in self.accented:
            for word in re.finditer(rf"\b{re.escape(plain)}\b", output):
                _replace(cells, word.span(), spelling)
        for span, spelling in self.speller.repairs(output, self.source, preferred):
            _replace(cells, span, spelling)
            if UNKNOWN in spelling:
                yield Finding(Check.LETTER, f"the model could not write a character of “{spelling}”")

    def _unmask(self, cells: list[str], output: str, findings: list[Finding]) -> list[str]:
        """Put the originals in the place of their masks, and return those that have no place."""
        places: dict[Mask, Range] = {}
        for mask in self.masks:
            found = _find_mask(mask, output)
            if found:
                places[mask] = found[0].span()
            for again in found[1:]:
                _replace(cells, again.span(), "")
                findings.append(self._finding("{} came back more than once; the first is kept", mask.original))
        originals = self._in_filling_order(places, findings)
        for mask, (own_start, own_end) in places.items():
            start, end = own_start, own_end
            # A mask that has moved must not be glued to its new neighbour. One at the sentence's edge has not moved.
            before, _, after = self.text.partition(mask.name)
            left = mask.joins_left if _has_letters(after + output[end:]) else ""
            right = mask.joins_right if _has_letters(before + output[:start]) else ""
            if mask.joins_left and output.endswith(f"{left} ", 0, start) and cells[start - 1] == " ":
                start -= 1
            if mask.joins_right and output.startswith(f" {right}", end) and cells[end] == " ":
                end += 1
            if mask.quote:
                start -= len(_match(_QUOTE_BEFORE, output[:start]))
                end += len(_match(_QUOTE_AFTER, output[end:]))
            _replace(cells, (start, end), "")
            cells[own_start] = mask.quote + originals[mask] + mask.quote
            if end == own_end:
                _set_apart(cells, output, end, originals[mask])
        return [originals[mask] for mask in self.masks if mask not in places]

    def _in_filling_order(self, places: dict[Mask, Range], findings: list[Finding]) -> dict[Mask, str]:
        """A program fills "%s" and "%d" from left to right, and may crash if they change places."""
        ordered = [mask for mask in self.masks if UNNUMBERED.search(mask.original)]
        moved = sorted(ordered, key=lambda mask: (mask not in places, places.get(mask)))
        if moved != ordered and all(mask in places for mask in ordered):
            message = "{} must keep its turn, but the translation reorders the values: number the placeholders"
            findings.append(self._finding(message, ordered[0].original))
        swapped = {place: mask.original for place, mask in zip(moved, ordered, strict=True)}
        return {mask: swapped.get(mask, mask.original) for mask in self.masks}

    def _doubts(self, output: str) -> Iterator[Finding]:
        for name in dict.fromkeys(_LIKE_A_MASK.findall(output) if self.masks else ()):
            if name not in self.text:
                yield self._finding("the model made up the placeholder {}", name)
        for mask in self.masks:
            if any(find_messages(mask.original)):
                yield self._finding("the branches of {} were translated apart from their sentence", mask.original)
            following = self.text.partition(mask.name)[2]
            has_noun = mask.is_count and language(self.finishing.source_lang).pattern(_PLURAL).match(following)
            if has_noun and re.search(rf"[^\W\d] {mask.name}[.!?]?$", output):
                yield self._finding("{} no longer stands before the word that it counts", mask.original)

    def _missing_literals(self, output: str) -> list[str]:
        literals = Counter(self.required) - Counter(mask.name for mask in self.masks)
        return [literal for literal, count in literals.items() for _ in range(count - output.count(literal))]

    def _keep_open(self, cells: list[str], output: str) -> None:
        """Models close a clause with a full stop, although its sentence goes on."""
        if not self.is_cut or not output or self.text[-1] in ".!?":
            return
        mark = PLAIN_FORMS.get(self.text[-1], self.text[-1])
        mark = mark if mark in ",;:" else ""
        if cells[-1] == ".":
            cells[-1] = mark
        elif not unicodedata.category(output[-1]).startswith("P") and not is_unspaced(output[-1]):
            cells[-1] += mark

    def _insert_tags(
        self, cells: list[str], output: str, ranges: Sequence[Range], given: Sequence[Range | None]
    ) -> list[Finding]:
        # Lines are broken again at the same shares of the length, which keeps them as even as they were.
        ranges = list(ranges)
        for index, (tag, (start, end)) in enumerate(zip(self.tags, self.spans, strict=False)):
            if tag.kind == "wrap":
                position = start * len(output) // len(self.text)
                ranges[index] = position, position
            # A count stays inside the tags of the noun that it counts.
            for mask in (mask for mask in self.masks if mask.is_count and _find_mask(mask, self.text[start:end])):
                for found in _find_mask(mask, output[: ranges[index][0]])[-1:]:
                    ranges[index] = found.start(), ranges[index][1]
        placed, empty = place_tags(self.tags, ranges, output)
        wraps = {tag.opening for tag in self.tags if tag.kind == "wrap"}
        cells.append("")
        for position, text in reversed(placed):
            cells[position] = text + cells[position]
        for position, text in placed:
            if text in wraps and position:
                cells[position - 1] = cells[position - 1].removesuffix(" ")
        return [
            self._finding("check which words {} encloses", tag.opening or tag.closing)
            for index, tag in enumerate(self.tags)
            if tag.kind == "pair" and (given[index] is None or index in empty)
        ]


def _find_mask(mask: Mask, output: str) -> list[re.Match[str]]:
    if mask.is_count:
        return list(re.finditer(rf"(?<![\dA-Z]){mask.name}(?!\d)", output))
    exact = list(re.finditer(rf"{mask.name}(?!\d)", output))
    return exact or list(re.finditer(rf"(?i)(?<![a-z]){mask.name[0]} ?{mask.name[1]}(?!\d)", output))


def _match(pattern: re.Pattern[str], text: str) -> str:
    found = pattern.search(text)
    return found[0] if found else ""


def _has_word(text: str, span: Range) -> bool:
    return _has_letters(text[span[0] : span[1]])


def _has_letters(text: str) -> bool:
    return any(map(str.isalnum, text))


def _set_apart(cells: list[str], output: str, end: int, original: str) -> None:
    """An ending would rename a variable ("$HOMEs"), and a compound would break a link ("example.org/faq-Seite")."""
    following = output[end : end + 2]
    if following[:1] == cells[min(end, len(cells) - 1)] == "-" and following[1:].isalnum():
        cells[end] = " " if _ADDRESS.search(original) else "-"
    elif is_in_word(following[:1]) and original[-1].isalnum() and not original.isalpha():
        cells[end] = " " + cells[end]


def _replace(cells: list[str], span: Range, text: str) -> None:
    start, end = span
    last = end - start - 1
    cells[start:end] = [*(text[index : index + 1] for index in range(last)), text[last:]]
