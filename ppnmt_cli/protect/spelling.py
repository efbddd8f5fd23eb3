"""Restoring letters that the model's vocabulary cannot write."""

from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import islice, product

import regex

from ppnmt_cli.languages.codes import base_language
from ppnmt_cli.languages.compounds import compound_frequency
from ppnmt_cli.languages.frequencies import word_frequencies
from ppnmt_cli.languages.language import language
from ppnmt_cli.protect.alphabet import Alphabet
from ppnmt_cli.replacements import replaced

UNKNOWN = "\ufffd"
"""Stands in the model's output for a run of characters that it could not write."""

_WORD = regex.compile(rf"[\p{{L}}\p{{M}}{UNKNOWN}]+")
_SENTENCE_START = regex.compile(r"(?<=(?:^|[.!?:])\W{0,5})")
_SECTION = r"(?i)\b(?&section_word)(?P<plural>(?&plural_ending)?)\s(?P<number>\d+)"
_MAX_WORD, _MAX_MARKS = 60, 2
_ONE_LETTER_WORD = 1e-3


class Speller:
    def __init__(self, source_lang: str, lang: str, alphabet: Alphabet) -> None:
        self._source_lang, self.lang = source_lang, base_language(lang)
        self._alphabet = alphabet
        self._from_word_list = lru_cache(4096)(self._look_up)

    def restore(self, output: str, source: str, preferred: Iterable[str] = ()) -> str:
        return replaced(output, ((*span, spelling) for span, spelling in self.repairs(output, source, preferred)))

    def repairs(self, output: str, source: str, preferred: Iterable[str]) -> Iterator[tuple[tuple[int, int], str]]:
        """Each damaged word's range and best spelling, which keeps its marks if none is known."""
        if UNKNOWN not in output:
            return
        known = [word for text in (*preferred, source) for word in _WORD.findall(text) if UNKNOWN not in word]
        for found in _WORD.finditer(output):
            word = found[0]
            if UNKNOWN not in word:
                continue
            if len(word) > _MAX_WORD or word.count(UNKNOWN) > 2 * _MAX_MARKS:
                yield found.span(), word
                continue
            if word == UNKNOWN and (sign := self._section_sign(output[found.end() :], source)):
                yield found.span(), sign
                continue
            is_first = bool(_SENTENCE_START.match(output, found.start()))
            yield found.span(), self._from_known(word, known) or self._from_word_list(word, is_first) or word

    def _section_sign(self, rest: str, source: str) -> str | None:
        """A model that has read statutes writes "§ 5" for "Section 5", even if its vocabulary lacks the sign."""
        for section in (
            () if self._alphabet.can_write("§") else language(self._source_lang).pattern(_SECTION).finditer(source)
        ):
            if regex.match(rf"\s?{section['number']}(?!\d)", rest):
                return "§§" if section["plural"] else "§"
        return None

    def _from_known(self, word: str, known: Iterable[str]) -> str | None:
        """A known word may be inflected in the output, capitalised, or part of a compound."""
        for spelling in sorted(known, key=len, reverse=True):
            for form in (spelling, spelling.capitalize(), spelling.lower()):
                written = "".join(char if self._alphabet.can_write(char) else UNKNOWN for char in form)
                written = regex.sub(f"{UNKNOWN}+", UNKNOWN, written)
                is_telling = word == written != UNKNOWN or len(written) > 3
                repaired = word.replace(written, form)
                if UNKNOWN in written and is_telling and UNKNOWN not in repaired:
                    return repaired
        return None

    def _look_up(self, word: str, is_first: bool) -> str | None:
        # Before a capital, the mark was punctuation.
        if word.count(UNKNOWN) > _MAX_MARKS or regex.search(rf"{UNKNOWN}\p{{Lu}}\p{{Ll}}", word):
            return None
        candidates = list(self._candidates(word, is_first))
        for score in (
            # The small list answers most words, and loads in a tenth of the time.
            lambda word: word_frequencies(self.lang).get(word, 0.0),
            lambda word: word_frequencies(self.lang, "best").get(word, 0.0),
            lambda word: compound_frequency(word, self.lang),
        ):
            best = max(candidates, key=lambda candidate: score(candidate.casefold()), default=None)
            if best and score(best.casefold()) > (_ONE_LETTER_WORD if word == UNKNOWN else 0):
                return best
        return None

    def _candidates(self, word: str, is_first: bool) -> Iterator[str]:
        """Every spelling with letters that the model lacks, the likelier case first."""
        small = [letter for letter in self._letters if not self._alphabet.can_write(letter)]
        capital = [letter.upper() for letter in self._letters if letter.upper() != letter and len(letter.upper()) == 1]
        capital = [letter for letter in capital if not self._alphabet.can_write(letter)]
        head, *tails = word.split(UNKNOWN)
        is_upper = len(word) > 2 and word.isupper()
        inner = capital if is_upper else small
        if head or is_upper:
            first = inner
        elif is_first or language(self.lang).capitalises_nouns:
            first = capital + small
        else:
            first = small + capital
        runs = [first, *[inner] * (len(tails) - 1)]
        if len(tails) == 1 and word != UNKNOWN:
            runs = [first + [one + other for one in first for other in inner]]
        for letters in product(*runs):
            yield head + "".join(letter + tail for letter, tail in zip(letters, tails, strict=True))

    @cached_property
    def _letters(self) -> list[str]:
        """The alphabet, as the language's commonest words show it. Ideographs are too many to guess."""
        letters = {char for word in islice(word_frequencies(self.lang), 20_000) for char in word if char.isalpha()}
        cased = sorted(letter for letter in letters | {"ß"} if letter.islower())
        return cased if len(letters) > 150 else sorted(letters | set(cased))
