"""Offering a word in its other forms, for the model to choose. A term, a bag or a style only lists the forms."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ppnmt_cli.edits import Edit, Wording, apply_cheapest
from ppnmt_cli.languages.clauses import clause_at
from ppnmt_cli.languages.frequencies import is_function_word
from ppnmt_cli.languages.tokens import tokenize
from ppnmt_cli.pipeline.edits import changes
from ppnmt_cli.pipeline.scorer import Scorer
from ppnmt_cli.pipeline.writer import Draft
from ppnmt_cli.replacements import replaced
from ppnmt_cli.runtime.tasks import Task, together
from ppnmt_cli.segments import Range
from ppnmt_cli.thresholds import EDITS, FORMS


class KeptWord(NamedTuple):
    """A word that a revision left as it was, with its places before and after."""

    text: str
    old: Range
    new: Range


FormsOf = Callable[[KeptWord, Draft], Sequence[Wording]]
"""Gives a word's other forms, each with the nats by which it starts behind. The draft is the revised one."""


def ranked(
    scorer: Scorer, source: str, text: str, edit: Edit, also: Sequence[Edit] = (), *, is_cut: bool = False
) -> Task[dict[str, float]]:
    """An edit's wordings, best first, each with the log-probability that the text then has, less the wording's cost.

    The edits in `also` are made too. A text that `is_cut` goes on, so its end is not scored.
    """
    rest = apply_cheapest(text, [Edit.fixed(0, edit.end, ""), *(each for each in also if each.start >= edit.end)])
    unread = _beyond_reach(rest, scorer.brief.target_lang)
    texts = (apply_cheapest(text, [edit._replace(wordings=(each,)), *also]) for each in edit.wordings)
    scores = yield from together(scorer.score(source, each.removesuffix(unread)) for each in texts)
    totals = (sum(score.log_probs) if unread or is_cut else score.total for score in scores)
    merits = {each.text: total - each.cost for each, total in zip(edit.wordings, totals, strict=True)}
    return dict(sorted(merits.items(), key=lambda pair: -pair[1]))


def _beyond_reach(rest: str, lang: str) -> str:
    """The clauses after a word that no longer bear on its form. A verb some way behind may still decide its case."""
    at = len(" ".join(rest.split(" ")[: EDITS.form_reach + 1]))
    unread = rest[clause_at(rest, at, at, lang)[1] :]
    return unread if " " in unread else ""


def dependence(
    scorer: Scorer,
    old: Draft,
    source: str,
    made: Sequence[Edit],
    dependent: Edit,
    enough: float = FORMS.sure,
) -> Task[tuple[str, float]]:
    """A word's best other form once the edits are `made`, and the nats that speak for it. Below 0 the word stays.

    `dependent` offers those forms, and the word as it stands last. Part of the model's dislike of a form in the `old`
    draft is its habit, as of "es" for every "it", and counts for the form. That is not asked once there is `enough`.
    """
    kept = dependent.wordings[-1]
    after = yield from ranked(scorer, source, old.text, dependent, made)
    form = next((text for text in after if text != kept.text), None)
    if form is None:
        return kept.text, 0.0  # The language doubts the word, and has nothing better.
    if (evidence := after[form] - after[kept.text]) >= enough:
        return form, evidence
    both = dependent._replace(wordings=(Wording(form), Wording(kept.text)))
    before = yield from ranked(scorer, old.source, old.text, both)
    return form, evidence + FORMS.own_leaning * max(before[kept.text] - before[form], 0.0)


def misfits(scorer: Scorer, old: Draft, new: Draft) -> Task[bool]:
    """Whether a word of grammar that the old verb called for has fallen after the new one, as in "insérer que".

    The source keeps asking for such a word, so the nearest are also read with no source, for the grammar alone.
    """
    first = min((change.old for change in changes(old.text, new.text)), default=(len(old.text), 0))
    later = [word for word in _kept_words(old.text, new.text) if word.text.isalpha() and word.old >= first]
    readings = ((old.source, later, FORMS.suspect), ("", later[: EDITS.look_ahead], FORMS.misfit))
    for source, words, enough in readings:
        if words := [word for word in words if is_function_word(word.text, scorer.brief.target_lang)]:
            before, after = yield from together(scorer.score(source, each.text) for each in (old, new))
            if any(before.within(*word.old) - after.within(*word.new) > enough for word in words):
                return True
    return False


def mend_kept_words(
    scorer: Scorer,
    old: Draft,
    new: Draft,
    forms_of: FormsOf,
    may_take: Callable[[KeptWord, Draft, Draft], Task[bool]],
) -> Task[tuple[Draft, list[str]]]:
    """`new` with the words that its changes left behind put right, and the words that deserve a finding.

    Each word is weighed behind those that were mended before it. `may_take` is asked about each mend, with the draft
    before and after it. A word whose mend it refuses stays, and is listed.
    """
    doubts, done = [], -1
    while scorer.model.can_score and (suspect := (yield from _next_suspect(scorer, old, new, done, forms_of))):
        word, forms = suspect
        done, shown = word.old[0], word.text
        head, tail = new.text[: word.new[0]], new.text[word.new[1] :]
        made = Edit.fixed(0, word.old[0], head), Edit.fixed(word.old[1], len(old.text), tail)
        dependent = Edit(*word.old, (*forms, Wording(word.text)))
        form, evidence = yield from dependence(scorer, old, new.source, made, dependent)
        mended = replace(new, text=replaced(new.text, [(*word.new, form)]))
        is_taken = evidence > 0 and (yield from may_take(word, new, mended))
        if is_taken:
            new, shown = mended, form
        if evidence > -FORMS.sure and not (is_taken and evidence >= FORMS.sure):
            doubts.append(shown)
    return new, doubts


def _next_suspect(
    scorer: Scorer, old: Draft, new: Draft, done: int, forms_of: FormsOf
) -> Task[tuple[KeptWord, Sequence[Wording]] | None]:
    """The first word after the old offset `done` that may depend on a change, with its other forms."""
    if not (starts := [change.new[0] for change in changes(old.text, new.text)]):
        return None
    before, after = yield from together(scorer.score(each.source, each.text) for each in (old, new))
    for word in (word for word in _kept_words(old.text, new.text) if word.old[0] > done):
        has_fallen = before.within(*word.old) - after.within(*word.new) > FORMS.suspect
        if not has_fallen and not _leads_up_to(starts, word, new.text, scorer.brief.target_lang):
            continue
        # No score falls before a change, so a word that stands there is only a guess, and needs more evidence.
        extra = 0.0 if has_fallen else FORMS.unsuspected
        if forms := [form._replace(cost=form.cost + extra) for form in forms_of(word, new) if form.text != word.text]:
            return word, forms
    return None


def _leads_up_to(starts: Sequence[int], word: KeptWord, text: str, lang: str) -> bool:
    """Whether a change begins within the next few words of its clause."""
    end = clause_at(text, *word.new, lang)[1]
    gaps = (text[word.new[1] : start] for start in starts if word.new[1] < start < end)
    return any(gap.count(" ") <= EDITS.look_ahead for gap in gaps)


def _kept_words(old: str, new: str) -> Iterator[KeptWord]:
    made = changes(old, new)
    before = (word for word in tokenize(old) if not any(word.start in range(*each.old) for each in made))
    after = (word for word in tokenize(new) if not any(word.start in range(*each.new) for each in made))
    for was, now in zip(before, after, strict=True):
        yield KeptWord(old[was.start : was.end], (was.start, was.end), (now.start, now.end))
