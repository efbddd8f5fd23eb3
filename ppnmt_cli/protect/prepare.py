"""From a segment to the sentences that a model is given, and from their translations back to a segment."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

import regex

from ppnmt_cli.errors import UserError
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.words import IN_WORD
from ppnmt_cli.protect.alphabet import Vocabulary
from ppnmt_cli.protect.counts import ICU_COUNT, branch_flags
from ppnmt_cli.protect.icu import Message, completed, find_messages, hoisted
from ppnmt_cli.protect.masked_text import Hidden, MaskedText, mask_items
from ppnmt_cli.protect.masks import Masker
from ppnmt_cli.protect.restore import Sentence
from ppnmt_cli.protect.sentences import (
    Spare,
    best_cut,
    count_clauses,
    join_at_terms,
    loses_its_space,
    split_sentences,
    trim,
)
from ppnmt_cli.protect.typography import Typography
from ppnmt_cli.replacements import replaced
from ppnmt_cli.segments import Range, Segment

MAX_MESSAGE_DEPTH = 20
_MAX_CHARACTERS_PER_TOKEN = 12
_CAUTIOUS_TOKENS, _CAUTIOUS_CLAUSES = 32, 3
_COUNT = regex.compile(r"(?<!&)#")
_NAMES = rf"(?V1)(?<!{IN_WORD})\L<names>(?!{IN_WORD})"

Frame = list[str | int]
"""Text to copy, and the numbers of the sentences that go between."""


@dataclass
class Prepared:
    sentences: list[Sentence] = field(default_factory=list)
    frame: Frame = field(default_factory=list)
    messages: dict[str, Frame] = field(default_factory=dict)
    """ICU messages, inner ones first. Each passes through its sentence as one word, and is filled in afterwards."""

    @property
    def lead(self) -> str:
        """What is copied before the first sentence, such as a list's marker."""
        return self.frame[0] if self.frame and isinstance(self.frame[0], str) and not self.messages else ""

    def assemble(self, texts: Sequence[str]) -> str:
        """The segment's text, with one restored translation in the place of each sentence."""
        tight = {
            number
            for number, (sentence, text) in enumerate(zip(self.sentences, texts, strict=True))
            if loses_its_space(sentence.original, text)
        }
        filled: dict[str, str] = {}
        for message, frame in self.messages.items():
            filled[message] = _fill(frame, texts, filled, tight)
        return _fill(self.frame, texts, filled, tight)


def _fill(frame: Frame, texts: Sequence[str], messages: dict[str, str], tight: set[int]) -> str:
    pieces: list[str] = []
    for previous, piece in pairwise(["", *frame]):
        if piece == " " and previous in tight:
            continue
        text = piece if isinstance(piece, str) else texts[piece]
        pieces.append(_with_messages(text, messages) if messages else text)
    return "".join(pieces)


def _with_messages(text: str, translated: dict[str, str]) -> str:
    spans = [(message.start, message.end) for message in find_messages(text)]
    return replaced(text, [(start, end, translated.get(text[start:end], text[start:end])) for start, end in spans])


@dataclass(frozen=True)
class _Job:
    segment: Segment
    spare: Spare | None
    cautious: bool
    longest: int | None
    prepared: Prepared
    names: Sequence[str] = ()
    depth: int = 0
    """Of the ICU messages around the text."""
    count: str = ""
    """How a message inside the text names the number that `#` stands for."""


class Preparer:
    def __init__(
        self,
        source_lang: str,
        target_lang: str,
        vocabulary: Vocabulary,
        patterns: Iterable[str] = (),
        typography: Typography | None = None,
    ) -> None:
        self._lang, self._target_lang, self._vocabulary = source_lang, target_lang, vocabulary
        self._typography = typography
        self._patterns = [_compile(pattern) for pattern in patterns]
        self._masker = Masker(source_lang, target_lang, vocabulary, typography)
        self._adds_spaces = language(source_lang).is_unspaced and not language(target_lang).is_unspaced

    def prepare(
        self,
        segment: Segment,
        *,
        spare: Spare | None = None,
        names: Sequence[str] = (),
        cautious: bool = False,
        longest: int | None = None,
    ) -> Prepared:
        """`spare` finds the terms in a sentence, which are not masked. `cautious` masks more and splits early.

        A sentence of over `longest` tokens is cut at its clause borders. `names` are protected as by a pattern.
        """
        job = _Job(segment, spare, cautious, longest, Prepared(), names)
        job.prepared.frame = self._frame(segment.text, job)
        return job.prepared

    def restore_letters(self, output: str, sentence: Sentence, preferred: Iterable[str] = ()) -> str:
        """Fill in the letters that the model could not write. Marks that no known word explains are left."""
        return self._masker.speller.restore(output, sentence.source, preferred)

    def _frame(self, text: str, job: _Job) -> Frame:
        text = self._with_whole_sentences(text, job)
        masked, messages = self._masked(text, job)
        frame: Frame = []
        done = 0
        for span in join_at_terms(masked.text, split_sentences(masked.text, self._lang), job.spare):
            for start, (first, last), sentence in self._sentences(masked, span, job):
                border = max(done, start)
                is_tight = bool(frame) and not any(map(str.isspace, masked.text[done:first]))
                space = " " if self._adds_spaces and is_tight else ""
                frame.append(masked.expand(done, border) + space + masked.expand(border, first))
                frame.append(len(job.prepared.sentences))
                job.prepared.sentences.append(sentence)
                done = last
        for message in messages:
            self._add_message(text, message, job)
        if not frame and self._typography and not job.segment.is_software:
            hidden = Hidden(masked.text, list(masked.items.values()))
            return [hidden.show(self._typography.write_wordless(hidden.text))]
        return [*frame, masked.expand(done, len(masked.text))]

    def _masked(self, text: str, job: _Job) -> tuple[MaskedText, list[Message]]:
        segment = job.segment
        messages = [message for message in find_messages(text) if _holds_whole_pairs(text, message, segment)]
        patterns = [*self._patterns, _COUNT] if ICU_COUNT in segment.flags else self._patterns
        patterns = [*patterns, regex.compile(_NAMES, names=job.names)] if job.names else patterns
        whole = [(message.start, message.end) for message in messages]
        return mask_items(text, segment, self._lang, patterns, whole), messages

    def _with_whole_sentences(self, text: str, job: _Job) -> str:
        """A verb may agree with a branch's noun from outside it, so each branch is given its whole sentence."""
        if not any(find_messages(text)):
            return text
        masked, messages = self._masked(text, job)
        pieces: list[str] = []
        done = start = 0
        for span in split_sentences(masked.text, self._lang):
            first, last = trim(masked, *span)
            gap, sentence = masked.expand(done, first), masked.expand(first, last)
            start += len(gap)
            inside = messages[bisect_left(messages, (start,)) : bisect_left(messages, (start + len(sentence),))]
            whole = hoisted(text, (start, start + len(sentence)), inside, job.count) if inside else None
            message = next(find_messages(whole or ""), None)
            pieces += gap, completed(whole, message, self._lang, self._target_lang) if whole and message else sentence
            done, start = last, start + len(sentence)
        return "".join(pieces) + masked.expand(done, len(masked.text))

    def _add_message(self, text: str, message: Message, job: _Job) -> None:
        if job.depth == MAX_MESSAGE_DEPTH:
            place = job.segment.location or "a segment"
            raise UserError(f"{place} nests ICU messages over {MAX_MESSAGE_DEPTH} deep", mend="Simplify it.")
        if text[message.start : message.end] in job.prepared.messages:
            return
        count = job.count
        if message.counts:
            count = "#" if message.has_offset else f"{{{message.argument}, number}}"
        frame: Frame = []
        done = message.start
        for selector, (start, end) in zip(message.selectors, message.branches, strict=True):
            flags = branch_flags(job.segment.flags, message.kind, selector)
            segment = replace(job.segment, is_software=True, flags=flags)
            inner = replace(job, segment=segment, depth=job.depth + 1, count=count)
            frame += text[done:start], *self._frame(text[start:end], inner)
            done = end
        job.prepared.messages[text[message.start : message.end]] = [*frame, text[done : message.end]]

    def _sentences(self, masked: MaskedText, span: Range, job: _Job) -> Iterator[tuple[int, Range, Sentence]]:
        """The sentence in `span`, or its clauses if it is too long: each with its start, and its trimmed range."""
        limit = self._vocabulary.max_source_tokens
        pending = [span]
        while pending:
            start, end = pending.pop()
            is_huge = end - start > limit * _MAX_CHARACTERS_PER_TOKEN
            if is_huge and (cut := best_cut(masked.text, start, end)):
                pending += (cut, end), (start, cut)
                continue
            first, last = trim(masked, start, end)
            sentence = self._masker.sentence(masked, (first, last), job.segment, job.spare, job.cautious, end < span[1])
            if sentence is None:
                continue
            if self._exceeds(sentence, limit):
                cut = best_cut(masked.text, first, last)
            elif self._wants_clauses(sentence, masked, (first, last), job):
                cut = best_cut(masked.text, first, last, clauses_only=True)
            else:
                cut = None
            if cut:
                pending += (cut, end), (start, cut)
            else:
                yield start, (first, last), sentence

    def _wants_clauses(self, sentence: Sentence, masked: MaskedText, span: Range, job: _Job) -> bool:
        if job.longest and self._exceeds(sentence, job.longest):
            return True
        if not job.cautious:
            return False
        return self._exceeds(sentence, _CAUTIOUS_TOKENS) or count_clauses(masked.text, *span) > _CAUTIOUS_CLAUSES

    def _exceeds(self, sentence: Sentence, limit: int) -> bool:
        text = sentence.text
        is_surely_short = text.isascii() and len(text) + 2 <= limit
        return not is_surely_short and self._vocabulary.count_tokens(text) > limit


def _compile(pattern: str) -> regex.Pattern[str]:
    try:
        return regex.compile(pattern)
    except regex.error as error:
        raise UserError(f"the pattern {pattern!r} is not valid: {error}", mend="Correct the profile.") from error


def _holds_whole_pairs(text: str, message: Message, segment: Segment) -> bool:
    """Whether each branch can be translated alone without tearing a pair of the format's codes apart."""
    return all(segment.has_whole_pairs(text[start:end]) for start, end in message.branches)
