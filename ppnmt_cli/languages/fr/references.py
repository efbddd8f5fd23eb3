"""Words outside a French noun's phrase that take its gender: pronouns, and participles in a relative clause."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from ppnmt_cli.languages.data_files import word_table
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.lemmas import lemma
from ppnmt_cli.languages.placings import Choice, Mentions, Placing, fixed, paired
from ppnmt_cli.languages.romance.agreement import RomanceTerm, predicate_choices
from ppnmt_cli.languages.romance.determiners import Slot, determiners_of
from ppnmt_cli.languages.romance.words import adjective_forms, plain, singular_of
from ppnmt_cli.languages.tagging import tag, words_within
from ppnmt_cli.languages.words import Word

_PRONOUN = re.compile(r"(?:\w+-(?:t-)?)?(il|elle|le|la|l['’]|ils|elles|les)")
_FORMS = {"m": ("il", "le"), "f": ("elle", "la")}
_DEMONSTRATIVES = {"m": "celui-ci", "f": "celle-ci"}
_MAIN_VERBS = ("est", "sont", "sera", "seront", "peut", "peuvent", "doit", "doivent")
_OPEN_CLAUSES = ("que", "qu'", "qu’", "qui", "si", "dont", "où", "lorsque", "quand", ";", ":")
_CLAUSE_ENDS = (",", ";", ".", ":", "et", "ou", "mais")


def reference_choices(text: str, placing: Placing, mentions: Mentions) -> list[Choice]:
    """Only words that were written for `placing.old` change, and only if it had another gender or number."""
    words = tag(text, "fr")
    inside = words_within(words, placing.start, placing.end)
    old, new = _slot(placing.old), _slot(text[placing.start : placing.end])
    if new and placing.old and not old:
        # "politique" has both genders. A word of the other one was written for it, or for a rival.
        old = "m" if new[0] == "f" else "f", RomanceTerm.of(placing.old, "fr").is_plural
    if not (inside and old and new) or old == new:
        return []
    after = inside[-1] + 1
    while after < len(words) and adjective_forms(words[after].text, "fr").get(new) == words[after].text:
        after += 1
    choices = list(_relative_clause(words, after, old, new, opens_sentence=inside[0] <= 1))
    if old[0] != new[0] and not (old[1] or new[1]):
        # A pronoun takes up a subject sooner than any noun before it.
        first_rival = inside[0] if placing.role.is_subject else 0
        choices += _pronouns(words, inside, mentions, old, new, first_rival)
        choices += _demonstratives(words, inside, old, new)
    return choices


def _slot(noun: str) -> Slot | None:
    term = RomanceTerm.of(noun, "fr") if noun else None
    return (term.genders(), term.is_plural) if term and len(term.genders()) == 1 else None


def _relative_clause(words: Sequence[Word], at: int, old: Slot, new: Slot, opens_sentence: bool) -> Iterator[Choice]:
    """ "la facture qui est due", and "la facture que j'ai payée"."""
    at += at < len(words) and words[at].text == ","
    opener = words[at].text if at < len(words) else ""
    if opener == "qui":
        yield from predicate_choices(words, at + 1, [new], "fr")
        clause = takewhile(lambda index: words[index].text not in _OPEN_CLAUSES, range(at + 4, len(words)))
        verb = next((index for index in clause if words[index].text in _MAIN_VERBS), None)
        yield from predicate_choices(words, verb, [new], "fr") if opens_sentence and verb else ()
    if opener not in ("que", "qu'", "qu’"):
        return
    has_auxiliary = False
    for index, word in enumerate(words[at + 1 :], at + 1):
        forms = adjective_forms(word.text, "fr")
        if opens_sentence and not has_auxiliary and index > at + 2 and word.text in _MAIN_VERBS:
            yield from predicate_choices(words, index, [new], "fr")  # The main clause has begun.
            return
        if word.text in _CLAUSE_ENDS or (has_auxiliary and word.text == "été"):
            return
        if has_auxiliary and forms and lemma(word.text, "fr").endswith(("er", "ir", "re", "é", "is")):
            yield from [fixed(word.start, word.end, forms[new])] if forms[old] == word.text else []
            yield from predicate_choices(words, index + 1, [new], "fr") if opens_sentence else ()
            return
        has_auxiliary = has_auxiliary or lemma(word.text, "fr") == "avoir"


def _pronouns(
    words: Sequence[Word], inside: Sequence[int], mentions: Mentions, old: Slot, new: Slot, first_rival: int
) -> Iterator[Choice]:
    places = [at for at in range(inside[-1] + 1, len(words)) if _is_pronoun(words, at)]
    if places and places[0] == inside[-1] + 1 and words[places[0]].text.endswith(f"-{_FORMS[old[0]][0]}"):
        # The pronoun of "la pompe est-elle prête ?" repeats the noun, and has none in the source.
        yield _in_gender(words[places.pop(0)], new[0])
    for at, mention in paired(places, mentions.pronouns):
        word = words[at]
        has_rival = any(_is_noun_in(words, each, old) for each in range(first_rival, at) if each not in inside)
        pronoun = word.text.rpartition("-")[2]
        if mention in ("subject", "object") and pronoun in _FORMS[old[0]] and not has_rival:
            yield _in_gender(word, new[0])
            yield from predicate_choices(words, at + 1, [new], "fr") if word.text == _FORMS[old[0]][0] else ()


def _demonstratives(words: Sequence[Word], inside: Sequence[int], old: Slot, new: Slot) -> Iterator[Choice]:
    """ "celui-ci" takes up the nearest noun of its gender."""
    for at in range(inside[-1] + 1, len(words)):
        if _is_noun_in(words, at, old):
            return
        if words[at].text == _DEMONSTRATIVES[old[0]]:
            yield fixed(words[at].start, words[at].end, _DEMONSTRATIVES[new[0]])


def _in_gender(word: Word, gender: str) -> Choice:
    pronoun = word.text.rpartition("-")[2]
    return fixed(word.end - len(pronoun), word.end, _FORMS[gender][pronoun in ("le", "la")])


def _is_pronoun(words: Sequence[Word], at: int) -> bool:
    """ "la" is an article unless it clings to a verb, or stands before a word that can only be one."""
    if not (found := _PRONOUN.fullmatch(words[at].text)):
        return False
    if "-" in words[at].text or found[1].startswith(("il", "elle")):
        return True
    following = words[at + 1].text if at + 1 < len(words) else ""
    is_verb = lemma(following, "fr").endswith(("er", "ir", "re")) and not adjective_forms(following, "fr")
    return is_verb and singular_of(following, "fr").lower() not in word_table("fr", "nouns")


def _is_noun_in(words: Sequence[Word], at: int, slot: Slot) -> bool:
    before = plain(words[at - 1]) if at else ""
    is_noun = words[at].text.lower() in word_table("fr", "nouns") and bool(determiners_of(before, "fr"))
    is_noun = is_noun and not determiners_of(words[at].text, "fr")
    is_thing = words[at].text.lower() not in language("fr").collectives
    return is_noun and is_thing and slot[0] in RomanceTerm.of(words[at].text, "fr").genders()
