"""How an English sentence goes on speaking of a term: "it", "its", "which"."""

import re
from collections.abc import Sequence
from itertools import pairwise, takewhile

from ppnmt_cli.languages.placings import Mention, Mentions
from ppnmt_cli.languages.tagging import tag
from ppnmt_cli.languages.words import Word

_ENDS_CLAUSE = frozenset({",", ";", ":", ".", "or", "but"})
_SAID_OF_THINGS = frozenset({"able", "unable", "about", "due", "ready", "designed", "meant"})
_POSSESSIVES: dict[str, Mention] = {"its": "thing", "his": "person"}
_ANTICIPATED_WITHIN = 7
"""Words from "it" to the "to" of "it is not always easy for us to"."""
_LOOK_AHEAD = 200
_OTHER_PRONOUNS = frozenset({"he", "him", "she", "her", "they", "them"})
_PERSON = re.compile(
    r"doctor|nurse|patient|user|customer|client|guest|child|student|teacher|worker|manager|owner|member|colleague|"
    r"\w{2,}(?:[^l]ist|ician|oyee|man|person)"
)
_IMPERSONAL = frozenset({"seem", "appear", "take", "matter", "depend", "mean", "happen", "follow", "turn", "rain"})
_EMPTY_OBJECT_AFTER = frozenset({"make", "makes", "made", "making", "find", "finds", "found", "do", "does", "did"})


def mentions_after(source: str, end: int) -> Mentions:
    words = tag(source, "en")
    later = [at for at, word in enumerate(words) if word.start >= end]
    is_person = any(_PERSON.fullmatch(word.text.lower()) for word in words if word.end == end)
    pronouns: list[Mention] = []
    possessives: list[Mention] = []
    governed = set()
    for at in later:
        word = words[at].text.lower()
        if word in ("its", "their", "his") or (word == "her" and words[at].tag == "DPS"):
            possessives.append(_POSSESSIVES.get(word, "other"))
        elif words[at - 1].tag in ("PRP", "PRF"):
            governed.add(word)
        elif word == "it":
            pronouns.append("other" if is_person else _role_of_it(words, at))
        elif word in _OTHER_PRONOUNS:
            pronouns.append("person" if word in ("he", "him") else "other")
    following = [words[at] for at in later[:3] if words[at].text not in ",("]
    has_clause = any(word.text in ("which", "that", "who") or word.tag in ("VVG", "VVN") for word in following[:1])
    stand_in = next((words[at].text for at in later if _stands_in(words, at)), "")
    has_governed_it = "it" in governed and governed.isdisjoint(_OTHER_PRONOUNS)
    return Mentions(tuple(pronouns), tuple(possessives), has_clause, stand_in, has_governed_it)


def opening_pronoun(text: str) -> str:
    """The first words of a sentence that opens with an "It" or "Its" which stands for a noun."""
    words = tag(text[:_LOOK_AHEAD].strip(), "en")
    if len(words) < 2 or words[0].text not in ("It", "Its"):
        return ""
    stands_for_noun = words[0].text == "Its" or _role_of_it([Word(".", 0, 0, "PUN"), *words], 1) == "subject"
    return f"{words[0].text} {words[1].text} …" if stands_for_noun else ""


def _stands_in(words: Sequence[Word], at: int) -> bool:
    following = words[at + 1] if at + 1 < len(words) else Word("", 0, 0, "")
    if words[at].text == "one":
        is_head = words[at - 1].tag.startswith(("AJ", "DT", "ORD")) or words[at - 1].text.lower() == "the"
        return is_head and following.word_class not in ("noun", "adjective")
    return words[at].text == "that" and following.text == "of"


def _role_of_it(words: Sequence[Word], at: int) -> Mention:
    """ "other" where it stands for no noun: "it is best to wait", "this makes it easier"."""
    before, rest = words[at - 1], words[at + 1 :]
    clause = rest[: next((index for index, word in enumerate(rest) if word.text in _ENDS_CLAUSE), len(rest))]
    if before.tag.startswith("VV") or before.text.lower() in _EMPTY_OBJECT_AFTER:
        is_reported = any(word.tag == "VM0" or word.tag.endswith(("Z", "BD")) for word in clause[:1])
        return "other" if is_reported or before.text.lower() in _EMPTY_OBJECT_AFTER else "object"
    has_copula = any(word.tag.startswith("VB") for word in clause[:3])
    is_anticipating = has_copula and _anticipates(clause)
    is_naming = has_copula and any(word.tag == "AT0" for word in clause[1:3])
    is_impersonal = any(word.text.removesuffix("s") in _IMPERSONAL for word in clause[:3])
    if len(clause) > 1 and clause[0].text in ("seems", "appears") and clause[1].word_class == "adjective":
        is_impersonal = any(word.tag == "TO0" or word.text == "that" for word in clause)
    return "other" if is_anticipating or is_naming or is_impersonal else "subject"


def _anticipates(clause: Sequence[Word]) -> bool:
    """Whether the words after an "it" go on to what it stands for: "is best to wait", but not "is due to end"."""
    if any(word.text in _SAID_OF_THINGS for word in clause[:4]):
        return False
    near = list(takewhile(lambda word: word.text != "order", clause[:_ANTICIPATED_WITHIN]))  # "in order to"
    is_condition = any(one.tag == "AJ0" and other.text == "if" for one, other in pairwise(near))
    return is_condition or any(word.tag == "TO0" or word.text in ("that", "whether") for word in near)
