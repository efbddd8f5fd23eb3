"""Whether the placeholders, tags and addresses of a source are in its translation, and no others."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import regex

from ppnmt_cli.protect.icu import arguments, find_messages
from ppnmt_cli.protect.masked_text import mask_items
from ppnmt_cli.protect.placeholders import MASK_CHARACTER, UNNUMBERED
from ppnmt_cli.segments import Check, Finding, Segment

# Of all that is kept from a model, these are what no human translator may change either.
_BINDING = regex.compile(
    r"(?!%%|\$\d)[$%{].+|[#@]\{.+|@\w+@|\[\[.+|<<.+|<[%?].+|</?[A-Za-z0-9].*>|\w+://.+|www\..+|.+@.+\..+",
    regex.DOTALL,
)
_MAY_BIND = regex.compile(r"[$%{@<]|\[\[|://|www\.")
"""Each of them holds one of these, so that most sentences need no scan."""
_TAG = regex.compile(r"(</?[\w:.-]+)[^<>]*>")
_POSITION = regex.compile(r"(?<=^%)(\d+)\$")
_BARE_WORD = regex.compile(r"<(\p{L}[\p{L}_ -]*)>")
_ACCESS_KEY = regex.compile(r"[&_~](?=\p{L})")
_EMPTY_ELEMENTS = {"br", "hr", "img", "image"}
_SHOWN = 5


class Carried(NamedTuple):
    items: list[str]
    prose: str
    """The text with a mask character for each item, so that "%1$s" is no number and "/no-reply" no negation."""


@lru_cache(maxsize=64)
def carried(text: str) -> Carried:
    if not _MAY_BIND.search(text):
        return Carried([], _ACCESS_KEY.sub("", text))
    segment = Segment.build([text])
    masked = mask_items(segment.text, segment)
    items: list[str] = []

    def take(found: regex.Match[str]) -> str:
        item = segment.display(masked.items[found.start()])
        if not _BINDING.fullmatch(item) or _is_to_be_translated(item, text):
            return item
        items.append(item)
        return " " if _TAG.fullmatch(item) else "\ufffc"

    prose = MASK_CHARACTER.sub(take, masked.text)
    return Carried(items, _ACCESS_KEY.sub("", prose))


def _is_to_be_translated(item: str, text: str) -> bool:
    """In a usage line, "<file>" is a word. A tag has a closing half."""
    word = _BARE_WORD.fullmatch(item)
    return bool(word and word[1].lower() not in _EMPTY_ELEMENTS and f"</{word[1].split()[0]}" not in text)


def check_placeholders(source: str, target: str, before: Carried, after: Carried) -> Iterator[Finding]:
    wanted, found = (Counter(map(_identity, side.items)) for side in (before, after))
    if any(find_messages(source)):
        # A language may have more plural branches, or fewer, and a branch of one word looks like a placeholder.
        wanted, found = (Counter(arguments(text)) for text in (source, target))
    problems = [
        f"{label}: {' '.join(list(items)[:_SHOWN])}"
        for label, items in (("missing from the translation", wanted - found), ("not in the source", found - wanted))
        if items
    ]
    if problems:
        yield Finding(Check.PLACEHOLDER, "; ".join(problems))
        return
    old, new = _filling_order(before), _filling_order(after)
    if old != new and len(old) == len(new):
        yield Finding(Check.PLACEHOLDER, f"a program fills in {' '.join(old)}, but the order is {' '.join(new)}")


def _identity(item: str) -> str:
    """A translator may number "%s", and translate a tag's attributes."""
    if tag := _TAG.fullmatch(item):
        return tag[1].lower() + ">"
    return _POSITION.sub("", item)


def _filling_order(side: Carried) -> list[str]:
    numbered = {int(found[1]): _identity(item) for item in side.items if (found := _POSITION.search(item))}
    if numbered:
        return [numbered[position] for position in sorted(numbered)]
    return [item for item in side.items if UNNUMBERED.match(item)]
