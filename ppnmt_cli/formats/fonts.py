"""What a font says about the text that is set in it."""

import re

_SYMBOL = re.compile(r"(?i)symbol|w[ei]n?[gb]dings.*|zapf ?dingbats|mt extra|material (?:icons|symbols).*")
_MONOSPACE = re.compile(
    r"(?i)consolas|courier|lucida console|menlo|monaco|inconsolata|cascadia|\b(?:mono|monospace|code)\b"
)
_SENTENCE = re.compile(r"\W?[^\W\d_a-z][^\W_]*(?:[ ,'’:;()-]+[^\W_]+){2,}[.!?:]\W?(?:\s|$)")


def draws_symbols(font: str) -> bool:
    """An icon font draws the word "delete" as a bin, and a symbol font the letter "m" as a mu."""
    return bool(_SYMBOL.fullmatch(font))


def is_monospace(font: str) -> bool:
    return bool(_MONOSPACE.search(font))


def reads_as_sentence(text: str) -> bool:
    """Such text is prose even in the font of code."""
    return bool(_SENTENCE.match(text[:500]))
