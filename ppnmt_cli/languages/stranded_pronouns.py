"""The informal pronouns of a translation that no verb agrees with."""

from collections.abc import Sequence
from itertools import takewhile

import regex

from ppnmt_cli.languages.clauses import Word, split_words
from ppnmt_cli.languages.codes import base_language

_GERMAN_ENDINGS = ("st", "ßt", "zt", "xt")
_NO_GERMAN_VERBS = regex.compile("ist|selbst|erst|sonst|fast|fest|jetzt|zuerst|zuletzt|zunächst|meist|möglichst")
_JOINS_SUBJECTS = ("und", "oder", "noch", "sowie", "als", "wie", "auch")
_AFTER_TU = frozenset(
    {"ne", "n'", "me", "m'", "te", "t'", "nous", "vous", "le", "la", "l'", "les", "lui", "leur", "y", "en"}
)


def stranded_pronouns(text: str, lang: str) -> list[Word]:
    """As in "wenn du es bemerken" and "tu ai". Other languages may leave the verb unmarked, or the pronoun out."""
    words, lang = split_words(text), base_language(lang)
    if lang == "de":
        return [word for at, word in enumerate(words) if word.text.lower() == "du" and _lacks_german_verb(words, at)]
    if lang == "fr":
        return [word for at, word in enumerate(words) if word.text.lower() == "tu" and _lacks_french_verb(words, at)]
    return []


def _lacks_german_verb(words: Sequence[Word], at: int) -> bool:
    before, after = words[max(at - 3, 0) : at], words[at + 1 :]
    if not after or after[0].breaks_clause or after[0].text in _JOINS_SUBJECTS:
        return False
    if before and before[-1].text in _JOINS_SUBJECTS:
        return False
    own = list(takewhile(lambda word: word.text != "du" and not _ends_sentence(word), after))
    if len(own) < len(after) and after[len(own)].text == "du" and len(own) > 1 and own[-2].breaks_clause:
        own.pop()  # The "kannst" of ", kannst du" is the next pronoun's.
    earlier = takewhile(lambda word: not word.breaks_clause, reversed(before))
    return not any(_looks_second_person(word) for word in (*earlier, *own))


def _ends_sentence(word: Word) -> bool:
    return word.breaks_clause and word.text in ".!?"


def _looks_second_person(word: Word) -> bool:
    text = word.spellings(ignore_case=False)[0]
    return text.islower() and text.endswith(_GERMAN_ENDINGS) and not _NO_GERMAN_VERBS.fullmatch(text)


def _lacks_french_verb(words: Sequence[Word], at: int) -> bool:
    """Every form for "tu" ends in s or x."""
    if at and words[at - 1].text == "-":
        return False
    verb = next((word for word in words[at + 1 :] if word.text not in _AFTER_TU), None)
    return bool(verb and verb.text.islower() and not verb.text.endswith(("s", "x")))
