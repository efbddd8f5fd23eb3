"""One sentence's dealings with the model, in text: write it, write it under constraints, score a wording."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from ppnmt_cli.decoding.guide import Guide, Job, Together, Tokens
from ppnmt_cli.decoding.requirements import Requirement, Requirements
from ppnmt_cli.decoding.word_guides import Words
from ppnmt_cli.glossary.inject import strip_annotations
from ppnmt_cli.models.vocabulary import WORD_START, Vocabulary
from ppnmt_cli.protect.prepare import Preparer
from ppnmt_cli.protect.restore import Sentence
from ppnmt_cli.runtime.tasks import Decoded, Task
from ppnmt_cli.segments import Range
from ppnmt_cli.settings import Decoding

_CONSTRAINED_BEAM = 6


@dataclass(frozen=True)
class Model:
    """What every sentence of a run shares."""

    vocabulary: Vocabulary
    preparer: Preparer
    prefix: str
    settings: Decoding

    def source_ids(self, source: str) -> Tokens:
        return self.vocabulary.encode_input(self.prefix + source)


@dataclass(frozen=True)
class Draft:
    text: str
    """With masks still in place."""
    source: str
    """What the model was given, with any terms that were injected."""
    log_prob: float
    is_finished: bool = True


@dataclass(frozen=True)
class Writer:
    model: Model
    sentence: Sentence
    known_words: tuple[str, ...] = ()
    """Spellings to prefer where the model cannot write a letter."""
    standing_guide: Guide | None = None
    warmup: int = 0
    past: Callable[[str], Guide | None] = lambda source: None
    """The memory's guide for a source. It steers what is written, and never a score."""

    def write(
        self, source: str, *guides: Guide, required: Sequence[Requirement] = (), prefix: str = "", count: int = 1
    ) -> Task[list[Draft]]:
        """The model's translations of `source`, best first. Constraints may leave none."""
        vocabulary, ids = self.model.vocabulary, self.source_ids(source)
        beam = max(self.model.settings.beam, count)
        if required:
            edges = vocabulary.word_breaks, vocabulary.word_openers, vocabulary.eos
            guides = (*guides, Requirements(required, self.content(source), *edges))
            beam = max(beam, _CONSTRAINED_BEAM)
        guides = (*guides, self.standing_guide) if self.standing_guide else guides
        warmup = self.warmup if guides else 0
        past = self.past(source)
        guides = (*guides, past) if past else guides
        guide = Together(*guides) if len(guides) > 1 else next(iter(guides), None)
        start = tuple(vocabulary.encode_target(prefix))
        job = Job(ids, beam, guide, start, bool(required or past), count, warmup, self.model.settings)
        (results,) = yield [job]
        return [
            Draft(self._text(result.tokens), source, result.log_prob, result.tokens[-1] == vocabulary.eos)
            for result in sorted(results, key=lambda result: result.tokens[-1] != vocabulary.eos)
        ]

    def score(self, source: str, text: str) -> Task[float]:
        return (yield from self.force(source, text)).log_prob

    def force(self, source: str, text: str, align: bool = False) -> Task[Decoded]:
        return force(self.model.vocabulary, self.source_ids(source), text, align)

    def source_ids(self, source: str) -> Tokens:
        return self.model.source_ids(source)

    def content(self, source: str) -> slice:
        """Where the sentence itself lies among its ids."""
        end = len(self.source_ids(source)) - 1
        return slice(end - len(self.model.vocabulary.encode_source(source)), end)

    def positions(self, source: str, span: Range) -> tuple[int, ...]:
        """Which of the source's ids cover `span`."""
        ranges = piece_ranges(self.model.vocabulary.source_pieces(source), source)
        first = self.content(source).start
        return tuple(first + index for index, (start, end) in enumerate(ranges) if start < span[1] and span[0] < end)

    def spellings(self, *words: str) -> tuple[Tokens, ...]:
        """The words' ids after a space, and after a quotation mark or hyphen."""
        encoders = self.model.vocabulary.encode_target, self.model.vocabulary.encode_glued
        encoded = (tuple(encode(word)) for word in words for encode in encoders)
        return tuple(dict.fromkeys(filter(None, encoded)))

    def masks_missing(self, text: str) -> int:
        required = self.sentence.required
        return sum(abs(text.count(literal) - required.count(literal)) for literal in set(required))

    def mask_requirements(self, source: str) -> list[Requirement]:
        requirements, done = [], dict.fromkeys(self.sentence.required, 0)
        for literal in self.sentence.required:
            start = source.find(literal, done[literal])
            done[literal] = start + len(literal)
            positions = self.positions(source, (start, done[literal])) if start >= 0 else ()
            requirements.append(Requirement(self.spellings(literal), positions, literal=True))
        return requirements

    def _text(self, tokens: Tokens) -> str:
        text = self.model.vocabulary.decode(tokens)
        text = text if "def>" in self.sentence.text else strip_annotations(text)
        return self.model.preparer.restore_letters(text, self.sentence, self.known_words)


def force(vocabulary: Vocabulary, source: Tokens, text: str, align: bool = False) -> Task[Decoded]:
    """The model's view of a finished translation."""
    ((result,),) = yield [Job(source, prefix=(*vocabulary.encode_target(text), vocabulary.eos), align=align)]
    return result


@lru_cache(maxsize=256)
def tokenised(weights: tuple[tuple[str, float], ...], vocabulary: Vocabulary) -> Words:
    """Words with their signed weights, as the search steers by them."""
    wanted: list[tuple[Tokens, float]] = []
    unwanted: list[tuple[Tokens, float]] = []
    for text, weight in weights:
        if (ids := tuple(vocabulary.encode_target(text))) and abs(weight) > 0:
            (wanted if weight > 0 else unwanted).append((ids, abs(weight)))
    says_nothing = {ids[0] for ids, _ in wanted + unwanted if not vocabulary.decode(ids[:1])}
    return Words(wanted, unwanted, says_nothing)


def is_of_like_length(new: Draft, old: Draft) -> bool:
    """Another wording of a sentence that is much shorter or longer has dropped or doubled something."""
    return 0.8 * (len(old.text) - 8) <= len(new.text) <= 1.3 * (len(old.text) + 8)


def piece_ranges(pieces: Sequence[str], text: str) -> list[Range]:
    """Where each of a tokenizer's pieces lies in `text`. One that normalisation changed takes what is left over."""
    starts, cursor = [], 0
    for piece in pieces:
        letters = piece.replace(WORD_START, "")
        cursor += text.startswith(" ", cursor)
        found = text.find(letters, cursor, cursor + len(letters) + 8)
        starts.append(max(found, cursor))
        cursor = found + len(letters) if found >= 0 else cursor
    spans = pairwise([*starts, len(text)])
    return [(start, max(start + 1, start + len(text[start:end].rstrip()))) for start, end in spans]
