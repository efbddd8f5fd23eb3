"""Putting a German verb in another's place: in the same form, with its particle and its "sich" where they belong."""

import re
from collections.abc import Iterator, Sequence

from ppnmt_cli.edits import Edit, Wording
from ppnmt_cli.languages.conjugation import Cell, cells_of, infinitive_of, verb_table
from ppnmt_cli.languages.de.clauses import (
    REFLEXIVES,
    bracket_end,
    clause_around,
    finite_verb,
    is_finite,
    is_relative_pronoun,
    subject_pronoun,
)
from ppnmt_cli.languages.de.determiners import adjective_parts
from ppnmt_cli.languages.lemmas import word_forms
from ppnmt_cli.languages.placings import DOUBTFUL, Placing, cased_like, opens_sentence
from ppnmt_cli.languages.tagging import lemma_as, possible_tags, tag, words_within
from ppnmt_cli.languages.words import Word, capitalised

_WHOLE = ("infinitive", "zu_infinitive", "past_participle", "present_participle")
_PERSONS = {"ich": 0, "du": 1, "wir": 3}


def _table_of(term: str) -> dict[Cell, str]:
    verb = term.removeprefix("sich ")
    table = verb_table(verb if " " in verb else verb.lower(), "de")
    return {
        cell: re.sub(r" wieder(?=\w+$)", " wieder ", form) if cell.tense not in _WHOLE else form
        for cell, form in table.items()
    }


def _verb_last(term: str, form: str) -> str:
    """ "stellt bereit" as it ends a clause: "bereitstellt"."""
    verb, _, particle = form.partition(" ")
    return f"{particle} {verb}" if " " in term.removeprefix("sich ") else particle.replace(" ", "") + verb


def whole_forms(term: str) -> list[str]:
    forms = [form if cell.tense in _WHOLE else _verb_last(term, form) for cell, form in _table_of(term).items()]
    # "senden" and "wenden" have regular forms too.
    forms += [re.sub("([sw])andt", r"\1endet", form) for form in forms if "andt" in form]
    participles = [form for cell, form in _table_of(term).items() if cell.tense.endswith("participle")]
    return forms + [form + ending for form in participles for ending in ("e", "em", "en", "er", "es")]


def split_forms(term: str) -> set[tuple[str, str]]:
    parts = (form.partition(" ") for cell, form in _table_of(term).items() if cell.tense not in _WHOLE)
    return {(verb, particle) for verb, _, particle in parts if particle}


def verb_choices(text: str, placing: Placing) -> list[Edit]:
    """Empty if the word in the place is no form of a verb."""
    words = tag(text, "de")
    verb = placing.term.removeprefix("sich ")
    table = _table_of(verb)
    inside = words_within(words, placing.start, placing.end)
    inside = [at for at in inside if words[at].text.lower() != "sich"]
    if not (table and inside):
        return []
    at = inside[-1]
    word, clause = words[at], clause_around(words, at)
    start = words[inside[0]].start
    is_order = text.startswith(" Sie ", word.end) or (at == clause.start and is_finite(word))
    if word.text[0].isupper() and not opens_sentence(text, start) and not is_order:
        return (
            [Edit.fixed(start, word.end, capitalised(verb))] if _is_verbal_noun(words, at) and " " not in verb else []
        )
    has_zu = inside[0] > 0 and words[inside[0] - 1].text == "zu" and word.text.endswith("n")
    cell, ending = (Cell("infinitive"), "") if has_zu else _cell_of(words, at, clause)
    if cell is None or cell not in table:
        return []
    edits: list[Edit] = []
    if has_zu or cell.tense == "zu_infinitive":
        start, form = words[inside[0] - 1].start if has_zu else start, table[Cell("zu_infinitive")]
    elif cell.tense in ("infinitive", "past_participle", "present_participle"):
        form = table[cell] + ending
    else:
        form, _, particle = table[cell].partition(" ")
        if _is_last(words, at, clause):
            form = _verb_last(verb, table[cell])
        else:
            edits += _particle_choices(words, at, clause, particle)
    start = _with_loose_particle(words, start, form)
    if verb != placing.term and not ending:
        edits += _reflexive_choices(text, words, at, clause, start, cell)
    # Where an infinitive is its clause's only verb, the model may have left out the "zu".
    is_alone = (
        cell.tense == "infinitive"
        and at == clause[-1]
        and not any(words[each].word_class == "verb" for each in clause[:-1])
    )
    may_lack_zu = (
        is_alone
        and not has_zu
        and text[: words[clause.start].start].endswith(", ")
        and not _is_subordinate(words, clause)
    )
    forms = (
        [Wording(table[Cell("zu_infinitive")]), Wording(form, DOUBTFUL)]
        if may_lack_zu
        else [Wording(cased_like(text[start:], form))]
    )
    return [Edit.of(start, word.end, forms), *edits]


def whole_infinitive(words: Sequence[Word], at: int, clause: range) -> str:
    """With its particle, wherever that stands."""
    word = words[at]
    infinitive = infinitive_of(word.text, "de", word.tag if word.word_class == "verb" else "VV(FIN)").lower()
    last = bracket_end(words, clause)
    return words[last].text + infinitive if last > at and _is_particle(words, last, last) else infinitive


def _with_loose_particle(words: Sequence[Word], start: int, form: str) -> int:
    """Where the old verb begins, if it was written apart: "offen zu legen", "bekannt geben"."""
    before = next((word for word in words if word.end == start - 1), None)
    if before is None or not before.text.islower():
        return start
    is_repeated = len(before.text) > 3 and form.startswith(before.text) and before.word_class != "verb"
    return before.start if is_repeated or before.tag == "PTKVZ" else start


def _is_verbal_noun(words: Sequence[Word], at: int) -> bool:
    """ "beim Anlegen", or a button's label."""
    is_infinitive = bool(verb_table(words[at].text.lower(), "de")) and words[at].text.endswith("n")
    is_plural = words[at].tag == "NN" and lemma_as(words[at].text, "NN", "de") != words[at].text
    return is_infinitive and not is_plural


def _cell_of(words: Sequence[Word], at: int, clause: range) -> tuple[Cell | None, str]:
    """The word's place in its verb's table, and its ending if it serves as an adjective."""
    word = words[at]
    if word.tag == "ADJ(A)" and (parts := adjective_parts(word.text.lower())):
        stem, ending = parts
        if stem.endswith("nd"):
            return Cell("present_participle"), ending
        return Cell("past_participle") if stem.endswith(("t", "en")) else None, ending
    if word.tag.endswith("(IZU)"):
        return Cell("zu_infinitive"), ""
    infinitive = infinitive_of(word.text, "de", word.tag if word.word_class == "verb" else "VV(FIN)")
    cells = cells_of(word.text, infinitive, "de")
    tenses = {cell.tense for cell in cells}
    others = [words[index] for index in clause if index != at]
    has_auxiliary = any(other.tag.startswith("VA") for other in others)
    has_verb = any(map(is_finite, others))
    is_only_verb = _is_subordinate(words, clause) and not any(other.word_class == "verb" for other in others)
    looks_past = word.tag.endswith(("(PP)", "(D)")) or (has_auxiliary and "infinitive" not in tenses)
    may_be_past = not cells or "past_participle" in tenses or (has_verb and "infinitive" not in tenses)
    if tenses == {"past_participle"} or (looks_past and may_be_past and not is_only_verb):
        return Cell("past_participle"), ""
    pronoun = subject_pronoun(words, clause)
    following = [words[index] for index in clause if index > at and words[index].text != "zu"]
    if "infinitive" in tenses and following and following[0].tag.startswith("VM"):
        return Cell("infinitive"), ""  # "die Sie teilen können", "um teilnehmen zu können"
    is_before_subject = pronoun == at + 1
    if (
        "infinitive" in tenses
        and not is_before_subject
        and (has_verb or at == clause[-1])
        and (at > clause.start or len(clause) == 1)
    ):
        return Cell("infinitive"), ""
    if word.text.istitle() and word.text in word_forms("de") and word.text.lower() not in word_forms("de"):
        return None, ""  # The tagger takes the "Rückgabe" that opens a sentence for an order.
    if word.tag.endswith("(IMP)") and pronoun is None and not word.text.endswith(("n", "t")):
        return Cell("imperative"), ""
    persons = [_PERSONS.get(words[pronoun].text.lower(), 5)] if pronoun is not None else []
    for person in (*persons, 2, 5):
        if fitting := [cell for cell in cells if cell.person == person and cell.tense != "imperative"]:
            return fitting[0], ""
    return next(iter(cells), None), ""


def _is_last(words: Sequence[Word], at: int, clause: range) -> bool:
    """In a subordinate clause the verb comes last, and keeps its particle."""
    if at != clause[-1] or len(clause) == 1:
        return False
    return _is_subordinate(words, clause) or len(clause) > 4 or (clause.start > 0 and len(clause) > 2)


def _is_subordinate(words: Sequence[Word], clause: range) -> bool:
    return words[clause.start].tag.startswith(("KOUS", "PREL", "PW")) or is_relative_pronoun(words, clause.start)


def _particle_choices(words: Sequence[Word], at: int, clause: range, particle: str) -> Iterator[Edit]:
    last = bracket_end(words, clause)
    old = next((index for index in range(last, at, -1) if _is_particle(words, index, last)), None)
    if old is not None:
        first = old - 1 if words[old - 1].text == "wieder" and words[old].text == "her" else old
        yield Edit.fixed(words[first - 1].end, words[old].end, f" {particle}".rstrip())
    elif particle:
        yield Edit.fixed(words[last].end, words[last].end, f" {particle}")


def _is_particle(words: Sequence[Word], at: int, last: int) -> bool:
    tags = possible_tags(words[at].text, "de")
    is_likely = tags.get("PTKVZ", -1000) > max(tags.values(), default=0) - 2 or {"APPR", "PTKVZ"} <= set(tags)
    return words[at].tag == "PTKVZ" or (at == last and is_likely and words[at].text.islower())


def _reflexive_choices(
    text: str, words: Sequence[Word], at: int, clause: range, start: int, cell: Cell
) -> Iterator[Edit]:
    """The pronoun follows the finite verb or the clause's opening, and a subject pronoun there."""
    if any(words[index].text.lower() in ("sich", *REFLEXIVES.values()) for index in clause):
        return
    subject, verb = subject_pronoun(words, clause), finite_verb(words, clause)
    pronoun = REFLEXIVES.get(words[subject].text.lower(), "sich") if subject is not None else "sich"
    pronoun = "dich" if cell == Cell("imperative") else pronoun
    if cell.tense not in ("infinitive", "zu_infinitive", "past_participle") and not _is_last(words, at, clause):
        verb = at
    if verb is not None and verb != clause[-1]:
        after = verb
    elif words[clause.start].tag.startswith(("KOU", "PREL", "PW")) or words[clause.start].text.lower() == "um":
        after = clause.start
    elif words[clause.start].start < start and not opens_sentence(text, words[clause.start].start):
        yield Edit.fixed(words[clause.start].start, words[clause.start].start, f"{pronoun} ")
        return
    else:
        return  # A label such as "Anmelden" does without.
    after += subject == after + 1
    yield Edit.fixed(words[after].end, words[after].end, f" {pronoun}")
