"""German pronouns: the one for a noun, and a "du" that no verb agrees with, as in "wenn du es bemerken"."""

from collections.abc import Sequence
from itertools import takewhile

import regex

from ppnmt_cli.edits import Edit, Wording
from ppnmt_cli.languages.data_files import read_data
from ppnmt_cli.languages.de.determiners import determiner_of
from ppnmt_cli.languages.de.forms import genders, numbers_of
from ppnmt_cli.languages.mentions import Thing
from ppnmt_cli.languages.persons import readings
from ppnmt_cli.languages.placings import DOUBTFUL, cased_like, opens_sentence
from ppnmt_cli.languages.words import Token, Word

_ENDINGS = ("st", "ßt", "zt", "xt")
_NO_VERBS = regex.compile("ist|selbst|erst|sonst|fast|fest|jetzt|zuerst|zuletzt|zunächst|meist|möglichst")
_JOINS_SUBJECTS = ("und", "oder", "noch", "sowie", "als", "wie", "auch")


def referring(text: str, word: Word, noun: str, pronoun: Thing) -> list[Edit] | None:
    is_polite = word.text[0].isupper() and not opens_sentence(text, word.start)
    if is_polite or not word.tag.startswith(("PPER", "PPOSAT", "PIS")) or not noun[0].isupper():
        return None
    if pronoun.is_plural or False not in numbers_of(noun) or not (gender := genders(noun)[:1]):
        return None
    possessive = determiner_of(word.text.lower()) if word.tag == "PPOSAT" else None
    written = possessive.stem if possessive else word.text.lower()
    rows = [row.split()[:3] for row in read_data("de", "pronoun_forms")["possessives" if possessive else "pronouns"]]
    if not (forms := [row["mfn".index(gender)] for row in rows if written in row]):
        return None
    # The subject's row comes before the object's, and the source's subject mostly stays one.
    likeliest = forms[0 if pronoun.is_subject else -1]
    wordings = (Wording(cased_like(word.text, form), DOUBTFUL * (form != likeliest)) for form in forms)
    return [] if written in forms else [Edit.of(word.start, word.start + len(written), wordings)]


def pronouns_without_verb(words: Sequence[Token]) -> list[Token]:
    return [word for at, word in enumerate(words) if word.text.lower() == "du" and _lacks_verb(words, at)]


def _lacks_verb(words: Sequence[Token], at: int) -> bool:
    before, after = words[max(at - 3, 0) : at], words[at + 1 :]
    if not after or after[0].breaks_clause:
        # "Und du?" needs no verb, but "versuchen du," has the wrong one.
        return bool(before) and any(person == "3pl" for _, person in readings(before[-1].text.lower(), "de"))
    if after[0].text in _JOINS_SUBJECTS:
        return False
    if before and before[-1].text in _JOINS_SUBJECTS:
        return False
    own = list(takewhile(lambda word: word.text != "du" and not _ends_sentence(word), after))
    if len(own) < len(after) and after[len(own)].text == "du" and len(own) > 1 and own[-2].breaks_clause:
        own.pop()  # The "kannst" of ", kannst du" is the next pronoun's.
    earlier = takewhile(lambda word: not word.breaks_clause, reversed(before))
    return not any(_looks_second_person(word) for word in (*earlier, *own))


def _ends_sentence(word: Token) -> bool:
    return word.breaks_clause and word.text in ".!?"


def _looks_second_person(word: Token) -> bool:
    text = word.spellings(ignore_case=False)[0]
    return text.islower() and text.endswith(_ENDINGS) and not _NO_VERBS.fullmatch(text)
