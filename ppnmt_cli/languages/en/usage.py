"""How an English sentence uses a term: its word class ("book a table", "a good book"), and a verb's object."""

from collections.abc import Iterator, Sequence
from itertools import islice

from ppnmt_cli.languages.data_files import word_list
from ppnmt_cli.languages.inflection import base_forms
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.lemmas import word_forms
from ppnmt_cli.languages.placings import Usage
from ppnmt_cli.languages.tagging import tag, words_within
from ppnmt_cli.languages.words import Word, fold

# HanTa's English tags, from the British National Corpus.
_DETERMINERS = ("AT0", "DPS", "POS")
_AUXILIARIES = ("VBB", "VBD", "VHB", "VM0")
_SUBJECTS = word_list("en", "subjects")
_DEGREES = word_list("en", "degrees")
_BEFORE_VERBS_TOO = word_list("en", "before_verbs_too")
_MODALS = word_list("en", "modals")
_QUESTION_WORDS = word_list("en", "question_words")
_OBJECT_OPENERS = word_list("en", "object_openers")
_BEFORE_A_COMMAND = word_list("en", "before_a_command")
_IN_OBJECT = ("AT0", "DPS", "DT0", "AJ", "CRD", "ORD", "NN", "NP", "PNP", "PNI", "PNX", "POS", "UNC")
_OPENS_PHRASE = (*_IN_OBJECT, "VVG", "VVN", "DTQ", "PUQ")
_WITHIN_VERB = ("VH", "VD", "VM0", "XX0", "AV0")
_SAY_WHEN = word_list("en", "say_when")
_LONGEST_OBJECT = 5


def usage_at(text: str, start: int, end: int) -> Usage:
    """Of a term of several words, only a verb's first word can mislead: "log in", and "the log in the folder"."""
    words = tag(text, "en")
    inside = words_within(words, start, end)
    if not inside:
        return Usage()
    at, word = inside[0], words[inside[0]]
    if word.start < start or (word.end > end and len(inside) == 1):
        return Usage()  # A part of "trigger-based" can be of any class.
    if len(inside) > 1 and not words[inside[1]].tag.startswith(("PRP", "AVP")):
        return Usage()
    after = words[inside[-1] + 1 :][:1]
    if len(inside) > 1 and at == 0 and any(each.tag in _DETERMINERS for each in after):
        return Usage("verb")  # "Top up the oil."
    usage = _english_usage(words, at)
    usage = usage._replace(is_guess=at == 0 and len(words) < 4 and words[-1].tag != "PUN" and not usage.is_sure)
    return usage if len(inside) == 1 or usage.word_class == "noun" else Usage()


def _english_usage(words: Sequence[Word], at: int) -> Usage:
    word = words[at]
    if _is_used_as_verb([each.text for each in words], at):
        return Usage("verb", True)
    before = words[at - 1] if at else Word("", 0, 0, "")
    after = words[at + 1] if at + 1 < len(words) else Word("", 0, 0, "")
    is_modifier = after.word_class == "noun" or after.tag.startswith("AJ")
    is_label = word.text[0].isupper() and (at > 0 or len(words) < 4)
    if _is_state(words, at):
        return Usage("verb", is_state=True)
    if word.word_class == "verb":
        is_participle = word.tag.endswith(("N", "G", "D"))
        is_sure = before.text.lower() in _SUBJECTS or before.tag == "VM0" or after.tag in _DETERMINERS
        return Usage("verb", is_sure and not is_label and not is_participle)
    if word.word_class == "noun":
        is_gerund = word.text.endswith("ing")
        may_be_command = at == 0 and words[-1].text in (".", "!")
        may_be_verb = may_be_command or (before.word_class == "noun" and not is_label and word.tag == "NN2")
        is_before_verb = after.tag in _AUXILIARIES and word.tag == "NN2"
        is_governed = before.tag in ("PRP", "PRF") and before.text.lower() not in _BEFORE_VERBS_TOO
        is_sure = (_follows_determiner(words, at) or is_before_verb or is_governed) and not is_label and not is_gerund
        return Usage("noun", is_sure, is_modifier, "verb" if may_be_verb and _is_verb_too(word) else None)
    if word.word_class == "adjective":
        is_predicate = before.tag.startswith("VB") and not is_modifier
        is_sure = not is_label and (before.text.lower() in _DEGREES or is_predicate)
        return Usage("verb" if word.text.endswith(("ed", "ing")) else "adjective", is_sure)
    return Usage(word.word_class)


def _is_state(words: Sequence[Word], at: int) -> bool:
    is_participle = words[at].tag == "VVN" or (words[at].tag == "AJ0" and words[at].text.endswith("ed"))
    ends_clause = at + 1 == len(words) or words[at + 1].tag in ("PUN", "CJC")
    earlier = (word for word in reversed(words[:at]) if word.tag not in ("AJ0", "AV0", "CJC", "VVN", "XX0"))
    follows_copula = any(word.text in ("is", "are") for word in islice(earlier, 1))
    return is_participle and follows_copula and (ends_clause or words[at].tag == "AJ0")


def _follows_determiner(words: Sequence[Word], at: int) -> bool:
    """A noun between the two leaves it open: "the users share files"."""
    while at and words[at - 1].tag.startswith(("AJ", "ORD")):
        at -= 1
    return at > 0 and words[at - 1].tag in _DETERMINERS


def _is_verb_too(word: Word) -> bool:
    bases = (word.text.lower(), *base_forms(word.text, "en"))
    return any(base + ending in word_forms("en") for base in bases for ending in ("d", "ed"))


def _is_used_as_verb(words: Sequence[str], index: int) -> bool:
    """Whether `words[index]` is plainly a verb. False where there is any doubt."""
    is_label = index and words[index][0].isupper()  # "Please Share"
    if is_label or not _can_be_verb(fold(words[index])):
        return False
    earlier, before, after = (fold(words[i]) if 0 <= i < len(words) else "" for i in (index - 2, index - 1, index + 1))
    if before in _SUBJECTS and before != "you":
        return before != "i" or earlier in ("", "and", "if", "when", "that", ",")  # not "type I error"
    if before in _MODALS:
        # In "How can access be granted?" the modal precedes the subject.
        return earlier.isalpha() and earlier not in _QUESTION_WORDS | _OBJECT_OPENERS and words[-1] != "?"
    return after in _OBJECT_OPENERS and (not before or before in _BEFORE_A_COMMAND)


def _can_be_verb(word: str) -> bool:
    known = word_forms("en")
    return any(stem + "ing" in known for stem in (word, word.removesuffix("e"), word + word[-1]))


def particles_after_object(text: str, verb_end: int) -> Iterator[str]:
    """The "off" of "switch the device off". Not the "up" of "set the ladder up the hill", which has its own noun."""
    later = [word for word in tag(text, "en") if word.start >= verb_end]
    for at, word in enumerate(later[: _LONGEST_OBJECT + 1]):
        if at and word.text.lower() in language("en").particles and not _opens_phrase(later[at + 1 :]):
            yield word.text.lower()
        is_second_object = at > 0 and word.tag in ("AT0", "DPS", "PNP") and later[at - 1].tag != "DT0"
        if not word.tag.startswith(_IN_OBJECT) or is_second_object:
            return


def _opens_phrase(words: list[Word]) -> bool:
    """Or joins a second particle, which shares the verb: "on and off"."""
    following = [word.text.lower() for word in words[:3]]
    if not words or following[0] in _SAY_WHEN:
        return False
    if following[0] in ("and", "or"):
        return next((word for word in following[1:] if word != "then"), "") in language("en").particles
    return words[0].tag.startswith(_OPENS_PHRASE) or following[0] in ("as", "more", "most", "too", "very")


def is_used_without_object(text: str, start: int, end: int) -> bool:
    """As in "the prices have increased". Not a passive or an order, nor "the file that you open"."""
    words = tag(text, "en")
    inside = words_within(words, start, end)
    verb = words[inside[0]]
    if language("en").ergative_verbs.isdisjoint((verb.text, *base_forms(verb.text, "en"))):
        return False
    earlier = (word for word in reversed(words[: inside[0]]) if not word.tag.startswith(_WITHIN_VERB))
    subject = next(earlier, None)
    has_subject = subject is not None and (subject.word_class == "noun" or subject.text.lower() == "it")
    return has_subject and not _opens_phrase(list(words[inside[-1] + 1 :]))
