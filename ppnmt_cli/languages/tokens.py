"""The one tokenisation: runs of letters and signs, joined as far as each reader needs.

Bags and edits go by tokens, the tagger by whole words, and glossaries by the parts of words.
"""

from collections.abc import Sequence

import regex

from ppnmt_cli.languages.clauses import clause_marks
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.words import EMOJI_MARKS, HYPHENS, IN_TERM, IN_WORD, WORD_OR_SIGN, Token, Word, is_alphanumeric
from ppnmt_cli.segments import MARKER, Range

# Users' bags are written in this cut, so it must not change: an emoji's skin tone is a token of its own.
_TOKEN = regex.compile(rf"(?V1){IN_WORD}+(?:['’](?={IN_WORD})|(?<=\p{{L}})[:*]\p{{Ll}}{{1,5}}\b)?|\S")
# Devanagari keyboards slip in joiners and doubled marks that no reader sees.
_UNSEEN = regex.compile(r"(?<=\p{Devanagari})[\u200c\u200d]|(?<=(\p{Mn}))(?<=\p{Devanagari})\1")
_OPENS_SENTENCE = frozenset('.!?:…"„“«‚¿¡–—')
_LIST_MARK = regex.compile(r"\W*\w{1,4}\)\s*")

_LINK = rf"(?:[.'’{regex.escape(HYPHENS)}]|(?<=\d),(?=\d))"
_LETTER = rf"[{IN_TERM}--[{EMOJI_MARKS}]]"
_WITHIN_WORD = regex.compile(rf"(?V1)(?<={_LETTER})(?={_LINK}?{_LETTER}|-[ ,])|(?<={_LETTER}{_LINK})(?={_LETTER})")
_PIECE = rf"[^{HYPHENS}_'’]+"
_WORD_OR_CLITIC = rf"(?i)(?&clitic)|{_PIECE}(?:[{HYPHENS}_]{_PIECE})*-?|."
_PART = regex.compile(rf"[^{HYPHENS}_]+|.")


def plain_spelling(text: str) -> str:
    return text if text.isascii() else _UNSEEN.sub("", text.replace("’", "'"))


def tokenize(text: str, lang: str = "und") -> list[Token]:
    """A hyphen is a token, "l'" keeps its apostrophe, and "Kund:in" is one. `lang` only says where clauses end."""
    tokens: list[Token] = []
    breaks, inner = clause_marks(text, lang)
    for found in _TOKEN.finditer(text):
        start, end = found.span()
        opens = (
            not tokens
            or (tokens[-1].text in _OPENS_SENTENCE and not tokens[-1].is_inner_mark)
            or (tokens[-1].text == ")" and bool(_LIST_MARK.fullmatch(text, endpos=start)))
            or (tokens[-1].opens_sentence and not tokens[-1].text[0].isalnum())
        )
        tokens.append(Token(plain_spelling(found[0]), start, end, opens, start in breaks, start in inner))
    return tokens


def split_words(text: str, lang: str) -> list[Word]:
    """ "Plug-in", "3.5" and the "Ein-" of "Ein- und Ausgabe" are one word each, and so is a clitic such as "n't"."""
    spans: list[Range] = []
    for run in WORD_OR_SIGN.finditer(text):
        start, end = run.span()
        if spans and spans[-1][1] == start and _WITHIN_WORD.match(text, start):
            start = spans.pop()[0]
        if run[0] != "\u200b":
            spans.append((start, end))
    pattern = language(lang).pattern(_WORD_OR_CLITIC)
    return [Word(found[0], *found.span()) for span in spans for found in pattern.finditer(text, *span)]


def word_parts(text: str, lang: str) -> list[Word]:
    """Hyphens inside a word and tags that touch one are left out, so that terms match across them."""
    parts = []
    for word in split_words(text, lang):
        for part in _PART.finditer(text, word.start, word.end):
            if len(part[0]) > 1 or not _is_joint(text, part.start()):
                parts.append(Word(part[0], *part.span()))
    return parts


def key_of(term: str, lang: str) -> str:
    """What a term is filed under."""
    words = term.split()
    if term.isascii() and all(map(str.isalnum, words)):
        return " ".join(words).lower()
    return " ".join(part.key for part in word_parts(term, lang))


def text_of(words: Sequence[Token | Word]) -> str:
    """With each at its own offset."""
    text = ""
    for word in words:
        text = text.ljust(word.start) + word.text
    return text


def _is_joint(text: str, index: int) -> bool:
    before, after = is_alphanumeric(text[index - 1 : index]), is_alphanumeric(text[index + 1 : index + 2])
    return before and after if text[index] in HYPHENS else bool(MARKER.match(text[index])) and (before or after)
