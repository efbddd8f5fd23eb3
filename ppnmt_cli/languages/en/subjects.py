"""Whom each clause of an English sentence is about, and where the reader is only an object."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import takewhile

from ppnmt_cli.languages.data_files import word_list
from ppnmt_cli.languages.en.orders import order_starts
from ppnmt_cli.languages.lemmas import lemma
from ppnmt_cli.languages.predicates import AddressRole, Predicate, Subject
from ppnmt_cli.languages.tagging import possible_tags, tag
from ppnmt_cli.languages.words import Word

_PRONOUNS: dict[str, Subject] = {"i": "I", "im": "I", "we": "we", "they": "third", "he": "third", "she": "third"}
_YOU = ("you", "u", "ya", "youre")
_JOINERS = ("and", "or", "nor")
_ASKS = word_list("en", "asks")
_TAKES_OBJECT = word_list("en", "takes_object")
_TAKES_CLAUSE = word_list("en", "takes_clause")
_ALSO_CONJUNCTIONS = word_list("en", "also_conjunctions")
_SPOKEN_VERBS = word_list("en", "spoken_verbs")
# Tags of the C5 set.
_FINITE = frozenset({"VM0", *(f"V{verb}{form}" for verb in "BDHV" for form in "BDZ")})
_AUXILIARIES = ("VB", "VD", "VH", "VM")
_AUXILIARY_VERBS = {"VB": "be", "VD": "do", "VH": "have"}
_ADVERBS = ("AV0", "XX0", "PNX")
_PREPOSITIONS = ("PRP", "PRF", "TO0")
_NOMINALS = ("N", "PN", "DT", "EX", "CJT", "CRD", "UNC")
_EDGE = Word("", 0, 0, "PUN")


@lru_cache(maxsize=512)
def predicates(source: str) -> tuple[Predicate, ...]:
    """Chat defeats the tagger's verbs more often than its pronouns, so a pronoun stands for its verb."""
    words, orders = tag(source, "en"), order_starts(source)
    found: list[Predicate] = []
    for at, word in enumerate(words):
        if word.start in orders:
            found.append(Predicate(word.start, "order", _verbs_from(words, at)))
        elif subject := _pronoun(words, at):
            is_inverted = at and _before(words, at).tag.startswith(_AUXILIARIES)
            start = words.index(_before(words, at)) if is_inverted else at
            if verbs := _verbs_from(words, start):
                found.append(Predicate(words[start].start, subject, verbs))
        elif word.text.lower() in _YOU and _after(words, at).tag in ("TO0", "VVI", "VVB"):
            found.append(Predicate(word.start, "asked", _verbs_from(words, at)))
        elif word.tag in _FINITE and (subject := _subject_of_verb(words, at, found)):
            found.append(Predicate(word.start, subject, _verbs_from(words, at)))
    return tuple(found)


def _verbs_from(words: Sequence[Word], start: int) -> frozenset[str]:
    """A verb group, with the pronoun and the adverbs that stand in it."""
    verbs, has_pronoun = set[str](), False
    for word in words[start:]:
        text = word.text.lower()
        if not has_pronoun and text in (*_PRONOUNS, *_YOU):
            has_pronoun = True
        elif word.tag.startswith("V") or text in _SPOKEN_VERBS:
            verbs.add(_AUXILIARY_VERBS.get(word.tag[:2]) or lemma(text, "en"))
            if word.tag.startswith("VV") and text not in ("going", "gonna", "got", "please"):
                break
        elif word.tag not in (*_ADVERBS, "TO0"):
            break
    # The "do" of a question is not translated, nor is the "be" of "be going".
    return frozenset(verbs - {"do", "be" if "go" in verbs else ""} or verbs)


def address_starts(source: str, role: AddressRole) -> tuple[int, ...]:
    finders: dict[AddressRole, Callable[[str], tuple[int, ...]]] = {
        "order": order_starts,
        "subject": _subject_starts,
        "object": _object_starts,
        "joined-subject": _joined_subject_starts,
        "joined-object": _joined_object_starts,
    }
    return finders[role](source)


def _subject_starts(source: str) -> tuple[int, ...]:
    """Where "you" is a subject."""
    words = tag(source, "en")
    return tuple(word.start for at, word in enumerate(words) if _pronoun(words, at) == "you")


def _object_starts(source: str) -> tuple[int, ...]:
    """Where "you" is an object."""
    words = tag(source, "en")
    return tuple(word.start for at, word in enumerate(words) if word.text.lower() in _YOU and not _pronoun(words, at))


def _joined_object_starts(source: str) -> tuple[int, ...]:
    """Where "you" is the object of a second verb that shares another subject: "We check it and inform you"."""
    if order_starts(source):
        return ()
    words, objects = tag(source, "en"), _object_starts(source)
    places = (at for at, word in enumerate(words) if word.start in objects)
    return tuple(words[at].start for at in places if _follows_joined_verb(words, at))


def _joined_subject_starts(source: str) -> tuple[int, ...]:
    """Where "you" is one of two subjects: "You and your team can", "Ann or you must"."""
    words, subjects = tag(source, "en"), _subject_starts(source)
    places = (at for at, word in enumerate(words) if word.start in subjects)
    return tuple(words[at].start for at in places if _has_fellow_subject(words, at))


def _has_fellow_subject(words: Sequence[Word], at: int) -> bool:
    if _after(words, at).text.lower() in _JOINERS:
        return any(word.word_class == "verb" for word in takewhile(_is_in_clause, words[at:]))
    if _before(words, at).text.lower() not in _JOINERS:
        return False
    earlier = list(takewhile(_is_in_clause, reversed(words[:at])))
    is_phrase = all(word.tag.startswith(("N", "DPS", "AT0", "CJC")) for word in earlier)
    # "One click and you are in" has two clauses.
    names_someone = any(word.tag in ("NP0", "DPS") for word in earlier)
    return is_phrase and names_someone


def _is_in_clause(word: Word) -> bool:
    return word.tag not in ("PUN", "CJS", "CJT")


def _follows_joined_verb(words: Sequence[Word], at: int) -> bool:
    before = [word.text.lower() for word in words[: max(at - 1, 0)] if word.tag not in (*_ADVERBS, "VM0")]
    return before[-1:] in (["and"], ["or"]) and words[at - 1].word_class in ("verb", "noun")


def _pronoun(words: Sequence[Word], at: int) -> Subject | None:
    text = words[at].text.lower()
    if text in _YOU:
        return "you" if _is_subject(words, at) else None
    return _PRONOUNS.get(text)


def _is_governed(words: Sequence[Word], at: int) -> bool:
    return at > 0 and words[at - 1].tag.startswith(("V", *_PREPOSITIONS))


def _is_subject(words: Sequence[Word], at: int) -> bool:
    before, after = _before(words, at), _after(words, at)
    if before.text.lower() in _ASKS or before.tag == "VM0":
        return True
    if before.tag.startswith("VH"):
        return not _before(words, words.index(before)).tag.startswith(("PNP", "TO0", "VM0"))
    if after.text.lower() == "know" and before.text.lower() not in _TAKES_OBJECT:
        return True
    previous = words[at - 1] if at else _EDGE
    if previous.text.lower() in _TAKES_OBJECT and not after.tag.startswith(_AUXILIARIES):
        return False
    if at > 1 and words[at - 2].text == "who" and previous.tag.startswith("VV"):  # "Those who know you will come."
        return False
    if previous.tag in _PREPOSITIONS and previous.text.lower() not in _ALSO_CONJUNCTIONS:
        return False
    if after.tag in _FINITE or after.text.lower() in _SPOKEN_VERBS:
        return True
    if lemma(previous.text.lower(), "en") in _TAKES_CLAUSE and _may_be_verb(after.text.lower()):
        return True
    return not _is_governed(words, at)


def _subject_of_verb(words: Sequence[Word], at: int, earlier: Sequence[Predicate]) -> Subject | None:
    """None if a pronoun or an order stands for this verb already."""
    verb, before, after = words[at], _before(words, at), _after(words, at)
    follows_subject = before is not _EDGE and _pronoun(words, words.index(before))
    if before.tag.startswith("VV") and verb.tag in ("VM0", "VBZ", "VHZ"):  # "Who do you think will win?"
        return "third"
    if follows_subject or before.tag.startswith("V") or before.text.lower() == "please":
        return None
    if verb.tag.startswith(_AUXILIARIES) and after.text.lower() in (*_PRONOUNS, *_YOU):
        return None
    if verb.tag.endswith("Z") or before.tag.startswith(_NOMINALS):
        return "third"
    if before.tag == "CJC" and earlier:
        return earlier[-1].subject
    return "you" if verb.tag == "VVB" and _is_asked(words, at) else "unsaid"


def _is_asked(words: Sequence[Word], at: int) -> bool:
    """A question with no subject is put to the reader: "Want some?"."""
    return next((word.text for word in words[at:] if word.tag == "PUN"), "") == "?"


def _may_be_verb(word: str) -> bool:
    return word.isalpha() and not {"VVB", "VVD"}.isdisjoint(possible_tags(word, "en"))


def _before(words: Sequence[Word], at: int) -> Word:
    return next((word for word in reversed(words[:at]) if word.tag not in _ADVERBS), _EDGE)


def _after(words: Sequence[Word], at: int) -> Word:
    return next((word for word in words[at + 1 :] if word.tag not in _ADVERBS), _EDGE)
