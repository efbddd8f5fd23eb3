"""A verb in another person, for the sets of a bag."""

from functools import cache, lru_cache
from itertools import takewhile
from unicodedata import normalize

import regex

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
_IRREGULAR = 150
"""The commonest verbs, whose forms may look like anything: "fue" is from "ser"."""
_ANY_ROOT = "*"
_ALTERNATIONS = str.maketrans("qzj", "ccg")

Row = dict[str, str]
"""The forms of one verb that can stand for each other, by name."""


def in_other_form(word: str, old: str, new: str, lang: str) -> str | None:
    """If `word` is some verb's form `old`, its form `new`. The commonest verb and tense win."""
    rows = _rows_with(word, base_language(lang))
    return next((row[new] for row in rows if row.get(old) == word and new in row), None)


@lru_cache(maxsize=16384)
def _rows_with(word: str, lang: str) -> list[Row]:
    """A lemmatiser will not do: it lists "cuenta" as a noun alone. So every verb that begins alike is conjugated."""
    verbs, consonants = _verbs_by_root(lang), _consonants(word)
    roots = {_ANY_ROOT, *(consonants[:length] for length in range(len(consonants) + 1))}
    ranked = sorted(verb for root in roots for verb in verbs.get(root, ()))
    return [row for _, verb in ranked for row in _rows_by_form(verb, lang).get(word, ())]


@cache
def _verbs_by_root(lang: str) -> dict[str, list[tuple[int, str]]]:
    """Infinitives with their ranks, by what all their forms share: the stem's consonants but the last."""
    shares = word_frequencies(lang, "best").items() if lang in _POLITE_ORDERS else ()
    common = (word for word, _ in takewhile(lambda item: item[1] >= _RAREST, shares))
    verbs: dict[str, list[tuple[int, str]]] = {}
    for rank, verb in enumerate(filter(language(lang).is_infinitive, common)):
        stem = _consonants(verb)[:-1]
        verbs.setdefault(_ANY_ROOT if rank < _IRREGULAR else stem[:-1] or stem[:1], []).append((rank, verb))
    return verbs


def _consonants(word: str) -> str:
    """Alike for spellings that take turns within a verb, as in "tocar" and "toque"."""
    return regex.sub(r"[aeiouyh\p{M}]", "", normalize("NFD", word)).translate(_ALTERNATIONS)


@cache
def _rows_by_form(infinitive: str, lang: str) -> dict[str, list[Row]]:
    index: dict[str, list[Row]] = {}
    for row in _rows(infinitive, lang):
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
