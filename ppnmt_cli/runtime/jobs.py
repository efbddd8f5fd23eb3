"""From a request in text to a job for the search, in token ids and guides."""

import math
import random
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from ppnmt_cli.decoding.guide import Guide, Job, Together, Tokens
from ppnmt_cli.decoding.lattice import Lattice, Path
from ppnmt_cli.decoding.memory_guide import FOREIGN, NO_WORD, MemoryGuide, Pair, Retrieved
from ppnmt_cli.decoding.requirements import Requirement, Requirements
from ppnmt_cli.decoding.word_guides import OpenLoop, StemBan, Words, WordSteering
from ppnmt_cli.languages.frequencies import word_frequencies
from ppnmt_cli.languages.words import WORD_OR_SIGN, fold
from ppnmt_cli.models.model import Brief, Choose, Example, Request, Required, Write, touched
from ppnmt_cli.models.vocabulary import Vocabulary
from ppnmt_cli.segments import Range

_CONSTRAINED_BEAM, _LATTICE_BEAM = 6, 8
_PROBES, _PROBE_WORDS = 24, 4000
_REMEMBERED_TEXTS, _REMEMBERED_BAGS = 4000, 256


class Input(NamedTuple):
    """All that the network is given for a sentence."""

    ids: Tokens
    content: slice
    """Where the sentence itself lies among them."""
    pieces: Sequence[Range]
    """Where each of those ids lies in the sentence."""


class JobMaker:
    def __init__(self, vocabulary: Vocabulary, prefix: Callable[[str, str], str]) -> None:
        """`prefix` gives what goes before a sentence to tell the model its languages."""
        self._vocabulary, self._prefix = vocabulary, lru_cache(prefix)
        self.input = lru_cache(_REMEMBERED_TEXTS)(self._input)
        self._words_by_id = lru_cache(_REMEMBERED_TEXTS)(self._find_words)
        self._target_ranges = lru_cache(_REMEMBERED_TEXTS)(vocabulary.target_ranges)
        self._bag = lru_cache(_REMEMBERED_BAGS)(self._tokenise_bag)

    def job(self, request: Request) -> Job:
        ids = self.input(request.source, request.brief).ids
        if isinstance(request, Write):
            return self._search(request, ids)
        if isinstance(request, Choose):
            return Job(ids, _LATTICE_BEAM, self._lattice(request), settings=request.settings)
        return Job(ids, prefix=self.target_ids(request.target))

    def target_ids(self, text: str) -> Tokens:
        return (*self._vocabulary.encode_target(text), self._vocabulary.eos)

    def _input(self, source: str, brief: Brief) -> Input:
        ids = self._vocabulary.encode_input(self._prefix(brief.source_lang, brief.target_lang) + source)
        pieces = self._vocabulary.source_ranges(source)
        return Input(ids, slice(len(ids) - 1 - len(pieces), len(ids) - 1), pieces)

    def _search(self, request: Write, ids: Tokens) -> Job:
        settings, guides = request.settings, list(self._guides(request))
        beam = max(settings.beam, request.count, _CONSTRAINED_BEAM if request.required else 1)
        warmup = settings.perturbation.warmup if request.steering else 0
        guide = Together(*guides) if len(guides) > 1 else next(iter(guides), None)
        opening = tuple(self._vocabulary.encode_target(request.opening))
        return Job(ids, beam, guide, opening, request.count, warmup, settings)

    def _guides(self, request: Write) -> Iterator[Guide]:
        vocabulary = self._vocabulary
        for weights, force, shift, is_open_loop in request.steering:
            bag = self._bag(weights)
            yield OpenLoop(bag, force) if is_open_loop else WordSteering(bag, vocabulary.word_breaks, force, shift)
        banned = self._spellings(request.banned.words)
        if banned and request.banned.with_endings:
            yield StemBan(banned)
        elif banned:
            yield WordSteering(Words((), [(ids, math.inf) for ids in banned]), vocabulary.word_breaks)
        if request.required:
            given = self.input(request.source, request.brief)
            requirements = [self._requirement(each, given) for each in request.required]
            yield Requirements(
                requirements, given.content, vocabulary.word_breaks, vocabulary.word_openers, vocabulary.eos
            )
        if request.examples:
            yield self._memory(request)

    def _requirement(self, required: Required, given: Input) -> Requirement:
        """An ending is the model's to add. A wording counts only where it is tokenised otherwise than its stem."""
        spellings = self._spellings(required.wordings)
        stems = tuple(ids for ids in spellings if not any(ids[:end] in spellings for end in range(1, len(ids))))
        positions = touched(given.pieces, required.span) if required.span else ()
        return Requirement(stems, tuple(given.content.start + at for at in positions), required.is_literal)

    def _spellings(self, words: Sequence[str]) -> tuple[Tokens, ...]:
        """The words' ids after a space, and after a quotation mark or hyphen."""
        encoders = self._vocabulary.encode_target, self._vocabulary.encode_glued
        encoded = (tuple(encode(word)) for word in words for encode in encoders)
        return tuple(dict.fromkeys(filter(None, encoded)))

    def _tokenise_bag(self, weights: tuple[tuple[str, float], ...]) -> Words:
        wanted: list[tuple[Tokens, float]] = []
        unwanted: list[tuple[Tokens, float]] = []
        for text, weight in weights:
            if (ids := tuple(self._vocabulary.encode_target(text))) and abs(weight) > 0:
                (wanted if weight > 0 else unwanted).append((ids, abs(weight)))
        says_nothing = {ids[0] for ids, _ in wanted + unwanted if not self._vocabulary.decode(ids[:1])}
        return Words(wanted, unwanted, says_nothing)

    def _lattice(self, request: Choose) -> Lattice:
        """An empty wording still needs a token to be scored by."""
        encode, nothing = self._vocabulary.encode_target, (self._vocabulary.unknown,)
        paths = [[Path(tuple(encode(each.text)) or nothing, each.cost) for each in slot] for slot in request.slots]
        return Lattice(paths, self._vocabulary.eos)

    def _memory(self, request: Write) -> MemoryGuide:
        words = self._words_by_id(request.source, request.brief)
        numbers = {word: number for number, word in enumerate(dict.fromkeys(filter(None, words)))}
        retrieved = [self._retrieved(example, request.brief, numbers) for example in request.examples]
        probes = tuple(self.input(probe, request.brief).ids for probe in _word_salad(request.brief.source_lang))
        return MemoryGuide(retrieved, _numbered(words, numbers), request.example_strength, probes)

    def _retrieved(self, example: Example, brief: Brief, numbers: dict[str, int]) -> Retrieved:
        """`numbers` has the distinct words of the new sentence."""
        pair = Pair(self.input(example.source, brief).ids, self.target_ids(example.target))
        pieces = self._target_ranges(example.target)
        barred = {place for span in example.withheld for place in touched(pieces, span)}
        barred |= {len(pieces)} if example.withholds_end else set()
        words = _numbered(self._words_by_id(example.source, brief), numbers)
        return Retrieved(pair, words, tuple(sorted(barred)), example.likeness, example.precedence)

    def _find_words(self, source: str, brief: Brief) -> tuple[str | None, ...]:
        """For each of the ids that the model is given, its folded word. The prefix and the end mark have none."""
        by_character: list[str | None] = [None] * (len(source) + 1)
        for word in WORD_OR_SIGN.finditer(source):
            by_character[word.start() : word.end()] = [fold(word[0])] * len(word[0])
        given = self.input(source, brief)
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
