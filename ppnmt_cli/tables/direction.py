"""Choosing the source and the target among the languages that a glossary holds."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ppnmt_cli.errors import UserError
from ppnmt_cli.languages.codes import language_code, language_name, same_language
from ppnmt_cli.languages.frequencies import word_frequencies
from ppnmt_cli.languages.words import fold


class Choice(NamedTuple):
    sources: list[str]
    """Every regional variant, since a text may use the terms of any."""
    targets: list[str]
    """The one variant that is asked for, then the tag without a region if the glossary has that too."""


def choose_languages(present: Sequence[str], source: str | None, target: str | None, name: str) -> Choice:
    """Unless told, the source is English or else the first language, and the target is the only other."""
    counts = Counter(present)
    tags = list(counts)
    if source is None:
        others = [tag for tag in tags if not (target and same_language(tag, target))]
        source = next((tag for tag in others if same_language(tag, "en")), others[0] if others else "en")
    sources = _variants(tags, source, name)
    if target is None:
        others = [tag for tag, _ in counts.most_common() if tag not in sources]
        # A few stray terms in a third language do not make a bilingual termbase ambiguous.
        if not others or (len(others) > 1 and counts[others[0]] < 5 * counts[others[1]]):
            cause = f"cannot tell the target language: the glossary has {', '.join(tags)}"
            raise UserError(cause, mend="Name it with --target.", file=name)
        target = others[0]
    targets = _closest(_variants(tags, target, name), target, name)
    return Choice([tag for tag in sources if tag != targets[0]] or sources, targets)


def looks_reversed(pairs: Sequence[tuple[str, str]], source: str, target: str) -> bool:
    """Whether most pairs have their commoner word of each language on the wrong side."""

    def votes(lang: str) -> int:
        """How many more pairs have the language's commoner word on their first side than on their second."""
        known = word_frequencies(lang)

        def share(term: str) -> float:
            return min((known.get(word, 0) for word in fold(term).split()), default=0)

        shares = [(share(first), share(second)) for first, second in pairs]
        return sum((first > second) - (first < second) for first, second in shares)

    enough = max(2, len(pairs) / 4)
    return votes(source) <= -enough and votes(target) >= enough


def _variants(tags: list[str], wanted: str, name: str) -> list[str]:
    if variants := [tag for tag in tags if same_language(tag, wanted)]:
        return variants
    cause = f"the glossary has no {language_name(wanted)} terms, only {', '.join(tags)}"
    raise UserError(cause, mend="Check the languages, or use another glossary.", file=name)


def _closest(variants: list[str], wanted: str, name: str) -> list[str]:
    code = language_code(wanted) or wanted
    if closest := [tag for tag in dict.fromkeys([code, code.split("-")[0]]) if tag in variants]:
        return closest
    if len(variants) > 1:
        cause = f"the glossary has {' and '.join(variants)}, and {wanted} could mean either"
        raise UserError(cause, mend=f"Give the target language with its region, such as {variants[0]}.", file=name)
    return variants
