"""Checks that compare a sentence with its translation, and need no model."""

from ppnmt_cli.checks.numbers import check_numbers
from ppnmt_cli.checks.signs import check_currency, check_signs
from ppnmt_cli.checks.wording import check_length, check_repetition, check_untranslated
from ppnmt_cli.segments import Finding


def check_sentence(source: str, target: str, source_lang: str, target_lang: str) -> list[Finding]:
    """Both texts are as a reader sees them."""
    return [
        *check_numbers(source, target, source_lang, target_lang),
        *check_currency(source, target),
        *check_signs(source, target),
        *check_length(source, target),
        *check_repetition(source, target),
        *check_untranslated(source, target, source_lang, target_lang),
    ]
