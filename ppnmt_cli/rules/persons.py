"""A verb in another person, for the sets of a bag."""

from functools import cache

from ppnmt_cli.languages.codes import base_language
from ppnmt_cli.languages.facts import language
from ppnmt_cli.languages.frequencies import word_frequencies
from ppnmt_cli.languages.grammar.conjugation import Cell, verb_table
from ppnmt_cli.languages.lemmas import word_forms

PERSONS = ("1sg", "2sg", "3sg", "1pl", "2pl", "3pl")
FORMS = (*PERSONS, "order", "polite-order", "infinitive")

_POLITE_ORDERS = {
    "de": Cell("konjunktiv1", 5),
    "fr": Cell("imperative", 2),
    "es": Cell("imperative", 1),
    "it": Cell("imperative", 1),
}
_RAREST = 2e-7
"""A rarer verb's forms are more often some other word."""

Row = dict[str, str]
"""The forms of one verb that can stand for each other, by name."""


def in_other_form(word: str, old: str, new: str, lang: str) -> str | None:
    """If `word` is some verb's form `old`, its form `new`. The commonest verb and tense win."""
    rows = _rows_by_word(base_language(lang)).get(word, ())
    return next((row[new] for row in rows if row.get(old) == word and new in row), None)


@cache
def _rows_by_word(lang: str) -> dict[str, list[Row]]:
    """A lemmatiser will not do: it lists "cuenta" as a noun alone."""
    index: dict[str, list[Row]] = {}
    for word, share in word_frequencies(lang, "best").items() if lang in _POLITE_ORDERS else ():
        if share < _RAREST:
            break
        for row in _rows(word, lang) if language(lang).is_infinitive(word) else ():
            for form in set(row.values()):
                index.setdefault(form, []).append(row)
    return index


def _rows(infinitive: str, lang: str) -> list[Row]:
    table = verb_table(infinitive, lang)
    # The rules would conjugate "lugar" and "mujer" too.
    if table.get(Cell("gerund"), table.get(Cell("present_participle"), "")) not in word_forms(lang):
        return []
    tenses = [cell.tense for cell in table if cell.person == len(PERSONS) - 1]
    cells = [{person: Cell(tense, at) for at, person in enumerate(PERSONS)} for tense in tenses]
    cells.append({"order": Cell("imperative"), "polite-order": _POLITE_ORDERS[lang], "infinitive": Cell("infinitive")})
    return [{name: table[cell] for name, cell in row.items() if cell in table} for row in cells]
