"""One sentence's dealings with the model: write it, write it under constraints, choose among wordings."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ppnmt_cli.edits import Wording
from ppnmt_cli.glossary.inject import strip_annotations
from ppnmt_cli.models.model import Banned, Brief, Choose, Example, Model, Required, Revised, Steering, Write
from ppnmt_cli.pipeline.scorer import Scorer
from ppnmt_cli.protect.prepare import Preparer
from ppnmt_cli.protect.restore import Sentence
from ppnmt_cli.runtime.tasks import Task
from ppnmt_cli.segments import Cause, Finding, Message
from ppnmt_cli.settings import Decoding

Examples = Callable[[str], Sequence[Example]]
"""Gives the memory's examples for a source. They steer what is written, and never a score."""


@dataclass(frozen=True)
class Draft:
    text: str
    """With masks still in place."""
    source: str
    """What the model was given, with any terms that were injected."""
    log_prob: float
    is_finished: bool = True
    prompt: tuple[Message, ...] = field(default=(), compare=False)
    findings: tuple[Finding, ...] = ()
    """Doubts about the edits that were made to it."""
    causes: tuple[Cause, ...] = field(default=(), compare=False)
    """The styles that it was written under."""


class Typed(NamedTuple):
    """What a translator has settled of a sentence."""

    opening: str = ""
    """It may end in the middle of a word."""
    avoided: tuple[str, ...] = ()
    """Words for which another is sought."""
    reach: int = 0
    """As a `Write`'s."""

    def bind(self, request: Write) -> Write:
        if self.avoided:
            # A whole word is refused only once it has ended, and a narrow beam then has no other left.
            request = replace(request, banned=Banned((*request.banned.words, *self.avoided), with_endings=True))
        if request.opening.startswith(self.opening):
            return request
        words, space, stem = self.opening.rpartition(" ")
        return replace(request, opening=words, stem=space + stem, reach=self.reach)


@dataclass(frozen=True)
class Setup:
    """What every sentence of a run shares."""

    model: Model
    brief: Brief
    preparer: Preparer
    settings: Decoding
    example_strength: float = 1.0
    typed: Typed = Typed()  # noqa: RUF009

    def writer(
        self, sentence: Sentence, known_words: tuple[str, ...] = (), examples: Examples | None = None
    ) -> "Writer":
        return Writer(self.model, self.brief, self, sentence, known_words, examples)


@dataclass(frozen=True)
class Writer(Scorer):
    setup: Setup
    sentence: Sentence
    known_words: tuple[str, ...] = ()
    """Spellings to prefer where the model cannot write a letter."""
    examples: Examples | None = None
    steering: tuple[Steering, ...] = ()
    """What steers every search of this sentence."""

    def write(
        self,
        source: str,
        *steering: Steering,
        required: Sequence[Required] = (),
        banned: Banned = Banned(),  # noqa: B008
        opening: str = "",
        count: int = 1,
        revised: Revised | None = None,
    ) -> Task[list[Draft]]:
        """The model's translations of `source`, best first. Constraints may leave none."""
        examples = tuple(self.examples(source)) if self.examples else ()
        request = Write(
            source,
            self.brief,
            self.setup.settings,
            count,
            opening,
            tuple(required),
            banned,
            (*steering, *self.steering),
            examples,
            self.setup.example_strength if examples else 1.0,
            revised,
        )
        typed = self.setup.typed
        (results,) = yield [typed.bind(request)]
        if typed.avoided and not results:  # There is no other word, and the passes need a draft.
            (results,) = yield [typed._replace(avoided=()).bind(request)]
        prompt = tuple(self.model.messages(request))
        return [Draft(self._restored(each.text), source, each.log_prob, each.is_finished, prompt) for each in results]

    def choose(self, source: str, slots: Sequence[Sequence[Wording]]) -> Task[Sequence[int]]:
        """The index of one wording for each slot. A model that cannot score takes the cheapest."""
        if not self.model.can_score or all(len(slot) == 1 for slot in slots):
            return [min(range(len(slot)), key=lambda index: slot[index].cost) for slot in slots]
        (chosen,) = yield [Choose(source, tuple(map(tuple, slots)), self.brief, self.setup.settings)]
        return chosen

    def masks_missing(self, text: str) -> int:
        required = self.sentence.required
        return sum(abs(text.count(literal) - required.count(literal)) for literal in set(required))

    def mask_requirements(self, source: str) -> list[Required]:
        requirements, done = [], dict.fromkeys(self.sentence.required, 0)
        for literal in self.sentence.required:
            start = source.find(literal, done[literal])
            done[literal] = start + len(literal)
            requirements.append(Required((literal,), (start, done[literal]) if start >= 0 else None, is_literal=True))
        return requirements

    def _restored(self, text: str) -> str:
        text = text if "def>" in self.sentence.text else strip_annotations(text)
        return self.setup.preparer.restore_letters(text, self.sentence, self.known_words)
