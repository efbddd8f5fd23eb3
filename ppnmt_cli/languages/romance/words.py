"""French, Spanish and Italian nouns and adjectives: gender and number."""

import re
from functools import cache, lru_cache

from ppnmt_cli.languages.data_files import read_data, word_list, word_table
from ppnmt_cli.languages.frequencies import is_function_word
from ppnmt_cli.languages.lemmas import lemma, word_forms
from ppnmt_cli.languages.words import Word

_COMMON_ADJECTIVES = ("même", "mêmes", "autre", "autres")
PREPOSITIONS = re.compile(r"d[eu'’]|des|à|au|en|sur|pour|par|del?|al?|con|por|para|di|da|per|in|su|del+[aeo'’]|dei")
BEFORE_VOWELS = {"beau": "bel", "nouveau": "nouvel", "vieux": "vieil", "fou": "fol", "mou": "mol"}
_PARTICIPLE_ENDINGS = ("é", "i", "u", "û", "s", "t")
_SHORT_PARTICIPLES = ("né", "lu", "vu")


def plural_of(word: str, lang: str) -> str:
    from pluralio import pluralize

    is_foreign = lang == "it" and (
        not word.endswith(tuple("aeo")) or pluralize(word, lang=lang).lower() not in word_forms(lang)
    )
    return word if is_foreign or word.isupper() else pluralize(word, lang=lang)


@lru_cache(maxsize=16384)
def singular_of(word: str, lang: str) -> str:
    """The word itself unless it is plainly a plural."""
    from pluralio import singularize

    lower = word.lower()
    if lang == "fr" and lower in word_table("fr", "nouns"):
        return word
    for singular in (lemma(lower, lang), singularize(lower, lang=lang)):
        if singular != lower and singular in word_forms(lang) and plural_of(singular, lang) == lower:
            return word[0] + singular[1:]
    return word


def noun_genders(singular: str, lang: str) -> str:
    """ "m", "f", or both where it cannot be told."""
    word = singular.lower()
    if lang == "fr" and (rows := word_table("fr", "nouns").get(word.replace("œ", "oe"))) and len(rows[0][0]) == 1:
        return rows[0][0]
    endings = read_data(lang, "grammar")["gender_endings"].items()
    return next((genders for genders, each in endings if word.endswith(tuple(each.split()))), "mf")


@lru_cache(maxsize=16384)
def adjective_forms(word: str, lang: str) -> dict[tuple[str, bool], str]:
    """By gender and by whether it is plural. Empty if the word is no form of an adjective or a participle."""
    lower = word.lower()
    stems = [lemma(lower, lang), lower, *(lower.removesuffix(ending) for ending in ("s", "e", "es"))]
    if lang == "fr":
        stems.insert(0, _french_masculines().get(lower.removesuffix("s"), stems[0]))
    else:
        stems += [lower.removesuffix("s")[:-1] + "o"]
    for masculine in dict.fromkeys(stems):
        if feminine := _feminine(masculine, lang):
            singulars = {"m": masculine, "f": feminine}
            forms = {(gender, False): form for gender, form in singulars.items()}
            forms |= {(gender, True): plural_of(form, lang) for gender, form in singulars.items()}
            if lower in forms.values():
                return {slot: word[0] + form[1:] for slot, form in forms.items()}
    return {}


@cache
def _french_masculines() -> dict[str, str]:
    """The dictionary takes "blanche" and "nouvelles" for nouns."""
    masculines = (word for word in word_table("fr", "adjectives") if word not in BEFORE_VOWELS.values())
    feminines = {masculine: _feminine(masculine, "fr") for masculine in masculines}
    return {feminine: masculine for masculine, feminine in feminines.items() if feminine and feminine != masculine}


def precedes_its_noun(adjective: str) -> bool:
    masculine = adjective_forms(adjective.lower(), "fr").get(("m", False), adjective.lower())
    return masculine in word_list("fr", "preceding") or masculine in BEFORE_VOWELS.values()


def _feminine(masculine: str, lang: str) -> str | None:
    known = word_forms(lang)
    is_short = len(masculine) < 3 and not (lang == "fr" and masculine in _SHORT_PARTICIPLES)
    if is_short or masculine not in known:
        return None
    rows = word_table("fr", "adjectives").get(masculine) if lang == "fr" else None
    if rows and rows[0][0]:
        return rows[0][0]
    if lang == "fr" and not rows and not _is_french_participle(masculine):
        return None
    for old, new in read_data(lang, "grammar")["feminines"]:
        feminine = masculine.removesuffix(old) + new
        if masculine.endswith(old) and feminine in known:
            return feminine
    is_invariable = masculine.endswith(
        ("ble", "nte", "al", "ar", "il") if lang == "es" else ("ile", "nte", "ale", "are")
    )
    return masculine if lang != "fr" and is_invariable else None


def _is_french_participle(word: str) -> bool:
    if not word.endswith(_PARTICIPLE_ENDINGS):
        return False  # "dépend" is none, although "dépende" is a word.
    known = word_forms("fr")
    return word.endswith("é") or known.get(word + "e", "").endswith(("ir", "re")) or known.get(word) == word + "r"


def is_adjective(word: str, lang: str) -> bool:
    is_common = is_function_word(word, lang) and word not in _COMMON_ADJECTIVES
    return not is_common and not PREPOSITIONS.fullmatch(word) and bool(adjective_forms(word, lang))


def plain(word: Word) -> str:
    return word.text.lower().replace("’", "'")
