"""A lost amount as the target language writes it, for a second try at its sentence."""

from collections.abc import Iterator

from ppnmt_cli.checks.amounts.amount import Amount
from ppnmt_cli.checks.amounts.pairing import best_pairing, has_same_unit, signed_values
from ppnmt_cli.languages.locale_data import written_time
from ppnmt_cli.languages.units import written_amount


def wordings_for_lost(source: str, target: str, source_lang: str, target_lang: str) -> Iterator[tuple[str, str]]:
    """The source's amounts that went wrong, each with a wording in the target language: "two hours", "2 Stunden"."""
    pairing = best_pairing(source, target, source_lang, target_lang)
    relabelled = [one for one, other in pairing.pairs if one.units and not has_same_unit(one, other)]
    for amount in (*pairing.lost, *relabelled):
        if amount.is_sure and not amount.kind and (wording := _wording(amount, target_lang)):
            yield amount.written, wording


def _wording(amount: Amount, lang: str) -> str | None:
    if amount.is_time:
        return written_time(min(amount.minutes), lang) if len(amount.minutes) == 1 else None
    values = signed_values(amount)
    if len(values) != 1 or len(amount.units) > 1 or amount.per or amount.scale > 1:
        return None
    if amount.in_digits and not amount.units:
        return amount.written
    return written_amount(values[0], next(iter(amount.units), None), lang)
