"""Whether a translation says no wherever its source does, and nowhere else."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import regex

from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.negators import Negator, may_say_no, negators
from ppnmt_cli.models.alignment import WordAlignment
from ppnmt_cli.segments import Check, Finding
from ppnmt_cli.thresholds import CHECKS

_REACH = 90
"""How many characters from its expected place a word such as "unable" may still answer to a negator."""
_MOST = 100
_AROUND = 24
_PREFIXED = r"(?&negative_prefix)(\w{5,})"


class Unanswered(NamedTuple):
    lost: list[Negator]
    added: list[Negator]


def check_negation(source: str, target: str, source_lang: str, target_lang: str) -> Iterator[Finding]:
    lost, added = unanswered(source, target, source_lang, target_lang)
    if lost:
        yield Finding(Check.NEGATION, f"“{lost[0].word}” is missing from the translation{_where(lost[0], source)}")
    elif added:
        yield Finding(Check.NEGATION, f"“{added[0].word}” is not in the source{_where(added[0], target)}")


def unanswered(source: str, target: str, source_lang: str, target_lang: str) -> Unanswered:
    """The plain negators that are left when like is paired with like, and then with what implies a negation."""
    if not may_say_no(source, source_lang) and not may_say_no(target, target_lang):
        return Unanswered([], [])
    before, after = negators(source, source_lang), negators(target, target_lang)
    if before is None or after is None or max(len(before), len(after)) > _MOST:
        return Unanswered([], [])
    before = [one for one in before if not _is_in_a_name(one, source, target)]
    after = [other for other in after if not _is_in_a_name(other, target, source)]
    if len(before) == len(after) and all(each.is_plain for each in (*before, *after)):
        return Unanswered([], [])
    alignment = WordAlignment(source, target, lang=target_lang)
    couples = [(abs(alignment.place(one.start) - other.start), one, other) for one in before for other in after]
    for plain_ones in (2, 0, 1):
        for distance, one, other in sorted(couples):
            is_near = plain_ones == 2 or distance <= _REACH
            if one.is_plain + other.is_plain == plain_ones and is_near and one in before and other in after:
                before.remove(one)
                after.remove(other)
    return Unanswered([one for one in before if one.is_plain], [other for other in after if other.is_plain])


def _is_in_a_name(negator: Negator, text: str, other_text: str) -> bool:
    """A title such as "No Way Out", which both sides have."""
    name = regex.compile(r"\p{Lu}\S* \p{Lu}\w+").match(text, negator.start)
    return bool(name and name[0] in other_text)


def has_odd_negators(source: str, target: str, source_lang: str, target_lang: str) -> bool:
    """Whether one side has more negators, and that side a word that a prefix may have turned."""
    before, after = negators(source, source_lang), negators(target, target_lang)
    if before is None or after is None or len(before) == len(after):
        return False
    more, lang = (before, source_lang) if len(before) > len(after) else (after, target_lang)
    return any(language(lang).pattern(_PREFIXED).fullmatch(each.word.lower()) for each in more)


def check_prefixes(source: str, target: str, expected: str, source_lang: str, target_lang: str) -> Iterator[Finding]:
    """A negation inside a word: "gültig" where the `expected` translation has "ungültig", or the other way round."""
    before, after, usual = negators(source, source_lang), negators(target, target_lang), negators(expected, target_lang)
    if before is None or after is None or usual is None or len(after) in (len(before), len(usual)):
        return
    if len(after) < len(before):
        for word, opposite in _opposites(usual, target, target_lang):
            yield Finding(Check.NEGATION, f"“{opposite}” stands where the source calls for “{word}”")
            return
    else:
        for word, opposite in _opposites(after, expected, target_lang):
            yield Finding(Check.NEGATION, f"“{word}” stands where the source calls for “{opposite}”")
            return


def _opposites(found: Sequence[Negator], other_text: str, lang: str) -> Iterator[tuple[str, str]]:
    """The negating words that the other text has only without their prefix."""
    for negator in found:
        if parts := language(lang).pattern(_PREFIXED).fullmatch(negator.word.lower()):
            stem = regex.escape(parts[1][: max(5, int(CHECKS.stem * len(parts[1])))])
            words = regex.findall(rf"(?i)\b(\w*?)({stem}\w{{0,4}})\b", other_text)
            if words and not any(prefix for prefix, _ in words):
                yield negator.word, words[0][1]


def _where(negator: Negator, text: str) -> str:
    """The words around it, since a sentence may hold the same negator twice."""
    start, end = negator.start - _AROUND, negator.start + len(negator.word) + _AROUND
    words = text[max(start, 0) : end].split()
    shown = " ".join(words[start > 0 : len(words) - (end < len(text))]).replace("\ufffc", "…")
    return f": “{shown}”"
