"""The closed loop over one sentence: steer where the bags have something at stake, check, and try again."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from ppnmt_cli.checks.wording import check_repetition
from ppnmt_cli.decoding.word_guides import OpenLoop, WordSteering
from ppnmt_cli.pipeline.choice import choose
from ppnmt_cli.pipeline.enforcement import Terms
from ppnmt_cli.pipeline.writer import Draft, Writer, is_of_like_length, tokenised
from ppnmt_cli.rules.bags import Bags, WeightedBag
from ppnmt_cli.rules.clauses import split_words
from ppnmt_cli.rules.reading import Reading, read_translation
from ppnmt_cli.rules.revision import slots_of
from ppnmt_cli.runtime.tasks import Task
from ppnmt_cli.segments import Cause

# All in nats, at a strength of 1.
_PREFERENCE = {True: 1.0, False: 0.5}
"""What a listed word is worth, in a binding and in an advisory bag."""
_AVERSION = 6.0
_COLLAPSE = 8.0
"""How far the model's own score may fall for each word that steering changes."""
_KEEP = 10.0

_ATTEMPTS = 3
_RERANKED = 4


def under_bags(writer: Writer, bags: Bags, strength: float) -> Writer:
    """The thesis's open loop steers every search of a sentence, where the closed loop goes back over a draft."""
    settings = writer.model.settings.perturbation
    if not bags.all:
        return writer
    if not settings.closed_loop:
        weights = bags.weights(bags.all, writer.sentence.text, lambda _, weight: weight)
        writer = replace(writer, standing_guide=OpenLoop(tokenised(weights, writer.model.vocabulary), strength))
    return replace(writer, warmup=settings.warmup)


class Steering:
    def __init__(self, terms: Terms, bags: Bags) -> None:
        self._writer, self._terms, self._bags = terms.writer, terms, bags
        self._settings, self._source = terms.writer.model.settings, terms.writer.sentence.text
        self._causes: list[Cause] = []

    def causes(self, final: Draft) -> list[Cause]:
        if not self._settings.perturbation.closed_loop:
            self._note(self._bags.all, replace(final, text=""), final)
        return self._causes

    def revise(self, draft: Draft) -> Task[Draft]:
        for each in self._bags.with_pairs if self._settings.pairs else ():
            reading = read_translation(each.bag, self._source, draft.text, self._bags.lang)
            if reading.choices:
                revised = yield from _along_pairs(self._terms, draft, reading, _keep_cost(each))
                self._note([each], draft, revised)
                draft = revised
        return draft

    def _note(self, bags: Sequence[WeightedBag], old: Draft, new: Draft) -> None:
        """Record what changed. Among several bags, each answers for its own words."""
        before, after = (Counter(word.text for word in split_words(each.text)) for each in (old, new))
        changed = [*(before - after), *(after - before)]
        for each in bags:
            own = {
                word
                for text in (old.text, new.text)
                for _, hit in self._bags.hits([each] * (len(bags) > 1), self._source, text)
                for word in text[hit.start : hit.end].split()
            }
            if words := tuple(word for word in changed if len(bags) == 1 or word in own):
                self._causes.append(Cause("bag", each.bag.name, words))

    def prefer(self, draft: Draft) -> Task[Draft]:
        """Plain word lists tip close choices anywhere in the sentence."""
        bags = self._bags.preferences
        if not (bags and self._settings.perturbation.closed_loop):
            return draft
        words = tokenised(self._bags.weights(bags, self._source, _preference), self._writer.model.vocabulary)
        # Lists that oppose each other are a contrast, which must not be pressed into sentences that lack it.
        force = max((abs(each.force) for each in bags if each.binding and not self._bags.lists_oppose), default=0.0)
        for attempt in (force, 0.0) if force else (0.0,):
            guide = WordSteering(words, self._writer.model.vocabulary.word_breaks, attempt, insist=True)
            new = (yield from self._write(draft, guide))[0]
            gain = self._bag_score(bags, new) - self._bag_score(bags, draft)
            if gain <= 0:
                break
            if self._is_sound(new, draft, gain) and self._spares(draft, new):
                self._note(bags, draft, new)
                return new
        return draft

    def drive_out(self, draft: Draft) -> Task[Draft]:
        """Go back to the clause of the first unwanted word, since its verb may come before it."""
        if not self._settings.perturbation.closed_loop:
            return draft
        pressure, shift = 1.0, self._settings.shift
        for _ in range(_ATTEMPTS if self._settings.verify else 1):
            if not (unwanted := self._bags.unwanted(self._source, draft.text)):
                break
            force = max(abs(each.force) for each, _ in unwanted)
            position = min(hit.start for _, hit in unwanted)
            tries = yield from self._write(draft, self._guide(pressure, force, shift), position, _RERANKED)
            new = min(tries, key=partial(self._rank, draft))
            if self._settings.verify and not self._is_sound(new, draft, len(unwanted) * force):
                # The wanted words may have nothing to do with this place, so they are the first thing to let go.
                pressure, shift = pressure if shift else pressure / 3, False
                continue
            causes = len(self._causes)
            self._note(self._bags.binding, draft, new)
            new = yield from self.revise(new)
            if len(self._bags.unwanted(self._source, new.text)) < len(unwanted) and self._is_fair(draft, new):
                draft = new
            else:
                del self._causes[causes:]
            pressure *= 2
            if force < 1:  # A low strength asks for the easy changes alone.
                break
        return draft

    def _guide(self, pressure: float, force: float, shift: bool) -> WordSteering:
        weights = self._bags.weights(
            self._bags.binding,
            self._source,
            lambda _, weight: weight * pressure * (_AVERSION if weight < 0 else _PREFERENCE[True]),
        )
        vocabulary = self._writer.model.vocabulary
        return WordSteering(tokenised(weights, vocabulary), vocabulary.word_breaks, force * pressure, shift)

    def _write(self, draft: Draft, guide: WordSteering, position: int = 0, count: int = 1) -> Task[list[Draft]]:
        breaks = [word.end for word in split_words(draft.text[:position]) if word.breaks_clause]
        prefix = draft.text[: max(breaks, default=0)]
        guides = [guide, *self._terms.ban()]
        drafts = yield from self._writer.write(draft.source, *guides, prefix=prefix, count=count)
        if drafts and self._terms.faults(drafts[0].text) > self._terms.faults(draft.text):
            drafts = yield from self._writer.write(
                draft.source, *guides, required=self._terms.requirements(draft.source)
            )
        return drafts or [draft]

    def _rank(self, old: Draft, new: Draft) -> tuple[bool, int, int, float]:
        """Steering proposes, and the model's own score decides: it knows which verb goes with the new pronoun."""
        is_unfit = not is_of_like_length(new, old) or self._dodges(old, new)
        left = len(self._bags.unwanted(self._source, new.text))
        return is_unfit, left, max(self._unanswered(old, new), 0), -new.log_prob

    def _is_sound(self, new: Draft, old: Draft, changes: float) -> bool:
        return (
            new.is_finished
            and is_of_like_length(new, old)
            and new.log_prob > old.log_prob - _COLLAPSE * max(changes, 1.0)
            and not any(check_repetition(old.text, new.text))
            and self._terms.faults(new.text) <= self._terms.faults(old.text)
        )

    def _is_fair(self, old: Draft, new: Draft) -> bool:
        return self._spares(old, new) and not self._dodges(old, new)

    def _dodges(self, old: Draft, new: Draft) -> bool:
        """A word that merely vanishes leaves a hole. A plain list's word may give way to any other, but a bag with
        pairs is one side of a contrast, and only the other side will do."""
        if self._recases(old, new):
            return True
        if self._unanswered(old, new) <= 0:
            return False
        is_contrast = any(each.has_pairs for each, _ in self._bags.unwanted(self._source, old.text))
        return is_contrast or len(split_words(new.text)) < len(split_words(old.text))

    def _recases(self, old: Draft, new: Draft) -> bool:
        """The cheapest way round a ban is the same word in another case: "Laden sie"."""
        banned = {old.text[hit.start : hit.end] for _, hit in self._bags.unwanted(self._source, old.text)}
        recased = {word.lower() for word in banned} - banned
        before, after = (sum(word.text in recased for word in split_words(each.text)) for each in (old, new))
        return after > before

    def _unanswered(self, old: Draft, new: Draft) -> int:
        """How many unwanted words went with no wanted one in their place."""
        before, after = (
            sum(1 for _, hit in self._bags.hits(self._bags.binding, self._source, each.text) if hit.weight > 0)
            + len(self._bags.unwanted(self._source, each.text))
            for each in (old, new)
        )
        return before - after

    def _spares(self, old: Draft, new: Draft) -> bool:
        """The search cannot tell a homograph that a bag keeps from the word that it opposes."""
        for each in self._bags.binding:
            reading = read_translation(each.bag, self._source, old.text, self._bags.lang, use_pairs=False)
            opposed = {entry.text for entry in each.bag.entries if entry.weight * each.force < 0}
            kept = Counter(reading.words[at].text for at in reading.spared if reading.words[at].text in opposed)
            if kept - Counter(word.text for word in split_words(new.text)):
                return False
        return True

    def _bag_score(self, bags: Sequence[WeightedBag], draft: Draft) -> float:
        """A wanted word counts once, so that repeating it gains nothing."""
        hits = [hit for each, hit in self._bags.hits(bags, self._source, draft.text) if _preference(each, hit.weight)]
        wanted = {draft.text[hit.start : hit.end]: hit.weight for hit in hits if hit.weight > 0}
        return sum(wanted.values()) + sum(hit.weight for hit in hits if hit.weight < 0)


def _preference(each: WeightedBag, weight: float) -> float:
    """A binding bag's unwanted words are left to the stricter search that follows."""
    return 0.0 if each.binding and weight < 0 else weight * _PREFERENCE[each.binding]


def _keep_cost(each: WeightedBag) -> float | None:
    """What it costs the model to leave a word as it is. At full strength a binding bag does not let it."""
    if not each.binding:
        return each.force * 2
    return _KEEP * each.force / (1 - each.force) if each.force < 1 else None


def _along_pairs(terms: Terms, draft: Draft, reading: Reading, keep_cost: float | None) -> Task[Draft]:
    """The glossary outranks the bags: if the revision costs a term, the choices that touch terms are left out."""
    taken = terms.places(draft.text)
    in_terms = {at for at, word in enumerate(reading.words) if any(start <= word.start < end for start, end in taken)}
    harmless = [choice for choice in reading.choices if not any(in_terms.intersection(edits) for edits in choice)]
    for choices in (reading.choices, harmless):
        slots = slots_of(draft.text, reading.words, choices, keep_cost)
        text = yield from choose(terms.writer, draft.source, slots)
        if terms.faults(text) <= terms.faults(draft.text):
            return replace(draft, text=text)
    return draft
