"""Count the words of a text as they are written inside a sentence, and look up how common they are elsewhere."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable

import regex

from ppnmt_cli.languages.codes import base_language
from ppnmt_cli.languages.frequencies import word_frequencies
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.lemmas import word_forms

# Addresses, tags and placeholders hold letters but no words.
NOT_PROSE = regex.compile(r"https?://\S+|(?<!\S)[^\s@]{1,64}@\S+|<[^<>]{1,200}>|\{[^{}]{1,80}\}|%[\d$.]*[a-z]\b")
TOKEN = regex.compile(r"(?P<word>\w+(?:-\w+)*)|(?P<stop>[.!?:…\n„“«»\"•¿¡])")
SPELLED = regex.compile(r"\p{L}[\p{L}\p{M}\u200c\u200d-]*")
GUESSING_SAMPLE = 2000


def count_words(texts: Iterable[str], lang: str) -> Counter[str]:
    """Capitals are kept where they mean something (Fieber, Sie), and dropped where they only open a sentence."""
    inside: Counter[str] = Counter()
    unsure: Counter[str] = Counter()
    for word, opens_sentence in words(texts):
        (unsure if (opens_sentence and not word.islower()) or word.isupper() else inside)[word] += 1
    counts = inside.copy()
    for word, number in unsure.items():
        if form := usual_form(word, inside, lang):
            counts[form] += number
    return counts


def words(texts: Iterable[str]) -> Iterable[tuple[str, bool]]:
    for text in texts:
        opens_sentence = True
        for token in TOKEN.finditer(NOT_PROSE.sub(" ", unicodedata.normalize("NFC", text).replace("\xad", ""))):
            if token["stop"]:
                opens_sentence = True
            elif SPELLED.fullmatch(token[0]):
                yield token[0], opens_sentence
                opens_sentence = False


def usual_form(word: str, inside: Counter[str], lang: str) -> str | None:
    """How the text, or else the dictionary, writes `word` inside a sentence. None if the text has it both ways."""
    forms = list(dict.fromkeys((word.lower(), word.capitalize(), word)))
    if seen := [form for form in forms if form in inside]:
        return seen[0] if len(seen) == 1 else None
    known = [form for form in forms if form in word_forms(lang)]
    if known:
        return known[0]
    # An unknown word keeps its capital only where it may be a noun's.
    return word if word.isupper() or language(lang).capitalises_nouns else word.lower()


def general_frequency(lang: str) -> Callable[[str], float] | None:
    """A word's share of general text, or None for a language without such a list."""
    from langcodes import Language
    from wordfreq.preprocess import preprocess_text

    lang = base_language(lang)
    lang = {"no": "nb", "nn": "nb", "hr": "sh", "sr": "sh", "bs": "sh"}.get(lang, lang)
    if not (shares := word_frequencies(lang, "best")):
        return None
    return lambda word: min(float(shares.get(part, 0)) for part in preprocess_text(word, Language.get(lang)).split("-"))


def guess_language(texts: Iterable[str], but_not: str = "") -> str | None:
    """The language whose word frequencies explain the text best."""
    import wordfreq

    sample = dict(Counter(word.casefold() for word, _ in words(texts)).most_common(GUESSING_SAMPLE))

    def evidence(lang: str) -> int:
        bands = wordfreq.get_frequency_list(lang, "small")  # Each band is a centibel rarer than the one before.
        return sum(sample[word] * (700 - rarity) for rarity, band in enumerate(bands) for word in sample.keys() & band)

    score, lang = max((evidence(lang), lang) for lang in wordfreq.available_languages("small") if lang != but_not)
    return str(lang) if score else None
