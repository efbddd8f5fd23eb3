"""Making one draft of two: the plain one, and what is sound in one that a memory steered."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, pairwise, product

import regex

from ppnmt_cli.languages.clauses import clause_at
from ppnmt_cli.languages.frequencies import is_function_word
from ppnmt_cli.languages.lemmas import lemma
from ppnmt_cli.languages.tagging import tag
from ppnmt_cli.languages.words import WORD, WORD_OR_SIGN, is_same_word
from ppnmt_cli.memory.likeness import stems_of, words_of
from ppnmt_cli.models.alignment import WordAlignment
from ppnmt_cli.pipeline.edits import Change, Verdict, changes, damage, judge, weigh, with_only
from ppnmt_cli.pipeline.writer import Draft, Writer
from ppnmt_cli.runtime.tasks import Task, together
from ppnmt_cli.segments import Check, Finding, Range
from ppnmt_cli.thresholds import ALIGNMENT, EDITS, FORMS, MEMORY

_Group = list[Change]
"""Changes that stand or fall together."""
_WORD_OR_SYMBOL = regex.compile(rf"{WORD.pattern}|[\p{{S}}§%&]")
_CLAUSE_END = regex.compile(r"\p{Term}|$")
_FIGURE, _QUOTE = regex.compile(r"\p{L}?\d+"), regex.compile("[„“”«»]")


@dataclass(frozen=True)
class Splicer:
    writer: Writer
    old: Draft
    new: Draft
    lent: Sequence[str]
    """The targets of the units."""

    def take_sound(self, unsound: Iterable[Change], *, frame: bool) -> Task[Draft]:
        """The old draft with the new one's other changes. Without its `frame`, only words and phrases."""
        groups, barred = (yield from self._linked()), {(change.old, change.new) for change in unsound}
        sound = [group for group in groups if not any((change.old, change.new) in barred for change in group)]
        # An article or a pronoun was written for the word beside it.
        left_out = [group for group in groups if group not in sound]
        sound = [
            group
            for group in sound
            if self._content(self._words(group)[1]) or not any(self._are_within(1, group, each) for each in left_out)
        ]
        grammar = list(filter(self._is_grammar, sound))
        wording = [group for group in sound if group not in grammar]
        phrases = list(filter(self._is_phrase, wording))
        # A frame survives another phrase in one of its places, and nothing else.
        frame = frame and all(self._is_phrase(group) for group in left_out)
        for tried in [wording, phrases] if frame else [phrases]:
            is_framed = frame and tried is wording
            kept = [*tried, *(yield from self._fitting(tried, self._by_neighbours(grammar), is_framed))]
            draft = self._with(kept)
            if is_framed and len(sound) == len(groups):
                if not damage(self.writer, self.old, draft, anew=True):
                    return self._doubted(draft, (yield from weigh(self.writer, self.old, draft)))
            elif kept and self.writer.model.can_score:  # Only scores can tell whether a part reads well alone.
                worth = Verdict("", [*chain(*kept)]).cost + MEMORY.apart
                verdict = yield from judge(self.writer, self.old, draft, worth, anew=True)
                if verdict.is_accepted:
                    return self._doubted(draft, verdict.changes)
        return self.old

    def take_back(self, unsound: Iterable[Change]) -> Draft:
        """The new draft with the old words again in place of the `unsound`, or with a finding where those are many."""
        old, new = self.old.text, self.new.text
        found, barred = changes(old, new), set(unsound)
        short = [each for each in found if max(map(len, self._words([each]))) <= MEMORY.phrase]
        doubts = [
            Finding(Check.ADDITION, f"“{words}” may come from the memory, and not from the source")
            if (words := new[slice(*change.new)])
            else Finding(Check.OMISSION, f"the memory may have pushed out “{old[slice(*change.old)]}”")
            for change in sorted(barred.difference(short))
        ]
        # A check does not say which change it objects to, so each is tried.
        for also in None, *short:
            draft = self._with([[each for each in found if each != also and not (each in barred and each in short)]])
            if self._keeps_counts(draft.text) and not damage(self.writer, self.old, draft, anew=True):
                return replace(draft, findings=(*draft.findings, *doubts))
        return self.old

    def _keeps_counts(self, text: str) -> bool:
        """A word that has only moved makes two changes. With one of them taken back, it is doubled or lost."""
        old, new, spliced = (Counter(words_of(each)) for each in (self.old.text, self.new.text, text))
        return old & new <= spliced <= old | new

    def _with(self, groups: Iterable[_Group]) -> Draft:
        return replace(self.new, text=with_only(chain(*groups), self.old.text, self.new.text))

    def _doubted(self, draft: Draft, taken: Sequence[Change]) -> Draft:
        """With a finding where the model did not expect the old words to go on, or where much is the search's own."""
        doubted = [change for change in taken if change.harm > EDITS.doubts]
        if not doubted and len(_pairs(draft.text) - _pairs(self.old.text) - self._lent_pairs) >= MEMORY.unseen:
            doubted = [max(taken, key=lambda change: change.price + change.harm)]
        text, spans = draft.text, (change.new for change in doubted)
        places = (text[start:end] or "".join(text[start:].split()[:1] or text.split()[-1:]) for start, end in spans)
        return with_doubts(draft, places)

    def _fitting(self, taken: Sequence[_Group], grammar: Sequence[_Group], is_framed: bool) -> Task[list[_Group]]:
        """The changes of grammar that the model wants beside the `taken`, or that a frame has between like words.

        A steered search drifts in endings, hyphens and small words, where neither the memory nor the model is sure.
        """
        whole = self._with([*taken, *grammar]).text

        def fits(group: _Group) -> Task[bool]:
            without = self._with([*taken, *(other for other in grammar if other is not group)]).text
            fresh, (went, came) = _pairs(whole) - _pairs(without), self._words(group)
            # An ending must suit the words on both sides. A small word often stands beside one that no unit has.
            is_ending = bool(came) and len(went) == len(came) and all(map(is_same_word, went, came))
            if is_framed and len(fresh - self._lent_pairs) <= (0 if is_ending else len(fresh & self._lent_pairs)):
                return True
            ours, theirs = yield from together(self.writer.score(self.new.source, text) for text in (whole, without))
            # Beside a new word, the form that was written with it has the benefit of the doubt.
            follows = any(self._are_within(MEMORY.phrase, group, other) for other in taken)
            return ours.total - theirs.total > (-FORMS.tie if follows else FORMS.tie)

        verdicts = yield from together(map(fits, grammar))
        return [group for group, does_fit in zip(grammar, verdicts, strict=True) if does_fit]

    @cached_property
    def _lent_pairs(self) -> set[tuple[str, str]]:
        return {pair for text in self.lent for pair in _pairs(text)}

    def _linked(self) -> Task[list[_Group]]:
        """One change takes a word away and another brings it or its like, or both change the verbs of one clause."""
        writer, old, new = self.writer, self.old, self.new
        before, after = yield from together(writer.align(each.source, each.text) for each in (old, new))
        lang, spans = writer.brief.target_lang, before.source_words if old.source == new.source else []

        def matter(alignment: WordAlignment, stretch: Range) -> set[object]:
            """The stems of a stretch's words, and the source words that its content words translate."""
            words = list(WORD.finditer(alignment.target, *stretch))
            content = [word.span() for word in words if not is_function_word(word[0], lang)]
            owed = {span for word in content for span in spans if alignment.share(word, span) > ALIGNMENT.translates}
            return {*owed, *(stem for word in words for stem in stems_of(word[0]))}

        found = yield from weigh(writer, old, new)
        groups: list[tuple[_Group, set[object], set[object]]] = []
        for change in found:
            went, came = matter(before, change.old), matter(after, change.new)
            members, went, came = [change], went - came, came - went
            if len(found) > 1 and self._is_verbal(change):
                verbs = "verbs", clause_at(old.text, change.old[0], change.old[0], lang)
                went, came = {*went, verbs}, {*came, verbs}
            for other in [other for other in groups if went & other[2] or came & other[1]]:
                groups.remove(other)
                members, went, came = members + other[0], went | other[1], came | other[2]
            groups.append((members, went, came))
        return [members for members, _, _ in groups]

    def _is_verbal(self, change: Change) -> bool:
        """Whether it has a verb, or what may be part of one: a particle, or the "in touch" of "get in touch"."""
        if not change.is_swap and any(map(self._content, self._words([change]))):
            return True
        return any(
            word.word_class == "verb" or (not word.word_class and _CLAUSE_END.match(text, word.end))
            for text, (start, end) in ((self.old.text, change.old), (self.new.text, change.new))
            for word in tag(text, self.writer.brief.target_lang)
            if start <= word.start < end and word.text.isalpha()
        )

    def _by_neighbours(self, groups: Iterable[_Group]) -> list[_Group]:
        """Those with only one word between them are joined, as in "ist nicht vom" and "hat nicht den"."""
        joined: list[_Group] = []
        for group in sorted(groups, key=min):
            if joined and self._are_within(1, joined[-1], group):
                joined[-1] = [*joined[-1], *group]
            else:
                joined.append(group)
        return joined

    def _are_within(self, most: int, one: _Group, other: _Group) -> bool:
        """Whether both change words, and not only signs, with at `most` so many between them."""
        gaps = (self.old.text[min(a.old[1], b.old[1]) : max(a.old[0], b.old[0])] for a, b in product(one, other))
        have_words = any(self._words(one)) and any(self._words(other))
        return have_words and any(len(WORD.findall(gap)) <= most for gap in gaps)

    def _is_grammar(self, group: _Group) -> bool:
        """Whether its content words stay, in whatever form or order."""
        lang, (went, came) = self.writer.brief.target_lang, self._words(group)

        def are_in(words: Iterable[str], others: Collection[str]) -> bool:
            return all(
                any(is_same_word(word, other) or lemma(word, lang) == lemma(other, lang) for other in others)
                for word in self._content(words)
            )

        return are_in(went, came) and are_in(came, went)

    def _is_phrase(self, group: _Group) -> bool:
        """Whether a few words take the place of their like, and leave the rest of the sentence as it was."""
        sides = self._words(group)
        sizes = [len(self._content(side)) for side in sides]
        # A small word at the end of only one side is an auxiliary or a particle, which belongs to the frame.
        ends_alike = len({len(self._content(side[-1:])) for side in sides}) == 1
        is_alone = len(group) == 1 and group[0].harm <= MEMORY.seam
        return is_alone and ends_alike and max(sizes) <= MEMORY.phrase and (all(sizes) or not any(sizes))

    def _words(self, group: _Group) -> tuple[list[str], list[str]]:
        went = [word for change in group for word in _WORD_OR_SYMBOL.findall(self.old.text, *change.old)]
        return went, [word for change in group for word in _WORD_OR_SYMBOL.findall(self.new.text, *change.new)]

    def _content(self, words: Iterable[str]) -> list[str]:
        return [word for word in words if not is_function_word(word, self.writer.brief.target_lang)]


def with_doubts(draft: Draft, places: Iterable[str]) -> Draft:
    doubts = (Finding(Check.AGREEMENT, f"check the words around “{place}”") for place in places)
    return replace(draft, findings=(*draft.findings, *doubts))


def _pairs(text: str) -> set[tuple[str, str]]:
    """Neighbouring words and signs. All figures and masks are alike, and so are all quotation marks."""
    return set(pairwise(["", *WORD_OR_SIGN.findall(_QUOTE.sub('"', _FIGURE.sub("0", text))), ""]))
