"""Finding wanted and forbidden terms in an output."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import product

import regex

from ppnmt_cli.glossary.matches import TermMatch
from ppnmt_cli.languages.compounds import compound_part, holds_term
from ppnmt_cli.languages.conjugation import verb_table
from ppnmt_cli.languages.inflection import is_form_of
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.tokens import word_parts
from ppnmt_cli.languages.words import IN_TERM, Word, skeleton
from ppnmt_cli.segments import Range, overlap

LONGEST_ENDING = 3
_WORD_START = regex.compile(rf"(?V1r){IN_TERM}*")
_WORD_END = regex.compile(rf"(?V1){IN_TERM}*")
_SIGN = regex.compile(r"[\p{S}\p{No}§]")
"""Part of a term in all its forms: "CO2" is not "CO₂"."""
_PUNCTUATION = frozenset(",.;:!?")


@dataclass(frozen=True)
class Found:
    """A term in the output, with the endings and compound parts attached to it."""

    start: int
    end: int
    text: str
    verbatim: bool
    """Whether the target is there letter for letter, case apart."""
    core: Range = (0, 0)
    """Where it stands without the other parts of a compound."""


def find_terms(matches: Sequence[TermMatch], output: str, target_lang: str) -> list[Found | None]:
    """For each match, one of its targets in `output`. No occurrence serves two matches."""
    found: list[Found | None] = [None] * len(matches)
    taken: list[Range] = []
    # Long terms choose first, so that "Daten" does not take the middle out of "Datenbank".
    order = sorted(
        range(len(matches)), key=lambda i: (not matches[i].is_required, -max(map(len, matches[i].targets), default=0))
    )
    # "offenlegenden Partei" is a form of its own term before it is one of "offenlegen".
    phrases = [index for index in order if matches[index].is_required and " " in "".join(matches[index].targets)]
    words = [index for index in order if index not in phrases]
    for indexes, is_verbatim in product((phrases, words), (True, False)):
        for index in indexes:
            if found[index]:
                continue
            spans = _spans(matches[index], output, target_lang, is_verbatim)
            if span := next((span for span in spans if not any(overlap(span, other) for other in taken)), None):
                taken.append(span)
                start, end = _whole_words(output, span)
                found[index] = Found(start, end, output[start:end], is_verbatim, span)
    return found


def _spans(match: TermMatch, output: str, lang: str, is_verbatim: bool) -> Iterator[Range]:
    for target in match.targets:
        for start, end in (_verbatim if is_verbatim else _inflected)(target, output, lang):
            left, right = _whole_words(output, (start, end))
            if (match.is_head or (match.word_class == "verb" and not is_verbatim)) and right - end > LONGEST_ENDING:
                continue
            if match.word_class == "verb" and _makes_other_verb(output[left:start].lower(), lang):
                continue
            is_plain_word = left == start and right - end <= LONGEST_ENDING
            if match.word_class == "noun" and is_plain_word and _lacks_capital(output[left:right], target, lang):
                continue
            if is_verbatim or match.word_class != "noun" or not _is_only_verb_form(output[left:right], target, lang):
                yield start, end


def _makes_other_verb(prefix: str, lang: str) -> bool:
    own = language(lang)
    return not (own.particles | own.verb_prefixes).isdisjoint((prefix, own.pattern("(?&infix)$").sub("", prefix)))


def _lacks_capital(word: str, noun: str, lang: str) -> bool:
    """Where nouns have capitals, "anzeigen" is no form of "Anzeige"."""
    return language(lang).capitalises_nouns and noun.istitle() and word.islower() and word != noun.lower()


def _is_only_verb_form(word: str, noun: str, lang: str) -> bool:
    """ "avez" is no form of the noun "avoir", nor "lebt" of "Leben"."""
    if not word.islower() or word not in verb_table(noun.lower(), lang).values():
        return False
    return word not in (noun.lower(), (language(lang).in_number(noun, True) or "").lower())


def find_forbidden(forbidden: Sequence[str], wanted: Sequence[str], output: str, lang: str) -> list[str]:
    """Those of `forbidden` that stand in `output` other than inside one of `wanted`."""
    letters = skeleton(output) if forbidden else ""
    suspects = (term for term in forbidden if _root(term, lang) in letters)
    return [
        term
        for term in suspects
        if any(not _is_excused(term, span, wanted, output, lang) for span in _all_forms(term, output, lang, True))
    ]


def _root(term: str, lang: str) -> str:
    """Letters that a term keeps when it inflects. Looking for them first keeps long lists of bans quick."""
    word = max((token.text for token in _words(term, lang)), key=len, default=term)
    return skeleton(min((verb for _, verb in language(lang).particle_verbs(word)), key=len, default=word))[:3]


def _is_excused(term: str, span: Range, wanted: Sequence[str], output: str, lang: str) -> bool:
    text = output[span[0] : span[1]]
    for target in wanted:
        for other in _all_forms(target, output, lang, False):
            if other == span:
                # Two spellings of one word: it is the forbidden one only if it is written that way.
                if text == target or text.lower() != term.lower() or (text.lower() == target.lower() and text != term):
                    return True
            elif overlap(span, other) and len(target) >= len(term):
                return True
    return False


def _all_forms(term: str, output: str, lang: str, strict: bool) -> Iterator[Range]:
    verbatim = list(_verbatim(term, output, lang, strict))
    yield from verbatim
    yield from (span for span in _inflected(term, output, lang, strict) if not any(overlap(span, v) for v in verbatim))


def _verbatim(term: str, output: str, lang: str, strict: bool = False) -> Iterator[Range]:
    """Whole words first: they need no dictionary to be believed."""
    if not term:
        return
    spans = [found.span() for found in regex.finditer(regex.escape(term), output, regex.IGNORECASE)]
    words = {span: _whole_words(output, span) for span in spans}
    for (start, end), (left, right) in sorted(
        words.items(), key=lambda pair: (pair[0][0] != pair[1][0], pair[0] != pair[1])
    ):
        if holds_term(output[left:start], output[start:end], output[end:right], lang, strict=strict):
            yield start, end


@lru_cache(maxsize=256)
def _words(text: str, lang: str) -> list[Word]:
    return [token for token in word_parts(text, lang) if token.text in "+#&%" or any(map(str.isalnum, token.text))]


def _inflected(term: str, output: str, lang: str, strict: bool = False) -> Iterator[Range]:
    parts, words = [token.text for token in _words(term, lang)], _words(output, lang)
    if not parts:
        return
    for first in range(len(words) - len(parts) + 1):
        run = words[first : first + len(parts)]
        if all(is_form_of(word.text, part, lang) for word, part in zip(run, parts, strict=True)):
            has_signs = all(sign in output for sign in _SIGN.findall(term))
            if has_signs and _PUNCTUATION.intersection(output[run[0].end : run[-1].start]) <= set(term):
                yield run[0].start, run[-1].end
        elif len(parts) == 1 and (part := compound_part(run[0].text, parts[0], lang, strict=strict)):
            yield run[0].start + part[0], run[0].start + part[1]
    if language(lang).has_grammar:
        yield from _listed_forms(term, words, output, lang)


def _listed_forms(term: str, words: list[Word], output: str, lang: str) -> Iterator[Range]:
    """What the grammar knows and the lemmatiser may not: "Modi", "angemeldet", and "Melden Sie sich an"."""
    for form in language(lang).forms_of(term)[1:]:
        if form.lower() in output.lower():
            yield from (found.span() for found in regex.finditer(rf"(?i)\b{regex.escape(form)}\b", output))
    for verb, particle in language(lang).split_forms(term):
        closing = language(lang).pattern(rf"\b{regex.escape(particle)}(?:\W*$|\s*[^\w\s]| (?&and_or)\b)")
        copies = [word for word in words if word.text.lower() == verb]
        # In "nimm den Deckel ab, und nimm es in Betrieb", each particle belongs to the verb nearest before it.
        for word, end in zip(copies, [*(each.start for each in copies[1:]), len(output)], strict=False):
            if closing.search(output, pos=word.end, endpos=end):
                yield word.start, word.end


def _whole_words(text: str, span: Range) -> Range:
    """The span, widened on each side where it begins or ends inside a word."""
    start, end = span
    left, right = _WORD_START.match(text, 0, start + 1), _WORD_END.match(text, end - 1)
    assert left and right
    return min(start, left.start()), max(end, right.end())
