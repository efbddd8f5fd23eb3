"""The people and things of an English sentence, as far as its tags show them."""

from collections.abc import Iterator, Sequence

from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.mentions import Person, Thing, gender_of_name
from ppnmt_cli.languages.tagging import possible_tags, tag, words_within
from ppnmt_cli.languages.words import Word

# HanTa's English tags, from the British National Corpus.
_MODIFIERS = ("AJ", "NN", "NP", "ORD", "CRD", "UNC", "ZZ")
_DETERMINERS = ("AT0", "DT0", "DPS", "POS")
_PREPOSITIONS = ("PRP", "PRF")
_FINITE = "BDZN"
"""The last letters of a finite verb's tags. A past tense is often taken for a participle."""
_SINGULAR_VERBS = ("VBZ", "VBD", "VHZ", "VHD", "VVZ", "VVD")
_PRONOUNS = {"it": False, "its": False, "they": True, "them": True, "ones": True, "one": None}
_POSSESSIVES = ("mine", "yours", "hers", "ours", "theirs")


def _is(word: Word, name: str) -> bool:
    return bool(language("en").pattern(rf"(?i)(?&{name})").fullmatch(word.text))


def _gender(word: Word) -> str:
    return "f" if _is(word, "she") or _is(word, "woman") else "m" if _is(word, "he") or _is(word, "man") else ""


def _next_tag(words: Sequence[Word], at: int) -> str:
    return words[at + 1].tag if at + 1 < len(words) else ""


def _is_name(words: Sequence[Word], at: int) -> bool:
    """Any capital may open a sentence, so there a name is what the tagger takes for one, or a noun with no article."""
    word = words[at]
    if not word.text[0].isupper() or word.text.isupper() or _is(word, "she") or _is(word, "he"):
        return False
    if not at and _next_tag(words, at) in _SINGULAR_VERBS and word.tag.startswith(("AJ0", "ITJ", "VVB", "VVZ")):
        return True  # "Young was", where the tagger sees no noun.
    is_word = "NP0" not in possible_tags(word.text, "en") and word.tag != "NN1"
    return bool(at) or word.tag == "NP0" or (not is_word and word.word_class == "noun") or bool(_gender(word))


def _named(words: Sequence[Word], at: int) -> Person:
    first = last = at
    while first and (_is_name(words, first - 1) or (first > 1 and _is(words[first - 2], "title"))):
        first -= 1
    while last + 1 < len(words) and _is_name(words, last + 1):
        last += 1
    if (
        first
        and words[first - 1].tag in _DETERMINERS
        and not any(gender_of_name(each.text) for each in words[first:last])
    ):
        is_known = first == last and _is(words[first - 1], "definite") and first in _subjects(words)  # "The Professor"
        return Person(" ".join(word.text for word in words[first : last + 1]), is_known=is_known, is_subject=is_known)
    parts = [word for word in words[first : last + 1] if word.text != "."]
    name = " ".join(word.text for word in parts if not _is(word, "title"))
    return Person(name=name, gender=_gender(parts[0]) if len(parts) > 1 else "", is_known=True)


def _phrase_start(words: Sequence[Word], at: int) -> int:
    """The first of the words that describe a noun, after its determiner."""
    while at and (words[at - 1].tag.startswith(_MODIFIERS) or _is_attribute(words, at - 1)):
        at -= 1
    return at


def _is_attribute(words: Sequence[Word], at: int) -> bool:
    """A participle or an adverb behind an article: "a very talented"."""
    before = words[at - 1].tag if at else ""
    may_describe = words[at].tag in ("AV0", "VVN", "VVG", "VVD")
    return may_describe and (before in _DETERMINERS or (before.startswith("A") and _is_attribute(words, at - 1)))


def _before_phrase(words: Sequence[Word], at: int) -> int:
    """The word before a noun's phrase and its determiner, or -1."""
    at = _phrase_start(words, at) - 1
    while at >= 0 and words[at].tag in _DETERMINERS:
        at = _phrase_start(words, at) - 1 if words[at].tag == "POS" else at - 1
    return at


def _subjects(words: Sequence[Word]) -> Iterator[int]:
    for at, word in enumerate(words):
        later = (each for each in words[at + 1 :] if each.tag not in ("AV0", "PNQ", "XX0") and each.text != ",")
        verb = next(later, word).tag
        if (
            (word.word_class == "noun" or word.tag == "PNP" or _is_name(words, at))
            and verb[0] == "V"
            and verb[-1] in f"{_FINITE}0"
        ):
            # The subject of "the author of the book is" is not the book.
            while (
                word.tag != "PNP" and (before := _before_phrase(words, at)) > 0 and words[before].tag in _PREPOSITIONS
            ):
                if words[before - 1].word_class != "noun":
                    break
                at = before - 1
            yield at


def _subject(words: Sequence[Word], at: int) -> Person:
    """Of the clause that a word stands in. That of "As a teacher, she" comes later."""
    subjects = [each for each in _subjects(words) if each != at]
    earlier = [each for each in subjects if each < at]
    if not subjects:
        return Person()
    return _person(words, earlier[-1] if earlier else subjects[0], may_be_predicate=False)


def _is_predicate(words: Sequence[Word], at: int) -> bool:
    """As in "was a teacher", "as a teacher and librarian" and "is one of the best authors"."""
    before = _before_phrase(words, at)
    while before >= 0 and words[before].tag in ("AV0", "XX0"):
        before -= 1
    if before < 0 or _next_tag(words, at) == "POS":
        return False
    if before > 1 and words[before].tag == "PRF" and _is(words[before - 1], "post"):
        return True
    if before and (words[before].tag == "CJC" or words[before].text == ","):
        earlier = before - 1 - (words[before - 1].text == ",")
        is_listed = words[earlier].word_class in ("noun", "adjective") and at not in _subjects(words)
        return is_listed and _is_predicate(words, earlier)
    if before and words[before].text == "made" and words[before - 1].tag.startswith("VB"):
        return True
    return _is(words[before], "before_role") and not (before and words[before - 1].text.lower() in ("such", "there"))


def _person(words: Sequence[Word], at: int, may_be_predicate: bool = True) -> Person:
    word, start = words[at], _phrase_start(words, at)
    role = " ".join(each.text for each in words[start : at + 1])
    if may_be_predicate and word.tag != "PNP" and _is_predicate(words, at):
        subject = _subject(words, at)
        return subject._replace(role=f"{subject.role} {role}".strip(), gender=_gender(word) or subject.gender)
    if _is_name(words, at):
        named = _named(words, at)
        # A capital on its own, outside the subject, is as often a people or a place: "of Serbs and Bosniaks".
        is_subject = not may_be_predicate or at in _subjects(words)
        return named if " " in named.name or is_subject else named._replace(is_known=False)
    if word.tag in ("PNP", "DPS", "NN2") or _gender(word):
        return Person(gender=_gender(word))
    after = at + 1 + (at + 2 < len(words) and words[at + 1].text == ",")
    is_set_off = after > at + 1 and after + 1 < len(words) and words[after + 1].word_class != "verb" and start > 0
    is_set_off |= start == 1 and words[0].tag == "AT0" and not _is(words[0], "definite")  # "A poet, Berg wrote"
    if after < len(words) and _is_name(words, after) and (after == at + 1 or is_set_off):
        return _named(words, after)._replace(role=role)
    before = _before_phrase(words, at)
    if before > 0 and words[before].text == "," and _is_name(words, before - 1) and at not in _subjects(words):
        return _named(words, before - 1)._replace(role=role)
    gender = next((sex[0] for each in words[start:at] for sex in ("female", "male") if _is(each, sex)), "")
    is_known = bool(start) and _is(words[start - 1], "definite")
    return Person(role, gender=gender, is_known=is_known, is_subject=at in _subjects(words))


def person_at(text: str, offset: int) -> Person:
    words = tag(text, "en")
    at = next(iter(words_within(words, offset, offset + 1)), 0)
    head = at
    while head + 1 < len(words) and words[head].tag.startswith(("AT0", "AJ")):
        head += 1
    if words[head].word_class == "noun":
        # A word for "costume designer" may be traced to either noun.
        while words[head].tag == _next_tag(words, head) == "NN1" and words[head + 1].text.islower():
            head += 1
        return _person(words, head)
    return _person(words, at) if words[at].tag in ("PNP", "DPS") else _subject(words, at)


def things(text: str) -> list[Thing]:
    words, found = tag(text, "en"), []
    subjects = set(_subjects(words))
    empty = {each.start() for each in language("en").pattern(r"(?i)\b(?&empty_pronoun)\b").finditer(text)}
    for at, word in enumerate(words):
        following = _next_tag(words, at)
        if not at and following in ("AT0", "DPS", "DT0"):
            continue  # The tagger takes the verb of "Download the app" for a noun.
        if (lower := word.text.lower()) in _PRONOUNS:
            counts = lower == "one" and following.startswith((*_MODIFIERS, "PRF"))
            if word.start not in empty and not counts:
                is_asked = at == 1 and words[0].tag.startswith("VB")  # "Is it ripe?"
                is_subject = at in subjects or lower == "they" or is_asked
                found.append(Thing(word.start, word.end, _PRONOUNS[lower], is_pronoun=True, is_subject=is_subject))
        elif lower in _POSSESSIVES and not (at and words[at - 1].tag.startswith((*_DETERMINERS, "AJ"))):
            found.append(Thing(word.start, word.end, None, is_pronoun=True))
        elif word.word_class == "noun" and not following.startswith(("NN", "NP", "POS")) and not _is(word, "no_thing"):
            is_plural, before = word.tag == "NN2", _before_phrase(words, at)
            if is_plural or not (word.tag == "NP0" or _gender(word) or _is(word, "person")):
                is_aside = (before >= 0 and words[before].tag in _PREPOSITIONS) or _is_predicate(words, at)
                # Who acts is mostly a person, and so "they" but not "it".
                prominence = 0 if is_aside else 1 + ((at in subjects) == is_plural)
                found.append(Thing(word.start, word.end, is_plural, prominence))
    return found
