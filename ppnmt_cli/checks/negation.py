"""Whether a translation says no as often as its source."""

from collections.abc import Iterator

from ppnmt_cli.languages.negators import negators
from ppnmt_cli.segments import Check, Finding


def check_negation(source: str, target: str, source_lang: str, target_lang: str) -> Iterator[Finding]:
    before, after = negators(source, source_lang), negators(target, target_lang)
    if before is None or after is None:
        return
    if len(before.plain) > len(after.plain) + len(after.implied):
        yield Finding(Check.NEGATION, f"the source says {_listed(before.plain)}, {_other('translation', after.plain)}")
    elif len(after.plain) > len(before.plain) + len(before.implied):
        yield Finding(Check.NEGATION, f"the translation says {_listed(after.plain)}, {_other('source', before.plain)}")


def _other(side: str, words: list[str]) -> str:
    return f"but the {side} only {_listed(words)}" if words else f"but the {side} has no negation"


def _listed(words: list[str]) -> str:
    return ", ".join(f"“{word}”" for word in words[:5])
