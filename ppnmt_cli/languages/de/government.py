"""The forms that a German verb's objects may need when another verb takes its place: "Wir helfen Ihnen"."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product
from typing import NamedTuple

from ppnmt_cli.edits import Edit
from ppnmt_cli.languages.conjugation import other_auxiliary
from ppnmt_cli.languages.data_files import read_data
from ppnmt_cli.languages.de.clauses import REFLEXIVES, clause_around, finite_verb, subject_pronoun
from ppnmt_cli.languages.de.determiners import CONTRACTIONS, PREPOSITIONS
from ppnmt_cli.languages.de.nouns import Slot
from ppnmt_cli.languages.de.phrases import NounTerm, Phrase, contracted
from ppnmt_cli.languages.de.verbs import whole_infinitive
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.lemmas import lemma
from ppnmt_cli.languages.placings import LIKELY, PLAIN, Placing, cased_like, dependent
from ppnmt_cli.languages.tagging import tag, words_within
from ppnmt_cli.languages.words import Word

_DATIVES = {"mich": ("mir",), "dich": ("dir",), "ihn": ("ihm",), "sie": ("ihnen", "ihr"), "Sie": ("Ihnen",)}
_ACCUSATIVES = {dative: (accusative,) for accusative, datives in _DATIVES.items() for dative in datives}


class Frame(NamedTuple):
    case: str = "acc"
    preposition: str = ""
    is_optional: bool = False


_USUAL_FRAMES = (
    *(Frame("acc", preposition) for preposition in ("", "an", "auf", "über")),
    *(Frame("dat", preposition) for preposition in ("", "an", "mit", "von", "zu")),
)
_OF = ("der", "des", "einer", "eines")
"""After a noun, these open its attribute."""


@cache
def _frames(kind: str) -> dict[str, Frame]:
    frames = {}
    for governed, verbs in read_data("de", "verb_frames")[kind].items():
        preposition, _, case = governed.rpartition(" ")
        for verb in verbs.split():
            frames[verb.replace("~", "sich ").removesuffix("?")] = Frame(case, preposition, verb[-1] == "?")
    return frames


class VerbSwap:
    """A verb in the place of another."""

    def __init__(self, text: str, placing: Placing, inside: Sequence[int]) -> None:
        self.text, self.placing, self.words, self.verb = text, placing, tag(text, "de"), inside[-1]
        words, self.new = self.words, placing.term.lower()
        self.clause = clause = clause_around(words, self.verb)
        self.old, subject = whole_infinitive(words, self.verb, clause), subject_pronoun(words, clause)
        own = "sich" if subject is None else REFLEXIVES.get(words[subject].text.lower(), "sich")
        self.reflexive = next((at for at in clause if at and words[at].text == own), None)
        if self.reflexive is not None and f"sich {self.old}" in _frames("object"):
            self.old = f"sich {self.old}"
        self.finite = finite_verb(words, clause)
        heads = (at for at in clause if at not in (subject, self.reflexive, *inside) and _is_head(words, at))
        phrases = (Phrase(text, words, at) for at in heads)
        self.phrases = [each for each in phrases if not (each.follows_noun and each.written_determiner() in _OF)]
        if subject is None and self.finite is not None and self.finite != clause[-1]:
            self.phrases = [each for each in self.phrases if each.noun > self.finite or each.preposition]

    @classmethod
    def of(cls, text: str, placing: Placing) -> "VerbSwap | None":
        inside = words_within(tag(text, "de"), placing.start, placing.end)
        return cls(text, placing, inside) if inside else None

    def _known_frames(self) -> list[Frame]:
        """The new verb's, by the table or the glossary."""
        listed, stated = _frames("object").get(self.new), self.placing.governs
        if stated and not (listed and listed.preposition == stated):
            return [Frame(case, stated) for case in sorted(PREPOSITIONS[stated])]
        return [listed._replace(is_optional=listed.is_optional and not stated)] if listed else []

    def dependents(self) -> Iterator[Edit]:
        """What belonged to the old verb goes, and its objects take the form of the new one's."""
        text, words, clause, old = self.text, self.words, self.clause, self.old
        for phrase in read_data("de", "verb_frames")["set_phrases"].get(old.removeprefix("sich "), ()):
            if (start := text.find(f" {phrase}", words[clause.start].start, words[clause[-1]].end)) >= 0:
                yield dependent(text, start, start + len(phrase) + 1, [""], PLAIN)
        if self.reflexive is not None and not self.new.startswith("sich "):
            yield dependent(text, words[self.reflexive - 1].end, words[self.reflexive].end, [""], LIKELY * (" " in old))
        was, now = _frames("object").get(old, Frame()), self._known_frames() or [Frame()]
        yield from self._object(was, now, LIKELY * (not now[0].is_optional))
        if old in (second := _frames("second_object")) and self.new in second:
            yield from self._object(second[old], [second[self.new]], LIKELY)
        is_passive = any(lemma(words[at].text, "de") == "werden" for at in clause) and self._is_participle()
        objects = {each.preposition for each in self.phrases if any(slot.case != "nom" for slot in each.slots())}
        has_two = was.is_optional and was.preposition and {"", was.preposition} <= objects
        if not now[0].is_optional and ((is_passive and was[:2] != now[0][:2]) or (has_two and now[0].preposition)):
            # "Der Plan wurde zugestimmt" and "sich den Arzt nach etwas erkundigen" need another sentence.
            # With no other form on offer, they get a finding.
            yield dependent(text, words[clause.start].end, words[clause.start].end, [""], 0.0)

    def constructions(self) -> Iterator[Edit]:
        if self.finite is not None and self._is_participle():
            word = self.words[self.finite]
            if other := other_auxiliary(word.text, language("de").auxiliaries, "de"):
                yield dependent(self.text, word.start, word.end, [cased_like(word.text, other)], 0.0)
        if not self._known_frames():
            yield from self._object(_frames("object").get(self.old, Frame()), _USUAL_FRAMES, 0.0)

    def _is_participle(self) -> bool:
        return self.words[self.verb].tag.endswith("(PP)")

    def _object(self, was: Frame, frames: Sequence[Frame], prior: float) -> Iterator[Edit]:
        """The last phrase that has the old frame, since the first of two is mostly the subject."""
        for old, phrase in product([was, Frame()] if was.is_optional else [was], reversed(self.phrases)):
            if phrase.preposition == old.preposition and any(_reframed(phrase, old, new) for new in _USUAL_FRAMES):
                found = [each for new in frames if new[:2] != old[:2] and (each := _reframed(phrase, old, new))]
                if found:
                    yield dependent(self.text, *found[0][:2], (form for each in found for form in each[2]), prior)
                return


def _is_head(words: Sequence[Word], at: int) -> bool:
    is_noun = words[at].word_class == "noun" and not any(word.tag == "NN" for word in words[at + 1 : at + 2])
    return is_noun or words[at].text in ("uns", "euch", *_DATIVES, *_ACCUSATIVES)


def _reframed(phrase: Phrase, old: Frame, new: Frame) -> tuple[int, int, list[str]] | None:
    words, head = phrase.words, phrase.words[phrase.noun]
    first = phrase.first
    while old.preposition and first and _uncontracted(words[first].text)[0] != old.preposition:
        first -= 1
    written = phrase.text[words[first].start : head.end]
    opening, _, rest = written.partition(" ")
    bare = " ".join([*_uncontracted(opening)[1:], rest]) if old.preposition else written
    if head.word_class == "noun":
        forms = _in_case(bare, old.case, new.case)
    else:
        forms = list((_DATIVES if new.case == "dat" else _ACCUSATIVES).get(bare, (bare,)))
    wordings = [contracted(new.preposition, form) for form in forms]
    wordings = wordings if words[first].start else [cased_like(written, each) for each in wordings]
    return (words[first].start, head.end, wordings) if wordings and written not in wordings else None


def _uncontracted(word: str) -> list[str]:
    return CONTRACTIONS.get(word.lower(), word.lower()).split()


def _in_case(noun_phrase: str, old: str, new: str) -> list[str]:
    """Empty if it is not in the `old` case."""
    if not (words := tag(noun_phrase, "de")):
        return []
    phrase, head = Phrase(noun_phrase, words, len(words) - 1), words[-1]
    term = NounTerm.of(head.text)
    forms: list[str] = []
    for gender in sorted({slot.gender for slot in phrase.slots_for(head.text) if slot.case == old}):
        slot = Slot(new, gender)
        ending = phrase.determiner.adjective_ending(slot)
        nouns = [form for noun in (term.nouns if term else ()) for form in noun.forms(slot, ending)]
        wordings = phrase.wordings(phrase.determiner, slot, nouns[:1] or [head.text], head.start)
        forms += [noun_phrase[: phrase.start] + wording for wording in wordings]
    return forms
