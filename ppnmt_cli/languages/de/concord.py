"""Whether a German noun phrase agrees as it stands: its preposition, determiner, adjectives and noun."""

from dataclasses import replace

from ppnmt_cli.languages.de.clauses import clause_around, subject_pronoun
from ppnmt_cli.languages.de.determiners import RELATIVES, adjective_parts, determiner_of
from ppnmt_cli.languages.de.nouns import SLOTS, STRONG, WEAK, Noun, Slot
from ppnmt_cli.languages.de.phrases import NounTerm, Phrase
from ppnmt_cli.languages.placings import Placing
from ppnmt_cli.languages.tagging import tag, words_within

_PRONOUNS = ("das", "alle", "alles", "beide", "diese", "dieser", "dieses", "jeder", "einer", "keiner")
_EITHER_DECLENSION = ("solch", "manch", "welch", "sämtlich", "beid", "jeglich")


def discord(text: str, placing: Placing) -> tuple[int, int] | None:
    """The phrase around the term, if there is no case in which all its words fit. None also where in doubt."""
    words = tag(text, "de")
    inside = words_within(words, placing.start, placing.end)
    written = NounTerm.of(text[placing.start : placing.end])
    if not (inside and written and written.nouns) or written.head.isupper():
        return None
    phrase = Phrase(text, words, inside[0])
    if slots_as_written(phrase, written, placing):
        return None
    if _may_be_modifier(phrase, inside[-1]) or _may_stand_apart(phrase, written, placing):
        return None
    has_bare_preposition = phrase.preposition and phrase.determiner_at is None
    return words[phrase.first - 1].start if has_bare_preposition else phrase.start, placing.end


def slots_as_written(phrase: Phrase, written: NounTerm, placing: Placing) -> set[Slot]:
    adjectives = [phrase.words[at].text for at in phrase.adjectives] + written.adjectives
    endings = [parts[1] for word in adjectives if (parts := adjective_parts(word))]
    is_bare = not (phrase.determiner.stem or endings)
    fitting = set()
    for slot in SLOTS:
        if (phrase.determiner.form(slot) or "").lower() != phrase.written_determiner():
            continue
        allowed = _adjective_endings(phrase, slot)
        if not all(ending in allowed for ending in endings) or not _is_governed(phrase, slot, is_bare):
            continue
        if any(_is_form(written.head, noun, slot, allowed, is_bare) for noun in _nouns(written, placing)):
            fitting.add(slot)
    return fitting


def _nouns(written: NounTerm, placing: Placing) -> list[Noun]:
    """A stated gender outranks the table, and a loan word may have another than the noun that it looks like."""
    genders = placing.gender or ("mfn" if placing.is_loan else "")
    others = [replace(noun, gender=gender) for noun in written.nouns if noun.gender for gender in genders]
    if placing.is_loan:
        others += [replace(noun, genitive=written.head, accusative=written.head) for noun in others]
    return others or list(written.nouns)


def _adjective_endings(phrase: Phrase, slot: Slot) -> set[str]:
    stem = phrase.determiner.stem.lower()
    if stem in _EITHER_DECLENSION or (not stem and _may_have_distant_determiner(phrase)):
        return {STRONG[slot], WEAK[slot]}
    usual = phrase.determiner.adjective_ending(slot)
    return {usual, "en"} if usual == "em" and len(phrase.adjectives) > 1 else {usual}


def _may_have_distant_determiner(phrase: Phrase) -> bool:
    """As in "die dem Amt gestellten Mittel", "die Lizenzen und sonstigen Papiere" or "dieselben alten Fehler"."""
    if phrase.preposition or not phrase.first:
        return False
    before = phrase.words[phrase.first - 1 : phrase.noun]
    if any(word.tag in ("PIAT", "PIS", "PDAT") or "selbe" in word.text for word in before):
        return True
    earlier = phrase.words[clause_around(phrase.words, phrase.noun).start : phrase.first]
    has_determiner = any(determiner_of(word.text) or word.tag == "APPRART" for word in earlier)
    return before[0].text == ")" or (has_determiner and before[0].word_class != "verb" and bool(phrase.adjectives))


def _is_governed(phrase: Phrase, slot: Slot, is_bare: bool) -> bool:
    """ "wegen" is found with the dative too, and a bare noun may stay undeclined after it."""
    cases = phrase.cases()
    if [word.text.lower() for word in phrase.words[: phrase.first][-2:]] == ["was", "für"]:
        return True
    return slot.case in cases or (cases == {"gen"} and (slot.case == "dat" or is_bare))


def _is_form(word: str, noun: Noun, slot: Slot, endings: set[str], is_bare: bool) -> bool:
    if any(word in noun.forms(slot, ending) for ending in endings):
        return True
    if slot.gender != noun.gender or noun.is_adjectival:
        return False
    if slot.case == "dat" and word == noun.lemma + "e" and noun.gender != "f":
        return True  # "im Sinne"
    return word == noun.lemma and (is_bare or (slot.case == "gen" and noun.is_foreign))


def _may_be_modifier(phrase: Phrase, last: int) -> bool:
    """The article of "die Server Einstellungen" or "der Daten verarbeitende Betrieb" is a later noun's."""
    words = phrase.words
    if words[last].text.endswith("-") or last + 1 == len(words):
        return words[last].text.endswith("-")
    following = words[last + 1]
    if following.tag == "ADJ(A)":
        return "nd" in following.text[-5:] and following.text.islower()
    if following.word_class != "noun" and following.tag != "FM":
        return following.text in "-/" or phrase.text[following.end :].startswith("-")
    head = NounTerm.of(following.text)
    return not (head and head.nouns) or bool(slots_as_written(phrase, head, Placing(0, 0, "")))


def _may_stand_apart(phrase: Phrase, written: NounTerm, placing: Placing) -> bool:
    """Whether the determiner can be a pronoun: "ob das Daten sind", "der anderen Daten geben"."""
    words, at = phrase.words, phrase.determiner_at
    if at is None:
        return False
    opener = words[at].text.lower()
    if words[at].text == "ihr" and not (phrase.preposition or phrase.adjectives or written.adjectives):
        return True
    may_be_subject = subject_pronoun(words, clause_around(words, at)) is None
    may_be_relative = words[at - 1].text == "," and opener in RELATIVES.values()
    is_pronoun = may_be_relative or (words[at].text in _PRONOUNS and may_be_subject)
    is_elliptic = bool(phrase.adjectives) and words[phrase.adjectives[0]].text.startswith("ander")
    if not (is_elliptic or (is_pronoun and at and not phrase.preposition and not written.adjectives)):
        return False
    alone = Phrase(phrase.text, words[phrase.noun if is_elliptic else at + 1 :], 0)
    return any(slot.gender == "p" for slot in slots_as_written(alone, written, placing))
