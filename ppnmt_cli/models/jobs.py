"""From a request in text to a job for the search, in token ids and guides."""

import math
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple, Protocol

from ppnmt_cli.decoding.guide import Guide, Job, Together, Tokens
from ppnmt_cli.decoding.lattice import Lattice, Path
from ppnmt_cli.decoding.requirements import Requirement, Requirements
from ppnmt_cli.decoding.revision import Leeway, Revision
from ppnmt_cli.decoding.stems import Stem, TokenTexts
from ppnmt_cli.decoding.word_guides import OpenLoop, StemBan, Words, WordSteering
from ppnmt_cli.models.model import Choose, Request, Required, Revised, Write, touched
from ppnmt_cli.segments import Range

_CONSTRAINED_BEAM, _LATTICE_BEAM = 6, 8
_REVISING_BEAM = 4
"""An ending such as that of "deine" is written before the noun that shows it to be right."""
_REMEMBERED_BAGS = 256


class Tokenizer(Protocol):
    """A translation's text to ids and back."""

    eos: int
    unknown: int

    @property
    def word_breaks(self) -> frozenset[int]:
        """The ids that end the word before them."""

    @property
    def word_openers(self) -> frozenset[int]:
        """The ids that a word may follow with no space."""

    def encode_target(self, text: str) -> list[int]:
        """At a translation's start."""

    def encode_word(self, text: str) -> list[int]:
        """After a space."""

    def encode_glued(self, text: str) -> list[int]:
        """Where no space comes before it, as after a bracket or a hyphen."""

    def target_ranges(self, text: str) -> list[Range]:
        """Where each of `encode_target`'s ids lies."""

    def decode(self, ids: Iterable[int]) -> str: ...


class Input(NamedTuple):
    """All that the network is given for a sentence."""

    ids: Tokens
    content: slice
    """Where the sentence itself lies among them."""
    pieces: Sequence[Range]
    """Where each of those ids lies in the sentence."""


class JobMaker(ABC):
    def __init__(self, tokenizer: Tokenizer, default_beam: int) -> None:
        self.tokenizer, self._default_beam = tokenizer, default_beam
        self._bag = lru_cache(_REMEMBERED_BAGS)(self._tokenise_bag)

    @abstractmethod
    def input(self, request: Request) -> Input: ...

    def job(self, request: Request) -> Job:
        ids = self.input(request).ids
        if isinstance(request, Write):
            return self._search(request, ids)
        if isinstance(request, Choose):
            lattice = self._lattice(request)
            return Job(ids, _LATTICE_BEAM, lattice, lattice.opening, settings=request.settings)
        return Job(ids, prefix=self.target_ids(request.target))

    def target_ids(self, text: str) -> Tokens:
        return (*self.tokenizer.encode_target(text), self.tokenizer.eos)

    def _search(self, request: Write, ids: Tokens) -> Job:
        settings, guides = request.settings, list(self._guides(request))
        opening, stem = self._typed(request)
        guides += stem
        beam = max(settings.beam or self._default_beam, request.count, _CONSTRAINED_BEAM if request.required else 1)
        beam = max(beam, _REVISING_BEAM if request.revised else 1)
        warmup = settings.perturbation.warmup if request.steering else 0
        guide = Together(*guides) if len(guides) > 1 else next(iter(guides), None)
        return Job(ids, beam, guide, opening, request.count, warmup, settings, reach=request.reach)

    def _typed(self, request: Write) -> tuple[Tokens, list[Guide]]:
        """A stem with a letter that is no token of its own can only be forced as it stands."""
        encode = self.tokenizer.encode_target
        if not request.stem or not self._token_texts.can_spell(request.stem):
            return tuple(encode(request.opening + request.stem)), []
        opening = tuple(encode(request.opening))
        # Some vocabularies begin a text with a space.
        lead = "" if opening or not self._token_texts.texts[encode("a")[0]].startswith(" ") else " "
        return opening, [Stem(lead + request.stem, len(opening), self._token_texts)]

    @cached_property
    def _token_texts(self) -> TokenTexts:
        """Each token is decoded between two others, since a decoder trims spaces."""
        tokenizer = self.tokenizer
        edge = tokenizer.encode_glued("a")[-1]
        width = len(tokenizer.decode([edge]))
        ids = range(max(*tokenizer.word_breaks, *tokenizer.word_openers) + 1)
        return TokenTexts({each: tokenizer.decode([edge, each, edge])[width:-width] for each in ids})

    def _guides(self, request: Write) -> Iterator[Guide]:
        edges = self.tokenizer.word_breaks, self.tokenizer.word_openers
        for weights, force, shift, is_open_loop in request.steering:
            bag = self._bag(weights)
            yield OpenLoop(bag, force) if is_open_loop else WordSteering(bag, *edges, force, shift)
        banned = self._spellings(request.banned.words)
        if banned and request.banned.with_endings:
            yield StemBan(banned)
        elif banned:
            yield WordSteering(Words((), [(ids, math.inf) for ids in banned]), *edges)
        if request.revised:
            yield self._revision(request.revised)
        if request.required:
            given = self.input(request)
            requirements = [self._requirement(each, given) for each in request.required]
            yield Requirements(requirements, given.content, *edges, self.tokenizer.eos)

    def _revision(self, revised: Revised) -> Revision:
        tokenizer, text = self.tokenizer, revised.text
        pieces = tokenizer.target_ranges(text)
        free = frozenset(place for span in (*revised.loose, *revised.inflected) for place in touched(pieces, span))
        stems = {
            place: [ids[0] for ids in self._spellings([text[start:stop] for stop in range(start + 2, end)])]
            for start, end in revised.inflected
            for place in touched(pieces, (start, end))[:1]
        }

        def begins_alike(place: int, token: int) -> bool:
            return place < len(pieces) and _initial(tokenizer.decode([token])) in (
                "",
                _initial(text[pieces[place][0] :]),
            )

        return Revision(self.target_ids(text), Leeway(free, stems, begins_alike), revised.cost, tokenizer.word_breaks)

    def _requirement(self, required: Required, given: Input) -> Requirement:
        """An ending is the model's to add. A wording counts only where it is tokenised otherwise than its stem."""
        spellings = self._spellings(required.wordings)
        stems = tuple(ids for ids in spellings if not any(ids[:end] in spellings for end in range(1, len(ids))))
        positions = touched(given.pieces, required.span) if required.span else ()
        return Requirement(stems, tuple(given.content.start + at for at in positions), required.is_literal)

    def _spellings(self, words: Sequence[str]) -> tuple[Tokens, ...]:
        """The words' ids after a space, and after a quotation mark or hyphen."""
        encoders = self.tokenizer.encode_word, self.tokenizer.encode_glued
        encoded = (tuple(encode(word)) for word in words for encode in encoders)
        return tuple(dict.fromkeys(filter(None, encoded)))

    def _tokenise_bag(self, weights: tuple[tuple[str, float], ...]) -> Words:
        wanted: list[tuple[Tokens, float]] = []
        unwanted: list[tuple[Tokens, float]] = []
        for text, weight in weights:
            spellings = tuple(self.tokenizer.encode_word(text)), tuple(self.tokenizer.encode_target(text))
            for ids in dict.fromkeys(filter(None, spellings)) if abs(weight) > 0 else ():
                (wanted if weight > 0 else unwanted).append((ids, abs(weight)))
        says_nothing = {ids[0] for ids, _ in wanted + unwanted if not self.tokenizer.decode(ids[:1])}
        return Words(wanted, unwanted, says_nothing)

    def _lattice(self, request: Choose) -> Lattice:
        """An empty wording still needs a token to be scored by."""
        tokenizer, paths = self.tokenizer, []
        for place, slot in enumerate(request.slots):
            encode = tokenizer.encode_word if place else tokenizer.encode_target
            paths.append([Path(tuple(encode(each.text)) or (tokenizer.unknown,), each.cost) for each in slot])
        return Lattice(paths, self.tokenizer.eos)


def _initial(text: str) -> str:
    """Without its case and accent, which another form of the word may change."""
    return unicodedata.normalize("NFD", text.lstrip().casefold())[:1]
