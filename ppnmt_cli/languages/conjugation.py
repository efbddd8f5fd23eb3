"""Conjugating by analogy, from the tables that scripts/verb_tables.py writes.

A verb goes like the longest listed ending of its infinitive, so a new verb has forms too. `^` stands for the start of
the word, and `~` for the stem.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import permutations
from typing import NamedTuple

from ppnmt_cli.languages.data_files import word_table
from ppnmt_cli.languages.frequencies import frequency
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.lemmas import lemma

OTHER_FORMS = ("infinitive", "past_participle", "present_participle", "gerund", "zu_infinitive", "imperative")

Paradigm = dict[str, list[str]]
"""Each tense's forms. One that the verb lacks is empty."""


class Cell(NamedTuple):
    tense: str
    person: int = 0
    """From 0 for "I" to 5 for "they". An imperative's forms are counted as the language lists them."""


@lru_cache(maxsize=4096)
def verb_table(infinitive: str, lang: str) -> dict[Cell, str]:
    """The one-word tenses, commonest first. Empty for another language, or a word that is no infinitive."""
    rows = language(lang).conjugated(infinitive).items()
    return {Cell(tense, person): form for tense, forms in rows for person, form in enumerate(forms) if form}


def by_ending(verb: str, lang: str, drops_prefix: bool = False) -> Paradigm:
    """`drops_prefix` is for a verb whose participle lacks the language's usual prefix."""
    endings, word = word_table("verbs", lang), f"^{verb}"
    rows = next((endings[word[at:]] for at in range(len(word)) if word[at:] in endings), None)
    if not rows or len(rows[0]) < 2 or " " in verb:
        return {}
    old, *columns = rows[0]
    patterns = dict(zip((*language(lang).tenses, *OTHER_FORMS), columns, strict=True))
    if drops_prefix:
        patterns["past_participle"] = patterns["past_participle"].removeprefix(language(lang).participle_prefix)
    stem = verb.removesuffix(old)
    return {tense: [form.replace("~", stem) for form in forms.split("/")] for tense, forms in patterns.items()}


def infinitive_of(form: str, lang: str, tag: str = "VV(FIN)") -> str:
    """`tag` tells a German verb from a noun that is spelled alike."""
    known = lemma(form.lower(), lang)
    if frequency(form, lang) > frequency(known, lang) and verb_table(form.lower(), lang):
        return form.lower()  # "ausschalten" is hardly the past of "ausschalen".
    return known if cells_of(form, known, lang) else language(lang).guessed_infinitive(form.lower(), tag)


def cells_of(form: str, infinitive: str, lang: str) -> list[Cell]:
    """Where a form stands in a verb's table. A German particle may be joined to it, as in "anmeldet"."""
    cells = []
    for cell, listed in verb_table(infinitive, lang).items():
        verb, _, particle = listed.partition(" ")
        if form.lower() in (listed, particle + verb):
            cells.append(cell)
    return cells


def verb_forms(form: str, lang: str) -> list[tuple[str, ...]]:
    """For each tense that a finite form may be in, its six persons: "liebt" gives ("liebe", "liebst", ...)."""
    infinitive = infinitive_of(form, lang)
    table = verb_table(infinitive, lang)
    tenses = dict.fromkeys(cell.tense for cell in cells_of(form, infinitive, lang) if Cell(cell.tense, 5) in table)
    return [tuple(as_one_word(table.get(Cell(tense, person), "")) for person in range(6)) for tense in tenses]


def in_number(form: str, plural: bool, lang: str) -> str | None:
    """A verb of the third person in the given number, or None if the form is no such verb."""
    for persons in verb_forms(form, lang):
        if form.lower() in (persons[2], persons[5]):
            return persons[5 if plural else 2]
    return None


def other_auxiliary(form: str, auxiliaries: Sequence[str], lang: str) -> str | None:
    """The same form of the other one: "sind" for "haben". None if it is a form of neither."""
    for own, other in permutations(auxiliaries, 2):
        for cell in cells_of(form, own, lang):
            if Cell(cell.tense, 5) in verb_table(own, lang):
                return verb_table(other, lang).get(cell)
    return None


def as_one_word(form: str) -> str:
    """ "schaltest ein" as it closes a clause."""
    verb, _, particle = form.partition(" ")
    return particle + verb
