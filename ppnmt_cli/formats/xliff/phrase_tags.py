"""Phrase (Memsource) spells its tags in the text: {1>a pair<1}, {b>bold<b}, and {2} alone."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal

from ppnmt_cli.formats.inline import Part, pair_up
from ppnmt_cli.formats.xml_inline import Spelled
from ppnmt_cli.segments import Code

_NAME = r"\d{1,5}|[biu^_]{1,4}"
_TAG = re.compile(rf"\{{(?P<open>{_NAME})>|<(?P<close>{_NAME})\}}|\{{(?P<alone>\d{{1,5}}|j)\}}")


def with_phrase_tags(parts: Sequence[Part]) -> list[Part]:
    if len(parts) == 1 and isinstance(parts[0], str):
        return pair_up(list(_split(parts[0])), lambda code: code.display.strip("</>"))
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
            yield Code(tag[0], payload=Spelled(tag[0]), is_word=tag["alone"] != "j" and not clings)
        else:
            # In Phrase's spelling, the checks would read a pair and its words as one placeholder.
            name = tag["open"] or tag["close"]
            label = f"t{name}" if name.isdecimal() else name.replace("^", "sup").replace("_", "sub")
            kind: Literal["open", "close"] = "open" if tag["open"] else "close"
            yield Code(f"<{label}>" if tag["open"] else f"</{label}>", kind, Spelled(tag[0]))
    if done < len(text):
        yield text[done:]
