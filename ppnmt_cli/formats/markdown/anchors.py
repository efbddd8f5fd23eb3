"""Links to headings. A site derives a heading's address from its words, so a translated one needs its old address."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from urllib.parse import unquote

from ppnmt_cli.languages.words import strip_accents

_LINK = re.compile(r"""(?:\]\(\s*<?|\]:[ \t]*<?|\bhref=["'])([^\s#()<>"']*)#([^\s()<>"'&]+)""")
_EXPLICIT = re.compile(r"""\b(?:id|name)=["']?([^\s"'>]+)|\{[: ]*#([^\s}]+)|^\(([^\s()]+)\)=""", re.MULTILINE)
_NOT_SHOWN = re.compile(r"\]\([^()]*\)|<[^<>]*>|&\w+;")


def links_to_headings(source: str) -> list[tuple[str, str]]:
    """The path and the fragment of each, apart from links to other sites."""
    return [(unquote(path), unquote(fragment)) for path, fragment in _LINK.findall(source) if "//" not in path]


def anchors_for(headings: Sequence[str], fragments: Iterable[str], source: str) -> Iterator[tuple[int, str]]:
    """Each fragment with the number of the heading that it leads to, unless the source states that address itself."""
    numbers: dict[str, int] = {}
    seen: Counter[str] = Counter()
    for number, heading in enumerate(headings):
        letters = _letters(_NOT_SHOWN.sub("", heading))
        # A repeated heading gets "-1", then "-2".
        numbers.setdefault(f"{letters}{seen[letters] or ''}", number)
        seen[letters] += 1
    explicit = {"".join(groups) for groups in _EXPLICIT.findall(source)}
    for fragment in sorted(set(fragments) - explicit):
        if _letters(fragment) in numbers:
            yield numbers[_letters(fragment)], fragment


def _letters(text: str) -> str:
    """Sites differ in what they make of accents and punctuation."""
    return "".join(filter(str.isalnum, strip_accents(text).casefold()))
