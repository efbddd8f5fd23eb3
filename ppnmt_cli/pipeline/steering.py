"""The closed loop over one sentence: steer where the bags have something at stake, check, and try again."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from ppnmt_cli.decoding.word_guides import OpenLoop, WordSteering
from ppnmt_cli.languages.codes import same_language
from ppnmt_cli.pipeline.choice import choose
from ppnmt_cli.pipeline.enforcement import Terms
from ppnmt_cli.pipeline.fitting import Swap, fitted, is_function_word
from ppnmt_cli.pipeline.rewriting import Offer, rewrite
from ppnmt_cli.pipeline.soundness import Soundness
from ppnmt_cli.pipeline.weighing import BREAKS, Change, changes, weigh, with_only
from ppnmt_cli.pipeline.writer import Draft, Writer, tokenised
from ppnmt_cli.rules.bags import Bags, WeightedBag
from ppnmt_cli.rules.clauses import split_words
from ppnmt_cli.rules.patterns import Rule, Wording
from ppnmt_cli.rules.reading import Edits, Reading, read_translation
from ppnmt_cli.rules.revision import slots_of
from ppnmt_cli.rules.stand_ins import like_words, stand_ins
from ppnmt_cli.runtime.tasks import Task
from ppnmt_cli.segments import Cause, Check, Finding

# All in nats, at a strength of 1.
_PREFERENCE = {True: 1.0, False: 0.5}
"""What a listed word is worth, in a binding and in an advisory bag."""
_AVERSION = 6.0
_WANTED_PRICE = 7.0
"""How much less likely than an unwanted word a wanted one may be. Beyond it, the source does not call for it."""
_OTHER_PRICE = 2.0
"""The same for a word that no bag lists."""
_KEEP = 10.0

_ATTEMPTS = 3
_RERANKED = 4


def under_bags(writer: Writer, bags: Bags, strength: float) -> Writer:
    """The thesis's open loop steers every search of a sentence, where the closed loop goes back over a draft."""
    settings = writer.model.settings.perturbation
    if not bags.all:
        return writer
    if not settings.closed_loop:
        weights = bags.weights(bags.all, writer.sentence.text, lambda _, weight: weight, capitals=False)
        writer = replace(writer, standing_guide=OpenLoop(tokenised(weights, writer.model.vocabulary), strength))
    return replace(writer, warmup=settings.warmup)


class Steering:
    def __init__(self, terms: Terms, bags: Bags) -> None:
        self._writer, self._terms, self._bags = terms.writer, terms, bags
        self._settings, self._source = terms.writer.model.settings, terms.writer.sentence.text
        self._soundness = Soundness(terms, bags)
        self._causes: list[Cause] = []
        self._refusals: dict[str, Finding] = {}

    def causes(self, final: Draft) -> list[Cause]:
        if not self._settings.perturbation.closed_loop:
            self._note(self._bags.all, replace(final, text=""), final)
        return self._causes

    def findings(self, final: Draft) -> tuple[Finding, ...]:
        """The words that a pair was refused for, and that still stand. The review reports a listed word itself."""
        listed = {final.text[hit.start : hit.end] for _, hit in self._bags.unwanted(self._source, final.text)}
        return tuple(
            finding
            for words, finding in self._refusals.items()
            if words in final.text and listed.isdisjoint(words.split())
        )

    def revise(self, draft: Draft) -> Task[Draft]:
        for each in self._bags.with_pairs if self._settings.pairs else ():
            reading = read_translation(each.bag, self._source, draft.text, self._bags.lang)
            offers = [self._offer(reading, *pair) for pair in zip(reading.choices, reading.offered_by, strict=True)]
            if offers:
                revised, refused = yield from rewrite(self._terms, draft, offers, _keep_cost(each), self._bags.lang)
                for offer in refused if each.binding else ():
                    self._note_refusal(offer, reading, draft.text)
                self._note([each], draft, revised)
                draft = revised
        return draft

    def _offer(self, reading: Reading, options: list[Edits], rule: Rule) -> Offer:
        """A pair as bare as `Sie -> du` takes its verb along."""
        if rule.listed_word:
            place = min(Offer(options).places)
            taken = set(reading.claimed) - {place}
            wanted = [each.text for (each,) in rule.options if isinstance(each, Wording)]
            if with_verb := stand_ins(reading.words, place, wanted, self._source, self._bags.lang, taken):
                return Offer(with_verb, replace(rule, is_plain=False))
        return Offer(options, rule)

    def _note_refusal(self, offer: Offer, reading: Reading, text: str) -> None:
        assert offer.rule
        line = offer.rule.line
        words = text[reading.words[min(offer.places)].start : reading.words[max(offer.places)].end]
        message = f"“{words}” stays, because the change in {line.place} would break the sentence"
        self._refusals[words] = Finding(Check.REGISTER, message)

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
        """Plain word lists tip close choices. Of the steered search's result, only their own words are taken."""
        bags = self._bags.preferences
        if not (bags and self._settings.perturbation.closed_loop):
            return draft
        words = tokenised(self._bags.weights(bags, self._source, _preference), self._writer.model.vocabulary)
        guide = WordSteering(words, self._writer.model.vocabulary.word_breaks)
        found = (yield from self._write(draft, guide))[0]
        if self._bag_score(bags, found.text) <= self._bag_score(bags, draft.text):
            return draft
        swaps = [
            change
            for change in changes(draft.text, found.text)
            if change.is_swap
            and self._bag_score(bags, with_only([change], draft.text, found.text)) > self._bag_score(bags, draft.text)
        ]
        new = yield from self._agreed(draft, replace(found, text=with_only(swaps, draft.text, found.text)))
        gain = self._bag_score(bags, new.text) - self._bag_score(bags, draft.text)
        if gain <= 0 or not self._is_sound(draft, new):
            return draft
        weighed = yield from weigh(self._writer, draft.source, draft.text, new.text)
        if sum(change.price + change.harm for change in weighed) > gain:
            return draft
        self._note(bags, draft, new)
        return new

    def drive_out(self, draft: Draft) -> Task[Draft]:
        """Wanted words are tried in the unwanted ones' places. Then the search goes back to the start of a clause."""
        if not self._settings.perturbation.closed_loop:
            return draft
        if self._settings.shift:
            draft = yield from self._swap_pronouns(draft)
            draft = yield from self._swap_words(draft)
        shift = self._settings.shift
        for _ in range(_ATTEMPTS if self._settings.verify else 1):
            if not (unwanted := self._bags.unwanted(self._source, draft.text)):
                break
            force = max(abs(each.force) for each, _ in unwanted)
            position = min(hit.start for _, hit in unwanted)
            tries = yield from self._write(draft, self._guide(force, shift), position, _RERANKED)
            if new := (yield from self._best(draft, tries, force)):
                self._note(self._bags.binding, draft, new)
                draft = yield from self.revise(new)
            elif shift:  # The wanted words may have nothing to do with this place.
                shift = False
            else:  # Harder steering would only find words that are too dear.
                break
            if force < 1:  # A low strength asks for the easy changes alone.
                break
        return draft

    def _swap_pronouns(self, draft: Draft) -> Task[Draft]:
        if not (unwanted := self._bags.unwanted(self._source, draft.text)):
            return draft
        words, wanted, offers = split_words(draft.text), self._wanted(), list[Offer]()
        starts = {hit.start for _, hit in unwanted}
        # Only an English source can be asked whether a sentence's first "Sie" means "they".
        may_open = same_language(self._bags.source_lang, "en") or not same_language(self._bags.lang, "de")
        for place in (
            at for at, word in enumerate(words) if word.start in starts and (may_open or not word.opens_sentence)
        ):
            taken = set().union(*(offer.places for offer in offers))
            if place not in taken and (
                options := stand_ins(words, place, wanted, self._source, self._bags.lang, taken)
            ):
                offers.append(Offer(options))
        strongest = max((each for each, _ in unwanted), key=lambda each: abs(each.force))
        new, _ = yield from rewrite(self._terms, draft, offers, _keep_cost(strongest), self._bags.lang)
        self._note(self._bags.binding, draft, new)
        return new

    def _swap_words(self, draft: Draft) -> Task[Draft]:
        """Of the wanted words, the model picks the likeliest for each unwanted one's place. It may yet be refused."""
        wanted = [text for text in self._wanted() if not is_function_word(text, self._bags.lang)]
        for each, hit in sorted(self._bags.unwanted(self._source, draft.text), key=lambda pair: -pair[1].start):
            if each.has_pairs or (each, hit) not in self._bags.unwanted(self._source, draft.text):
                continue
            words = split_words(draft.text)
            places = [at for at, word in enumerate(words) if hit.start <= word.start < hit.end]
            if options := like_words(words, places, wanted):
                text = yield from choose(self._writer, draft.source, slots_of(draft.text, words, [options], None))
                if new := (yield from self._best(draft, [replace(draft, text=text)], abs(each.force))):
                    self._note(self._bags.binding, draft, new)
                    draft = new
        return draft

    def _best(self, draft: Draft, tries: Sequence[Draft], force: float) -> Task[Draft | None]:
        """The first result that has fewer unwanted words, and that the model finds a fair translation."""
        count = len(self._bags.unwanted(self._source, draft.text))
        for found in sorted(tries, key=partial(self._rank, draft)):
            if len(self._bags.unwanted(self._source, found.text)) >= count or self._soundness.dodges(draft, found):
                continue
            if not self._settings.verify:
                return found
            needed = self._soundness.needed(draft, found)
            new = yield from self._agreed(draft, replace(found, text=with_only(needed, draft.text, found.text)))
            if len(self._bags.unwanted(self._source, new.text)) < count and self._is_sound(draft, new):
                weighed = yield from weigh(self._writer, draft.source, draft.text, new.text)
                if all(self._is_affordable(change, new.text, force) for change in weighed):
                    return new
        return None

    def _is_affordable(self, change: Change, text: str, force: float) -> bool:
        hits = self._bags.hits(self._bags.binding, self._source, text)
        has_wanted = any(hit.weight > 0 and change.new[0] <= hit.start < change.new[1] for _, hit in hits)
        price = change.price + max(change.harm, 0.0)
        return change.harm < BREAKS and price < (_WANTED_PRICE if has_wanted else _OTHER_PRICE) * max(force, 1.0)

    def _agreed(self, draft: Draft, new: Draft) -> Task[Draft]:
        """A search that is turned aside at a noun has written its article already."""
        pairs = [(each.new, draft.text[slice(*each.old)]) for each in changes(draft.text, new.text) if each.is_swap]
        swaps = [Swap(place, old, old) for place, old in pairs if " " not in old]
        return replace(new, text=(yield from fitted(self._writer, draft.source, new.text, swaps, self._bags.lang)))

    def _is_sound(self, old: Draft, new: Draft) -> bool:
        return self._soundness.is_whole(old, new) and not self._soundness.turns_foreign(old, new, self._wanted())

    def _wanted(self) -> list[str]:
        weights = self._bags.weights(self._bags.all, self._source, lambda _, weight: weight)
        return [text for text, weight in weights if weight > 0]

    def _guide(self, force: float, shift: bool) -> WordSteering:
        weights = self._bags.weights(
            self._bags.binding,
            self._source,
            lambda _, weight: weight * (_AVERSION if weight < 0 else _PREFERENCE[True]),
        )
        vocabulary = self._writer.model.vocabulary
        return WordSteering(tokenised(weights, vocabulary), vocabulary.word_breaks, force, shift)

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

    def _rank(self, old: Draft, new: Draft) -> tuple[int, int, float]:
        """Steering proposes, and the model's own score decides: it knows which verb goes with the new pronoun."""
        left = len(self._bags.unwanted(self._source, new.text))
        return left, max(self._soundness.unanswered(old, new), 0), -new.log_prob

    def _bag_score(self, bags: Sequence[WeightedBag], text: str) -> float:
        """In nats. A wanted word counts once, so that repeating it gains nothing."""
        worth = [
            (text[hit.start : hit.end], _preference(each, hit.weight))
            for each, hit in self._bags.hits(bags, self._source, text)
        ]
        return sum({word: nats for word, nats in worth if nats > 0}.values()) + sum(min(nats, 0) for _, nats in worth)


def _preference(each: WeightedBag, weight: float) -> float:
    """A binding bag's unwanted words are left to the stricter search that follows."""
    return 0.0 if each.binding and weight < 0 else weight * _PREFERENCE[each.binding]


def _keep_cost(each: WeightedBag) -> float | None:
    """What it costs the model to leave a word as it is. At full strength a binding bag does not let it."""
    force = abs(each.force)
    if not each.binding:
        return force * 2
    return _KEEP * force / (1 - force) if force < 1 else None
