"""Placeholders that come in pairs, such as {{link}}…{{/link}}, and so enclose words as tags do."""

from collections.abc import Iterator, Sequence

import regex

from ppnmt_cli.segments import Range

_BEGIN, _END = r"start|begin|open", r"end|close|stop"
_NAMED = regex.compile(
    r"[%$#]?[{(\[]{1,3} ?\$?(?:(?P<closes>/)|[#^])?(?P<name>[\w.:-]{1,60})(?: [^{}]*)? ?[})\]]{1,3}s?"
)
_ROLE = regex.compile(
    rf"(?i)^(?:{_BEGIN}|(?P<closes>{_END}))[_.-]?(?=\w)|(?<=\w)[_.-]?(?:{_BEGIN}|(?P<closes>{_END}))$"
)
_VARIABLE = regex.compile(r"%(?:\d\d?\$)?[s@]|%\d\d?|\{\d\d?\}")
_WORDS = regex.compile(r"\p{L}{2}[^\n]{0,200}(?<=[\p{L}.!?)])")


def paired_placeholders(text: str, places: Sequence[Range], shown: Sequence[str]) -> Iterator[tuple[int, int]]:
    """The indices of each pair's halves, among the placeholders that lie at `places` and read as `shown`."""
    opened: dict[str, int] = {}
    for index, item in enumerate(shown):
        if named := _NAMED.fullmatch(item):
            role = _ROLE.search(named["name"])
            name = _ROLE.sub("", named["name"], count=1).lower()
            if not (named["closes"] or (role and role["closes"])):
                opened[name] = index
            # "{dateStart} to {dateEnd}" are values, and stand apart from their neighbours.
            elif name in opened and (named["closes"] or _hug(text, places[opened[name]], places[index])):
                yield opened.pop(name), index
        # Nameless ones are a pair where they cling to the words between them: "%1$sprivacy policy%2$s".
        is_nameless = index and _VARIABLE.fullmatch(item) and _VARIABLE.fullmatch(shown[index - 1])
        if is_nameless and _hug(text, places[index - 1], places[index]):
            start, end = places[index - 1][0], places[index][1]
            if not text[start - 1 : start].isalnum() and not text[end : end + 1].isalnum():
                yield index - 1, index


def _hug(text: str, opening: Range, closing: Range) -> bool:
    return bool(_WORDS.fullmatch(text, opening[1], closing[0]))
