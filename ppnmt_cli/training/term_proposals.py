"""A glossary proposed from past work: the phrases that are typical of it, with the renderings that it keeps to."""

import math
import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ppnmt_cli.glossary.entries import Entry
from ppnmt_cli.languages.frequencies import frequency
from ppnmt_cli.languages.words import fold
from ppnmt_cli.memory.headwords import headwords
from ppnmt_cli.memory.renderings import HABIT, PastPair, Rendering, find_renderings
from ppnmt_cli.segments import Pair

_KEYNESS = 4.0
"""How many times commoner than in general language a term's rarest word must be."""
_UNSEEN = 5e-7
_MOST_READ = 100_000


class Proposal(NamedTuple):
    source: str
    target: str
    together: int
    """In how many segments the two stand opposite each other."""
    segments: int
    """In how many the source term occurs."""

    @property
    def entry(self) -> Entry:
        return Entry(self.source, (self.target,), note=f"proposed: in {self.together} of {self.segments} segments")


def propose_terms(
    pairs: Sequence[tuple[str, str]], source_lang: str, target_lang: str, min_count: int = 2
) -> Iterator[Proposal]:
    """The most useful first. Repeated segments count once, since they are no new evidence."""
    distinct = list(dict(pairs).items())
    # A phrase is judged by its first few units, which must not all come from one document.
    sample = random.Random(0).sample(distinct, min(len(distinct), _MOST_READ))
    past = [PastPair(*pair, corrected="any" * (min_count == 1)) for pair in sample]
    words = sum(len(pair.source.split()) for pair in past)
    found = {
        phrase: each
        for phrase, each in find_renderings(past, source_lang, target_lang).items()
        if each.kept >= min_count and (each.linked >= min_count or each.kept >= HABIT)
    }

    def usefulness(phrase: str) -> float:
        """Names that stay as they are stand out the most, and need a glossary the least."""
        each = found[phrase]
        keyness = each.units / words / min(frequency(word, source_lang) or _UNSEEN for word in phrase.split())
        source, target, _ = past[each.pair]
        is_kept = each.target and fold(source[slice(*each.source)]) == fold(target[slice(*each.target)])
        return (0.3 if is_kept else 1) * each.kept**1.5 / each.units * math.log(keyness / _KEYNESS)

    def listed(each: Rendering) -> Pair | None:
        return each.target and headwords(Pair(*past[each.pair][:2]), each.source, each.target, source_lang, target_lang)

    longer: dict[str, list[Rendering]] = {}
    for phrase, each in found.items():
        for part in {phrase.partition(" ")[2], phrase.rpartition(" ")[0], *phrase.split()} - {phrase}:
            longer.setdefault(part, []).append(each)
    proposed = set()
    for phrase in sorted((phrase for phrase in found if usefulness(phrase) > 0), key=usefulness, reverse=True):
        each = found[phrase]
        # "Lanka" has no life outside "Sri Lanka".
        is_part = any(other.units > 0.8 * each.units and listed(other) for other in longer.get(phrase, ()))
        if not is_part and (pair := listed(each)) and fold(pair.source) not in proposed:
            proposed.add(fold(pair.source))
            yield Proposal(*pair, each.kept, each.units)
