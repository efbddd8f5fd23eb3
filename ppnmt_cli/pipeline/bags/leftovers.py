"""The words that a bag's patterns left behind: a later verb, a far adjective, a reflexive.

Patterns do not parse, so the model is asked. A suspect word is offered in every form that a line of the bag would give
it. The changed words are not asked about: a model that seldom writes a register conjugates it worse than patterns do.
"""

from collections.abc import Iterator
from dataclasses import replace

from ppnmt_cli.bags.matching import Matches, forms_in_bag
from ppnmt_cli.bags.syntax import Bag
from ppnmt_cli.edits import Edit, Wording, apply_cheapest
from ppnmt_cli.languages.clauses import clause_at, clause_words
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.placings import Placing
from ppnmt_cli.languages.words import WORD, ClauseWord
from ppnmt_cli.pipeline.agreement import follow
from ppnmt_cli.pipeline.edits import changes, choose, judge
from ppnmt_cli.pipeline.terms.enforcement import Terms
from ppnmt_cli.pipeline.thresholds import THRESHOLDS
from ppnmt_cli.pipeline.writer import Draft
from ppnmt_cli.runtime.tasks import Task, together
from ppnmt_cli.segments import Check, Finding


class Leftovers:
    """For one draft, and what a bag matched in it."""

    def __init__(self, terms: Terms, bag: Bag, matches: Matches, old: Draft) -> None:
        self._terms, self._writer, self._lang = terms, terms.writer, terms.writer.brief.target_lang
        self._bag, self._matches, self._old = bag, matches, old

    def mended(self, new: Draft) -> Task[Draft]:
        """`new` is the draft after the bag's pairs. Each word is weighed behind those that were mended before it."""
        if not (self._writer.model.can_score and self._bag.replacements) or new.text == self._old.text:
            return new
        new = yield from self._accepted(new, (yield from self._leading_words(new)))
        done = -1
        while suspect := (yield from self._next_suspect(new, done)):
            done, word = suspect
            new = yield from self._followed(new, done, word)
        return new

    def _leading_words(self, new: Draft) -> Task[str]:
        """No score falls before a change, so the few words that lead up to one are all offered."""
        starts, edits = [change.new[0] for change in changes(self._old.text, new.text)], []
        for at, word in self._unchanged(new):
            end = clause_at(new.text, word.start, word.end, self._lang)[1]
            between = next((new.text[word.end : start] for start in starts if word.end < start < end), None)
            if between is None or between.count(" ") > THRESHOLDS.look_ahead or at in self._matches.spared:
                continue
            if forms := [Wording(form, THRESHOLDS.sure) for form in self._forms(at)]:
                edits.append(Edit.of(word.start, word.end, [Wording(new.text[word.start : word.end]), *forms]))
        return (yield from choose(self._writer, new.source, new.text, edits))

    def _next_suspect(self, new: Draft, done: int) -> Task[tuple[int, ClauseWord] | None]:
        """The first word after the place `done` that the changes have made less likely, and that has other forms."""
        before, after = yield from together(self._writer.score(each.source, each.text) for each in (self._old, new))
        for at, word in self._unchanged(new):
            was = self._matches.words[at]
            fall = before.within(was.start, was.end) - after.within(word.start, word.end)
            if at > done and fall > THRESHOLDS.suspect and self._forms(at):
                return at, word
        return None

    def _followed(self, new: Draft, at: int, word: ClauseWord) -> Task[Draft]:
        """A word that the bag spares never changes, but may get a finding."""
        old, was = self._old, self._matches.words[at]
        head, tail = new.text[: word.start], new.text[word.end :]
        made = [Edit.fixed(0, was.start, head), Edit.fixed(was.end, len(old.text), tail)]
        dependent = Edit(was.start, was.end, tuple(map(Wording, (*self._forms(at), was.text))))
        followed, is_sure = yield from follow(self._writer, old, new.source, made, dependent)
        shown = was.text
        if followed and self._parts_from_its_noun(new.text, word, followed[0].wordings[0].text):
            return new
        if followed and at not in self._matches.spared:
            mended = yield from self._accepted(new, apply_cheapest(old.text, [*made, *followed]))
            if mended is not new:
                new, shown, followed = mended, followed[0].wordings[0].text, []
        if is_sure and not followed:
            return new
        finding = Finding(Check.AGREEMENT, f"check whether “{shown}” agrees with the words before it")
        return replace(new, findings=(*new.findings, finding))

    def _parts_from_its_noun(self, text: str, word: ClauseWord, form: str) -> bool:
        """Whether the word agrees with the next one, and would no longer: the "des" of "des Gerichts"."""

        def is_discordant(own: str) -> bool:
            worded = text[: word.start] + own + text[word.end :]
            noun = WORD.search(worded, word.start + len(own))
            return bool(noun and language(self._lang).discord(worded, Placing(*noun.span(), noun[0])))

        return is_discordant(form) and not is_discordant(word.text)

    def _accepted(self, draft: Draft, text: str) -> Task[Draft]:
        if text == draft.text or self._terms.faults(text) > self._terms.faults(draft.text):
            return draft
        verdict = yield from judge(self._writer, draft, new := replace(draft, text=text))
        return new if verdict.is_accepted else draft

    def _forms(self, at: int) -> list[str]:
        return forms_in_bag(self._bag, self._writer.sentence.text, self._matches.words, at, self._lang)

    def _unchanged(self, new: Draft) -> Iterator[tuple[int, ClauseWord]]:
        """Each such word's place in the old draft, with the word as it stands in the new."""
        made, words = changes(self._old.text, new.text), self._matches.words
        places = (at for at, word in enumerate(words) if not any(word.start in range(*each.old) for each in made))
        kept = (word for word in clause_words(new.text) if not any(word.start in range(*each.new) for each in made))
        return zip(places, kept, strict=True)
