"""Turning a stretch of a masked text into a sentence that the model can carry."""

import unicodedata
from collections.abc import Iterable, Iterator
from functools import cached_property

import regex

from ppnmt_cli.languages.casing import normal_case
from ppnmt_cli.languages.lemmas import word_forms
from ppnmt_cli.languages.words import UNSPACED, strip_accents
from ppnmt_cli.protect.access_keys import find_access_keys
from ppnmt_cli.protect.alphabet import Alphabet, Vocabulary
from ppnmt_cli.protect.counts import numerals_for
from ppnmt_cli.protect.escapes import Escapes
from ppnmt_cli.protect.finishing import Finishing
from ppnmt_cli.protect.keyboard import KEY_MASKS, find_keys
from ppnmt_cli.protect.masked_text import MaskedText, mask_characters
from ppnmt_cli.protect.model_input import TEXT, Fragment, ModelInput
from ppnmt_cli.protect.placeholders import AS_WORD, MASK_CHARACTER
from ppnmt_cli.protect.program_words import is_console_message, is_date_pattern
from ppnmt_cli.protect.restore import Mask, Sentence
from ppnmt_cli.protect.sentences import Spare
from ppnmt_cli.protect.spans import ProtectedSpan, SpanFinder, is_verbatim
from ppnmt_cli.protect.spelling import Speller
from ppnmt_cli.protect.typography import Typography
from ppnmt_cli.segments import Range, Segment

# A power goes with its unit, and a currency sign with its amount.
_TOKEN = regex.compile(
    rf"\p{{Latin}}{{1,2}}[²³]|(?:(?![{UNSPACED}])[\p{{L}}\p{{M}}\xad])++|\p{{Sc}}\d++(?:[.,]\d++)*+|.", regex.DOTALL
)
_ENDS_A_SENTENCE = regex.compile(rf"[\p{{STerm}}…:;,{UNSPACED}]\W*$")
_WORDS = regex.compile(rf"\p{{L}}[\p{{L}}\p{{M}}]|\p{{L}}\W+\p{{L}}|(?=\p{{L}})[{UNSPACED}\p{{Hangul}}]")


class Masker:
    def __init__(
        self, source_lang: str, target_lang: str, vocabulary: Vocabulary, typography: Typography | None
    ) -> None:
        self._lang, self._target_lang, self._vocabulary = source_lang, target_lang, vocabulary
        self._alphabet, self._typography = Alphabet(vocabulary), typography
        self._finder = SpanFinder(source_lang, target_lang if typography else None, vocabulary)
        self.speller = Speller(source_lang, target_lang, self._alphabet)

    @cached_property
    def _names(self) -> list[str]:
        """One digit each, so that no mask is the beginning of another."""
        names = (letter + digit for letter in "XYZQWVKJ" for digit in "123456789")
        return list(filter(self._vocabulary.carries, names))

    def sentence(
        self, masked: MaskedText, span: Range, segment: Segment, spare: Spare | None, cautious: bool, is_cut: bool
    ) -> Sentence | None:
        """None if there is nothing to translate."""
        first, last = span
        written = masked.text[first:last]
        escapes, keys = Escapes.of(segment), find_access_keys(written, self._lang, segment.is_software)
        own = masked.part(first, last, without={first + at for at in (*keys, *escapes.marks_in(written))})
        stretch = own.text
        if not _WORDS.search(stretch) or is_date_pattern(stretch):
            return None
        recased = normal_case(stretch, self._lang)
        accented: dict[str, str] = {}
        spans = self._finder.spans(own, segment, escapes, cautious)
        parts = list(self._parts(stretch, recased.text, spans, spare, accented))
        if not _WORDS.search("".join(part.text for part in parts if part.kind == TEXT)):
            return None
        own_names = self._own_names(own, segment)
        taken = stretch.upper().replace(" ", "") if len(parts) > 1 else ""
        names = (name for name in self._names if name not in taken and name[1] not in own_names.values())
        draft = ModelInput(own, names, own_names)
        draft.write(parts)
        is_label = cautious and not is_cut and not draft.literals and not _ENDS_A_SENTENCE.search(draft.text)
        masks = tuple(self._with_quotes(mask, draft.text, stretch) for mask in draft.masks)
        all_caps = recased.shouted == ((0, len(stretch)),)
        shouted = [] if all_caps else [draft.locate(recased.text[start:end]) for start, end in recased.shouted]
        original = masked.expand(first, last)
        finishing = Finishing(
            source=own.expand(0, len(stretch)),
            items=mask_characters(own),
            verbatim=(*draft.literals, *(mask.quoted for mask in masks if is_verbatim(mask))),
            access_keys=tuple(written[at : at + 2] for at in keys),
            escapes=escapes,
            source_lang=self._lang,
            target_lang=self._target_lang,
            typography=self._typography,
            is_console=is_console_message(stretch, self._lang),
        )
        return Sentence(
            source=segment.display(original),
            text=_as_a_sentence(draft.text) if is_label else draft.text,
            required=(*(mask.name for mask in masks), *draft.literals),
            spans=(*draft.spans, *filter(None, shouted)),
            original=original,
            masks=masks,
            tags=tuple(draft.tags),
            all_caps=all_caps,
            fixed_case=recased.kept | {word for literal in draft.literals for word in regex.findall(r"\w+", literal)},
            accented=tuple(accented.items()),
            is_cut=is_cut,
            begins_small=is_label and draft.text[0].islower(),
            segment=segment,
            speller=self.speller,
            finishing=finishing,
        )

    def _parts(
        self, stretch: str, recased: str, spans: dict[int, ProtectedSpan], spare: Spare | None, accented: dict[str, str]
    ) -> Iterator[Fragment]:
        if not spans and not MASK_CHARACTER.search(stretch) and self._is_plain(recased):
            yield Fragment(TEXT, recased, 0)
            return
        spared = {at for start, end in spare(stretch) for at in range(start, end)} if spare else set()
        position = 0
        while position < len(stretch):
            if (span := spans.get(position)) and not spared.issuperset(range(position, span.end)):
                yield span.fragment
                position = span.end
            elif token := _TOKEN.match(recased, position):
                form = self._readable(token, position in spared, accented)
                if MASK_CHARACTER.match(token[0]):
                    yield Fragment(token[0], "", position)
                elif form is None:
                    yield Fragment(AS_WORD, stretch[position : token.end()], position)
                else:
                    yield Fragment(TEXT, form, position)
                position = token.end()

    def _own_names(self, own: MaskedText, segment: Segment) -> dict[int, str]:
        """Masks that tell the model what they stand for. The search counts each, so none is part of anything else."""
        offers: dict[int, Iterable[str]] = {start: KEY_MASKS for start, _ in find_keys(own.text, self._lang)}
        offers |= {at: numerals_for(own, at, segment, self._target_lang) for at in own.items}
        names: dict[int, str] = {}
        for at, offered in offers.items():
            for name in offered:
                clashes = name in own.text or any(name in other or other in name for other in names.values())
                if not clashes and self._vocabulary.carries(name):
                    names[at] = name
                    break
        return names

    def _with_quotes(self, mask: Mask, text: str, stretch: str) -> Mask:
        """Straight marks around a value are part of what a program prints, unless the client's translators differ."""
        if self._typography and self._typography.conventions.has_house_quotes:
            return mask
        found = regex.search(rf"(['\"]){mask.name}\1", text)
        is_value = mask.original[0].isalpha() and mask.original.isascii()
        if found and found[1] in stretch and (is_value or is_console_message(stretch, self._lang)):
            return mask._replace(quote=found[1])
        return mask

    def _is_plain(self, text: str) -> bool:
        is_readable = all(self._alphabet.form_of(char) == char for char in set(text))
        return is_readable and unicodedata.is_normalized("NFC", text)

    def _readable(self, token: regex.Match[str], is_spared: bool, accented: dict[str, str]) -> str | None:
        """A word or symbol as the model can read it, or None if it needs a mask."""
        word = unicodedata.normalize("NFC", token[0])
        forms = [self._alphabet.form_of(char) for char in word]
        if None not in forms:
            return "".join(filter(None, forms))
        if (is_spared and word != "<") or self._alphabet.reads_in_place(token.string, *token.span()):
            return word
        # An ordinary word ("naïve", "Êtes") is still translated. A name is masked.
        plain = strip_accents(word)
        if not (plain.isascii() and self._alphabet.reads(plain)):
            return None
        is_long = len(word) > 3
        if not (is_long if word.islower() else word.istitle() and word.lower() in word_forms(self._lang)):
            return None
        if is_long:  # A short one, such as "A" for "À", may be a word of the translation too.
            accented[plain] = word
        return plain


def _as_a_sentence(label: str) -> str:
    """A model that copies a bare label often translates it once it looks like a sentence."""
    initial = label[0].upper()
    return (initial if len(initial) == 1 and initial.isascii() else label[0]) + label[1:] + "."
