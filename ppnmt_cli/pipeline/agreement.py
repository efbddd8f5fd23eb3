"""Putting a word in another's place, for a term or a pair, so that the sentence agrees with it.

The language lists the forms of the same words, and the model chooses. What it stays unsure of becomes a finding.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

from ppnmt_cli.edits import Edit, apply_cheapest
from ppnmt_cli.languages.conjugation import other_auxiliary
from ppnmt_cli.languages.frequencies import frequency
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.placings import Placing
from ppnmt_cli.languages.words import WordClass
from ppnmt_cli.pipeline.edits import judge, pick
from ppnmt_cli.pipeline.forms import dependence, misfits, ranked
from ppnmt_cli.pipeline.writer import Draft, Writer
from ppnmt_cli.runtime.tasks import Task
from ppnmt_cli.segments import Check, Finding
from ppnmt_cli.thresholds import EDITS, FORMS, TERMS


def swap(
    writer: Writer,
    draft: Draft,
    placing: Placing,
    word_class: WordClass,
    source: str = "",
    also: Sequence[Edit] = (),
    worth: float = math.inf,
) -> Task[Draft | None]:
    """`source` is the draft's with the new word in it, by which the model expects that word's article.

    The edits in `also` stand or fall with the swap. None if the word has no form that fits, or the rule refuses it.
    """
    lang = writer.brief.target_lang
    grammar, source = language(lang), source or draft.source
    if not (own := grammar.agreeing(draft.text, placing, word_class)):
        return None
    own[0], is_close = yield from _likeliest(writer, source, draft.text, own)
    # A name of unknown gender may well have that of the word that it replaces.
    kept = draft.text[own[0].start : placing.start]
    is_close &= not (kept and writer.model.can_score and own[0].wordings[0].text.startswith(kept))
    edits = yield from pick(writer, source, draft.text, [*own, *also])
    unsure = []
    # Grammar may ask for "ihr" where the source says "his".
    names_sex = language(writer.brief.source_lang).pattern(r"\b(?&personal_pronoun)\b").search(writer.sentence.text)
    asked = grammar.constructions(draft.text, placing) if word_class == "verb" and writer.model.can_score else []
    known = [each for each in grammar.dependents(draft.text, placing, word_class) if not any(map(each.overlaps, asked))]
    for dependent in *asked, *known:
        if any(map(dependent.overlaps, edits)):
            continue
        low, high = FORMS.unsure_of_frame if dependent in asked else (-FORMS.sure, FORMS.sure)
        form, evidence = yield from dependence(writer, draft, source, edits, dependent, high)
        word, is_sure = dependent.wordings[-1].text, writer.model.can_score and not low < evidence < high
        if evidence > (high if dependent in asked else 0.0):
            edits.append(Edit.fixed(dependent.start, dependent.end, form))
            # A verb that needs the other auxiliary is of another kind, and may need more.
            is_other_kind = dependent in asked and other_auxiliary(word, grammar.auxiliaries, lang)
            word, is_sure = form, is_sure and not is_other_kind and not (names_sex and word_class == "noun")
        unsure += [] if is_sure else [word.strip()]
    new = replace(draft, text=apply_cheapest(draft.text, edits), source=source)
    verdict = yield from judge(writer, draft, new, worth)
    if not verdict.is_accepted:
        return None
    messages = [f"check whether “{word}” agrees with “{placing.term}”" for word in unsure if word]
    is_doubtful = verdict.is_doubtful or "" in unsure or is_close
    messages += [f"check the words around “{placing.term}”"] if is_doubtful else []
    if word_class == "verb" and not messages and (yield from misfits(writer, draft, new)):
        messages.append(f"check whether “{placing.term}” fits the words after it")
    messages += _beyond_reach(writer, placing) if word_class == "noun" else []
    return replace(new, findings=(*new.findings, *(Finding(Check.AGREEMENT, message) for message in messages)))


def _likeliest(writer: Writer, source: str, text: str, own: Sequence[Edit]) -> Task[tuple[Edit, bool]]:
    """The first edit with one wording, and whether that was a close choice."""
    first, *rest = own
    if len(first.wordings) == 1:
        return first, False
    merits = yield from ranked(writer, source, text, first._replace(wordings=first.wordings[: EDITS.wordings]), rest)
    best, *others = merits
    # A wording of another length only spells a contraction out.
    rivals = (each for each in others if each.count(" ") == best.count(" "))
    is_close = any(merits[best] - merits[rival] < FORMS.tie for rival in rivals)
    return Edit.fixed(first.start, first.end, best), is_close


def has_plural(noun: str, lang: str) -> bool:
    """Whether its plural is in use, as that of "Personal" is not."""
    grammar = language(lang)
    singular, plural = (frequency(grammar.in_number(noun, each) or "", lang, "best") for each in (False, True))
    return True in grammar.numbers_of(noun) or plural >= TERMS.plural_in_use * singular


def _beyond_reach(writer: Writer, placing: Placing) -> list[str]:
    """What may stand for a noun of another gender, and has no form on offer: "the old one", a next sentence's "It"."""
    was, now = (set(language(writer.brief.target_lang).genders(noun)) for noun in (placing.old, placing.term))
    if not (was and now and was.isdisjoint(now)):
        return []
    sentence, pattern = writer.sentence, language(writer.brief.source_lang).pattern
    following = sentence.segment.text.partition(sentence.original)[2]
    found = pattern(r"\b(?&stand_in)").search(sentence.text) or pattern(r"\s*\K(?&opening_pronoun) \w+").match(
        following
    )
    return [f"if “{found[0]}” stands for “{placing.term}”, check the gender of its translation"] if found else []
