"""Where things stand in a Markdown source. markdown-it does the parsing, but gives places only as line numbers."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin

from ppnmt_cli.errors import UserError
from ppnmt_cli.formats.markdown.site_blocks import MDX_STATEMENT, site_plugin
from ppnmt_cli.formats.splice import TEMPLATE, Excerpt

# After a blank line, only a key shows that the dashes are no horizontal rule.
_FRONT_MATTER = re.compile(
    r"(---|\+\+\+)[ \t]*(?=(?:\r\n?|\n)(?:[ \t]*\S|\s*[\w-]+ ?[:=])).*?[\r\n](?:\1|\.\.\.)[ \t]*(?=[\r\n]|\Z)",
    re.DOTALL,
)
MAX_DEPTH = 100
"""Of lists and quotations. The parser counts a list and its item as two levels, and skips what lies deeper."""
_MAX_LEVEL = 2 * MAX_DEPTH + 1
_KINDS = {"html_block": "html", "component": "component", "inline": "text"}
_Rule = Callable[[StateInline, bool], bool]


class Block(NamedTuple):
    kind: str
    """ "html", "component", "cell", "heading", "text", or "definition" for the target of reference links."""
    excerpt: Excerpt


class Inline(NamedTuple):
    token: Token
    start: int
    end: int
    label_end: int = 0
    """For a link or an image, where its closing bracket stands."""


class Syntax:
    def __init__(self, source: str, line_starts: Sequence[int], name: str) -> None:
        self._source, self._starts = source, [*line_starts, len(source)]
        self._env: dict[str, Any] = {}
        if front_matter := _FRONT_MATTER.match(source):
            source = re.sub(r"[^\r\n]", " ", front_matter[0]) + source[front_matter.end() :]
        self._tokens = _parser().parse(source, self._env)
        if name.lower().endswith(".mdx") or any(token.type == MDX_STATEMENT for token in self._tokens):
            self._env = {}
            self._tokens = _parser(is_mdx=True).parse(source, self._env)
        for token in self._tokens:
            if token.nesting > 0 and token.level + 1 >= _MAX_LEVEL and token.type != "paragraph_open":
                line = token.map[0] + 1 if token.map else None
                cause = f"lists or quotations are nested over {MAX_DEPTH} deep"
                raise UserError(cause, mend="Flatten them.", file=name, line=line)

    def blocks(self) -> Iterator[Block]:
        cursor = 0
        for previous, token in zip([None, *self._tokens], self._tokens, strict=False):
            opener = previous.type if previous else ""
            if token.map is None or token.type not in _KINDS:
                continue
            if opener in ("th_open", "td_open"):
                if excerpt := self._cell(token.content, max(cursor, self._starts[token.map[0]])):
                    cursor = excerpt.offsets[-1]
                    yield Block("cell", excerpt)
            elif excerpt := self._lines(token.content.rstrip("\n"), token.map[0]):
                yield Block("heading" if opener == "heading_open" else _KINDS[token.type], excerpt)
        for reference in self._env.get("references", {}).values():
            if reference["title"]:
                start, end = (self._starts[line] for line in reference["map"])
                yield Block("definition", Excerpt(self._source[start:end], range(start, end + 1)))

    def inlines(self, text: str) -> list[Inline]:
        """The inline markup of a block's text, in no particular order."""
        tokens: list[Token] = []
        found: list[Inline] = []
        # Site generators fill their tags in first, so a link's target may hold one, spaces and all.
        text = TEMPLATE.sub(lambda tag: "x" * len(tag[0]), text)
        _parser().inline.parse(text, _parser(), self._env | {"root": tokens, "found": found}, tokens)
        return [_whole_delimiter(inline) for inline in found if inline.token.type != "text"]

    def _line(self, number: int) -> str:
        return self._source[self._starts[number] : self._starts[number + 1]].rstrip("\r\n")

    def _lines(self, content: str, first: int) -> Excerpt | None:
        """Each line end takes in the next line's prefix, so that copying it keeps the text in its quote or list."""
        offsets: list[int] = []
        for number, line in enumerate(content.split("\n"), first):
            words, own = line.lstrip(" \t"), self._line(number)
            if (column := own.rfind(words)) < 0:
                return None
            start = self._starts[number] + column
            offsets += [start] * (len(line) - len(words))
            offsets += range(start, start + len(words) + 1)
        return Excerpt(content, offsets)

    def _cell(self, content: str, cursor: int) -> Excerpt | None:
        if not content or (start := self._source.find(content.replace("|", r"\|"), cursor)) < 0:
            return None
        offsets = [start]
        for char in content:
            offsets.append(offsets[-1] + 1 + (char == "|"))
        return Excerpt(content, offsets)


def _whole_delimiter(inline: Inline) -> Inline:
    """markdown-it keeps only the inner half of "**"."""
    kind = inline.token.type
    return inline._replace(start=inline.start - (kind == "strong_open"), end=inline.end + (kind == "strong_close"))


@cache
def _parser(is_mdx: bool = False) -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": _MAX_LEVEL}).enable(["table", "strikethrough"]).disable("inline")
    parser.use(footnote_plugin, inline=False, move_to_end=False, always_match_refs=True)
    parser.use(dollarmath_plugin, allow_space=False, allow_digits=False, double_inline=True)
    parser.use(site_plugin).use(deflist_plugin)
    # In MDX, indented text is prose.
    parser.disable(["code"] if is_mdx else [])
    # Nothing is rendered, and a link that is refused would be translated as text.
    parser.validateLink = lambda url: True  # type: ignore[method-assign]
    ruler = parser.inline.ruler
    for name, rule in list(zip(ruler.get_active_rules(), ruler.getRules(""), strict=True)):
        if name not in ("text", "newline", "escape", "entity"):
            ruler.at(name, _noting_places(name, rule))
    return parser


def _noting_places(name: str, rule: _Rule) -> _Rule:
    def run(state: StateInline, silent: bool) -> bool:
        start, count, has_pending = state.pos, len(state.tokens), bool(state.pending)
        if not rule(state, silent):
            return False
        added = state.tokens[count + has_pending :]
        if silent or not added or state.tokens is not state.env["root"]:
            return True
        found: list[Inline] = state.env["found"]
        if name in ("emphasis", "strikethrough"):
            # These are text for now, and become markup if they find a partner.
            for token in added:
                found.append(Inline(token, start, start + len(token.content)))
                start += len(token.content)
        elif name in ("link", "image"):
            label_end = state.md.helpers.parseLinkLabel(state, start + (name == "image"))
            found.append(Inline(added[0], start, state.pos, label_end))
        else:
            found.append(Inline(added[0], start, state.pos))
        return True

    return run
