"""What a search is told about a sentence's terms: those that it must write, and those that it must not."""

import math
from collections.abc import Sequence

from ppnmt_cli.decoding.guide import Guide, Tokens
from ppnmt_cli.decoding.requirements import Requirement
from ppnmt_cli.decoding.word_guides import StemBan, Words, WordSteering
from ppnmt_cli.glossary.inject import places_in
from ppnmt_cli.glossary.matches import TermMatch
from ppnmt_cli.languages.compounds import common_forms
from ppnmt_cli.languages.words import capitalised
from ppnmt_cli.pipeline.writer import Writer


def term_requirements(
    writer: Writer, source: str, matches: Sequence[TermMatch], lang: str
) -> dict[TermMatch, Requirement]:
    """Each term is tied to its translation where that was injected into `source`, and else to its source words."""
    requirements = {}
    for match, span in zip(matches, places_in(source, writer.sentence.text, matches), strict=True):
        positions = writer.positions(source, span) if span else ()
        forms = [form for target in match.targets for form in (target, *common_forms(target, lang))]
        spellings = writer.spellings(*forms, *map(capitalised, forms))
        requirements[match] = Requirement(_shortest(spellings), positions)
    return requirements


def ban_guides(writer: Writer, banned: Sequence[str], bans_stems: bool) -> list[Guide]:
    spellings = writer.spellings(*banned)
    if bans_stems:
        return [StemBan(spellings)]
    words = Words((), [(ids, math.inf) for ids in spellings])
    return [WordSteering(words, writer.model.vocabulary.word_breaks)] if spellings else []


def _shortest(spellings: Sequence[Tokens]) -> tuple[Tokens, ...]:
    """An ending is the model's to add. A form counts only where it is tokenised otherwise than its stem."""
    known = set(spellings)
    return tuple(ids for ids in spellings if not any(ids[:end] in known for end in range(1, len(ids))))
