"""The form of a German verb's object: "Wir helfen Ihnen", "Wir unterstützen Sie", "Wir warten auf Sie"."""

from collections.abc import Iterator, Sequence

from ppnmt_cli.languages.de.agreement import written_slots
from ppnmt_cli.languages.de.clauses import REFLEXIVES, clause_around, finite_verb, subject_pronoun
from ppnmt_cli.languages.de.determiners import CONTRACTIONS
from ppnmt_cli.languages.de.frames import Frame, frame_of, lets_someone_act, second_frame_of, set_phrases
from ppnmt_cli.languages.de.nouns import Slot
from ppnmt_cli.languages.de.phrases import NounTerm, Phrase, contracted
from ppnmt_cli.languages.placings import Choice, Option, Placing, cased_like, choice, fixed
from ppnmt_cli.languages.tagging import lemma_as, tag, words_within
from ppnmt_cli.languages.words import Word

_DATIVES = {"mich": ("mir",), "dich": ("dir",), "ihn": ("ihm",), "sie": ("ihnen", "ihr"), "Sie": ("Ihnen",)}
_ACCUSATIVES = {dative: (accusative,) for accusative, datives in _DATIVES.items() for dative in datives}
_TIMES = ("Tag", "Tage", "Woche", "Wochen", "Monat", "Monate", "Jahr", "Jahre", "Stunden", "Minuten", "Mal")
"""In the accusative, these say when or how long."""
_DOUBTFUL = 2.0
_PLAIN, _DATIVE = Frame(), Frame("dat")


def frame_choices(text: str, verb: int, old_verb: str, placing: Placing) -> Iterator[Choice]:
    """What changes with the verb's frame when the term replaces `old_verb`, an infinitive, as word number `verb`."""
    words = tag(text, "de")
    clause = clause_around(words, verb)
    reflexive = reflexive_in(words, clause)
    as_reflexive = frame_of(f"sich {old_verb}") if reflexive is not None else None
    if reflexive is not None and not placing.term.startswith("sich "):
        start, end = words[reflexive].start, words[reflexive].end
        start, end = (start - 1, end) if text[:start].endswith(" ") else (start, end + 1)
        # "sich ändern" becomes "sich wandeln", but "sich zurückziehen" plain "zurücktreten". The model knows which.
        keeping = [] if as_reflexive else [Option(text[start:end])]
        yield choice(start, end, [*keeping, Option("", _DOUBTFUL)])
    for phrase in set_phrases(old_verb):
        start = text.find(f" {phrase}", words[clause.start].start, words[clause[-1]].end)
        if start >= 0:
            yield fixed(start, start + len(phrase) + 1, "")
    if not placing.role.has_agent:
        yield from _second_object(text, clause, second_frame_of(old_verb), second_frame_of(placing.term))
    old, new = as_reflexive or frame_of(old_verb) or _PLAIN, frame_of(placing.term)
    # Beside a plain object, the "auf" of "Drücken Sie die Taste auf dem Gerät" only names a place.
    at = _object(text, words, clause)
    if at is None and old.preposition:
        at = _prepositional_object(text, words, clause, old.preposition)
    elif old != _DATIVE:
        old = _PLAIN
    if new is None or (new.is_optional and not placing.role.has_preposition):
        # A verb that is not listed takes the accusative, unless the source's own has a preposition too.
        new = old if placing.role.has_preposition and not placing.term.startswith("be") else _PLAIN
    is_beside_object = old == _PLAIN and placing.role.has_preposition
    if at is not None and old[:2] != new[:2] and not is_beside_object and not _is_passive(words, clause, verb):
        yield from _reframed(Phrase(text, words, at), old, new)


def _second_object(text: str, clause: range, old: Frame | None, new: Frame | None) -> Iterator[Choice]:
    words = tag(text, "de")
    if old and new and old != new and (at := _prepositional_object(text, words, clause, old.preposition)) is not None:
        phrase = Phrase(text, words, at)
        # "Schäden am Wagen melden" names a place.
        if any(slot.case == old.case for slot in written_slots(phrase, words[at].text)):
            yield from _reframed(phrase, old, new)


def object_choices(text: str, placing: Placing) -> list[Choice]:
    """For a verb that stands in `text` already, and that takes the dative."""
    words = tag(text, "de")
    inside = words_within(words, placing.start, placing.end)
    if not inside or words[inside[-1]].word_class != "verb":
        return []
    clause = clause_around(words, inside[-1])
    lets_act = lets_someone_act(placing.term) and _precedes_infinitive(words, clause)
    if not (lets_act or frame_of(placing.term) == _DATIVE) or _is_passive(words, clause, inside[-1]):
        return []
    if (at := _object(text, words, clause)) is None:
        return []
    phrase = Phrase(text, words, at)
    cases = {slot.case for slot in written_slots(phrase, words[at].text) if words[at].word_class == "noun"}
    return [] if "dat" in cases else list(_reframed(phrase, _PLAIN, _DATIVE))


def reflexive_in(words: Sequence[Word], clause: range) -> int | None:
    subject = subject_pronoun(words, clause)
    own = "sich" if subject is None else REFLEXIVES.get(words[subject].text.lower(), "sich")
    is_order = subject is None and words[clause.start].word_class == "verb"
    return next((at for at in clause if words[at].text == own or (is_order and words[at].text == "dich")), None)


def lacks_passive(text: str, placing: Placing) -> bool:
    """Whether a verb of the dative has been given a subject in the passive: "Der Antrag wird zugestimmt"."""
    words = tag(text, "de")
    inside = words_within(words, placing.start, placing.end)
    if not inside or frame_of(placing.term) != _DATIVE:
        return False
    clause = clause_around(words, inside[-1])
    phrases = [(Phrase(text, words, at), words[at].text) for at in clause if words[at].word_class == "noun"]
    cases = [{slot.case for slot in written_slots(*each)} for each in phrases if not each[0].preposition]
    return _is_passive(words, clause, inside[-1]) and bool(cases) and "dat" not in cases[0]


def _precedes_infinitive(words: Sequence[Word], clause: range) -> bool:
    later = words[clause.stop :]
    return any(word.tag == "PTKZU" or word.tag.endswith("(IZU)") for word in later) and later[0].text == ","


def _is_passive(words: Sequence[Word], clause: range, verb: int) -> bool:
    auxiliaries = (lemma_as(words[at].text, words[at].tag, "de") for at in clause if words[at].tag.startswith("VA"))
    return words[verb].tag.endswith("(PP)") and "werden" in auxiliaries


def _object(text: str, words: Sequence[Word], clause: range) -> int | None:
    """The first noun or pronoun that is neither the subject, nor under a preposition, nor part of another's phrase."""
    found = []
    for at in clause:
        word, phrase = words[at], Phrase(text, words, at)
        is_pronoun = word.tag in ("PPER", "PRF", "PIS", "PDS", "PRELS") or word.text in _DATIVES | _ACCUSATIVES
        is_head = word.word_class == "noun" and not (at + 1 in clause and words[at + 1].tag == "NN")
        follows_noun = phrase.first > clause.start and words[phrase.first - 1].word_class == "noun"
        is_genitive = follows_noun and phrase.written_determiner() in ("des", "eines", "dieses")
        if (is_pronoun or is_head) and not (phrase.preposition or is_genitive or word.text in _TIMES):
            found.append(at)
    verb = finite_verb(words, clause)
    has_subject = verb is not None and not words[verb].tag.endswith("(IMP)") and not _shares_subject(words, clause)
    subject = subject_pronoun(words, clause) if verb is not None else None
    reflexive = reflexive_in(words, clause)
    if subject is None and has_subject:
        subject = next(iter(found), None)
    return next((at for at in found if at != subject and words[at].text != "es" and at != reflexive), None)


def _shares_subject(words: Sequence[Word], clause: range) -> bool:
    return clause.start > 0 and words[clause.start - 1].tag == "KON" and words[clause.start].word_class == "verb"


def _prepositional_object(text: str, words: Sequence[Word], clause: range, preposition: str) -> int | None:
    heads = (at for at in clause if words[at].word_class == "noun" or words[at].tag in ("PPER", "PRF"))
    return next((at for at in heads if Phrase(text, words, at).preposition == preposition), None)


def _reframed(phrase: Phrase, old: Frame, new: Frame) -> Iterator[Choice]:
    words, head = phrase.words, phrase.words[phrase.noun]
    first = phrase.first
    while old.preposition and first and not _is_preposition(words[first], old.preposition):
        first -= 1
    written = phrase.text[words[first].start : head.end]
    opening, _, rest = written.partition(" ")
    bare = " ".join([*CONTRACTIONS.get(opening.lower(), "").split()[1:], rest]) if old.preposition else written
    if head.word_class == "noun":
        forms = _in_case(bare, old.case, new.case)
    else:
        forms = list((_DATIVES if new.case == "dat" else _ACCUSATIVES).get(bare, (bare,)))
    wordings = [contracted(new.preposition, form) for form in forms or [bare]]
    if not words[first].start:
        wordings = [cased_like(written, each) for each in wordings]
    if written not in wordings:
        yield choice(words[first].start, head.end, map(Option, wordings))


def _is_preposition(word: Word, preposition: str) -> bool:
    return CONTRACTIONS.get(word.text.lower(), word.text.lower()).split()[0] == preposition


def _in_case(noun_phrase: str, old: str, new: str) -> list[str]:
    words = tag(noun_phrase, "de")
    phrase, head = Phrase(noun_phrase, words, len(words) - 1), words[-1]
    slots, term = written_slots(phrase, head.text), NounTerm.of(head.text)
    forms: list[str] = []
    for gender in sorted({slot.gender for slot in {each for each in slots if each.case == old} or slots}):
        slot = Slot(new, gender)
        ending = phrase.determiner.adjective_ending(slot)
        nouns = [form for noun in (term.nouns if term else ()) for form in noun.forms(slot, ending)]
        wordings = phrase.wordings(phrase.determiner, slot, nouns[:1] or [head.text], head.start)
        forms += [noun_phrase[: phrase.start] + wording for wording in wordings]
    return forms
