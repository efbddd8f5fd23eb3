"""Putting a French, Spanish or Italian verb in another's place."""

import re
from collections.abc import Sequence

from ppnmt_cli.edits import Edit, Wording
from ppnmt_cli.languages.conjugation import Cell, cells_of, infinitive_of, other_auxiliary, verb_table
from ppnmt_cli.languages.data_files import read_data, word_list, word_table
from ppnmt_cli.languages.frequencies import is_function_word
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.lemmas import lemma
from ppnmt_cli.languages.persons import verbs_like
from ppnmt_cli.languages.placings import Placing, cased_like, dependent
from ppnmt_cli.languages.romance.determiners import (
    SLOTS,
    Slot,
    determiners_of,
    opens_with_vowel,
)
from ppnmt_cli.languages.romance.words import (
    adjective_forms,
    is_adjective,
    plain,
)
from ppnmt_cli.languages.tagging import tag

_ADVERBS = r"(?:-[\w-]+)?(?: (?:pas|plus|jamais|bien|toujours|aussi|\w+mente?)\b)*"
"""What may stand between a verb and its object."""
_LIGHT_VERB = re.compile(r"(?i)met(?:s|t\w*)?|mis|pren\w+|pris|fai(?:t|s|re|tes|s\w+)|font|tenir|tient|tenu")
REFLEXIVE = re.compile(r"^(?:se |s['’])")


def verb_choices(text: str, placing: Placing, lang: str) -> list[Edit]:
    """Empty if the word in the place is no form of a verb, or the term is reflexive and the sentence is not."""
    old, words = text[placing.start : placing.end], tag(text, lang)
    before = next((word for word in reversed(words) if word.end <= placing.start), None)
    verb, _, rest = REFLEXIVE.sub("", placing.term).partition(" ")
    is_reflexive = before is not None and plain(before) in ("se", "s'", "me", "m'", "te", "t'", "vous", "nous")
    table, infinitive = verb_table(verb.lower(), lang), _infinitive(old, lang)
    if placing.old and _has_own_construction(old, [plain(word) for word in words if word.start >= placing.end], lang):
        return []
    participles = _participles(infinitive, lang)
    own = _participles(verb.lower(), lang)
    forms = [own[slot] for slot, form in participles.items() if form == old and own]
    if placing.term.startswith(verb) or is_reflexive:
        forms = [table[cell] for cell in cells_of(old, infinitive, lang) if cell in table] + forms
    elif not before or lemma(before.text, lang) not in word_list(lang, "copulas"):
        return []  # Only the participle of "sont identifiés" does without its pronoun.
    forms = [f"{cased_like(old, form)} {rest}".strip() for form in forms]
    elided = before and lang == "fr" and re.fullmatch(r"(?i)(?:[djlmnts]|qu)[e'’]|la", before.text)
    start = placing.start
    if before and elided and text[before.end : placing.start] in ("", " "):
        # The "se" may have belonged to the old verb alone.
        bare = forms if plain(before) in ("se", "s'") and placing.term.startswith(verb) else []
        start, forms = before.start, [*(each for form in forms for each in _after_clitic(before.text, form)), *bare]
    return [Edit.of(start, placing.end, map(Wording, forms))] if forms else []


def object_forms(text: str, placing: Placing, prepositions: Sequence[str], prior: float, lang: str) -> list[Edit]:
    """The opening of the verb's object, with each of the `prepositions` for its own. An empty one stands for none."""
    contractions = read_data(lang, "grammar").get("contractions", {})
    own = "|".join([*language(lang).object_prepositions, "d['’]"])
    found = re.compile(rf"{_ADVERBS} (?P<opening>(?:(?:{own}) ?\b)?(?P<word>\w+['’]?))").match(text, placing.end)
    if not found or not determiners_of(word := found["word"].replace("’", "'"), lang) or word in ("de", "d'"):
        return []
    # "des" is an article of its own too.
    articles = [contractions.get(word, f" {word}").split(" ")[1], *[word] * (word == "des")]
    short = {long: short for short, long in contractions.items()}
    apostrophe = "’" if "’" in text else "'"
    forms = (short.get(each := f"{before} {article}", each) for before in prepositions for article in articles)
    forms = (re.sub("^de (?=un|aucun)", "d'", form).strip() if lang == "fr" else form.strip() for form in forms)
    others = [form.replace("'", apostrophe) for form in forms if form != "de des"]
    others = [form for form in others if form != found["opening"]]
    return [dependent(text, *found.span("opening"), others, prior)] if others else []


def auxiliary_forms(text: str, placing: Placing, lang: str) -> list[Edit]:
    """For a participle in the masculine singular, which either auxiliary may have before it."""
    is_participle = placing.old == _participles(_infinitive(placing.old, lang), lang).get(("m", False))
    for word in [word for word in tag(text, lang) if word.end <= placing.start][-3:] if is_participle else ():
        if other := other_auxiliary(word.text, language(lang).auxiliaries, lang):
            start = word.start - 2 * bool(re.fullmatch(r"(?i)s['’]", text[word.start - 2 : word.start]))
            return [dependent(text, start, word.end, [cased_like(text[start:], other)], 0.0)]
    return []


def _participles(infinitive: str, lang: str) -> dict[Slot, str]:
    bare = verb_table(infinitive, lang).get(Cell("past_participle"), "")
    if not bare or lang != "fr":
        return adjective_forms(bare or "?", lang)
    regular = bare, bare + "e", bare.removesuffix("s") + "s", bare + "es"
    return adjective_forms(bare, lang) or dict(zip(SLOTS, regular, strict=True))


def _infinitive(form: str, lang: str) -> str:
    """The lemmatiser takes "produit" and "atteinte" for nouns."""

    def has_form(verb: str) -> bool:
        return bool(cells_of(form, verb, lang)) or form in _participles(verb, lang).values()

    known = infinitive_of(form, lang)
    return known if has_form(known) else next(filter(has_form, verbs_like(form.lower(), lang)), known)


def _has_own_construction(verb: str, later: Sequence[str], lang: str) -> bool:
    """Another verb cannot simply stand in "mettre fin", "aider à choisir" or "aimer parler"."""
    if lang != "fr" or not later:
        return False
    is_bare_noun = later[0] in word_table("fr", "nouns") and not is_function_word(later[0], lang)
    if is_bare_noun and _LIGHT_VERB.fullmatch(verb):
        return True
    if later[0] in ("à", "de", "d'"):
        return any(_is_infinitive(word) for word in later[1:2])
    # "encore" and "entre" only end as infinitives do.
    return any(lemma(form, lang) == later[0] != form for form in verb_table(later[0], lang).values())


def _is_infinitive(word: str) -> bool:
    is_other_word = word in word_table("fr", "nouns") or is_adjective(word, "fr") or determiners_of(word, "fr")
    return word.endswith(("er", "ir", "re")) and not is_other_word


def _after_clitic(clitic: str, verb: str) -> list[str]:
    """The "l'" of "l'annuler" does not show whether it is "le" or "la"."""
    stem = clitic[:-1]
    if opens_with_vowel(verb, "fr"):
        return [f"{stem}'{verb}"]
    vowels = clitic[-1] if clitic.isalpha() else "ea" if stem in "lL" else "e"
    return [f"{stem}{vowel} {verb}" for vowel in vowels]


def verb_term_forms(term: str, lang: str) -> list[str]:
    verb, _, rest = REFLEXIVE.sub("", term.lower()).partition(" ")
    table = verb_table(verb, lang)
    participles = _participles(verb.lower(), lang)
    return [f"{form} {rest}".strip() for form in (*table.values(), *participles.values())]
