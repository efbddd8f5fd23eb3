"""Finding what is not language: placeholders, tags, addresses, emoji and line breaks."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import regex

from ppnmt_cli.languages.words import UNSPACED, is_in_word
from ppnmt_cli.protect.wrapping import is_wrapped
from ppnmt_cli.segments import MARKER, Code, Range, Segment

# In a masked text, each protected item shrinks to one of these characters.
AS_WORD = "\ufffc"  # takes a word's place
OPEN, CLOSE = "\ufff9", "\ufffb"  # the halves of a pair
POINT = "\ufffa"  # sits between words
WRAP = "\r"  # a line break in the middle of a sentence
BREAK = "\n"  # ends a sentence
MASK_CHARACTER = regex.compile(f"[{AS_WORD}{OPEN}{CLOSE}{POINT}{WRAP}{BREAK}]")
SIGNS = ">=|*®©±×≤≥"
"""Symbols that no language puts into words. A model that can write them is trusted, and checked."""

_BLOCK_TAGS = r"(?i:br|hr|p|div|li|[uod]l|d[td]|t[rdh]|table|h[1-6]|blockquote|title|para|qt|html|body)"
_ATTRIBUTES = r"""(?:\s++[\w:.@-]++(?:\s*+=\s*+(?:"[^"<]*+"|'[^'<]*+'|[^\s<>"']++))?)*+\s*+"""
_SHORTCODE_ATTRIBUTES = (
    r"""(?:\s++[\w-]{1,40}+=(?:"[^"\n]{0,300}+"|'[^'\n]{0,300}+'|[^\s\[\]"']{1,300}+))++(?: \w{1,20}+)*+\s*+"""
)
_ADDRESS = rf"""[^\s<>"“”«»()\[\]`{UNSPACED}]"""
_ADDRESS_REST = rf"""(?:{_ADDRESS}|\({_ADDRESS}*+\)|\[{_ADDRESS}*+\])+(?<![.,;:!?'’…*])"""
_EDGE = rf"(?<![^\W{UNSPACED}])"
_NAME = rf"(?:[^\W{UNSPACED}]|[.~$%{{}}*@+-])"
_EMOJI = (
    r"(?:[\p{Extended_Pictographic}\p{Regional_Indicator}\p{Emoji_Modifier}✓✗✘☐☒](?<![©‼⁉↔])|[0-9#*]\ufe0f?\u20e3)"
    r"[\ufe0e\ufe0f\u200d\U000e0020-\U000e007f]*+"
)
_WIDTH = r"(?:\d{1,3}|\*(?:\d\d?\$)?)"
_PRINTF_TAIL = rf"[-+#0']{{0,3}}{_WIDTH}?(?:\.{_WIDTH})?(?:(?:hh|ll|[hlLzjt])(?=[diouxXfeg]))?[A-Za-z@]"
UNNUMBERED = regex.compile(rf"%%(*SKIP)(*FAIL)|%(?!\d+\$){_PRINTF_TAIL}|(?<!\{{)\{{(?:[:!][^{{}}]*)?\}}")
"""Placeholders that a program fills from left to right, so that their order matters."""

# Every pattern is anchored, bounded or stops at its own first character, which keeps the scan linear.
_WORD_PATTERNS = (
    r">>\w{1,20}<<|<<[\w.-]{1,60}>>|\[\[[\w.-]{1,60}\]\]|(?<!\w)@[A-Za-z_]\w{0,60}@(?!\w)",
    r"``[^`\n]{1,300}``|(?::[\w:+-]{1,40}:)?`[^`\n]{1,300}`_{0,2}",
    # reStructuredText's substitutions and footnotes, and the braces that MessageFormat quotes.
    r"(?<![\w|])\|\w[\w.-]{0,40}\|_{0,2}(?![\w|])|\[[#*\w-]{1,30}\]_(?!\w)|(?<!')'(?:[{}]{1,2}|#)'(?!')",
    rf"{_EDGE}(?:[A-Za-z][A-Za-z0-9+]{{1,15}}://|www\.|mailto:){_ADDRESS_REST}",
    r"(?<![A-Za-z0-9.+_%-])[\p{Latin}0-9.+_%-]{1,64}+@[\p{Latin}0-9-]{1,63}+(?:\.[\p{Latin}0-9-]{1,63}+)++",
    r"\{\{\{?[^{}\n]{0,200}\}\}\}?|\{%[^{}\n]{0,200}%\}|<%[^<>\n]{0,200}%>|<\?[^<>\n]{0,200}\?>",
    r"[$%#@]?\{(?:[^{}\s]{0,100}|\s?[\w.$-]{1,60}\s?(?:[,:|][^{}\n]{0,100})?)\}",
    rf"%(?:%|[A-Z_][A-Z0-9_]{{2,60}}%|<\w{{1,60}}>[a-z]?|\([\w. -]{{1,60}}\){_PRINTF_TAIL}|\d{{1,2}}\${_PRINTF_TAIL})",
    rf"(?!(?<=\d)%\p{{L}}{{2}})%(?:L\d\d?|{_PRINTF_TAIL}|\d\d?)",
    rf"{_EDGE}(?:[A-Za-z]:[\\/]|\\\\|HK[A-Z_]{{2,20}}\\)(?:[\w ()]{{1,40}}\\(?=\w))*+{_ADDRESS_REST}",
    rf"(?<![\w/.~<)\]%}}-])(?:~|\.\.?|\$\w{{1,60}})?/(?=\.?[A-Za-z_])(?:{_NAME}|/){{1,300}}(?<!\.)",
    r"(?<![\w*])\*\.[a-z0-9]{1,12}\b",
    r"\$\([^()\n]{1,100}\)|(?<![A-Za-z])\$[A-Za-z_][A-Za-z0-9_]*+\$?",
    r"(?<![\w:]):(?:[a-z_][a-z0-9_+-]{0,40}:|[+-]1:|100:|[a-z][a-z_]{1,40}\b)",
    r"&(?:[A-Za-z][\w.-]{0,30}|#\d{1,7}|#[xX][0-9A-Fa-f]{1,6});",
    r"\\u[0-9A-Fa-f]{4}|\\[A-Za-z]{2,30}+",
    rf"<(?:[=-]{{1,2}}>?|>|%{_PRINTF_TAIL}>)",
    MARKER.pattern,
    "[\ufff9-\ufffd]",
)
_LINK_TEXT, _LINK_TARGET = r"[^`<>\s][^`<>]{0,300}", r"\s<[^`<>\n]{1,300}>`_{0,2}"
_TEXT_ROLE = r":(?:guilabel|menuselection|dfn|emphasis|strong):`"
_DESTINATION = r"\]\((?:[^()\s]|\([^()\s]{0,80}\)){1,500}\)"
_ITEM = regex.compile(
    "|".join(
        (
            # For speed: no item begins inside a word, and each long lookbehind comes after a cheap lookahead.
            r"(?<=[a-z])[a-z]++(*SKIP)(*FAIL)",
            r"(?P<newline>(?:\r\n|[\n\r\v\f\x1c-\x1e\x85\u2028\u2029])[ \t]*+)",
            rf"(?P<separator>\t|(?<=\S) {{3,}}+(?=\S)|(?<= )[|•·¦](?= )|\\[nrt](?![a-z]{{2,30}}\{{)"
            r"|<style\b[^<>]{0,200}+>[^<]{0,5000}+</style>"
            rf"|</?{_BLOCK_TAGS}{_ATTRIBUTES}/?>)",
            # Links of reStructuredText and Markdown: their text is translated, and their target stays.
            rf"(?P<link>:[\w:+-]{{1,40}}:`(?={_LINK_TEXT}{_LINK_TARGET})|(?<![\w`])`(?={_LINK_TEXT}{_LINK_TARGET}(?<=_))"
            rf"|{_TEXT_ROLE}(?=[^`<>]{{1,300}}`)|(?<![\w\]])!?\[(?=[^\[\]\n]{{1,300}}{_DESTINATION}))",
            rf"(?P<target>(?=\s<)(?<=`{_LINK_TEXT}){_LINK_TARGET}|(?=`)(?<={_TEXT_ROLE}[^`<>]{{1,300}})`"
            rf"|(?=\])(?<=\[[^\[\]\n]{{1,300}}){_DESTINATION})",
            # "<5 and >" and "a<b or c>d" are comparisons.
            r"(?P<tag>(?!<(?:\d[\w.]*+|[A-Za-z])\s[\w\s.]*+>)"
            rf"<(?P<slash>/?)(?P<name>[A-Za-z0-9][A-Za-z0-9_:.-]{{0,60}}+){_ATTRIBUTES}/?>"
            # Shortcodes and BBCode. A bare name is one only where it is closed, or is no word: "[laughter]" is prose.
            rf"|\[(?P<slash>)(?P<name>[a-z][\w-]{{0,40}}+)(?:{_SHORTCODE_ATTRIBUTES}/?| ?/|(?<=\[[a-z\d-]+_[\w-]+))\]"
            r"|\[(?P<slash>/?)(?P<name>[bius]|url|color|size|quote|[\w-]{1,40}(?<=/[\w-]+)"
            r"|(?P<own>[\w-]{1,40}+)(?=.{1,500}?\[/(?P=own)\]))"
            r"(?:=[^\[\]\n]{1,300})?\]|(?<!\*)\*\*(?!\*))",
            r"(?P<emphasis>(?<![^\s(])(?P<mark>[*_])(?=\p{L}[\p{L} ,'’-]{0,80}(?<=\p{L})(?P=mark)(?![\w*]))"
            r"(?!\p{Lu}++_)"
            r"|(?=[*_])(?<=(?<![^\s(])(?P<mark>[*_])\p{L}[\p{L} ,'’-]{0,80})(?<=\p{L})(?<!_\p{Lu}+)(?P=mark)(?![\w*]))",
            f"(?P<word>{'|'.join(_WORD_PATTERNS)})",
            rf"(?P<emoji>(?:{_EMOJI})++)",
            # Comments, terminal colours and invisible marks.
            r"(?P<point><!--[^<>]*-->|\x1b\[[0-9;]{0,30}m|[\p{Cc}\p{Cf}\p{Cs}](?<![\xad\u200c\u200d]))",
        )
    )
)
_KINDS = {"newline": BREAK, "separator": BREAK, "emoji": POINT, "point": POINT}
_BREAKING_CODE = regex.compile(rf"\s+|[↵⏎⇥¶]\s*|</?(?:{_BLOCK_TAGS}|tab|lb)\b[^<>]*>\s*|<br\d+/>")
_POSITIONAL = regex.compile(r"(?<![\w$])\$\d(?![\d.,]?\d)|%[-_^][A-Za-z]")
"""A program's "$1" and "%-d", which prose would mean otherwise."""
# Plain prose, the common case, needs no scan.
_PROSE = regex.compile(r"(?:[\p{Lu}\p{Ll}\p{Lo}0-9,;!?'\"’‘“”()–—-]| (?!  )|[.:](?![\w+/\\-]))*+")


class Item(NamedTuple):
    start: int
    end: int
    kind: str
    tag: str = ""
    """A literal tag's name, with "/" before it for a closing one."""


def find_items(
    text: str, segment: Segment, lang: str, patterns: Sequence[regex.Pattern[str]], whole: Iterable[Range]
) -> list[Item]:
    """In order. The user's `patterns` and the `whole` ranges each count as one word."""
    patterns = [*patterns, _POSITIONAL] if segment.is_software else patterns
    words = [Item(start, end, AS_WORD) for start, end in whole]
    return list(_merge([*_find(text, segment, lang, patterns), *words]))


def _find(text: str, segment: Segment, lang: str, patterns: Sequence[regex.Pattern[str]]) -> Iterator[Item]:
    """A variable may be part of a larger item, such as a URL. No item reaches across any other code."""
    done = 0
    for marker in MARKER.finditer(text):
        if (kind := _kind_of(segment.code(marker[0]))) != AS_WORD:
            yield from _find_between(text, (done, marker.start()), patterns, segment.is_software, lang)
            yield Item(*marker.span(), kind)
            done = marker.end()
    yield from _find_between(text, (done, len(text)), patterns, segment.is_software, lang)


def _kind_of(code: Code) -> str:
    if code.kind != "standalone":
        return OPEN if code.kind == "open" else CLOSE
    if _BREAKING_CODE.fullmatch(code.display):
        return BREAK
    return AS_WORD if code.is_word else POINT


def _find_between(
    text: str, span: Range, patterns: Sequence[regex.Pattern[str]], is_software: bool, lang: str
) -> Iterator[Item]:
    start, end = span
    for pattern in patterns:
        yield from (Item(*found.span(), AS_WORD) for found in pattern.finditer(text, start, end) if found[0])
    if _PROSE.fullmatch(text, start, end):
        return
    for found in _ITEM.finditer(text, start, end):
        group, (first, last) = found.lastgroup or "word", found.span()
        kind, tag = _KINDS.get(group, AS_WORD), ""
        if group == "newline" and is_wrapped(text, first, last, is_software, lang):
            kind = WRAP
        elif group == "emoji" and is_in_word(text[first - 1 : first]) and is_in_word(text[last : last + 1]):
            kind = AS_WORD
        elif found[0] == "**" or group == "emphasis":
            tag = found[0] if text[last : last + 1].isalnum() else f"/{found[0]}"
        elif group in ("link", "target"):
            tag = "`" if group == "link" else "/`"
        elif group == "tag" and not found[0].endswith(("/>", "/]")):
            tag = found["slash"] + found["name"].lower()
        yield Item(first, last, kind, tag)


def _merge(items: list[Item]) -> Iterator[Item]:
    """In order, with overlapping items made one."""
    current = None
    for item in sorted(items, key=lambda item: (item.start, -item.end)):
        if current is None or item.start >= current.end:
            if current:
                yield current
            current = item
        elif item.end > current.end:
            current = Item(current.start, item.end, AS_WORD)
    if current:
        yield current
