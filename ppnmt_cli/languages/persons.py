"""A verb in another person."""

from functools import cache, lru_cache
from itertools import takewhile
from unicodedata import normalize

import regex

from ppnmt_cli.languages.codes import base_language
from ppnmt_cli.languages.conjugation import Cell, as_one_word, verb_table
from ppnmt_cli.languages.frequencies import word_frequencies
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.lemmas import word_forms

PERSONS = ("1sg", "2sg", "3sg", "1pl", "2pl", "3pl")
FORMS = (*PERSONS, "order", "polite-order", "joined-order", "polite-joined-order", "infinitive")

ORDERS = ("order", "polite-order")

_RAREST = 2e-7
"""A rarer verb's forms are more often some other word."""
_IRREGULAR = 150
"""The commonest verbs, whose forms may look like anything: "fue" is from "ser"."""
_ANY_ROOT = "*"
_ALTERNATIONS = str.maketrans("qzj", "ccg")

Row = dict[str, str]
"""The forms of one verb that can stand for each other, by name, and their "tense"."""


def in_other_form(word: str, old: str, new: str, lang: str) -> str | None:
    """If `word` is some verb's form `old`, its form `new`. The commonest verb and tense win."""
    if old.endswith("joined-order"):
        return language(lang).joined_order(word, old.replace("joined-", ""), new.replace("joined-", ""))
    rows = _rows_with(word, base_language(lang))
    return next((row[new] for row in rows if row.get(old) == word and new in row), None)


def readings(word: str, lang: str) -> set[tuple[str, str]]:
    """Every verb that `word` may be a finite form of, with that form's name."""
    rows = _rows_with(word, lang)
    return {(row["infinitive"], name) for row in rows for name in (*PERSONS, *ORDERS) if row.get(name) == word}


def verbs_like(word: str, lang: str) -> list[str]:
    """The verbs that it may be a form of, commonest first. A lemmatiser will not do: it lists "cuenta" as a noun."""
    verbs, consonants = _verbs_by_root(lang), _consonants(word)
    roots = {_ANY_ROOT, *(consonants[:length] for length in range(len(consonants) + 1))}
    return [verb for _, verb in sorted(verb for root in roots for verb in verbs.get(root, ()))]


@lru_cache(maxsize=16384)
def _rows_with(word: str, lang: str) -> list[Row]:
    rows = (row for verb in verbs_like(word, lang) for row in _rows_by_form(verb, lang).get(word, ()))
    return sorted(rows, key=lambda row: row["tense"] in language(lang).literary_tenses)


@cache
def _verbs_by_root(lang: str) -> dict[str, list[tuple[int, str]]]:
    """Infinitives with their ranks, by what all their forms share: the stem's consonants but the last."""
    shares = word_frequencies(lang, "best").items() if language(lang).polite_order else ()
    common = (word for word, _ in takewhile(lambda item: item[1] >= _RAREST, shares))
    verbs: dict[str, list[tuple[int, str]]] = {}
    for rank, verb in enumerate(filter(language(lang).is_infinitive, common)):
        stem = _consonants(verb)[:-1]
        verbs.setdefault(_ANY_ROOT if rank < _IRREGULAR else stem[:-1] or stem[:1], []).append((rank, verb))
    return verbs


def _consonants(word: str) -> str:
    """Alike for spellings that take turns within a verb, as in "tocar" and "toque", or "togliere" and "tolga"."""
    return regex.sub(r"[aeiouyh\p{M}]", "", normalize("NFD", word.replace("gli", "lg"))).translate(_ALTERNATIONS)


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
    table = {cell: form if cell.tense == "imperative" else as_one_word(form) for cell, form in table.items()}
    tenses = [cell.tense for cell in table if cell.person == len(PERSONS) - 1]
    cells = {tense: {person: Cell(tense, at) for at, person in enumerate(PERSONS)} for tense in tenses}
    cells["imperative"] = {"order": Cell("imperative"), "polite-order": Cell(*language(lang).polite_order)}
    return [
        {name: table[cell] for name, cell in row.items() if cell in table} | {"infinitive": infinitive, "tense": tense}
        for tense, row in cells.items()
    ]
