"""Whether the symbols that were left to the model came through."""

from collections.abc import Iterator

import regex

from ppnmt_cli.protect.placeholders import SIGNS
from ppnmt_cli.segments import Check, Finding

_CURRENCIES = {
    name: regex.compile(pattern)
    for name, pattern in {
        "euros": r"€|(?<!\p{L})(?:EUR|[Ee]uros?)(?!\p{L})",
        "dollars": r"(?<!%\d\d?)\$(?![A-Za-z_({])|(?<!\p{L})(?:USD|[Dd]ollar[si]?)(?!\p{L})",
        "pounds": r"£|(?<!\p{L})GBP(?!\p{L})",
        "yen or yuan": r"¥|(?<!\p{L})(?:JPY|CNY)(?!\p{L})",
        "rupees": r"₹|(?<!\p{L})INR(?!\p{L})",
        "francs": r"(?<!\p{L})CHF(?!\p{L})",
    }.items()
}
_MAY_HAVE_CURRENCY = regex.compile(r"[€$£¥₹]|[A-Z]{3}|uro|ollar")


def check_signs(source: str, target: str) -> Iterator[Finding]:
    if lost := [sign for sign in SIGNS if target.count(sign) < source.count(sign)]:
        yield Finding(Check.PLACEHOLDER, f"missing from the translation: {' '.join(lost)}")


def check_currency(source: str, target: str) -> Iterator[Finding]:
    """A currency that is only missing may have been put into words, so another must have taken its place."""
    if not _MAY_HAVE_CURRENCY.search(source):
        return
    before, after = ([name for name, sign in _CURRENCIES.items() if sign.search(text)] for text in (source, target))
    lost, added = [name for name in before if name not in after], [name for name in after if name not in before]
    if lost and added:
        yield Finding(Check.NUMBER, f"{lost[0]} have become {added[0]}")
