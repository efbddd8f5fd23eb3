"""Turning a stretch of an outline into a sentence that the model can carry."""

import unicodedata
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

import regex

from ppnmt_cli.languages.casing import normal_case
from ppnmt_cli.languages.words import UNSPACED, is_in_word, is_unspaced, strip_accents
from ppnmt_cli.protect.alphabet import Alphabet, Vocabulary
from ppnmt_cli.protect.placeholders import AS_WORD, CLOSE, OPEN, POINT, SIGNS, STAND_IN, WRAP, Outline
from ppnmt_cli.protect.restore import Mask, Sentence
from ppnmt_cli.protect.spelling import Speller
from ppnmt_cli.protect.tags import Tag
from ppnmt_cli.segments import Range, Segment

Spare = Callable[[str], Iterable[Range]]

_TEXT, _LITERAL = "text", "literal"
_EXTENSIONS = (
    "txt|md|pdf|docx?|xlsx?|pptx?|csv|tsv|json|ya?ml|toml|xml|html?|css|js|ts|py|sh|cpp|h|exe|dll|so|ini|conf|cfg|log"
    "|zip|gz|tar|png|jpe?g|gif|svg|mp[34]|wav|pot?|tmx|xlf|php|java|bat|dat|bin|sql|db"
)
_CODE = regex.compile(
    r"(?<![\p{Latin}0-9_])(?:"
    # Names that a model would translate are masked.
    rf"(?P<name>(?:\*|[A-Za-z0-9_][\w./\\-]{{0,200}}?)\.(?:{_EXTENSIONS})(?:\.gz)?"
    r"|[A-Za-z_][\w.:]{0,80}+\(\)|(?<![^\s(\[|/'\"“‘])--(?:\[no-\])?[a-z][a-z0-9-]++(?:=[\w/-]++)?"
    r"|(?=[A-Za-z0-9.]{0,60}_)(?=_{0,2}[A-Za-z])[A-Za-z0-9_]++(?:\.\w++)*+"
    r"|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|0x[0-9A-Fa-f]++|(?=[a-f]*+\d++[a-f]++\d)[0-9a-f]{7,}+)"
    # Codes that it copies readily stay in view, and are required.
    r"|[@#][A-Za-z]\w++|[A-Za-z0-9-]{2,63}+(?:\.[a-z0-9-]{2,63}){0,3}\.(?:com|org|net|gov|edu|io)(?:/[\w/-]++)?"
    r"|v\d++(?:\.\d++)++|(?<!\.)\d{1,3}(?:\.\d{1,3}){3}(?!\.\d)"
    r"|(?![\d/.-]*+[A-Z/-]*+(?![A-Z0-9]))(?=[A-Z/-]{0,30}\d)(?=[A-Z0-9/-]{4})[A-Z0-9]++(?:[/-][A-Z0-9]++)*+"
    r"|(?=[A-Za-z]{1,8}\d{1,8}[A-Za-z]{1,8}\d)[A-Za-z0-9]{6,}+"
    r")(?![\p{Latin}0-9_])"
)
_MAY_HOLD_CODE = regex.compile(r"[\d_@#]|\.\w|\(\)|--")
_NUMBER_OR_SIGN = regex.compile(
    r"\p{Sc}\d++(?:[.,]\d++)*+(?:(?:bn|[kKmMB])\b)?"
    rf"|(?<![\p{{Latin}}\d])\d++(?:[.,:/-]\d++)*+(?!\p{{Latin}})|[{SIGNS}]++"
)
# A power goes with its unit, and a currency sign with its amount.
_TOKEN = regex.compile(
    rf"\p{{Latin}}{{1,2}}[²³]|(?:(?![{UNSPACED}])[\p{{L}}\p{{M}}\xad])++|\p{{Sc}}\d++(?:[.,]\d++)*+|.", regex.DOTALL
)
_ONLY_CODES = regex.compile(f"[{OPEN}{CLOSE}{POINT}]*+")
_WORDS = regex.compile(rf"\p{{L}}[\p{{L}}\p{{M}}]|\p{{L}}\W+\p{{L}}|(?=\p{{L}})[{UNSPACED}\p{{Hangul}}]")


class Fragment(NamedTuple):
    kind: str
    text: str
    start: int
    """Its position in the stretch."""


class Masker:
    def __init__(self, source_lang: str, target_lang: str, vocabulary: Vocabulary) -> None:
        self._lang, self._vocabulary = source_lang, vocabulary
        self._alphabet = Alphabet(vocabulary)
        self.speller = Speller(target_lang, self._alphabet)

    @cached_property
    def _names(self) -> list[str]:
        """One digit each, so that no mask is the beginning of another."""
        names = (letter + digit for letter in "XYZQWVKJ" for digit in "123456789")
        return list(filter(self._vocabulary.carries, names))

    def sentence(
        self, outline: Outline, span: Range, segment: Segment, spare: Spare | None, cautious: bool, is_cut: bool
    ) -> Sentence | None:
        """None if there is nothing to translate."""
        stretch = outline.text[span[0] : span[1]]
        if not _WORDS.search(stretch):
            return None
        recased = normal_case(stretch, self._lang)
        accented: dict[str, str] = {}
        parts = list(self._parts(stretch, recased.text, spare, cautious, accented))
        if not _WORDS.search("".join(part.text for part in parts if part.kind == _TEXT)):
            return None
        taken = stretch.upper().replace(" ", "") if len(parts) > 1 else ""
        draft = _Draft(outline, span, (name for name in self._names if name not in taken))
        draft.write(parts)
        all_caps = recased.shouted == ((0, len(stretch)),)
        shouted = [] if all_caps else [draft.locate(recased.text[start:end]) for start, end in recased.shouted]
        original = outline.expand(*span)
        return Sentence(
            source=segment.display(original),
            text=draft.text,
            required=(*(mask.name for mask in draft.masks), *draft.literals),
            spans=(*draft.spans, *filter(None, shouted)),
            original=original,
            masks=tuple(draft.masks),
            tags=tuple(draft.tags),
            all_caps=all_caps,
            fixed_case=recased.kept | {word for literal in draft.literals for word in regex.findall(r"\w+", literal)},
            accented=tuple(accented.items()),
            is_cut=is_cut,
            segment=segment,
            speller=self.speller,
        )

    def _parts(
        self, stretch: str, recased: str, spare: Spare | None, cautious: bool, accented: dict[str, str]
    ) -> Iterator[Fragment]:
        codes = list(_CODE.finditer(stretch)) if _MAY_HOLD_CODE.search(stretch) else []
        is_plain = not STAND_IN.search(stretch) and self._is_plain(recased)
        if is_plain and not codes and not cautious:
            yield Fragment(_TEXT, recased, 0)
            return
        spared = {at for start, end in spare(stretch) for at in range(start, end)} if spare else set()
        found = {each.start(): each for each in _NUMBER_OR_SIGN.finditer(stretch)} if cautious else {}
        found |= {code.start(): code for code in codes}
        position = 0
        while position < len(stretch):
            if (code := found.get(position)) and not spared.issuperset(range(*code.span())):
                stays = code.re is _CODE and not cautious and self._can_stay(code, codes)
                yield Fragment(_LITERAL if stays else AS_WORD, code[0], position)
                position = code.end()
            elif token := _TOKEN.match(recased, position):
                form = self._readable(token[0], position in spared, accented)
                if STAND_IN.match(token[0]):
                    yield Fragment(token[0], "", position)
                else:
                    yield (
                        Fragment(AS_WORD, stretch[position : token.end()], position)
                        if form is None
                        else Fragment(_TEXT, form, position)
                    )
                position = token.end()

    def _is_plain(self, text: str) -> bool:
        return all(self._alphabet.form_of(char) == char for char in set(text)) and unicodedata.is_normalized(
            "NFC", text
        )

    def _can_stay(self, code: regex.Match[str], codes: Iterable[regex.Match[str]]) -> bool:
        """The search counts a literal's occurrences, so it must not be part of anything else in the sentence."""
        literal = code[0]
        is_distinct = code.string.count(literal) == sum(other[0] == literal for other in codes)
        return not code["name"] and len(literal) <= 24 and is_distinct and self._vocabulary.carries(literal)

    def _readable(self, token: str, is_spared: bool, accented: dict[str, str]) -> str | None:
        """A word or symbol as the model can read it, or None if it needs a mask."""
        word = unicodedata.normalize("NFC", token)
        forms = [self._alphabet.form_of(char) for char in word]
        if None not in forms:
            return "".join(filter(None, forms))
        if is_spared and word != "<":
            return word
        # An ordinary word ("naïve") is still translated. A name is masked.
        if (
            word.islower()
            and len(word) > 3
            and (plain := strip_accents(word)).isascii()
            and self._alphabet.reads(plain)
        ):
            accented[plain] = word
            return plain
        return None


class _Draft:
    """Collects a sentence's text, masks and tags from left to right."""

    def __init__(self, outline: Outline, span: Range, names: Iterator[str]) -> None:
        self._outline, (self._start, self._end), self._names = outline, span, names
        self.text = ""
        self.masks: list[Mask] = []
        self.literals: list[str] = []
        self.tags: list[Tag] = []
        self.spans: list[Range] = []
        self._open: list[int] = []
        self._mask_end, self._tag_end = -1, 0

    def write(self, parts: list[Fragment]) -> None:
        for part in reversed(parts):
            if part.kind == CLOSE and self._outline.partners[self._start + part.start] < self._start:
                self._begin("")
        done, previous = 0, ""
        for part in parts:
            at = self._start + part.start
            if at < done:
                continue
            if part.kind in (_TEXT, _LITERAL):
                self._add_text(part)
            elif part.kind == AS_WORD:
                self._add_mask(part.text or self._outline.items[at], at, follows_mask=previous == AS_WORD)
            elif part.kind == CLOSE:
                self._finish(self._outline.items[at])
            elif part.kind == WRAP:
                self._add_wrap(self._outline.items[at])
            elif part.kind == POINT or self._encloses_no_text(at):
                done = self._outline.partners.get(at, at) + 1
                self._add_point(self._outline.expand(at, done), done)
            else:
                self._begin(self._outline.items[at])
            previous = part.kind
        while self._open:
            self._finish("")

    def locate(self, phrase: str) -> Range | None:
        start = self.text.find(phrase)
        return None if start < 0 else (start, start + len(phrase))

    def _encloses_no_text(self, at: int) -> bool:
        partner = self._outline.partners[at]
        return partner < self._end and bool(_ONLY_CODES.fullmatch(self._outline.text, at, partner))

    def _add_text(self, part: Fragment) -> None:
        if part.kind == _LITERAL:
            self.literals.append(part.text)
        if part.text[:1].isalnum():
            self._set_apart_from_mask(part.text[0])
        self.text += part.text

    def _set_apart_from_mask(self, following: str) -> None:
        if self._mask_end == len(self.text) and not is_unspaced(following):
            self.masks[-1] = self.masks[-1]._replace(joins_right=following)
            self.text += " "

    def _add_mask(self, original: str, at: int, follows_mask: bool) -> None:
        if follows_mask and self._mask_end == len(self.text):
            self.masks[-1] = self.masks[-1]._replace(original=self.masks[-1].original + original)
        elif name := next(self._names, None):
            joins = self.text[-1] if is_in_word(self.text[-1:]) else ""
            self.masks.append(Mask(name, original, joins_left=joins))
            self.text += f" {name}" if joins else name
            self._mask_end = len(self.text)
        else:
            # With no mask left that the vocabulary carries, alignment places it.
            self._add_point(original, at + 1)

    def _add_point(self, original: str, following: int) -> None:
        next_char = self._outline.text[following : following + 1]
        leads = next_char.isalnum() or next_char in (AS_WORD, OPEN)
        # The spaces before it go with it, unless an earlier tag lies among them.
        end = len(self.text) if leads else max(len(self.text.rstrip(" ")), self._tag_end)
        self.text, spaces = self.text[:end], self.text[end:]
        clings_forward = not spaces and (original in ("&", "_") or not self.text or self.text.endswith(" "))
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
