"""A style's examples in tokens, with the places in which their two translations differ."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import accumulate
from typing import NamedTuple

from rapidfuzz.distance import Prefix

from ppnmt_cli.decoding.guide import Job, Tokens
from ppnmt_cli.languages.tokens import tokenize
from ppnmt_cli.models.jobs import JobMaker, Tokenizer
from ppnmt_cli.models.model import Brief, Contrast, Score
from ppnmt_cli.segments import Range

_FOLLOWING = 10
"""Tokens that are learned from after the last difference. The rest would cost time, and teach little."""


class Word(NamedTuple):
    span: Range
    tokens: Tokens


class Side(NamedTuple):
    """One translation of an example."""

    job: Job
    """Its prefix is the translation."""
    word_ends: list[int]
    """The place of each word's last token."""
    own_words: set[int]
    """Those of them whose words the other translation does not have."""
    own_tokens: set[int]
    """The places in which it departs from the other. A stem that both have is no matter of style."""


class Example(NamedTuple):
    wanted: Side
    unwanted: Side


def tokenised(contrast: Contrast, jobs: JobMaker, brief: Brief) -> Example:
    targets = contrast.wanted, contrast.unwanted
    wanted, unwanted = (
        [*(word.tokens for word in words(jobs.tokenizer, each)), (jobs.tokenizer.eos,)] for each in targets
    )
    first, second = (jobs.job(Score(contrast.source, each, brief)) for each in targets)
    return Example(_side(first, wanted, unwanted, jobs.tokenizer), _side(second, unwanted, wanted, jobs.tokenizer))


def words(tokenizer: Tokenizer, text: str) -> list[Word]:
    """The tokens of `text` by word. One that is only a space belongs to the word after it."""
    spans = [(word.start, word.end) for word in tokenize(text)]
    ends, found = [end for _, end in spans[:-1]], dict[int, list[int]]()
    for token, (start, _) in zip(tokenizer.encode_target(text), tokenizer.target_ranges(text), strict=True):
        found.setdefault(bisect_right(ends, start), []).append(token)
    return [Word(spans[number], tuple(tokens)) for number, tokens in found.items()] if spans else []


def _side(job: Job, own: Sequence[Tokens], other: Sequence[Tokens], tokenizer: Tokenizer) -> Side:
    starts = [0, *accumulate(map(len, own))]
    own_words, own_tokens = set[int](), set[int]()
    for first, last, other_first, other_last in _differences(own, other):
        # With the next word, since it is what tells "Lehrer" from "Lehrerin", and shows that a word is left out.
        shared = Prefix.similarity(sum(own[first : last + 1], ()), sum(other[other_first : other_last + 1], ()))
        departure = min(starts[first] + shared, len(job.prefix) - 1)
        own_tokens.update(range(departure, max(starts[last], departure + 1)))
        own_words.update(starts[word + 1] - 1 for word in range(first, max(last, first + 1)))
    length = min(max(own_tokens | own_words, default=_FOLLOWING) + _FOLLOWING, len(job.prefix))
    word_ends = [start - 1 for start in starts[1:] if start < length]
    writable = {place for place in own_tokens if job.prefix[place] != tokenizer.unknown}
    return Side(replace(job, prefix=job.prefix[:length]), word_ends, own_words, writable)


def _differences(own: Sequence[Tokens], other: Sequence[Tokens]) -> Iterator[tuple[int, int, int, int]]:
    """Stretches of words on both sides, and single words where the stretches are equally long."""
    for kind, first, last, other_first, other_last in SequenceMatcher(None, own, other, autojunk=False).get_opcodes():
        if kind == "replace" and last - first == other_last - other_first:
            yield from ((first + n, first + n + 1, other_first + n, other_first + n + 1) for n in range(last - first))
        elif kind != "equal":
            yield first, last, other_first, other_last
