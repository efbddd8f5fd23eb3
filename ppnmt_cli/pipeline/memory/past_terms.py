"""The memory's own terms that a draft lacks, and how the term passes bring them in."""

import re
from collections.abc import Sequence
from dataclasses import replace

from ppnmt_cli.glossary.entries import Entry, TermList
from ppnmt_cli.glossary.lexicon import Lexicon
from ppnmt_cli.glossary.matches import TermMatch
from ppnmt_cli.glossary.matching import add_longest_first
from ppnmt_cli.glossary.termbase import Glossary
from ppnmt_cli.glossary.verify import find_terms
from ppnmt_cli.languages.frequencies import frequency, is_function_word
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.words import WORD, fold, is_same_word, skeleton
from ppnmt_cli.memory.headwords import headwords, may_be_term, particle_of
from ppnmt_cli.memory.renderings import HABIT
from ppnmt_cli.memory.stored_units import Entry as Unit
from ppnmt_cli.memory.vocabulary import PastTerm
from ppnmt_cli.models.alignment import WordAlignment
from ppnmt_cli.models.model import Brief
from ppnmt_cli.pipeline.edits import changes
from ppnmt_cli.pipeline.memory.splicing import Splicer
from ppnmt_cli.pipeline.prompting import briefed
from ppnmt_cli.pipeline.terms.enforcement import Terms
from ppnmt_cli.pipeline.writer import Draft, Writer
from ppnmt_cli.runtime.tasks import Task, together
from ppnmt_cli.segments import Pair, Range, overlap
from ppnmt_cli.thresholds import ALIGNMENT, EDITS, MEMORY

_ENDING = 2
_DOUBLED = re.compile(r"(?i)(\w{4,})s?\W?\1")


def with_past_terms(
    writer: Writer, draft: Draft, terms: Sequence[PastTerm], taken: Sequence[TermMatch]
) -> Task[tuple[Draft, list[tuple[Unit, str]]]]:
    """The new draft, and each term as it stands there with the unit that shows it.

    A habit is swapped in where that is beyond doubt. A correction is worth a finding, and another translation.
    """
    if not (lacking := (yield from _lacking(writer, draft, terms, taken))):
        return draft, []
    lang = writer.brief.target_lang
    no_glossary = Glossary((), writer.brief.source_lang, lang)
    can_swap = writer.model.can_align and language(lang).has_grammar
    elsewhere = [term for term in terms if not any(overlap(term.span, each.span) for each in lacking.values())]

    def better(new: Draft) -> Draft:
        """Half of a term may have been there already, in a compound. And one term may not push another out."""
        is_doubled = len(_DOUBLED.findall(new.text)) > len(_DOUBLED.findall(draft.text))
        is_poorer = any(_is_present(term, draft.text) and not _is_present(term, new.text) for term in elsewhere)
        return draft if is_doubled or is_poorer or new.text == draft.text else replace(new, source=draft.source)

    for match, term in lacking.items() if can_swap else ():
        new = yield from Terms(writer, no_glossary, [match], appends=False).swap_in(draft)
        if term.rendering.is_correction or (new.findings == draft.findings and not _coins(draft, new, match, lang)):
            draft = better(new)
    pressing = [match for match, term in lacking.items() if term.rendering.is_correction or not can_swap]
    if not all(find_terms(pressing, draft.text, lang)):
        told = briefed(writer, [*taken, *pressing])
        new = better((yield from Terms(told, no_glossary, pressing, appends=False).enforce(draft)))
        draft = better((yield from _only_terms(writer, draft, new, pressing))) if writer.model.can_score else new
    copies = zip(lacking.values(), find_terms(list(lacking), draft.text, lang), strict=True)
    return draft, [(term.entry, found.text) for term, found in copies if found]


def _coins(old: Draft, new: Draft, match: TermMatch, lang: str) -> bool:
    """Whether a swap made an unknown compound, in which the term may have another sense: "Vergrößerungsländer"."""
    term = WORD.findall(match.targets[0])
    come = set(WORD.findall(new.text)) - set(WORD.findall(old.text))
    return any(
        not frequency(word, lang, "best") and not any(is_same_word(word, each) for each in term) for word in come
    )


def _only_terms(writer: Writer, old: Draft, new: Draft, matches: Sequence[TermMatch]) -> Task[Draft]:
    """Of a sentence that was translated again, only the terms are taken: the rest has not seen the memory."""
    places = [(found.start, found.end) for found in find_terms(matches, new.text, writer.brief.target_lang) if found]
    others = [each for each in changes(old.text, new.text) if not any(overlap(each.new, place) for place in places)]
    return (yield from Splicer(writer, old, new, [new.text]).take_sound(others, frame=True))


def _lacking(
    writer: Writer, draft: Draft, terms: Sequence[PastTerm], taken: Sequence[TermMatch]
) -> Task[dict[TermMatch, PastTerm]]:
    """`taken` are the glossary's matches, which win. So does a longer phrase over its words."""
    source, lang = writer.sentence.text, writer.brief.source_lang
    terms = [term for term in terms if term.rendering.is_correction or term.rendering.kept >= HABIT]
    present = [term for term in terms if _is_present(term, draft.text)]
    covered = [(match.start, match.end) for match in taken if match.binding]
    wanted = [
        term
        for term in terms
        if not any(_is_inside(term.span, other.span) and not _overrules(term, other) for other in present)
        and not any(overlap(span, term.span) for span in covered)
        and not any(_is_inside(other.span, term.span) and _overrules(other, term) for other in terms)
        and may_be_term(source, term.span, lang)
        and particle_of(source, term.span, lang) == particle_of(term.entry.source, term.rendering.source, lang)
    ]
    matches = yield from together(_match(writer, term) for term in wanted)
    found = {match: term for match, term in zip(matches, wanted, strict=True) if match}
    chosen: list[TermMatch] = []
    add_longest_first(chosen, found)
    copies = find_terms(chosen, draft.text, writer.brief.target_lang)
    return {
        match: found[match]
        for match, copy in zip(chosen, copies, strict=True)
        if not copy or (copy.text[0].islower() and match.targets[0].istitle() and " " in copy.text)
    }


def _is_present(term: PastTerm, text: str) -> bool:
    """A quick look, which spares most sentences the tagger."""
    span, letters = term.rendering.target, skeleton(text)
    words = WORD.findall(skeleton(term.entry.target[slice(*span)])) if span else []
    # A defined term may be there, and still lack its capital.
    is_sure = term.rendering.linked > 1 and not (len(words) > 1 and term.entry.target[slice(*span or (0, 0))].istitle())
    return is_sure and all(word[: max(len(word) - _ENDING, 2 * _ENDING)] in letters for word in words)


def _is_inside(span: Range, other: Range) -> bool:
    return other[0] <= span[0] and span[1] <= other[1]


def _overrules(word: PastTerm, phrase: PastTerm) -> bool:
    """Whether a word was given a new rendering after the last unit that has the longer phrase."""
    is_new = word.rendering.is_correction and 0 < word.rendering.kept < MEMORY.constant * word.rendering.units
    return is_new and word.entry.unit.changed > phrase.entry.unit.changed


def _match(writer: Writer, term: PastTerm) -> Task[TermMatch | None]:
    langs = writer.brief.source_lang, writer.brief.target_lang
    target = yield from _confirmed(writer, term)
    pair = target and headwords(Pair(term.entry.source, term.entry.target), term.rendering.source, target, *langs)
    if not pair or (fold(pair.source) == fold(pair.target) and term.rendering.linked < HABIT):
        return None
    lexicon = Lexicon.of(TermList(*langs, [Entry(pair.source, (pair.target,))]), term.entry.memory)
    matches = Glossary([lexicon], *langs).match(writer.sentence.text)
    # Unlike a glossary's entry, it gives way to any doubt about the word's class.
    own = (match for match in matches if (match.start, match.end) == term.span and match.is_required)
    return next((replace(match, line=0) for match in own if not match.may_be), None)


def _confirmed(writer: Writer, term: PastTerm) -> Task[Range | None]:
    """The rendering's place in its unit. The model reads that unit if the evidence is thin or the word everyday.

    A rendering that the model expects there is no habit of the client's. If the model wrote something else in the new
    sentence, that is more likely another sense.
    """
    source, target, rendering = term.entry.source, term.entry.target, term.rendering
    phrase = source[slice(*rendering.source)]
    is_everyday = frequency(phrase, writer.brief.source_lang) > MEMORY.everyday
    if not writer.can_read(source, target):
        is_label = WORD.findall(source) == WORD.findall(phrase)
        return rendering.target if rendering.linked > 1 or is_label else None
    span = rendering.target
    if rendering.linked < HABIT:
        alignment = yield from writer.align(source, target)
        span = _aligned(alignment, rendering.source, writer.brief)
        if not span and rendering.target and alignment.share(rendering.target, rendering.source) > ALIGNMENT.translates:
            span = rendering.target
        elif rendering.linked > 1 and span:
            span = rendering.target if rendering.target and overlap(span, rendering.target) else None
    if span and (yield from _takes_in_next_word(writer, term, span)):
        return None
    if span and (is_everyday or rendering.linked < HABIT):
        surprise = -(yield from writer.score(source, target)).within(*span)
        return span if surprise > MEMORY.unforced else None
    return span


def _takes_in_next_word(writer: Writer, term: PastTerm, span: Range) -> Task[bool]:
    """In a memory that has "statistics" only before "file", counts take "Statistikdatei" for its rendering."""
    source, end = term.entry.source, term.rendering.source[1]
    word = WORD.match(source, end + 1) if source[end : end + 1] == " " else None
    if not word or is_function_word(word[0], writer.brief.source_lang) or word[0] in writer.sentence.text:
        return False
    alignment = yield from writer.align(source, term.entry.target)
    own, whole = alignment.coverage(word.span(), [span]), alignment.coverage(word.span())
    return own >= max(EDITS.translated, MEMORY.mostly * whole)


def _aligned(alignment: WordAlignment, phrase: Range, brief: Brief) -> Range | None:
    """The content words that owe most of their attention to a phrase, if no other content word stands among them."""
    text = alignment.target
    content = [word.span() for word in WORD.finditer(text) if not is_function_word(word[0], brief.target_lang)]
    own = [at for at, word in enumerate(content) if alignment.share(word, phrase) > ALIGNMENT.joins]
    # A rare word draws the attention of its neighbour too, which is still the best that another source word has.
    for other in WORD.finditer(alignment.source):
        if len(own) > 1 and not overlap(other.span(), phrase) and not is_function_word(other[0], brief.source_lang):
            best = max(content, key=lambda word: alignment.coverage(other.span(), [word]))
            own = [at for at in own if content[at] != best]
    if not own or own[-1] - own[0] >= len(own):
        return None
    start, end = content[own[0]][0], content[own[-1]][1]
    return None if "-" in (text[start - 1 : start], text[end : end + 1]) else (start, end)
