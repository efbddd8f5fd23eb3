"""Where and how a sentence's terms stand in its translation, as grammar needs to know it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from ppnmt_cli.glossary.matches import TermMatch
from ppnmt_cli.glossary.verify import LONGEST_ENDING, Found, find_terms
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.placings import Placing
from ppnmt_cli.languages.words import HYPHENS, fold

_JOINED_BEFORE = re.compile(rf"(?:\w+[{HYPHENS}])*$")
_JOINED_AFTER = re.compile(rf"(?:[{HYPHENS}]\w+)*")


def placing_of(match: TermMatch, start: int, end: int, term: str, old: str = "") -> Placing:
    is_first = term == match.targets[0]
    is_loan = fold(term) == fold(match.headword)
    gender = match.gender if is_first else ""
    return Placing(start, end, term, match.is_plural, old, is_loan, gender, match.role)


def target_in(found: Found, match: TermMatch) -> str:
    return next((each for each in match.targets if fold(each) in fold(found.text)), match.targets[0])


def placings_in(text: str, matches: Sequence[TermMatch], lang: str) -> Iterator[tuple[TermMatch, Placing]]:
    """A verb comes in its dictionary form. A noun comes as it is written, and an adjective with the noun after it."""
    binding = [match for match in matches if match.binding and match.targets] if language(lang).has_grammar else []
    for match, found in in_order(dict(zip(binding, find_terms(binding, text, lang), strict=True))).items():
        term = target_in(found, match)
        if match.word_class == "verb":
            yield match, placing_of(match, found.start, found.end, term)
        elif match.word_class == "noun":
            if not _is_misread(found, term, lang):
                yield match, _whole_noun(text, found, placing_of(match, found.start, found.end, term), lang)
        elif match.word_class and (noun := language(lang).noun_after(text, found.end)):
            yield match, Placing(noun.start, noun.end, noun.text)


def _is_misread(found: Found, term: str, lang: str) -> bool:
    """The plural of a noun that no table has may look like another noun: "Fakturas" does not end in "As"."""
    if found.text == term or not language(lang).forms_compounds:
        return False
    plural = language(lang).in_number(term, True) or term + "s"
    return found.text == plural and language(lang).in_number(plural, True) not in (plural, None)


def _whole_noun(text: str, found: Found, placing: Placing, lang: str) -> Placing:
    """What the entry says of gender and number holds for a compound only if the term is its last part."""
    before = _JOINED_BEFORE.search(text, max(found.start - 80, 0), found.start)
    after = _JOINED_AFTER.match(text, found.end)
    assert before and after
    start, end = before.start(), after.end()
    feminine = language(lang).feminine_endings
    is_feminine_form = found.text.endswith(feminine) and not placing.term.endswith(feminine)
    if is_feminine_form or end - found.core[1] > LONGEST_ENDING:
        return Placing(start, end, text[start:end])
    return replace(placing, start=start, end=end, term=text[start:end])


def in_order(copies: Mapping[TermMatch, Found | None]) -> dict[TermMatch, Found]:
    """Where the source has a term twice, its first copy goes with its first place."""
    waiting = sorted(((match, found) for match, found in copies.items() if found), key=lambda pair: pair[1].start)
    ordered = {}
    for match in filter(copies.get, copies):
        index = next(at for at, (other, _) in enumerate(waiting) if other.targets == match.targets)
        ordered[match] = waiting.pop(index)[1]
    return ordered
