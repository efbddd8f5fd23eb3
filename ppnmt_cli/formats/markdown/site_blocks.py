"""The blocks that MkDocs, MyST, MDX, Jekyll and Hugo add to Markdown, as rules for markdown-it.

A rule steps over the syntax, and gives tokens only for the prose in it.
"""

import re
from collections.abc import Callable

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock

MDX_STATEMENT = "mdx_statement"

_INDENTED = re.compile(r'(?:!!!|\?\?\?\+?) *[\w-][^"]*(?:"(.*)")? *|===[!+]{0,2} +"(.*)" *')
_DIRECTIVE = re.compile(r"(:{3,}|`{3,}|~{3,}) *\{([A-Za-z][\w:-]*)\} *(.*?) *")
_OPTION = re.compile(r":([\w-]+):(?: +(.*?))? *")
_TEXT_OPTIONS = {"alt", "caption", "title"}
_TITLED = {"admonition", "attention", "caution", "danger", "error", "hint", "important", "note", "seealso", "tip"}
_TITLED |= {"warning", "todo", "card", "dropdown", "grid-item-card", "tab-item", "tab", "margin", "sidebar", "topic"}
_TITLED |= {"rubric", "table", "list-table", "exercise"}
_HOLDS_PROSE = {*_TITLED, "figure", "image", "epigraph", "tab-set", "grid", "grid-item", "div", "container", "only"}
_HOLDS_PROSE |= {"versionadded", "versionchanged", "deprecated", "glossary"}
_HOLDS_CODE = re.compile(r"code.*|sourcecode|literalinclude|include|math|mermaid|graphviz|raw|toctree|eval-rst|auto.*")
_STATEMENT = re.compile(
    r"""import\s+(?:['"]|\{[^}]*$|(?:type\s+)?[\w$]*[\s,]*(?:\{[^}]*\}|\*\s+as\s+\w+)?\s*from\s+['"])"""
    r"|export\s+(?:[{*]|default\s+(?:function\b|[A-Z({\[])|(?:const|let|var)\s+[\w$]+\s*=|(?:async )?function\s+\w+\()"
)
_COMPONENT = re.compile(r"</?[A-Z][a-z][\w.]*(?=[\s/>]|$)")
_COMPONENT_TOKEN = re.compile(r""""[^"\n]*"|[{}>]""")
_CODE_TAG = re.compile(
    r"\{%-? *(highlight|comment|codeblock)\b.*%\} *|\{\{[<%] *(highlight|mermaid)\b.*[>%]\}\} *"
    r"|<(CodeBlock|Code|Pre|Script|Style)\b.*(?<!/)> *"
)
# A MyST target, an included snippet, and a module's API reference with its options.
_SYNTAX_LINE = re.compile(r"\([\w:.-]+\)= *|-+8<-+ +\S.*|::: +\w+(?:\.\w+)+ *")
_INTERRUPTS = ["paragraph", "reference", "blockquote", "list"]
_LONGEST_TAG = 200
"""In lines."""

_Rule = Callable[[StateBlock, int, int, bool], bool]


def site_plugin(parser: MarkdownIt) -> None:
    ruler = parser.block.ruler
    for rule in (_indented_block, _directive, _code_tag, _component, _syntax_line):
        ruler.before("fence", rule.__name__, _unless_code(rule), {"alt": _INTERRUPTS})
    ruler.before("fence", MDX_STATEMENT, _unless_code(_statement))


def _unless_code(rule: _Rule) -> _Rule:
    return lambda state, start, end, silent: not state.is_code_block(start) and rule(state, start, end, silent)


def _indented_block(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """MkDocs' admonitions and tabs, whose indented body is no code."""
    if not (found := _INDENTED.fullmatch(_line(state, start))):
        return False
    if not silent:
        _add_text(state, found[1] or found[2], start)
        _add_indented_body(state, start + 1, _dedent(state, start, start + 1, end))
    return True


def _directive(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """MyST's ":::{note}" and its twin with backticks, whose options come before the body."""
    found = _DIRECTIVE.fullmatch(_line(state, start))
    if not found or not (found[1][0] == ":" or found[2] in _HOLDS_PROSE):
        return False
    if silent:
        return True
    fence, name = found[1], found[2]
    stop = _first(state, start + 1, end, lambda line: line.startswith(fence) and not line.strip(fence[0] + " "))
    _add_text(state, found[3] if name in _TITLED else "", start)
    body = start + 1
    if body < stop and _line(state, body) == "---":
        body = _first(state, body + 1, stop, lambda line: line == "---") + 1
    while body < stop and (option := _OPTION.fullmatch(_line(state, body))):
        _add_text(state, option[2] if option[1] in _TEXT_OPTIONS else "", body)
        body += 1
    if not _HOLDS_CODE.fullmatch(name):
        _add_body(state, body, stop)
    state.line = min(stop + 1, end)
    return True


def _statement(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """MDX's import and export, up to a blank line outside any braces."""
    if state.level or not _STATEMENT.match(_line(state, start)):
        return False
    stop, depth = start, 0
    while stop < end and (depth > 0 or _line(state, stop)):
        depth += _line(state, stop).count("{") - _line(state, stop).count("}")
        stop += 1
    state.push(MDX_STATEMENT, "", 0)
    state.line = stop if depth <= 0 else _first(state, start, end, lambda line: not line)
    return True


def _component(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A JSX tag on lines of its own. Unlike after HTML, what follows it is Markdown at once."""
    if not _COMPONENT.match(_line(state, start)):
        return False
    depth = 0
    for number in range(start, min(end, start + _LONGEST_TAG)):
        line = _line(state, number)
        for token in _COMPONENT_TOKEN.finditer(line):
            depth += (token[0] == "{") - (token[0] == "}")
            if token[0] != ">" or depth:
                continue
            if line[token.end() :].strip():
                return False
            if not silent:
                tag = state.push("component", "", 0)
                tag.content, tag.map = "\n".join(_line(state, at) for at in range(start, number + 1)), [start, number]
                _add_indented_body(state, number + 1, _dedent(state, start, number + 1, end))
            return True
    return False


def _code_tag(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Code between the tags of Jekyll, Hugo or MDX."""
    if not (found := _CODE_TAG.fullmatch(_line(state, start))):
        return False
    closing = re.compile(rf"(?:end|/ ?){found[1] or found[2] or found[3]}\b")
    stop = _first(state, start, end, lambda line: bool(closing.search(line)))
    if not silent and stop < end:
        state.line = stop + 1
    return stop < end


def _syntax_line(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    if not _SYNTAX_LINE.fullmatch(_line(state, start)):
        return False
    if not silent:
        state.line = _dedent(state, start, start + 1, end)
    return True


def _line(state: StateBlock, number: int) -> str:
    return state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]]


def _first(state: StateBlock, start: int, end: int, is_wanted: Callable[[str], bool]) -> int:
    return next((number for number in range(start, end) if is_wanted(_line(state, number))), end)


def _dedent(state: StateBlock, opener: int, start: int, end: int) -> int:
    """The first line from `start` that is indented no further than `opener`."""
    return next((at for at in range(start, end) if _line(state, at) and state.sCount[at] <= state.sCount[opener]), end)


def _add_text(state: StateBlock, text: str | None, number: int) -> None:
    if text:
        token = state.push("inline", "", 0)
        token.content, token.map, token.children = text, [number, number + 1], []


def _add_indented_body(state: StateBlock, start: int, stop: int) -> None:
    outer = state.blkIndent
    state.blkIndent = min((state.sCount[at] for at in range(start, stop) if _line(state, at)), default=outer)
    _add_body(state, start, stop)
    state.blkIndent, state.line = outer, stop


def _add_body(state: StateBlock, start: int, stop: int) -> None:
    last, state.lineMax = state.lineMax, stop
    state.push("site_block_open", "", 1)
    while start < stop:
        # The parser gives up at a line that is indented less than the block.
        state.md.block.tokenize(state, start, stop)
        start = max(state.line, start + 1)
    state.push("site_block_close", "", -1)
    state.lineMax = last
