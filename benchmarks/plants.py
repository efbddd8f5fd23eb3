"""Rules that plant one fault in a human translation. They share no code with the checks that they measure."""

import re
from collections.abc import Callable, Sequence
from random import Random
from typing import NamedTuple


class Row(NamedTuple):
    source: str
    target: str
    lang: str


class Ground(NamedTuple):
    """What a rule works with. It returns the faulty translation, or None where the row offers no place."""

    row: Row
    others: Sequence[Row]
    chance: Random


_NUMBER = re.compile(r"(?<![\w%$.,])\d+(?:[.,]\d+)*(?![\w$])")
_PLACEHOLDER = re.compile(r"%(?:\d\$)?(?:ll|l|z)?[sdumc]")
_NUMBER_WORDS = {
    "en": ["two", "three", "four", "five", "six", "seven", "eight", "ten", "twelve"],
    "de": ["zwei", "drei", "vier", "fünf", "sechs", "sieben", "acht", "zehn", "zwölf"],
    "fr": ["deux", "trois", "quatre", "cinq", "six", "sept", "huit", "dix", "douze"],
}
_UNITS = [
    group.split()
    for group in (
        "mg g µg kg", "ml l", "km m cm mm", "Meter Kilometer Meilen Fuß", "Minuten Stunden Tage Wochen Monate Jahre",
        "Tagen Wochen Monaten Jahren", "Euro Dollar Pfund", "Millionen Milliarden", "% ‰", "Prozent Promille",
        "MB GB kB", "minutes heures jours semaines mois ans", "dollars euros", "millions milliards",
    )
]  # fmt: skip
_SOURCE_SAYS_NO = re.compile(r"(?i)\b(?:not|no|never|cannot)\b|n['’]t\b")
_WITHOUT_NO = {
    "de": (r" (?:nicht|nie|niemals)\b|\bk(?=eine?[mnrs]?\b)", ""),
    "fr": (r"\b(?:ne |n['’])((?:\S+ ){0,2}\S+) (?:pas|jamais)\b", r"\1"),
}
_WITH_NO = {
    "de": (r"\b(ist|sind|war|waren|wird|werden|wurde|wurden|kann|können|hat|haben|muss|darf|soll)(?= \w)", r"\1 nicht"),
    "fr": (r"(?<=\w )(?<!ne )(est|sont|était|a|ont|avez|êtes|peut|pouvez|suis|sera|doit)(?= (?!pas)\w)", r"ne \1 pas"),
}
_CLAUSE = re.compile(r"\S.*?(?:[,;:.?!](?=\s)|$)")
_CLAUSE_WORDS = 5


def _swap(text: str, found: re.Match[str], new: str) -> str:
    return re.sub(" +", " ", text[: found.start()] + new + text[found.end() :]).strip()


def _shared_number(ground: Ground) -> re.Match[str] | None:
    known = {re.sub(r"\D", "", number) for number in _NUMBER.findall(ground.row.source)}
    found = [each for each in _NUMBER.finditer(ground.row.target) if re.sub(r"\D", "", each[0]) in known]
    return ground.chance.choice(found) if found else None


def change_number(ground: Ground) -> str | None:
    if not (found := _shared_number(ground)):
        return None
    at = ground.chance.choice([index for index, char in enumerate(found[0]) if char.isdigit()])
    digit = ground.chance.choice([digit for digit in "123456789" if digit != found[0][at]])
    return _swap(ground.row.target, found, found[0][:at] + digit + found[0][at + 1 :])


def lose_number(ground: Ground) -> str | None:
    found = _shared_number(ground)
    return found and _swap(ground.row.target, found, "")


def change_number_word(ground: Ground) -> str | None:
    source, target, lang = ground.row
    for english, word in zip(_NUMBER_WORDS["en"], _NUMBER_WORDS[lang], strict=True):
        if re.search(rf"(?i)\b{english}\b", source) and (found := re.search(rf"\b{word}\b", target)):
            return _swap(target, found, ground.chance.choice([each for each in _NUMBER_WORDS[lang] if each != word]))
    return None


def _units(ground: Ground) -> list[tuple[re.Match[str], list[str]]]:
    """The units that follow a number which the source has too."""
    return [
        (found, group)
        for group in _UNITS
        for found in re.finditer(rf"(\d+)\s?({'|'.join(group)})(?![\w'’])", ground.row.target)
        if found[1] in ground.row.source
    ]


def change_unit(ground: Ground) -> str | None:
    if not (units := _units(ground)):
        return None
    found, group = ground.chance.choice(units)
    other = ground.chance.choice([unit for unit in group if unit != found[2]])
    return _swap(ground.row.target, found, f"{found[1]} {other}")


def lose_unit(ground: Ground) -> str | None:
    if not (units := _units(ground)):
        return None
    found, _ = ground.chance.choice(units)
    return _swap(ground.row.target, found, found[1])


def damage_placeholder(ground: Ground) -> str | None:
    if not (placeholders := list(_PLACEHOLDER.finditer(ground.row.target))):
        return None
    found = ground.chance.choice(placeholders)
    other = found[0][:-1] + ("d" if found[0][-1] == "s" else "s")
    return _swap(ground.row.target, found, ground.chance.choice(["", other]))


def _rewrite(ground: Ground, pattern: str, template: str) -> str | None:
    if not (places := list(re.finditer(pattern, ground.row.target))):
        return None
    found = ground.chance.choice(places)
    return re.sub(r"\bne (?=[aeéê])", "n'", _swap(ground.row.target, found, found.expand(template)))


def lose_negation(ground: Ground) -> str | None:
    return _rewrite(ground, *_WITHOUT_NO[ground.row.lang]) if _SOURCE_SAYS_NO.search(ground.row.source) else None


def add_negation(ground: Ground) -> str | None:
    return _rewrite(ground, *_WITH_NO[ground.row.lang])


def _long_clauses(text: str) -> list[re.Match[str]]:
    return [clause for clause in _CLAUSE.finditer(text) if len(re.findall(r"\S*\w\S*", clause[0])) >= _CLAUSE_WORDS]


def lose_clause(ground: Ground) -> str | None:
    """What is left ends as the whole did, so that its punctuation gives nothing away."""
    target = ground.row.target
    if not (clauses := [clause for clause in _long_clauses(target) if clause[0] != target]):
        return None
    clause = ground.chance.choice(clauses)
    left = _swap(target, clause, "")
    if clause.end() == len(target) and left[-1] in ",;:":
        left = left[:-1] + target[-1] * (target[-1] in ".?!")
    return left[0].upper() + left[1:] if not clause.start() else left


def add_clause(ground: Ground) -> str | None:
    """A clause of another row of the same set, after any clause of this one."""
    target, other = ground.row.target, ground.chance.choice(ground.others)
    if other == ground.row or not (clauses := _long_clauses(other.target)):
        return None
    new = ground.chance.choice(clauses)[0].rstrip(",;:.?! ")
    before = ground.chance.choice(list(_CLAUSE.finditer(target)))
    at = before.start() + len(before[0].rstrip(",;:.?! "))
    return f"{target[:at]}, {new}{target[at:]}"


class Plant(NamedTuple):
    rule: Callable[[Ground], str | None]
    kind: str
    names: tuple[str, ...]
    """The findings that name it rightly."""


VALUE, NEGATION, LOST, ADDED = "number, unit or placeholder", "negation", "lost clause", "added clause"
PLANTS = [
    Plant(change_number, VALUE, ("number",)),
    Plant(lose_number, VALUE, ("number",)),
    Plant(change_number_word, VALUE, ("number",)),
    Plant(change_unit, VALUE, ("unit", "number")),
    Plant(lose_unit, VALUE, ("unit", "number")),
    Plant(damage_placeholder, VALUE, ("placeholder",)),
    Plant(lose_negation, NEGATION, ("negation",)),
    Plant(add_negation, NEGATION, ("negation",)),
    Plant(lose_clause, LOST, ("omission",)),
    Plant(add_clause, ADDED, ("addition",)),
]
