"""Whether the symbols that were left to the model came through."""

from collections.abc import Iterator

from ppnmt_cli.segments import Check, Finding
from ppnmt_cli.text.placeholders import SIGNS


def check_signs(source: str, target: str) -> Iterator[Finding]:
    if lost := [sign for sign in SIGNS if target.count(sign) < source.count(sign)]:
        yield Finding(Check.PLACEHOLDER, f"missing from the translation: {' '.join(lost)}")
