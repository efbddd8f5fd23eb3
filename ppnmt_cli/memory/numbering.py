"""How a client writes the number before a paragraph, such as "(2)" for "2.". The model never sees that number."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

_NUMBERED = re.compile(r"(?P<margin>\s*)(?P<open>\(?) ?(?P<value>\d{1,3}|[a-z]|[ivx]{2,5}) ?(?P<close>[.)])(?=\s)")
_BULLET = re.compile(r"[-–—•]+")
_LEAST_UNITS, _LEAST_SHARE = 3, 2 / 3


class Numbering:
    def __init__(self, pairs: Iterable[tuple[str, str]]) -> None:
        """`pairs` are past sources with their translations."""
        seen: dict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
        for source, target in pairs:
            old, new = _NUMBERED.match(source), _NUMBERED.match(target)
            if old and new and old["value"] == new["value"]:
                seen[_form(old)][new["open"], new["close"]] += 1
        self._habits: dict[str, tuple[str, str]] = {}
        for form, written in seen.items():
            ((marks, count),) = written.most_common(1)
            if count >= max(_LEAST_UNITS, _LEAST_SHARE * written.total()):
                self._habits[form] = marks

    def write(self, copied: str) -> str:
        """`copied` is what goes before a segment's first sentence, as the source has it."""
        found = _NUMBERED.match(copied)
        if not found or _form(found) not in self._habits:
            return copied
        opening, closing = self._habits[_form(found)]
        return f"{found['margin']}{opening}{found['value']}{closing}{copied[found.end() :]}"


def without_marker(text: str) -> str:
    found = _NUMBERED.match(text) or _BULLET.match(text)
    return text[found.end() :].lstrip() if found else text


def _form(found: re.Match[str]) -> str:
    return f"{found['open']}{'1' if found['value'].isdigit() else 'a'}{found['close']}"
