"""Clean translations out of a dictionary's articles, which are written for people."""

import math
import re
from collections.abc import Sequence

from rapidfuzz.distance import Indel

from ppnmt_cli.languages.frequencies import word_frequencies
from ppnmt_cli.languages.words import fold
from ppnmt_cli.thresholds import TERMS

MAX_CANDIDATES = 8
_MAX_WORDS = 5
_NUMBER = re.compile(r"\s*\d+[.)]\s+")
_REMARK = re.compile(r'\s*(?:"|(?:see(?: also)?|synonyms?|antonyms?|note):)', re.IGNORECASE)
_BRACKETED = re.compile(r"<[^<>]*>|\[[^\[\]]*\]|\([^()]*\)|\{[^{}]*\}|(?<!\S)/[^/]+/(?![^\s,;])")
_OBJECT = r"(?:etw|jdn|jdm|jds|jd|sth|sb|qch|qn)\.(?:'s)?"
_OBJECTS = re.compile(rf"(?<!\S){_OBJECT}(?:/{_OBJECT})*(?!\S)")
_OFF_REGISTER = re.compile(
    r"\[(?:ugs|slang|vulg|pej|veraltet|veraltend|obs|selten|poet|humor|übtr|Ös|Schw|Süddt|Norddt|coll|dated|rare)\b"
)
# A comma inside brackets, as in "<v, trans>", separates nothing.
_ITEM = re.compile(r"(?:<[^<>]*>|\[[^\[\]]*\]|\([^()]*\)|\{[^{}]*\}|[^,;])+")
# FreeDict runs an abbreviation on from the word or its labels, and then gives its pronunciation.
_ABBREVIATION = re.compile(r"(?<![^,<>\[\]])[^,<>\[\]]+,  /[^/]*/")
_NOT_TRANSLATIONS = (
    "//k | //tr | //ex | //abr | //co | //gr | //kref | //i | //font[@color] | //style | //script"
    " | //*[@class='grammar' or @class='pron' or @class='example']"
)


def headword_of(text: str) -> str:
    return " ".join(_OBJECTS.sub("", _BRACKETED.sub("", text)).split())


def candidates(article: str) -> list[tuple[str, bool]]:
    """The translations in the numbered senses, or else in the first line, each with whether it is in ordinary use."""
    lines = [line for line in article.split("\n") if line.strip() and not _REMARK.match(line)]
    senses = [line[number.end() :] for line in lines if (number := _NUMBER.match(line))]
    first = next(([line] for line in lines if headword_of(line)), []) if not senses else []
    items = [item for sense in senses or first for item in _ITEM.findall(_ABBREVIATION.sub("", sense))]
    found = [(headword_of(item), not (_OFF_REGISTER.search(item) or _OBJECTS.search(item))) for item in items]
    return [(text, usual) for text, usual in found if _is_clean(text)]


def _is_clean(text: str) -> bool:
    return bool(text) and text.count(" ") < _MAX_WORDS and not re.search(r"[/…<>\[\]{}()]|\.\.\.|^-|-$", text)


def best_first(headword: str, senses: Sequence[Sequence[tuple[str, bool]]], lang: str) -> tuple[str, ...]:
    """A dictionary lists senses in no useful order.

    Here cognates come first, since a rare word's is usually its technical sense, then common words and those that
    serve many senses.
    """
    if len(senses) == 1 and len(senses[0]) == 1:
        return (senses[0][0][0],)
    known = word_frequencies(lang, "best")
    scores: dict[str, float] = {}
    for sense in senses:
        for place, (text, usual) in enumerate(sense):
            words = fold(text).split()
            commonness = math.log10(min(known.get(word, 1e-8) for word in words)) - len(words)
            score = commonness - 0.7 * place - (0 if usual else 2)
            scores[text] = max(score, scores[text]) + 0.5 if text in scores else score
    for text in scores:
        scores[text] += 4 * Indel.normalized_similarity(headword.lower(), text.lower(), score_cutoff=TERMS.cognate)
    return tuple(sorted(scores, key=lambda text: -scores[text])[:MAX_CANDIDATES])


def markup_to_text(markup: str) -> str:
    """An HTML, Pango or XDXF article as lines, with list items numbered and without grammar or examples."""
    from lxml import html

    root = html.fragment_fromstring(re.sub(r"(?i)<(/?)tr>", r"<\1abr>", markup), create_parent="div")
    for element in root.xpath(_NOT_TRANSLATIONS):
        element.drop_tree()
    for element in root.iter("br", "div", "p", "li", "dtrn"):
        item = element.tag in ("li", "dtrn") and element.find(".//li") is None
        element.text = (
            "\n1. " if item else "" if element.getparent() is not None and element.getparent().tag == "li" else "\n"
        ) + (element.text or "").lstrip()
        element.tail = "\n" + (element.tail or "")
    return re.sub(r"(?m)^1\. \s*", "1. ", root.text_content())
