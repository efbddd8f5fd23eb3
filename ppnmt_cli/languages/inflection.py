"""The forms of a word, and the words that a form may stand for."""

from functools import lru_cache

from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.lemmas import is_known, lemma
from ppnmt_cli.languages.words import fold, skeleton

_PLURAL_ENDINGS = (("y", "ies"), ("f", "ves"), ("fe", "ves"), ("is", "es"), ("man", "men"), ("al", "aux"), ("o", "i"))


@lru_cache(maxsize=65536)
def base_forms(word: str, lang: str) -> tuple[str, ...]:
    """The dictionary forms that a word may stand for: folded, and without the word's own folded form."""
    if len(word) < 3 or not word.isalpha():
        return ()
    forms = dict.fromkeys(map(fold, language(lang).dictionary_forms(word)))
    return tuple(form for form in forms if form != fold(word))


def plural_guesses(word: str) -> list[str]:
    """Spellings among which a European noun's plural mostly is. `base_forms` tells whether one is right."""
    changed = [word.removesuffix(old) + new for old, new in _PLURAL_ENDINGS if word.endswith(old)]
    return [*(word + ending for ending in ("s", "es", "e", "n", "en", "x")), *changed]


def regular_forms(term: str, lang: str) -> list[str]:
    """The term, then the term with each regular ending. No dictionary is asked, so some are not words."""
    return [term, *(term + ending for ending in _endings(term, lang))]


def _endings(term: str, lang: str) -> tuple[str, ...]:
    return language(lang).endings if len(term) > 2 else ("s",)


def is_ending(text: str, term: str, lang: str) -> bool:
    return not text or fold(text) in _endings(term, lang)


@lru_cache(maxsize=65536)
def is_form_of(word: str, term: str, lang: str) -> bool:
    if fold(word) == fold(term):
        return True
    if len(term) < 2 or not term.isalpha():
        return False
    if is_known(word.lower(), lang) and is_known(term.lower(), lang):
        return not _lemmas(word, lang).isdisjoint(_lemmas(term, lang)) or _is_regular_form(word, term, lang, True)
    return _is_regular_form(word, term, lang, False)


def _lemmas(word: str, lang: str) -> set[str]:
    # German keeps its capital, by which the noun "Fahrt" differs from the verb "fahrt".
    found = lemma(word, lang)
    return {fold(word), fold(found) if not language(lang).capitalises_nouns or found[0].islower() else found}


def _is_regular_form(word: str, term: str, lang: str, known: bool) -> bool:
    """Between two known words, a changed accent is another word ("Bar", "Bären") unless their lemmas agree."""
    form, base = (fold(word), fold(term)) if known else (skeleton(word), skeleton(term))
    if form.startswith(base) and is_ending(form[len(base) :], term, lang):
        return True
    facts = language(lang)
    if facts.capitalises_nouns and term[0].isupper() and not term.endswith("e"):
        return False
    form = form if base.startswith(facts.participle_prefix) else form.removeprefix(facts.participle_prefix)
    for paradigm in facts.paradigms:
        stems = [base.removesuffix(old) for old in paradigm if base.endswith(old)]
        if any(len(stem) > 3 and form == stem + new for stem in stems for new in paradigm):
            return True
    return False
