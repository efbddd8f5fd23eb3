"""A sentence's terms as the `Placing`s that a language's grammar is asked about."""

import re
from collections.abc import Iterator, Sequence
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
    return Placing(start, end, term, match.is_plural, old, is_loan, gender, governs=match.governs * is_first)


def target_in(found: Found, match: TermMatch) -> str:
    return next((each for each in match.targets if fold(each) in fold(found.text)), match.targets[0])


def nouns_in(text: str, matches: Sequence[TermMatch], lang: str) -> Iterator[Placing]:
    """The nouns among the terms, as they are written."""
    required = [match for match in matches if match.is_required] if language(lang).has_grammar else []
    for match, found in zip(required, find_terms(required, text, lang), strict=True):
        if found and match.word_class == "noun":
            yield _whole_noun(text, found, placing_of(match, found.start, found.end, target_in(found, match)), lang)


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
