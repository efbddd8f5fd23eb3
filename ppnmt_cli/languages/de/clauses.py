"""What the tags show of a German clause: its bounds, its finite verb and its subject pronoun."""

from collections.abc import Sequence

from ppnmt_cli.languages.clauses import clause_breaks
from ppnmt_cli.languages.data_files import word_list
from ppnmt_cli.languages.tagging import lemma_as
from ppnmt_cli.languages.tokens import text_of
from ppnmt_cli.languages.words import Word

_JOINERS = word_list("de", "joiners")
_SUBJECTS = word_list("de", "subjects")
REFLEXIVES = {"ich": "mich", "du": "dich", "wir": "uns", "ihr": "euch"}


def is_finite(word: Word) -> bool:
    return word.tag.endswith(("(FIN)", "(IMP)"))


def clause_around(words: Sequence[Word], index: int) -> range:
    """It ends at punctuation, and at an "und" that has a verb on each side."""
    first = next((at + 1 for at in range(index - 1, -1, -1) if _breaks(words, at)), 0)
    end = next((at for at in range(index + 1, len(words)) if _breaks(words, at)), len(words))
    for at in range(first + 1, end - 1):
        if at > first and words[at].text in _JOINERS and at != index and _joins_clauses(words, first, at, end):
            if at > index:
                return range(first, at)
            first = at + 1
    return range(first, end)


def _breaks(words: Sequence[Word], at: int) -> bool:
    """The tags show that the comma of "ein offener, freier Standard" ends no clause."""
    word, inside = words[at], 0 < at < len(words) - 1
    if word.text[0].isalnum():
        return False
    is_between_adjectives = inside and words[at - 1].tag == words[at + 1].tag == "ADJ(A)"
    return word.start in clause_breaks(text_of(words), "de") and not (word.text == "," and is_between_adjectives)


def bracket_end(words: Sequence[Word], clause: range) -> int:
    """The word after which a particle goes. The clause runs on through a list: "Geben Sie Name, Ort und Land an"."""
    last = stop = clause[-1]
    while stop + 2 < len(words) and words[stop + 1].text in ",()" and words[stop].word_class == "noun":
        item = clause_around(words, stop + 2)
        opens_clause = words[stop + 1].text == "," and words[item.start].tag.startswith(("KO", "ADV"))
        if opens_clause or any(words[at].word_class == "verb" for at in item):
            break
        stop = item[-1]
        is_aside = words[item.start - 1].text == "("
        if not is_aside and any(words[at].text in _JOINERS or words[at].tag == "PTKVZ" for at in item):
            last = stop
    return last


def _joins_clauses(words: Sequence[Word], first: int, at: int, end: int) -> bool:
    before, after = words[first:at], words[at + 1 : end]
    if not (any(word.word_class == "verb" for word in before) and any(word.word_class == "verb" for word in after)):
        return False
    return before[-1].word_class == "verb" or before[-1].tag == "PTKVZ" or any(map(is_finite, after))


def finite_verb(words: Sequence[Word], clause: range) -> int | None:
    return next((at for at in clause if is_finite(words[at])), None)


def subject_pronoun(words: Sequence[Word], clause: range) -> int | None:
    """ "Sie" is the subject only beside a verb that can go with it."""
    has_plural_verb = any(words[at].word_class == "verb" and words[at].text.endswith(("n", "sind")) for at in clause)
    verb = finite_verb(words, clause)
    if verb is not None and not words[verb].text.endswith(("n", "sind")):
        has_plural_verb = False
    for at in clause:
        if words[at].text.lower() in _SUBJECTS or (words[at].text == "Sie" and has_plural_verb):
            return at
    return None


def has_copula(words: Sequence[Word], clause: range) -> bool:
    """Whether the clause can hold a second nominative, as in "Du bist ein Kunde"."""
    verbs = [words[at] for at in clause if words[at].word_class == "verb"]
    is_copula = (lemma_as(verb.text, verb.tag, "de") in ("sein", "werden") for verb in verbs)
    return any(is_copula) and not any(verb.tag.startswith("VV") for verb in verbs)


def is_relative_pronoun(words: Sequence[Word], index: int) -> bool:
    """After a comma, "die" before a noun may be either. A relative clause ends in its finite verb."""
    clause = clause_around(words, index)
    opens = index == clause.start or (index == clause.start + 1 and words[index - 1].tag == "APPR")
    if not opens or not clause.start or words[clause.start - 1].text != ",":
        return False
    if words[clause[-1]].tag.endswith("(IZU)") or words[clause[-1] - 1].text == "zu":
        return False
    return words[index].tag.startswith("PREL") or finite_verb(words, clause) == clause[-1]


def with_attributes_mended(words: Sequence[str], tags: Sequence[str]) -> list[str]:
    """The tagger takes the "versicherte" of "der versicherte Betrag" for a noun, or for a second finite verb."""
    mended = list(tags)
    for at in range(1, len(words) - 1):
        if tags[at - 1] not in ("PDS", "ART") or tags[at + 1] != "NN" or not words[at].islower():
            continue
        has_verb = any(each.endswith("(FIN)") for each in (*tags[max(at - 2, 0) : at - 1], *tags[at + 2 : at + 3]))
        if tags[at] == "NNA" or (has_verb and tags[at] == "VV(FIN)" and words[at].endswith(("te", "ten"))):
            mended[at - 1 : at + 1] = "ART", "ADJ(A)"
    return mended
