"""Phrase (Memsource) spells its tags in the text: {1>a pair<1}, {b>bold<b}, and {2} alone."""

import re
from collections.abc import Iterator, Sequence

from ppnmt_cli.formats.inline import Part, pair_up
from ppnmt_cli.segments import Code

_NAME = r"\d{1,5}|[biu^_]{1,4}"
_TAG = re.compile(rf"\{{(?P<open>{_NAME})>|<(?P<close>{_NAME})\}}|\{{(?P<alone>\d{{1,5}}|j)\}}")


def with_phrase_tags(parts: Sequence[Part]) -> list[Part]:
    if len(parts) == 1 and isinstance(parts[0], str):
        return pair_up(list(_split(parts[0])), lambda code: code.payload)
    # Beside XML elements, a pair is made only where it cannot overlap one of them.
    return [new for part in parts for new in (with_phrase_tags([part]) if isinstance(part, str) else [part])]


def _split(text: str) -> Iterator[Part]:
    done = 0
    for tag in _TAG.finditer(text):
        if tag.start() > done:
            yield text[done : tag.start()]
        done = tag.end()
        if tag["alone"]:
            # A tag that clings to a word is a footnote or a break rather than a variable.
            before, after = text[tag.start() - 1 : tag.start()], text[done : done + 1]
            clings = before.isalnum() or before in ("}", ".", ",") or after.isalpha()
            yield Code(tag[0], payload=tag["alone"], is_word=tag["alone"] != "j" and not clings)
        else:
            yield Code(tag[0], "open" if tag["open"] else "close", tag["open"] or tag["close"])
    if done < len(text):
        yield text[done:]
