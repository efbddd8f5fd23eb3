"""From a translator's pairs to the sentences that are trained on and held out."""

import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from statistics import median

from ppnmt_cli.models.seq2seq.vocabulary import Vocabulary
from ppnmt_cli.protect.alphabet import Alphabet
from ppnmt_cli.protect.sentences import split_sentences

Pair = tuple[str, str]

FEWEST_TO_HOLD_OUT = 10
MOST_HELD_OUT = 100
MAX_LENGTH_SKEW = 2.5
"""A pair this much more lopsided than is usual for its languages is taken to be misaligned."""


@dataclass(frozen=True)
class Example:
    source: list[int]
    target: list[int]


def hold_out(pairs: Iterable[Pair], seed: int) -> tuple[list[Pair], list[Pair]]:
    """Pairs to train on and pairs to judge by. Memories repeat themselves, and no source may be on both sides."""
    unique = list(dict.fromkeys(pairs))
    sources = list(dict.fromkeys(source for source, _ in unique))
    # A fifth of a small set and a tenth of a large one.
    size = min(max(min(len(sources) // 5, 20), len(sources) // 10), MOST_HELD_OUT)
    held = set(random.Random(seed).sample(sources, size if len(sources) >= FEWEST_TO_HOLD_OUT else 0))
    return [pair for pair in unique if pair[0] not in held], [pair for pair in unique if pair[0] in held]


def sentence_pairs(pairs: Sequence[Pair], source_lang: str, target_lang: str) -> tuple[list[Pair], int]:
    """The translator works by sentence, so pairs are split where both sides agree. Also counts the misaligned."""
    usual = median(map(_length_ratio, pairs)) if pairs else 1.0

    def is_aligned(pair: Pair) -> bool:
        return 1 / MAX_LENGTH_SKEW < _length_ratio(pair) / usual < MAX_LENGTH_SKEW

    sentences: list[Pair] = []
    aligned = list(filter(is_aligned, pairs))
    for source, target in aligned:
        sources, targets = _sentences(source, source_lang), _sentences(target, target_lang)
        split = list(zip(sources, targets, strict=False))
        sentences += split if len(sources) == len(targets) and all(map(is_aligned, split)) else [(source, target)]
    return sentences, len(pairs) - len(aligned)


def encode(
    pairs: Iterable[Pair], vocabulary: Vocabulary, prefix: str, annotate: Callable[[str], str] = str
) -> list[Example]:
    """Pairs longer than the translator would ever pass to the model are left out, and so are endless annotations."""
    alphabet, limit = Alphabet(vocabulary), vocabulary.max_source_tokens

    def fold(text: str) -> str:
        return "".join(char if (form := alphabet.form_of(char)) is None else form for char in text)

    def source_ids(text: str) -> list[int]:
        return list(vocabulary.encode_input(prefix + text))

    examples = []
    for source, target in pairs:
        plain, target_ids = source_ids(fold(source)), [*vocabulary.encode_target(target), vocabulary.eos]
        if len(plain) <= 1.5 * limit and len(target_ids) <= 2 * limit:
            annotated = source_ids(annotate(fold(source)))
            examples.append(Example(annotated if len(annotated) <= 3 * limit else plain, target_ids))
    return examples


def _sentences(text: str, lang: str) -> list[str]:
    sentences = (text[start:end].strip() for start, end in split_sentences(text, lang))
    return list(filter(None, sentences))


def _length_ratio(pair: Pair) -> float:
    # The constant keeps "OK" and "In Ordnung" from looking lopsided.
    source, target = pair
    return (len(target) + 10) / (len(source) + 10)
