"""A term that says no by itself, where the model wrote a negator and a word that says yes: "nicht erlaubt"."""

import re

from ppnmt_cli.glossary.matches import TermMatch
from ppnmt_cli.languages.negators import Negator, negators
from ppnmt_cli.languages.placings import Choice, Placing, fixed

_CLAUSE_BREAK = re.compile(r"[,;:.()]")
_NEGATE_ONE_WORD = ("nicht", "non", "no")


def own_negator(placing: Placing, match: TermMatch, source: str, text: str, langs: tuple[str, str]) -> Negator | None:
    """The one that helps the model's word to translate the term. Left there, it would reverse the sense."""
    source_lang, lang = langs
    if match.word_class == "noun" or not negators(match.source, source_lang) or negators(placing.old, lang):
        return None
    beside = next((each for each in negators(text, lang) or () if removal_of(each, placing)), None)
    in_source, in_text = (_CLAUSE_BREAK.split(each)[-1] for each in (source[: match.start], text[: placing.start]))
    if beside and len(negators(in_source, source_lang) or ()) < len(negators(in_text, lang) or ()):
        return beside
    written = _plain(text, lang)
    if len(written) <= len(_plain(source, source_lang)):
        return None
    nearest = min(written, key=lambda negator: abs(negator.start - placing.start))
    between = text[min(nearest.start, placing.end) : max(nearest.start, placing.start)]
    return None if _CLAUSE_BREAK.search(between) else nearest


def removal_of(negator: Negator, placing: Placing) -> Choice | None:
    """None unless it is a whole negation, and stands right before the word."""
    is_beside = negator.word in _NEGATE_ONE_WORD and negator.start + len(negator.word) + 1 == placing.start
    return fixed(negator.start, placing.start, "") if is_beside else None


def _plain(text: str, lang: str) -> list[Negator]:
    return [negator for negator in negators(text, lang) or () if negator.is_plain]
