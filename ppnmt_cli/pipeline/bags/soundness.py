"""Whether a wording that a steered search found may stand in place of the draft."""

from collections import Counter
from collections.abc import Container
from dataclasses import dataclass

from ppnmt_cli.bags.bag import Bags
from ppnmt_cli.bags.matching import match_bag
from ppnmt_cli.checks.wording import check_repetition
from ppnmt_cli.languages.clauses import clause_words
from ppnmt_cli.languages.frequencies import is_foreign, word_frequencies
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.lemmas import lemma
from ppnmt_cli.pipeline.edits import Change, changes, is_of_like_length
from ppnmt_cli.pipeline.terms.enforcement import Terms
from ppnmt_cli.pipeline.writer import Draft

_FOREIGN = 3
"""How many times commoner a word is in the source language, for it to count as left untranslated."""


@dataclass(frozen=True)
class Soundness:
    terms: Terms
    bags: Bags

    @property
    def _source(self) -> str:
        return self.terms.writer.sentence.text

    def is_whole(self, old: Draft, new: Draft) -> bool:
        return (
            new.is_finished
            and is_of_like_length(new, old)
            and not any(check_repetition(old.text, new.text))
            and self.terms.faults(new.text) <= self.terms.faults(old.text)
            and self._spares(old, new)
            and self._without_verb(new) <= self._without_verb(old)
        )

    def _without_verb(self, draft: Draft) -> int:
        return len(language(self.bags.lang).pronouns_without_verb(clause_words(draft.text, self.bags.lang)))

    def turns_foreign(self, old: Draft, new: Draft, wanted: Container[str]) -> bool:
        """A model that may not write its own word copies the source's."""
        own, langs = word_frequencies(self.bags.lang), (self.bags.source_lang, self.bags.lang)
        copied = {word.text.casefold() for word in clause_words(self._source)}
        added = {word.text for word in clause_words(new.text)} - {word.text for word in clause_words(old.text)}
        return any(
            is_foreign(word, *langs, _FOREIGN) or (folded in copied and folded not in own)
            for word in added
            if word not in wanted and (folded := word.casefold()).isalpha()
        )

    def needed(self, old: Draft, new: Draft) -> list[Change]:
        """The changes that replace an unwanted word, or give a word another form. The rest is the search's whim."""
        unwanted = [hit for _, hit in self.bags.unwanted(self._source, old.text)]

        # A change of register gives the words around a pronoun another form, and loses none of them.
        is_contrast = any(each.has_pairs for each, _ in self.bags.unwanted(self._source, old.text))

        def lemmas(text: str) -> set[str]:
            return {lemma(word.text.lower(), self.bags.lang) for word in clause_words(text)}

        def is_needed(change: Change) -> bool:
            was, now = old.text[slice(*change.old)], new.text[slice(*change.new)]
            replaced = sum(change.old[0] <= hit.start < change.old[1] for hit in unwanted)
            if replaced:
                is_short = max(len(was.split()), len(now.split())) <= 3 * replaced
                return is_short and (not is_contrast or len(lemmas(was) - lemmas(now)) <= replaced)
            return lemma(was, self.bags.lang) == lemma(now, self.bags.lang) and " " not in was

        return [change for change in changes(old.text, new.text) if change.is_swap and is_needed(change)]

    def dodges(self, old: Draft, new: Draft) -> bool:
        """A word that merely vanishes leaves a hole. A plain list's word may give way to any other, but a bag with
        pairs is one side of a contrast, and only the other side will do."""
        if self._disguises(old, new):
            return True
        if self.unanswered(old, new) <= 0:
            return False
        is_contrast = any(each.has_pairs for each, _ in self.bags.unwanted(self._source, old.text))
        return is_contrast or len(clause_words(new.text)) < len(clause_words(old.text))

    def unanswered(self, old: Draft, new: Draft) -> int:
        """How many unwanted words went with no wanted one in their place."""
        before, after = (
            sum(1 for _, hit in self.bags.hits(self.bags.binding, self._source, each.text) if hit.weight > 0)
            + len(self.bags.unwanted(self._source, each.text))
            for each in (old, new)
        )
        return before - after

    def _disguises(self, old: Draft, new: Draft) -> bool:
        """The cheapest way round a ban is the same word in another case or with another ending."""
        banned = {old.text[hit.start : hit.end] for _, hit in self.bags.unwanted(self._source, old.text)}
        added = Counter(word.text for word in clause_words(new.text)) - Counter(
            word.text for word in clause_words(old.text)
        )
        return any(_is_alike(word.lower(), each.lower()) for word in added for each in banned)

    def _spares(self, old: Draft, new: Draft) -> bool:
        """The search cannot tell a homograph that a bag keeps from the word that it opposes."""
        for each in self.bags.binding:
            reading = match_bag(each.bag, self._source, old.text, self.bags.lang, use_pairs=False)
            opposed = {entry.text for entry in each.bag.entries if entry.weight * each.force < 0}
            kept = Counter(reading.words[at].text for at in reading.spared if reading.words[at].text in opposed)
            if kept - Counter(word.text for word in clause_words(new.text)):
                return False
        return True


def _is_alike(word: str, banned: str) -> bool:
    shorter, longer = sorted((word, banned), key=len)
    return word == banned or (len(shorter) > 3 and shorter in longer and len(longer) - len(shorter) < 3)
