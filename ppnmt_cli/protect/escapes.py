"""A format's escapes, which the model never sees and its translation must have again."""

from dataclasses import dataclass

import regex

from ppnmt_cli.protect.counts import JAVA_CHOICE
from ppnmt_cli.segments import Segment

_PRINTF_FLAGS = {
    f"{name}-format"
    for name in ("c", "objc", "python", "php", "perl", "ruby", "javascript", "java-printf", "go", "awk", "lua", "tcl")
}
_EVIDENCE = 5000
"""Characters. Each sentence asks, and a segment may be a whole book."""
_DOUBLED = regex.compile(r"(?<=\p{L})''(?=\p{L})|''\{\w")
_BACKSLASHED = regex.compile(r"\\(?=['\"])")
_LONE_AMPERSAND = regex.compile(r"(?<!&)&(?!&)")


@dataclass(frozen=True)
class Escapes:
    doubles_apostrophes: bool = False
    """As Java's MessageFormat wants."""
    backslashes_quotes: bool = False
    """As Android's resources want."""
    doubles_percent: bool = False
    doubles_ampersands: bool = False
    """Where a single one marks an access key."""
    may_eat_apostrophes: bool = False
    """Where nothing says which library fills the braces, or Java reads a choice's branch once or twice."""

    @classmethod
    def of(cls, segment: Segment) -> "Escapes":
        text, flags = segment.text[:_EVIDENCE], segment.flags
        is_known = any(flag.endswith("-format") and not flag.startswith("no-") for flag in flags)
        return cls(
            doubles_apostrophes="java-format" in flags
            or (not is_known and "{" in text and bool(_DOUBLED.search(text))),
            backslashes_quotes=bool(_BACKSLASHED.search(text)),
            doubles_percent=bool(flags & _PRINTF_FLAGS),
            doubles_ampersands=segment.is_software and " && " in text and text.lstrip("&")[:1].isupper(),
            may_eat_apostrophes=JAVA_CHOICE in flags
            or (segment.is_software and not is_known and "{" in text and not _DOUBLED.search(text)),
        )

    def marks_in(self, text: str) -> list[int]:
        """The places of the characters that only escape another."""
        pairs = "''" * self.doubles_apostrophes, "&&" * self.doubles_ampersands
        places = [found.start() for pair in pairs if pair for found in regex.finditer(pair, text)]
        return places + [found.start() for found in _BACKSLASHED.finditer(text) if self.backslashes_quotes]

    def apply(self, text: str, source: str) -> str:
        """Both texts have mask characters for their placeholders."""
        if self.doubles_percent and "%" not in source:
            text = text.replace("%", "%%")
        if self.doubles_ampersands:
            text = _LONE_AMPERSAND.sub("&&", text)
        if self.backslashes_quotes:
            return regex.sub("['\"]", r"\\\g<0>", text)
        if self.may_eat_apostrophes:
            # The typographic apostrophe is right however often the text is read.
            text = regex.sub(r"(?<=\p{L})'(?=[\p{L}\ufffc])", "’", text)
        return text.replace("'", "''") if self.doubles_apostrophes else text
