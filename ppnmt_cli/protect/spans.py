"""Protected spans, which are carried over as they are: names from code, codes, keywords and keys."""

from collections.abc import Iterable
from typing import NamedTuple

import regex

from ppnmt_cli.protect.alphabet import Vocabulary
from ppnmt_cli.protect.escapes import Escapes
from ppnmt_cli.protect.keyboard import find_keys, keycaps
from ppnmt_cli.protect.masked_text import MaskedText
from ppnmt_cli.protect.model_input import LITERAL, Fragment
from ppnmt_cli.protect.placeholders import AS_WORD, SIGNS
from ppnmt_cli.protect.program_words import find_program_words
from ppnmt_cli.protect.restore import Mask
from ppnmt_cli.segments import Segment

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
    r"|v\d++(?:\.\d++)++|(?<![.,])(?!\d{1,3}(?:\.\d{3})++(?!\.\d))\d{1,3}(?:\.\d{1,3}){2,3}(?!\.\d)"
    r"|(?![\d/.-]*+[A-Z/-]*+(?![A-Z0-9]))(?=[A-Z/-]{0,30}\d)(?=[A-Z0-9/-]{4})[A-Z0-9]++(?:[/-][A-Z0-9]++)*+"
    r"|(?=[A-Za-z]{1,8}\d{1,8}[A-Za-z]{1,8}\d)[A-Za-z0-9]{6,}+"
    r")(?![\p{Latin}0-9_])"
)
_MAY_HOLD_CODE = regex.compile(r"[\d_@#]|\.\w|\(\)|--")
_NUMBER_OR_SIGN = regex.compile(
    r"\p{Sc}\d++(?:[.,]\d++)*+(?:(?:bn|[kKmMB])\b)?"
    rf"|(?<![\p{{Latin}}\d])\d++(?:[.,:/-]\d++)*+(?!\p{{Latin}})|[{SIGNS}]++"
)


class ProtectedSpan(NamedTuple):
    fragment: Fragment
    end: int


class SpanFinder:
    def __init__(self, source_lang: str, keyboard_lang: str | None, vocabulary: Vocabulary) -> None:
        """Without a `keyboard_lang`, keys keep the source's names."""
        self._lang, self._keyboard_lang, self._vocabulary = source_lang, keyboard_lang, vocabulary

    def spans(self, own: MaskedText, segment: Segment, escapes: Escapes, cautious: bool) -> dict[int, ProtectedSpan]:
        """By their position in the sentence `own`."""
        stretch, spans = own.text, {}

        def add(start: int, end: int, kind: str = AS_WORD, text: str = "") -> None:
            spans[start] = ProtectedSpan(Fragment(kind, text or own.expand(start, end), start), end)

        for number in _NUMBER_OR_SIGN.finditer(stretch) if cautious else ():
            add(*number.span())
        codes = list(_CODE.finditer(stretch)) if _MAY_HOLD_CODE.search(stretch) else []
        for code in codes:
            add(*code.span(), LITERAL if not cautious and self._can_stay(code, codes) else AS_WORD)
        for start, end in find_program_words(stretch, self._lang, segment.is_software):
            if start not in spans or spans[start].end <= end:
                add(start, end)
        for start, end in find_keys(stretch, self._lang):
            add(start, end, text=keycaps(stretch[start:end], self._keyboard_lang) if self._keyboard_lang else "")
        for ampersand in regex.finditer("&", stretch) if escapes.doubles_ampersands else ():
            add(*ampersand.span(), LITERAL if self._vocabulary.carries("&") else AS_WORD)
        return spans

    def _can_stay(self, code: regex.Match[str], codes: Iterable[regex.Match[str]]) -> bool:
        """The search counts a literal's occurrences, so it must not be part of anything else in the sentence."""
        literal = code[0]
        is_distinct = code.string.count(literal) == sum(other[0] == literal for other in codes)
        return not code["name"] and len(literal) <= 24 and is_distinct and self._vocabulary.carries(literal)


def is_verbatim(mask: Mask) -> bool:
    """A number that was only masked to get it through is still localised, and "§" tells what its number is."""
    return bool(mask.quote) or not (_NUMBER_OR_SIGN.fullmatch(mask.original) or mask.original in ("§", "§§", "№"))
