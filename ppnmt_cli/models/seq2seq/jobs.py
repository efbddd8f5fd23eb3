"""Jobs for an encoder-decoder model: a sentence after its language prefix, and the memory's units as a guide."""

import random
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

from ppnmt_cli.decoding.guide import Guide
from ppnmt_cli.decoding.memory_guide import FOREIGN, NO_WORD, MemoryGuide, Pair, Retrieved
from ppnmt_cli.languages.frequencies import word_frequencies
from ppnmt_cli.languages.words import WORD_OR_SIGN, fold
from ppnmt_cli.models.jobs import Input, JobMaker
from ppnmt_cli.models.model import Brief, Example, Request, Write, touched
from ppnmt_cli.models.seq2seq.vocabulary import Vocabulary

_PROBES, _PROBE_WORDS = 24, 4000
_REMEMBERED_TEXTS = 4000


class Seq2SeqJobMaker(JobMaker):
    def __init__(self, vocabulary: Vocabulary, prefix: Callable[[str, str], str], default_beam: int) -> None:
        """`prefix` gives what goes before a sentence to tell the model its languages."""
        super().__init__(vocabulary, default_beam)
        self._vocabulary, self._prefix = vocabulary, lru_cache(prefix)
        self._input = lru_cache(_REMEMBERED_TEXTS)(self._tokenise)
        self._words_by_id = lru_cache(_REMEMBERED_TEXTS)(self._find_words)
        self._target_ranges = lru_cache(_REMEMBERED_TEXTS)(vocabulary.target_ranges)

    def input(self, request: Request) -> Input:
        return self._input(request.source, request.brief)

    def _tokenise(self, source: str, brief: Brief) -> Input:
        ids = self._vocabulary.encode_input(self._prefix(brief.source_lang, brief.target_lang) + source)
        pieces = self._vocabulary.source_ranges(source)
        return Input(ids, slice(len(ids) - 1 - len(pieces), len(ids) - 1), pieces)

    def _guides(self, request: Write) -> Iterator[Guide]:
        yield from super()._guides(request)
        if request.examples:
            yield self._memory(request)

    def _memory(self, request: Write) -> MemoryGuide:
        words = self._words_by_id(request.source, request.brief)
        numbers = {word: number for number, word in enumerate(dict.fromkeys(filter(None, words)))}
        retrieved = [self._retrieved(example, request.brief, numbers) for example in request.examples]
        probes = tuple(self._input(probe, request.brief).ids for probe in _word_salad(request.brief.source_lang))
        return MemoryGuide(retrieved, _numbered(words, numbers), request.example_strength, probes)

    def _retrieved(self, example: Example, brief: Brief, numbers: dict[str, int]) -> Retrieved:
        """`numbers` has the distinct words of the new sentence."""
        pair = Pair(self._input(example.source, brief).ids, self.target_ids(example.target))
        pieces = self._target_ranges(example.target)
        barred = {place for span in example.withheld for place in touched(pieces, span)}
        words = _numbered(self._words_by_id(example.source, brief), numbers)
        return Retrieved(pair, words, tuple(sorted(barred)), example.likeness, example.precedence)

    def _find_words(self, source: str, brief: Brief) -> tuple[str | None, ...]:
        """For each of the ids that the model is given, its folded word. The prefix and the end mark have none."""
        by_character: list[str | None] = [None] * (len(source) + 1)
        for word in WORD_OR_SIGN.finditer(source):
            by_character[word.start() : word.end()] = [fold(word[0])] * len(word[0])
        given = self._input(source, brief)
        words: list[str | None] = [None] * len(given.ids)
        words[given.content] = [by_character[min(start, len(source))] for start, _ in given.pieces]
        return tuple(words)


def _numbered(words: Sequence[str | None], numbers: dict[str, int]) -> tuple[int, ...]:
    return tuple(NO_WORD if word is None else numbers.get(word, FOREIGN) for word in words)


@lru_cache
def _word_salad(lang: str) -> list[str]:
    """Sentences of common words at random. They calibrate as well as real ones, and can be had in any language."""
    common = [item for item in (word_frequencies(lang) or word_frequencies("en")).items() if item[0].isalpha()]
    words, shares = zip(*common[:_PROBE_WORDS], strict=True)
    rng, weights = random.Random(0), [share**0.8 for share in shares]
    return [" ".join(rng.choices(words, weights, k=rng.randint(4, 14))).capitalize() + "." for _ in range(_PROBES)]
