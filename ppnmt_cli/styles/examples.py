"""From a style's rows to what is learned from, what is held back, and what a prompt shows."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ppnmt_cli.errors import UserError, counted
from ppnmt_cli.languages.words import WORD
from ppnmt_cli.models.model import Contrast
from ppnmt_cli.protect.sentences import split_sentences

LEAST_EXAMPLES = 8
MOST_EXAMPLES = 500
"""Learning takes a fixed number of steps, so more would cost memory and hardly be seen."""
_HELD_BACK_SHARE, _LEAST_HELD_BACK, _MOST_HELD_BACK = 0.12, 2, 30
_SHOWN, _SHOWN_LENGTH = 4, 200


class Split(NamedTuple):
    learned: list[Contrast]
    held_back: list[Contrast]
    """Each has a contrast."""


def check_examples(path: Path, rows: Sequence[Contrast]) -> None:
    """Raise if there is too little to learn from."""
    contrasts = sum(row.wanted != row.unwanted for row in set(rows))
    if rows and not contrasts:
        cause = "no wanted translation differs from the unwanted one"
        raise UserError(cause, mend="Give each sentence as you want it, and as you do not.", file=path)
    if contrasts < LEAST_EXAMPLES:
        cause = f"the style has {counted(contrasts, 'example')} whose wanted and unwanted translations differ"
        raise UserError(cause, mend=f"It needs at least {LEAST_EXAMPLES}, and 50 to 200 work best.", file=path)


def sample(rows: Sequence[Contrast]) -> list[Contrast]:
    """The distinct rows, shuffled in a way that does not depend on their order in the file."""
    distinct = sorted(set(rows))
    return random.Random(0).sample(distinct, min(len(distinct), MOST_EXAMPLES))


def split(rows: Sequence[Contrast], source_lang: str, target_lang: str) -> Split:
    """In single sentences, as the model will get them."""
    contrasts = [row for row in rows if row.wanted != row.unwanted]
    held = contrasts[: min(max(round(_HELD_BACK_SHARE * len(contrasts)), _LEAST_HELD_BACK), _MOST_HELD_BACK)]
    learned, held_back = (
        [each for row in own for each in sentences(row, source_lang, target_lang)]
        for own in ([row for row in rows if row not in held], held)
    )
    return Split(learned, [each for each in held_back if each.wanted != each.unwanted])


def sentences(row: Contrast, source_lang: str, target_lang: str) -> Iterator[Contrast]:
    """The row whole, unless its sides have the same number of sentences."""
    sides = [
        [text[start:end].strip() for start, end in split_sentences(text, lang)]
        for text, lang in zip(row, (source_lang, target_lang, target_lang), strict=True)
    ]
    yield from map(Contrast, *sides) if len(set(map(len, sides))) == 1 else [row]


def telling_words(row: Contrast) -> set[str]:
    """Those that only the wanted translation has."""
    return set(WORD.findall(row.wanted)) - set(WORD.findall(row.unwanted))


def for_a_prompt(rows: Sequence[Contrast]) -> list[Contrast]:
    """A few short rows that between them show the style's commonest words."""
    short = [row for row in rows if row.wanted != row.unwanted and len(row.source) <= _SHOWN_LENGTH] or list(rows)
    unshown = Counter(word for row in rows for word in telling_words(row))
    shown: list[Contrast] = []
    while short and len(shown) < _SHOWN:
        shown.append(max(short, key=lambda row: sum(unshown[word] for word in telling_words(row))))
        short.remove(shown[-1])
        for word in telling_words(shown[-1]):
            del unshown[word]
    return shown
