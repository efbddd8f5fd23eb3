"""A word that a bag has swapped in takes the form of the old one, and the sentence agrees with it."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import regex

from ppnmt_cli.bags.completion import changes_number
from ppnmt_cli.edits import apply_cheapest
from ppnmt_cli.languages.frequencies import frequency
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.placings import Placing
from ppnmt_cli.languages.words import WordClass
from ppnmt_cli.pipeline.agreement import has_plural, swap
from ppnmt_cli.pipeline.bags.swap_classes import class_of_swap
from ppnmt_cli.pipeline.edits import weigh
from ppnmt_cli.pipeline.writer import Draft, Writer
from ppnmt_cli.replacements import replaced
from ppnmt_cli.runtime.tasks import Task
from ppnmt_cli.segments import Check, Finding, Range
from ppnmt_cli.thresholds import BAGS, TERMS


class Swap(NamedTuple):
    place: Range
    """Where the new words stand."""
    old: str
    listed: str
    """The old word in the form that the bag gives."""


def fitted(writer: Writer, draft: Draft, swaps: Sequence[Swap]) -> Task[Draft]:
    """`draft` holds the new words as the bag gives them. One that cannot be made to fit gives way to the old again."""
    lang = writer.brief.target_lang
    if not language(lang).has_grammar:
        return draft
    text, placings = _with_old_words(draft.text, swaps)
    draft = replace(draft, text=text)
    classed = [(placing, listed, class_of_swap(text, placing, listed, lang)) for placing, listed in placings]
    # Nouns come last, since a noun's phrase may hold an adjective that is swapped too.
    for first_placing, listed, word_class in sorted(classed, key=lambda each: each[2] == "noun"):
        if placing := _found_again(first_placing, draft.text):
            new = yield from _fitted(writer, draft, placing, listed, word_class)
            draft = (yield from _with_doubt_of_sense(writer, draft, new, placing)) if word_class else new
    return draft


def _with_doubt_of_sense(writer: Writer, old: Draft, new: Draft, placing: Placing) -> Task[Draft]:
    """A pair knows no senses. A word that the model knows well and finds far-fetched may be meant for another."""
    if frequency(placing.term, writer.brief.target_lang) < BAGS.well_known:
        return new
    weighed = yield from weigh(writer, old, new)
    if not any(each.price > BAGS.far_fetched for each in weighed):
        return new
    finding = Finding(Check.REGISTER, f"check whether “{placing.term}” has the sense of “{placing.old}” here")
    return replace(new, findings=(*new.findings, finding))


def _with_old_words(text: str, swaps: Sequence[Swap]) -> tuple[str, list[tuple[Placing, str]]]:
    """Grammar reads the form off the old word, so each is put back for it to look at."""
    placings, restored, done = [], "", 0
    for (start, end), old, listed in sorted(swaps):
        if start >= done:
            restored += text[done:start] + old
            placings.append((Placing(len(restored) - len(old), len(restored), text[start:end], old=old), listed))
            done = end
    return restored + text[done:], placings


def _found_again(placing: Placing, text: str) -> Placing | None:
    """Earlier swaps may have moved the old word."""
    starts = (found.start() for found in regex.finditer(rf"(?<!\w){regex.escape(placing.old)}(?!\w)", text))
    start = min(starts, key=lambda start: abs(start - placing.start), default=None)
    return None if start is None else replace(placing, start=start, end=start + len(placing.old))


def _fitted(writer: Writer, draft: Draft, placing: Placing, listed: str, word_class: WordClass | None) -> Task[Draft]:
    grammar, text = language(writer.brief.target_lang), draft.text
    if not word_class and grammar.forms_compounds and text[placing.end :].startswith("-") and placing.term.istitle():
        word_class = "noun"
    if word_class == "noun" and not changes_number(listed, placing.term, grammar.code):
        is_plural = _is_plural(text, placing, listed, grammar.code) and has_plural(placing.term, grammar.code)
        placing = replace(placing, plural=is_plural)
    if word_class and grammar.agreeing(text, placing, word_class):
        is_familiar = frequency(placing.term, grammar.code) >= frequency(listed, grammar.code)
        worth = TERMS.familiar if is_familiar else math.inf
        new = yield from swap(writer, draft, placing, word_class, worth=worth)
        # A verb that the model is unsure of mostly needs another sentence.
        is_unsure = new and word_class == "verb" and writer.model.can_score and new.findings != draft.findings
        return new if new and not is_unsure else draft
    # Where grammar has nothing to say, only the very form that the bag names is replaced.
    is_refused = word_class == "adjective" and "adjective" in grammar.word_classes(placing.term)
    if is_refused or placing.old.lower() != listed.lower():
        return draft
    return replace(draft, text=replaced(text, [(placing.start, placing.end, placing.term)]))


def _is_plural(text: str, placing: Placing, listed: str, lang: str) -> bool:
    """The noun alone may not show it: "die Mitarbeiter" and "des Teams" each fit their sentence in one number."""
    grammar = language(lang)
    tried = {plural: grammar.agreeing(text, replace(placing, term=listed, plural=plural)) for plural in (False, True)}
    fitting = {plural for plural, edits in tried.items() if apply_cheapest(text, edits) == text}
    return True in (fitting if len(fitting) == 1 else grammar.numbers_of(placing.old))


def loses_plural(text: str, swap: Swap, new: str, lang: str) -> bool:
    """Whether `new` would be singular, though a word such as "many" before it asks for a plural."""
    (start, _), old, listed = swap
    grammar = language(lang)
    if not grammar.pattern(r"(?i:\b(?:(?&counting)|\d+)) (?:\p{Ll}+ )?$").search(text[:start]):
        return False
    is_singular = changes_number(listed, new, lang) or not has_plural(new, lang)
    return True in grammar.numbers_of(old) and grammar.numbers_of(new) == {False} and is_singular
