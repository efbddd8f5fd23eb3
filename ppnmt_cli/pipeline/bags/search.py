"""A search that bags turn aside, and what its result needs before it may replace the draft."""

import math
from collections import Counter
from dataclasses import replace

from ppnmt_cli.bags.bag import Bags
from ppnmt_cli.bags.matching import match_bag
from ppnmt_cli.languages.clauses import clause_at
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.tokens import tokenize
from ppnmt_cli.models.model import Steering
from ppnmt_cli.pipeline.bags.inflection import Swap, fitted, loses_plural
from ppnmt_cli.pipeline.edits import Verdict, changes, judge_steered
from ppnmt_cli.pipeline.terms.enforcement import Terms
from ppnmt_cli.pipeline.writer import Draft
from ppnmt_cli.runtime.tasks import Task


class SteeredSearch:
    def __init__(self, terms: Terms, bags: Bags) -> None:
        self.writer, self.terms, self.bags = terms.writer, terms, bags
        self.source = terms.writer.sentence.text

    def agreed(self, draft: Draft, new: Draft) -> Task[Draft]:
        """A search that is turned aside at a noun has written its article already."""
        pairs = [(each.new, draft.text[slice(*each.old)]) for each in changes(draft.text, new.text) if each.is_swap]
        swaps = [Swap(place, old, self._dictionary_form(old)) for place, old in pairs if " " not in old]
        if any(loses_plural(new.text, swap, new.text[slice(*swap.place)], self.bags.lang) for swap in swaps):
            return draft
        return (yield from fitted(self.writer, replace(new, findings=draft.findings), swaps))

    def _dictionary_form(self, word: str) -> str:
        """A list's "Fahrzeug" must not turn "die Autos" into one."""
        is_noun = language(self.bags.lang).capitalises_nouns and language(self.bags.lang).word_classes(word) == {"noun"}
        return (is_noun and language(self.bags.lang).in_number(word, False)) or word

    def judge(self, old: Draft, new: Draft, worth: float = math.inf) -> Task[Verdict]:
        """The glossary and a bag's exceptions outrank its words."""
        if self.terms.faults(new.text) > self.terms.faults(old.text) or not self._spares(old, new):
            return Verdict("change a word that must stay")
        return (yield from judge_steered(self.writer, old, new, self.bags.wanted(self.source), worth))

    def _spares(self, old: Draft, new: Draft) -> bool:
        """The search cannot tell a homograph that a bag keeps from the word that it opposes."""
        for each in self.bags.binding:
            reading = match_bag(each.bag, self.source, old.text, self.bags.lang, use_pairs=False)
            opposed = {entry.text for entry in each.bag.entries if entry.weight * each.force < 0}
            kept = Counter(reading.words[at].text for at in reading.spared if reading.words[at].text in opposed)
            if kept - Counter(word.text for word in tokenize(new.text)):
                return False
        return True

    def write(self, draft: Draft, steering: Steering, position: int = 0, count: int = 1) -> Task[list[Draft]]:
        opening = draft.text[: clause_at(draft.text, position, position, self.bags.lang)[0]]
        banned = self.terms.ban()
        drafts = yield from self.writer.write(draft.source, steering, banned=banned, opening=opening, count=count)
        if drafts and self.terms.faults(drafts[0].text) > self.terms.faults(draft.text):
            required = self.terms.requirements(draft.source)
            drafts = yield from self.writer.write(draft.source, steering, banned=banned, required=required)
        return drafts or [draft]
