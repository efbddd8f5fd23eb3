"""ICU's plural and select messages, and Java's choice: finding them, and giving them the branches a target needs."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from math import prod
from typing import NamedTuple

from ppnmt_cli.languages.language import language
from ppnmt_cli.protect.counts import CATEGORIES, category_of
from ppnmt_cli.replacements import replaced
from ppnmt_cli.segments import MARKER, Range

_HEAD = re.compile(r"\{\s*+([\w.]++)\s*+,\s*+(plural|selectordinal|select|choice)\s*+,(\s*+offset:\s*+\d++)?")
_SELECTOR = re.compile(r"\s*+(=?[\w.-]++)\s*+\{")
_LIMIT = re.compile(r"\s*+(-?[\d.∞]++)\s*+([#<≤])")
_ARGUMENT = re.compile(r"\{\s*+([\w.]++)\s*+[,}]")
_TAIL = re.compile(r"\s*+\}")

_MOST_BRACES = 400
"""A bound on the product of the braces in a sentence's messages, and so on the branches that hoisting makes."""
COUNT = "{count}"
"""A plural's number in a reading, however the message spells it."""
_HASH = re.compile(r"(?<![&'])#")
_ONE = r"\b(?i:(?&one))(?= \p{L})"


class Message(NamedTuple):
    start: int
    end: int
    argument: str
    kind: str
    has_offset: bool
    selectors: list[str]
    branches: list[tuple[int, int]]

    @property
    def counts(self) -> bool:
        """Whether `#` in a branch stands for the number."""
        return self.kind in ("plural", "selectordinal")


def find_messages(text: str) -> Iterator[Message]:
    """The outermost well-formed messages."""
    if "{" not in text or not _HEAD.search(text):
        return
    closing, done = _closing_braces(text), 0
    for head in _HEAD.finditer(text):
        if head.start() < done:
            continue
        if head[2] == "choice":
            if (end := closing.get(head.start())) and (choice := _choice(text, head, end, closing)):
                done = choice.end
                yield choice
            continue
        selectors, branches, position = [], [], head.end()
        while (selector := _SELECTOR.match(text, position)) and (end := closing.get(selector.end() - 1)):
            selectors.append(selector[1])
            branches.append((selector.end(), end))
            position = end + 1
        if branches and (tail := _TAIL.match(text, position)):
            done = tail.end()
            yield Message(head.start(), done, head[1], head[2], bool(head[3]), selectors, branches)


def _choice(text: str, head: re.Match[str], end: int, closing: dict[int, int]) -> Message | None:
    """{0,choice,0#no files|1#one file|1<{0} files}, whose selectors are given as ICU would name them."""
    selectors, branches, position = [], [], head.end()
    while position <= end:
        if not (limit := _LIMIT.match(text, position, end)):
            return None
        position = limit.end()
        while position < end and text[position] != "|":
            position = closing.get(position, position) + 1
        selectors.append("other" if limit[2] == "<" else f"={limit[1]}")
        branches.append((limit.end(), position))
        position += 1
    return Message(head.start(), end + 1, head[1], "choice", False, selectors, branches)


def _closing_braces(text: str) -> dict[int, int]:
    closing, opened = {}, []
    for brace in re.finditer("[{}]", text):
        if brace[0] == "{":
            opened.append(brace.start())
        elif opened:
            closing[opened.pop()] = brace.start()
    return closing


def arguments(text: str) -> set[str]:
    """The names that a text with ICU messages takes."""
    names: set[str] = set()
    pending = [text]
    while pending:
        part, done = pending.pop(), 0
        for message in find_messages(part):
            names.update(_ARGUMENT.findall(part, done, message.branches[0][0] - 1))
            pending += (part[start:end] for start, end in message.branches)
            done = message.end
        names.update(_ARGUMENT.findall(part, done))
    return {f"{{{name}}}" for name in names}


def readings(text: str, choices: Mapping[str, str] | None = None) -> Iterator[tuple[dict[str, str], str]]:
    """Each text that a program can make of it, with the selector that it takes for each argument.

    The `choices` are made already. Where a message lacks one, its nearest branch stands in.
    """
    choices = dict(choices or {})
    message = next(find_messages(text), None) if text.count("{") <= _MOST_BRACES else None
    if message is None:
        yield choices, text
        return
    branches = dict(zip(message.selectors, message.branches, strict=True))
    for selector in [choices[message.argument]] if message.argument in choices else branches:
        twin = {"one": "=1", "=1": "one"}.get(selector, "other")
        start, end = branches.get(selector) or branches.get(twin) or branches.get("other") or message.branches[-1]
        branch = text[start:end]
        if message.counts:
            branch = _with_hashes_as(branch, COUNT).replace(f"{{{message.argument}}}", COUNT)
        rest = text[: message.start] + branch + text[message.end :]
        yield from readings(rest, choices | {message.argument: selector})


def hoisted(text: str, sentence: Range, messages: Sequence[Message], count: str) -> str | None:
    """The sentence as one message that has the whole of it in each branch, or None if it cannot be.

    `count` is how a nested message names the number that `#` stands for here, or empty outside a plural.
    """
    if prod(text.count("{", each.start, each.end) for each in messages) > _MOST_BRACES:
        return None
    # With a select outermost, `#` stays directly inside its plural.
    pivot = min(messages, key=lambda message: message.kind != "select")
    before, after = text[sentence[0] : pivot.start], text[pivot.end : sentence[1]]
    if MARKER.search(before + after):
        return None  # a file's inline code cannot be repeated
    if pivot.kind == "choice" and re.search("[|#<≤]", before + after):
        return None
    if count or pivot.counts:
        if count == "#" and any(_with_hashes_as(side, "") != side for side in (before, after)):
            return None
        before, after = (_with_hashes_as(side, count or "'#'") for side in (before, after))
    pieces: list[str] = []
    done = pivot.start
    for start, end in pivot.branches:
        # An empty branch leaves one space, not two.
        opening = before.removesuffix(" ") if start == end and after[:1] in (" ", ".", ",", "") else before
        pieces += text[done:start], opening, text[start:end], after
        done = end
    return "".join(pieces) + text[done : pivot.end]


def completed(text: str, message: Message, source_lang: str, target_lang: str) -> str:
    """The message, which is all of `text`, with a branch for each plural form that the target adds."""
    branches = dict(zip(message.selectors, message.branches, strict=True))
    if message.kind != "plural" or "other" not in branches or MARKER.search(text):
        return text
    wording = {selector: text[start:end] for selector, (start, end) in branches.items()}
    one, other = wording.get("one", ""), wording["other"]
    unserved = {
        category: {number for number in numbers if f"={number}" not in branches}
        for category, numbers in _numbers_by_category(target_lang).items()
    }
    added = {each: other for each, numbers in unserved.items() if numbers and each not in (*branches, "one")}
    count = "#" if "#" in other else f"{{{message.argument}}}"
    # "One file" will not do for a form that also serves 0, as in French, or 21, as in Russian.
    is_one_shared = bool(one) and count in other and count not in one and bool(unserved["one"] - {1})
    if is_one_shared and "=1" not in branches:
        counted = language(source_lang).pattern(_ONE).sub(count, one, count=1)
        added = {"one": counted if counted != one else other, **added}
    at = text.rindex("other", 0, branches["other"][0])
    edits = [(at, at, "".join(f"{category} {{{words}}} " for category, words in added.items()))]
    if "one" in added:
        at = text.rindex("one", 0, branches["one"][0])
        edits.append((at, at + len("one"), "=1"))
    return replaced(text, edits)


def _with_hashes_as(text: str, replacement: str) -> str:
    """Those inside a message are its own."""
    pieces: list[str] = []
    done = 0
    for message in find_messages(text):
        pieces += _HASH.sub(replacement, text[done : message.start]), text[message.start : message.end]
        done = message.end
    return "".join(pieces) + _HASH.sub(replacement, text[done:])


@cache
def _numbers_by_category(lang: str) -> dict[str, list[int]]:
    return {each: [number for number in range(200) if category_of(number, lang) == each] for each in CATEGORIES}
