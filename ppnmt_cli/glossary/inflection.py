"""Whether a word of the output is a form of a term's word, or a compound that holds one."""

import unicodedata
from functools import lru_cache

from ppnmt_cli.glossary.tokens import fold
from ppnmt_cli.text.lemmas import base_language, lemma, word_forms

# Regular endings. They cover jargon that the lemmatiser does not know, and usually spare loading it.
_ENDINGS = {
    "de": ("e", "n", "s", "em", "en", "er", "es", "ern", "ns", "ens", "se", "sen", "ses", "nen"),
    "en": ("s", "es", "d", "ed", "ing"),
    "fr": ("s", "x", "e", "es"),
    "nl": ("s", "e", "n", "en"),
    "ro": ("a", "e", "i", "ul", "ului", "le", "lor", "ii", "ilor", "uri", "urile"),
}
# Endings that stand for one another on one stem.
_PARADIGMS = {
    "de": (("e", "em", "en", "er", "es"), ("en", "e", "t", "st", "et", "te", "ten", "ter", "tes", "tem", "ete")),
    "en": (("y", "ies"),),
    "es": (("o", "a", "os", "as"), ("z", "ces")),
    "fr": (("al", "ale", "aux", "ales"), ("if", "ive", "ifs", "ives"), ("e", "", "es", "s")),
    "it": (("o", "a", "i", "e"),),
    "pt": (("o", "a", "os", "as"), ("ao", "oes"), ("al", "ais")),
}
_COMPOUNDING = {"af", "da", "de", "et", "fi", "hu", "is", "nb", "nl", "nn", "no", "sv"}
_LINKS = ("", "s", "n", "en", "es", "e")
_MEANING_CHANGERS = {"un", "ver", "ent", "zer", "be", "er", "ge", "de", "in", "non", "miss", "anti", "nicht"}
_SELF_EVIDENT = 6
"""From this many letters, a term does not turn up inside another word by chance."""
SEPARABLE = (
    "ab",
    "an",
    "auf",
    "aus",
    "bei",
    "bereit",
    "dar",
    "durch",
    "ein",
    "fest",
    "fort",
    "frei",
    "her",
    "herunter",
    "hinzu",
    "hoch",
    "mit",
    "nach",
    "um",
    "vor",
    "weiter",
    "zu",
    "zurück",
    "zusammen",
)


@lru_cache(maxsize=65536)
def skeleton(word: str) -> str:
    """Folded and without accents, since plurals add umlauts and move the stress."""
    return "".join(char for char in unicodedata.normalize("NFD", fold(word)) if not "\u0300" <= char <= "\u036f")


def regular_forms(term: str, lang: str) -> list[str]:
    """The term, then the term with each regular ending. No dictionary is asked, so some are not words."""
    return [term, *(term + ending for ending in _endings(term, lang))]


def _endings(term: str, lang: str) -> tuple[str, ...]:
    return _ENDINGS.get(base_language(lang), ("s", "es")) if len(term) > 2 else ("s",)


def is_ending(text: str, term: str, lang: str) -> bool:
    return not text or fold(text) in _endings(term, lang)


def holds_term(before: str, term: str, after: str, lang: str, *, strict: bool = False) -> bool:
    """Whether the word `before + term + after` is built on the term: "Dateiart" on "Art", but not "Start".

    `strict` wants the other parts to be known words even beside a long term.
    """
    evident = len(term) >= _SELF_EVIDENT and not strict
    shortest = 4 if strict or len(term) < 4 else 3
    compounds = len(term) > 2 and base_language(lang) in _COMPOUNDING

    def is_part(text: str, unlinked: list[str]) -> bool:
        return compounds and any(len(part) >= shortest and _is_known(part, lang) for part in [text, *unlinked])

    head, tail = fold(before), fold(after)
    if head in _MEANING_CHANGERS:
        return False
    starts = not head or _is_seam(before, term) or (evident and len(head) > 3)
    ends = is_ending(after, term, lang) or _is_seam(term, after) or evident
    return (starts or is_part(head, [head.removesuffix(link) for link in _LINKS])) and (
        ends or is_part(tail, [tail.removeprefix(link) for link in _LINKS])
    )


def _is_seam(left: str, right: str) -> bool:
    return (left[-1].islower() and right[0].isupper()) or left[-1].isdigit() != right[0].isdigit()


def _is_known(word: str, lang: str) -> bool:
    known = word_forms(lang)
    return word in known or word.capitalize() in known


@lru_cache(maxsize=65536)
def is_form_of(word: str, term: str, lang: str) -> bool:
    if fold(word) == fold(term):
        return True
    if len(term) < 2 or not term.isalpha():
        return False
    if _is_known(word.lower(), lang) and _is_known(term.lower(), lang):
        return not _lemmas(word, lang).isdisjoint(_lemmas(term, lang)) or _is_regular_form(word, term, lang, True)
    return _is_regular_form(word, term, lang, False)


def _lemmas(word: str, lang: str) -> set[str]:
    # German keeps its capital, by which the noun "Fahrt" differs from the verb "fahrt".
    found = lemma(word, lang)
    return {fold(word), fold(found) if base_language(lang) != "de" or found[0].islower() else found}


def _is_regular_form(word: str, term: str, lang: str, known: bool) -> bool:
    """Between two known words, a changed accent is another word ("Bar", "Bären") unless their lemmas agree."""
    form, base = (fold(word), fold(term)) if known else (skeleton(word), skeleton(term))
    if form.startswith(base) and is_ending(form[len(base) :], term, lang):
        return True
    if base_language(lang) == "de":
        if term[0].isupper() and not term.endswith("e"):
            return False
        form = form if base.startswith("ge") else form.removeprefix("ge")
    return any(
        base.endswith(old) and len(stem := base.removesuffix(old)) > 3 and form in [stem + new for new in paradigm]
        for paradigm in _PARADIGMS.get(base_language(lang), ())
        for old in paradigm
    )


def compound_part(word: str, term: str, lang: str, *, strict: bool = False) -> tuple[int, int] | None:
    """Where a changed form of the term stands in a compound: "Mietverträge" for "Vertrag", "Schulbus" for "Schule"."""
    if base_language(lang) not in _COMPOUNDING or len(term) < 4 or len(word) > 80:
        return None
    stem = term.removesuffix("e")
    if stem != term and len(stem) > 4 and fold(word).startswith(fold(stem)):
        rest = word[len(stem) :]
        if len(rest) > 2 and _is_known(rest.lower(), lang) and not is_ending(rest, term, lang):
            return 0, len(stem)
    for cut in range(3, len(word) - 3):
        head, tail = word[:cut], word[cut:]
        if skeleton(tail[:3]) == skeleton(term[:3]):
            form = tail.capitalize() if term[0].isupper() else tail
            if is_form_of(form, term, lang) and holds_term(head, tail, "", lang, strict=strict):
                return cut, len(word)
    return None
