"""A pronoun takes the gender of the noun that it stands for, where that noun is in a sentence before.

The source shows which nouns may be meant, the alignment finds their translations, and the language gives the forms.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from ppnmt_cli.edits import Edit, Wording, apply_cheapest
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.mentions import Thing
from ppnmt_cli.languages.tagging import tag
from ppnmt_cli.languages.words import Word
from ppnmt_cli.models.alignment import WordAlignment
from ppnmt_cli.pipeline.edits import judge, pick
from ppnmt_cli.pipeline.forms import KeptWord, mend_kept_words
from ppnmt_cli.pipeline.writer import Draft, Writer
from ppnmt_cli.protect.sentences import split_sentences
from ppnmt_cli.runtime.tasks import Task
from ppnmt_cli.segments import Cause, Check, Finding, Pair
from ppnmt_cli.thresholds import ALIGNMENT, FORMS


class _Reading(NamedTuple):
    """A noun that a pronoun may stand for, and what must change if it does."""

    noun: str
    prominence: int
    edits: list[Edit]
    has_other_number: bool = False
    """As "the data" and "die Daten". The verb would have to change too, which is left to the translator."""


class Pronouns:
    """For one sentence."""

    def __init__(self, writer: Writer, translated: Callable[[str], Task[str]]) -> None:
        self._writer, self._translated, self._source = writer, translated, writer.sentence.text
        self._from, self._into = language(writer.brief.source_lang), language(writer.brief.target_lang)

    def open(self) -> list[Thing]:
        """The pronouns whose noun the model has not seen. A language model has seen the context."""
        model = self._writer.model
        if model.is_prompted or not (self._writer.brief.context and model.can_align and self._into.has_grammar):
            return []
        if not self._from.pattern(r"(?i)\b(?&thing_pronoun)\b").search(self._source):
            return []
        things = self._from.things(self._source)
        found: list[Thing] = []
        for at, each in enumerate(things):
            nouns = _nouns_for(each, things[:at])
            # In "rinse it with water and dry it", both stand for one thing.
            goes_on = any(other.is_plural == each.is_plural for other in found)
            if each.is_pronoun and (not nouns or (goes_on and not any(noun.prominence for noun in nouns))):
                found.append(each)
        return found

    def _antecedents(self, pronoun: Thing) -> tuple[Pair, list[Thing]] | None:
        """The latest sentence with a noun for it. One that has the same pronoun first carries on an earlier noun."""
        for passage in reversed(self._writer.brief.context):
            for start, end in reversed(list(split_sentences(passage.source, self._from.code))):
                own = self._from.things(passage.source[start:end])
                own = [each._replace(start=start + each.start, end=start + each.end) for each in own]
                fitting = [each for each in own if pronoun.is_plural in (None, each.is_plural)]
                if not fitting:
                    return None
                if not fitting[0].is_pronoun:
                    return passage, _nouns_for(pronoun, fitting)
        return None

    def revise(self, draft: Draft, pronoun: Thing) -> Task[tuple[Draft, Cause | None]]:
        if not (found := self._antecedents(pronoun)):
            return draft, None
        (source, target), nouns = found
        before = Pair(source, target or (yield from self._translated(source)))
        if not self._writer.model.fits(*before):
            return draft, None
        earlier = yield from self._writer.align(*before)
        own = yield from self._writer.align(self._source, draft.text)
        readings = [self._reading(earlier, noun, own, pronoun) for noun in nouns]
        best = max(zip(nouns, readings, strict=True), key=lambda pair: pair[0].prominence)[1]
        if not best or not (best.edits or best.has_other_number):
            return draft, None
        word = self._source[pronoun.start : pronoun.end]
        finding = Finding(Check.AGREEMENT, f"check whether “{word}” stands for “{best.noun}”")
        if best.has_other_number:
            return replace(draft, findings=(*draft.findings, finding)), None
        edits = yield from pick(self._writer, draft.source, draft.text, best.edits)
        new = replace(draft, text=apply_cheapest(draft.text, edits))
        new, doubts = yield from self._with_agreement(draft, new, best.noun)
        verdict = yield from judge(self._writer, draft, new)
        gain = (yield from self._gain(before, draft, new)) if verdict.is_accepted else -math.inf
        is_alone = all(each and each.edits == best.edits for each in readings)
        # Where no other noun could be meant, the model must be sure to overrule that.
        is_taken = not verdict.is_doubtful and gain >= (-FORMS.sure if is_alone else 0)
        if doubts or not (is_taken and is_alone and gain >= 0):
            draft, new = (replace(each, findings=(*each.findings, finding)) for each in (draft, new))
        return (new, Cause("context", f"“{word}” is “{best.noun}”", ())) if is_taken else (draft, None)

    def _with_agreement(self, old: Draft, new: Draft, noun: str) -> Task[tuple[Draft, list[str]]]:
        """The model says which farther words depend on the pronoun. With those that it is unsure of."""
        gender = self._into.genders(noun)[:1]

        def forms_of(word: KeptWord, _: Draft) -> list[Wording]:
            return [Wording(form)] if (form := self._into.in_gender(word.text, gender)) else []

        def may_take(_: KeptWord, draft: Draft, mended: Draft) -> Task[bool]:
            return (yield from judge(self._writer, draft, mended)).is_accepted

        return (yield from mend_kept_words(self._writer, old, new, forms_of, may_take))

    def _reading(self, earlier: WordAlignment, noun: Thing, own: WordAlignment, pronoun: Thing) -> _Reading | None:
        if not (translation := self._translation(earlier, noun)):
            return None
        numbers = self._into.numbers_of(translation)
        if pronoun.is_subject and numbers == {not pronoun.is_plural}:
            return _Reading(translation, noun.prominence, [], has_other_number=True)
        options = [
            (own.share((word.start, word.end), (pronoun.start, pronoun.end)), edits)
            for word in tag(own.target, self._into.code)
            if not self._is_impersonal(own.target, word)
            and (edits := self._into.referring(own.target, word, translation, pronoun)) is not None
        ]
        share, edits = max(options, key=lambda option: option[0], default=(0.0, []))
        return _Reading(translation, noun.prominence, edits) if share >= ALIGNMENT.refers else None

    def _translation(self, earlier: WordAlignment, noun: Thing) -> str:
        """The word that has a noun's gender in the sentence before. Empty if there is none."""
        words = (word for word in tag(earlier.target, self._into.code) if self._into.is_content(word))
        shares = {
            word: earlier.share((word.start, word.end), (noun.start, noun.end))
            for word in words
            if (word.word_class == "noun" if word.tag else "noun" in self._into.word_classes(word.text))
        }
        if not (found := [word for word in shares if shares[word] >= ALIGNMENT.refers]):
            return ""
        best = max(found, key=shares.__getitem__)
        # "Mot de passe" has the gender of "mot".
        link = self._into.pattern("(?&noun_link)")
        heads = (word for word in found if link.fullmatch(earlier.target[word.end : best.start]))
        return next(heads, best).text

    def _is_impersonal(self, text: str, word: Word) -> bool:
        """The model may have reworded "it will take" as "il faudra", whose pronoun stands for nothing."""
        return bool(self._into.pattern(r"(?i) (?&impersonal_verb)\b").match(text, word.end))

    def _gain(self, before: Pair, old: Draft, new: Draft) -> Task[float]:
        """How much better the model likes the new wording behind the sentence before than alone, in nats."""
        source, start = f"{before.source} {old.source}", len(before.target)
        scores = []
        for draft in old, new:
            joined = yield from self._writer.score(source, f"{before.target} {draft.text}")
            alone = yield from self._writer.score(old.source, draft.text)
            scores.append(joined.within(start, start + len(draft.text) + 1) - sum(alone.log_probs))
        return scores[1] - scores[0]


def _nouns_for(pronoun: Thing, things: Sequence[Thing]) -> list[Thing]:
    return [each for each in things if not each.is_pronoun and pronoun.is_plural in (None, each.is_plural)]
