"""What one column's heading says: a language, or a role such as source, status or note."""

import re
from functools import lru_cache
from typing import NamedTuple

from ppnmt_cli.languages.codes import language_code, same_language
from ppnmt_cli.tables.status import flags_in, letters_of

_ROLES = {
    "source": "(?:source|src|original)(?:term|text|string|word)?s?|terms?|headword|begriff|benennung|terme|término"
    "|quelle|(?:ausgangs|quell)(?:text|begriff|term)",
    "target": "(?:target|tgt|trg|translated)(?:term|text|string|word)?s?|(?:approved|preferred)?translations?"
    "|übersetzung|traduction|traducción|ziel(?:text|begriff|term)?",
    "source language": "(?:source|src)(?:lang|lng|language|locale)(?:code)?|ausgangssprache|quellsprache",
    "target language": "(?:target|tgt|trg)(?:lang|lng|language|locale)(?:code)?|zielsprache",
    "status": "(?:term|usage|administrative)?status|usage|flags?|terminfo|type|verwendung|statut",
    "word class": "pos|partofspeech|word(?:class|type)|wortart|(?:catégorie|classe)grammaticale|categoríagramatical"
    "|categoriagrammaticale",
    "gender": "(?:grammatical)?gender|genus|geschlecht|genre|género|genere|artikel",
    "note": "notes?|comments?|remarks?|description|definition|context|kommentar|anmerkung|bemerkung|commentaire",
}
_FILLERS = re.compile(
    r"(?<![^\W_])(?:terms?|source|target|translation|text|preferred|approved|synonyms?|alternatives?|language|begriff"
    r"|benennung|terme|término|termine|übersetzung|traduction|traducción|traduzione|headword|word|wort|quelle|ziel"
    r"|(?:ausgangs|quell|ziel)(?:sprache|text|begriff)|\d)(?![^\W_])",
    re.IGNORECASE,
)
# "German (de-CH)", "German - Switzerland", "Deutsch / German", memoQ's "German_Switzerland" and "de-CH German".
_TWO_PARTS = re.compile(r"(.*?) ?[(\[](.*)[)\]]|(.+?) ?(?: [-–]|[/,]) ?(.+)|(\w{4,}?)_(\w+)|(\S+) (.+)")

_VARIETIES = ("formal", "informal", "du", "sie", "british", "american", "swiss", "brazilian", "european", "standard")


class NamedLanguage(NamedTuple):
    tag: str
    sure: bool
    """False for most three-letter words, "ID" and "No", which are also the codes of some language."""


def heading_role(heading: str) -> str | None:
    letters = letters_of(heading)
    return next((role for role, pattern in _ROLES.items() if re.fullmatch(pattern, letters)), None)


@lru_cache(maxsize=1024)
def heading_language(heading: str) -> NamedLanguage | None:
    if not 1 < len(heading) < 60 or heading_role(heading):
        return None
    text = _FILLERS.sub("", heading).strip(" _-:.")
    tag = None if text.endswith((")", "]")) else language_code(text)
    if not tag and (parts := _TWO_PARTS.fullmatch(text)):
        tag = _detailed_language(*(part for part in parts.groups() if part is not None))
    if not tag:
        return None
    return NamedLanguage(tag, not (len(text) == 3 or len(tag.split("-")[0]) > 2 or text.lower() in ("id", "no", "nr")))


def _detailed_language(name: str, detail: str) -> str | None:
    """The detail must be the same language or a region: "German (forbidden)" and "German notes" hold no terms."""
    from language_data.names import name_to_code

    tag, inner = language_code(name), language_code(detail)
    if not name:
        return inner
    if not tag or flags_in(detail) or heading_role(detail):
        return None
    if inner and same_language(tag, inner):
        return max(tag, inner, key=len)
    if script := name_to_code("script", detail):
        return language_code(f"{tag}-{script}")
    region = detail.upper() if len(detail) == 2 else name_to_code("territory", detail.replace("_", " "))
    if region:
        return language_code(f"{tag}-{region}") or tag
    return tag if detail.lower() in _VARIETIES else None
