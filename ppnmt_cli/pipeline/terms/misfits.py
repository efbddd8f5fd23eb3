"""Signs that a term which was brought into a translation has not become a part of its sentence."""

import re

from ppnmt_cli.glossary.matches import TermMatch
from ppnmt_cli.glossary.verify import LONGEST_ENDING, Found
from ppnmt_cli.languages.frequencies import word_frequencies
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.words import HYPHENS, WORD

_BEFORE = re.compile(rf"([^\W\d]{{4,}})[ {HYPHENS}]$")
_AFTER = re.compile(rf"[ {HYPHENS}]([^\W\d]{{4,}})")
_LOOSE_HYPHEN = re.compile(rf"[{HYPHENS}] ")
_COPIED_WORDS = 3
_FOREIGN = 5
"""A word that is this many times commoner in the source language has not been borrowed."""


def is_broken(match: TermMatch, found: Found, source: str, text: str, draft: str, langs: tuple[str, str]) -> bool:
    """An adjective in a name ("geschäftlicher Builder") or glued to a noun, or half a compound that is new."""
    is_in_name = match.start > 0 and match.source.istitle() and is_among_untranslated(match, found, source, text, langs)
    if is_in_name and match.word_class == "adjective":
        return True
    ends_noun = language(langs[1]).capitalises_nouns and found.text[0].isupper() and found.start < found.core[0]
    if ends_noun and match.word_class in ("adjective", "adverb") and found.end == found.core[1]:
        return True
    has_adjective = match.word_class == "noun" and " " in found.text and found.text[0].islower()
    if has_adjective and found.end - found.core[1] > LONGEST_ENDING:
        return True  # In "die betroffenen Personendaten", the adjective has gone to another noun.
    return bool(_LOOSE_HYPHEN.match(text, found.end)) and not _LOOSE_HYPHEN.search(draft)


def is_among_untranslated(match: TermMatch, found: Found, source: str, text: str, langs: tuple[str, str]) -> bool:
    """ "Auslöser-Based Replication": the model took the words for a name, or failed on them."""
    sides = [
        (_BEFORE.search(source, 0, match.start), _BEFORE.search(text, 0, found.core[0])),
        (_AFTER.match(source, match.end), _AFTER.match(text, found.end)),
    ]
    copies = [old[1] for old, new in sides if old and new and old[1] == new[1] and not old[1].isupper()]
    return any(is_foreign(word, *langs) for word in copies)


def falls_back_to_source(source: str, text: str, draft: str, langs: tuple[str, str]) -> bool:
    """Given foreign words, a model may copy the whole sentence: "Pull out the Unterkorb"."""
    own = {word for word in WORD.findall(source) if word.islower() and is_foreign(word, *langs)}
    before, after = (sum(word in own for word in WORD.findall(each)) for each in (draft, text))
    return after - before >= _COPIED_WORDS


def is_foreign(word: str, source_lang: str, lang: str, times: float = _FOREIGN) -> bool:
    at_home, abroad = (word_frequencies(each).get(word.casefold(), 0.0) for each in (source_lang, lang))
    return at_home > times * abroad
