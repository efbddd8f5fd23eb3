"""The forms that a German verb's objects may need when another verb takes its place: "Wir helfen Ihnen"."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from ppnmt_cli.edits import Edit
from ppnmt_cli.languages.data_files import read_data
from ppnmt_cli.languages.de.clauses import REFLEXIVES, clause_around, subject_pronoun
from ppnmt_cli.languages.de.determiners import CONTRACTIONS
from ppnmt_cli.languages.de.nouns import Slot
from ppnmt_cli.languages.de.phrases import NounTerm, Phrase, contracted
from ppnmt_cli.languages.de.verbs import whole_infinitive
from ppnmt_cli.languages.placings import LIKELY, PLAIN, Placing, cased_like, dependent
from ppnmt_cli.languages.tagging import tag, words_within
from ppnmt_cli.languages.words import Word

_DATIVES = {"mich": ("mir",), "dich": ("dir",), "ihn": ("ihm",), "sie": ("ihnen", "ihr"), "Sie": ("Ihnen",)}
_ACCUSATIVES = {dative: (accusative,) for accusative, datives in _DATIVES.items() for dative in datives}


class Frame(NamedTuple):
    case: str = "acc"
    preposition: str = ""
    is_optional: bool = False


@cache
def _frames(kind: str) -> dict[str, Frame]:
    frames = {}
    for governed, verbs in read_data("de", "verb_frames")[kind].items():
        preposition, _, case = governed.rpartition(" ")
        for verb in verbs.split():
            frames[verb.replace("~", "sich ").removesuffix("?")] = Frame(case, preposition, verb[-1] == "?")
    return frames


def without_own_preposition(term: str) -> str:
    """A glossary's "teilnehmen an" is the verb "teilnehmen", whose preposition goes wherever the object stands."""
    verb, _, last = term.rpartition(" ")
    frame = _frames("object").get(verb)
    return verb if frame and frame.preposition == last and not frame.is_optional else term


def objects(text: str, placing: Placing) -> Iterator[Edit]:
    """Each phrase of the clause that has the form of the old verb's object, in the form of the new one's."""
    words = tag(text, "de")
    if not (inside := words_within(words, placing.start, placing.end)):
        return
    clause = clause_around(words, inside[-1])
    old, new, subject = (
        whole_infinitive(words, inside[-1], clause),
        placing.term.lower(),
        subject_pronoun(words, clause),
    )
    own = "sich" if subject is None else REFLEXIVES.get(words[subject].text.lower(), "sich")
    reflexive = next((at for at in clause if at and words[at].text == own), None)
    for phrase in read_data("de", "verb_frames")["set_phrases"].get(old, ()):
        if (start := text.find(f" {phrase}", words[clause.start].start, words[clause[-1]].end)) >= 0:
            yield dependent(text, start, start + len(phrase) + 1, [""], PLAIN)
    if reflexive is not None:
        old = f"sich {old}" if f"sich {old}" in _frames("object") else old
        if not new.startswith("sich "):
            yield dependent(text, words[reflexive - 1].end, words[reflexive].end, [""], LIKELY * (" " in old))
    first, second = _frames("object"), _frames("second_object")
    shifts = [(first.get(old, Frame()), first.get(new, Frame()))]
    shifts += [(second[old], second[new])] if old in second and new in second else []
    shifts += [(Frame(), shifts[0][1])] if shifts[0][0].is_optional else []
    heads = [at for at in clause if at not in (subject, reflexive, *inside) and _is_head(words, at)]
    for was, now in (shift for shift in shifts if shift[0][:2] != shift[1][:2]):
        phrases = (Phrase(text, words, at) for at in heads)
        edits = [edit for each in phrases if each.preposition == was.preposition for edit in _reframed(each, was, now)]
        # Of two phrases that may be the object, the first is mostly the subject.
        for edit in edits:
            yield dependent(text, *edit, 0.0 if now.is_optional or edit != edits[-1] else LIKELY)


def _is_head(words: Sequence[Word], at: int) -> bool:
    is_noun = words[at].word_class == "noun" and not any(word.tag == "NN" for word in words[at + 1 : at + 2])
    return is_noun or words[at].text in ("uns", "euch", *_DATIVES, *_ACCUSATIVES)


def _reframed(phrase: Phrase, old: Frame, new: Frame) -> Iterator[tuple[int, int, list[str]]]:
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
    if wordings and written not in wordings:
        yield words[first].start, head.end, wordings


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
