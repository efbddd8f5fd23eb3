"""A sentence's text for the model, with its masks and tags, collected from left to right."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import regex

from ppnmt_cli.languages.words import is_in_word, is_unspaced
from ppnmt_cli.protect.masked_text import MaskedText
from ppnmt_cli.protect.placeholders import AS_WORD, CLOSE, OPEN, POINT, WRAP
from ppnmt_cli.protect.restore import Mask
from ppnmt_cli.protect.tags import Tag
from ppnmt_cli.segments import Range

TEXT, LITERAL = "text", "literal"
_ONLY_CODES = regex.compile(f"[{OPEN}{CLOSE}{POINT}]*+")


class Fragment(NamedTuple):
    kind: str
    text: str
    start: int
    """Its position in the sentence's masked text."""


class ModelInput:
    def __init__(self, masked: MaskedText, names: Iterator[str], own_names: Mapping[int, str]) -> None:
        """`masked` is one sentence's. `own_names` has the masks of its counts and keys, by position."""
        self._masked, self._names, self._own_names = masked, names, own_names
        self.text = ""
        self.masks: list[Mask] = []
        self.literals: list[str] = []
        self.tags: list[Tag] = []
        self.spans: list[Range] = []
        self._open: list[int] = []
        self._mask_end, self._tag_end = -1, 0

    def write(self, parts: list[Fragment]) -> None:
        for part in reversed(parts):
            if part.kind == CLOSE and self._masked.partners[part.start] < 0:
                self._begin("")
        done, previous = 0, ""
        for part in parts:
            at = part.start
            if at < done:
                continue
            if part.kind in (TEXT, LITERAL):
                self._add_text(part)
            elif part.kind == AS_WORD:
                self._add_mask(part.text or self._masked.items[at], at, follows_mask=previous == AS_WORD)
            elif part.kind == CLOSE:
                self._finish(self._masked.items[at])
            elif part.kind == WRAP:
                self._add_wrap(self._masked.items[at])
            elif part.kind == POINT or self._encloses_no_text(at):
                done = self._masked.partners.get(at, at) + 1
                self._add_point(self._masked.expand(at, done), done)
            else:
                self._begin(self._masked.items[at])
            previous = part.kind
        while self._open:
            self._finish("")

    def locate(self, phrase: str) -> Range | None:
        start = self.text.find(phrase)
        return None if start < 0 else (start, start + len(phrase))

    def _encloses_no_text(self, at: int) -> bool:
        partner = self._masked.partners[at]
        return partner < len(self._masked.text) and bool(_ONLY_CODES.fullmatch(self._masked.text, at, partner))

    def _add_text(self, part: Fragment) -> None:
        if part.kind == LITERAL:
            self.literals.append(part.text)
        if part.text[:1].isalnum():
            self._set_apart_from_mask(part.text[0])
        self.text += part.text

    def _set_apart_from_mask(self, following: str) -> None:
        if self._mask_end == len(self.text) and not is_unspaced(following) and not self.masks[-1].is_count:
            self.masks[-1] = self.masks[-1]._replace(joins_right=following)
            self.text += " "

    def _add_mask(self, original: str, at: int, follows_mask: bool) -> None:
        if follows_mask and self._mask_end == len(self.text):
            self.masks[-1] = self.masks[-1]._replace(original=self.masks[-1].original + original)
        elif name := self._own_names.get(at) or next(self._names, None):
            joins = self.text[-1] if is_in_word(self.text[-1:]) else ""
            self.masks.append(Mask(name, original, joins_left=joins))
            self.text += f" {name}" if joins else name
            self._mask_end = len(self.text)
        else:
            # With no mask left that the vocabulary carries, alignment places it.
            self._add_point(original, at + 1)

    def _add_point(self, original: str, following: int) -> None:
        next_char = self._masked.text[following : following + 1]
        leads = next_char.isalnum() or next_char in (AS_WORD, OPEN)
        # The spaces before it go with it, unless an earlier tag lies among them.
        end = len(self.text) if leads else max(len(self.text.rstrip(" ")), self._tag_end)
        self.text, spaces = self.text[:end], self.text[end:]
        clings_forward = not spaces and (not self.text or self.text.endswith(" "))
        original = spaces + original
        self._add_tag(Tag(original, kind="before" if clings_forward else "after"))

    def _add_wrap(self, original: str) -> None:
        if self.text.endswith(" "):
            original = " " + original
        else:
            self.text += " "
        self._add_tag(Tag(original, kind="wrap"))

    def _add_tag(self, tag: Tag) -> None:
        self.tags.append(tag._replace(parent=self._open[-1] if self._open else -1))
        self.spans.append((len(self.text), len(self.text)))
        self._tag_end = len(self.text)

    def _begin(self, opening: str) -> None:
        self._add_tag(Tag(opening))
        self._open.append(len(self.tags) - 1)

    def _finish(self, closing: str) -> None:
        index = self._open.pop()
        self.tags[index] = self.tags[index]._replace(closing=closing)
        self.spans[index] = self.spans[index][0], len(self.text)
        self._tag_end = len(self.text)
