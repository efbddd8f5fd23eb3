"""A model that runs in this process, under the one search. It loads, with torch, only for the first request."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from ppnmt_cli.decoding.guide import Hypothesis, Job, Tokens
from ppnmt_cli.errors import UserError
from ppnmt_cli.files.cache import Cache
from ppnmt_cli.files.stamps import code_version
from ppnmt_cli.models.checkpoint import Checkpoint
from ppnmt_cli.models.jobs import JobMaker
from ppnmt_cli.models.model import (
    Align,
    Alignment,
    Answer,
    Brief,
    Choose,
    Classify,
    Listener,
    Model,
    Request,
    Score,
    Scores,
    Style,
    Write,
    Written,
)
from ppnmt_cli.settings import PRECISIONS, Decoding, Hardware

if TYPE_CHECKING:
    from ppnmt_cli.decoding.network import Network
    from ppnmt_cli.decoding.search import Finished, Watcher
    from ppnmt_cli.models.styles.store import StyleStore


class SearchedModel(Model):
    can_score = can_align = can_steer = can_learn = True
    _states: Cache | None
    """None under --no-cache."""

    def __init__(self, checkpoint: Checkpoint, hardware: Hardware, changes: object = None) -> None:
        """`changes` tells it from other models that have these weights."""
        if hardware.precision not in PRECISIONS:
            raise UserError(f"there is no precision '{hardware.precision}'", mend=f"Use {' or '.join(PRECISIONS)}.")
        self.name, self.files = checkpoint.name, sorted(file for file in checkpoint.path.glob("*") if file.is_file())
        self._checkpoint, self._hardware = checkpoint, hardware
        self.identity = repr((code_version(), checkpoint.fingerprint, checkpoint.config, changes, hardware.precision))

    @cached_property
    @abstractmethod
    def _jobs(self) -> JobMaker: ...

    @cached_property
    @abstractmethod
    def _network(self) -> "Network": ...

    def heeded(self, request: Request) -> object:
        """Profiles share their unguided results, since only a guide brings perturbation into play."""
        if isinstance(request, Write) and not (request.steering or request.required or request.banned.words):
            own = request.settings
            return replace(request, settings=Decoding(own.beam, own.beam_margin, own.length_penalty))
        return request

    @cached_property
    def _styles(self) -> "StyleStore":
        from ppnmt_cli.models.styles.store import StyleStore

        return StyleStore(self._network, self._jobs, self.identity, uses_cache=self._states is not None)

    def learn(self, style: Style, brief: Brief, progress: Callable[[float], None]) -> None:
        self._styles.learn(style, brief, progress)

    def load(self) -> None:
        self._network  # noqa: B018

    def forget(self) -> None:
        if "_network" in vars(self):
            self._network.forget()

    def answer(self, requests: Sequence[Request], listener: Listener) -> None:
        # One pass both scores and aligns.
        distinct = (
            Score(each.source, each.target, each.brief) if isinstance(each, Align) else each for each in requests
        )
        asked = [each for each in dict.fromkeys(distinct) if not isinstance(each, Classify)]
        if to_classify := [each for each in requests if isinstance(each, Classify)]:
            for request, scores in self._styles.classify(to_classify):
                listener.answered(request, scores)
                listener.worked(0, 0)

        def after_step(finished: "Finished", done: float, total: float) -> None:
            for number, hypotheses in finished.items():
                for request, answer in self._answers(asked[number], hypotheses):
                    listener.answered(request, answer)
            listener.worked(done, total)

        if asked:
            self._run(list(map(self._job, asked)), after_step)

    def _job(self, request: Request) -> Job:
        job = self._jobs.job(request)
        return replace(job, shift=self._styles.shift(request.brief)) if request.brief.styles else job

    def _run(self, jobs: Sequence[Job], watch: "Watcher") -> None:
        from ppnmt_cli.decoding.search import Search

        Search(self._network, self._jobs.tokenizer.eos).run(jobs, watch)

    def _answers(self, request: Request, hypotheses: list[Hypothesis]) -> Iterator[tuple[Request, Answer]]:
        if isinstance(request, Choose):
            chosen = hypotheses[0].state.chosen[: len(request.slots)] if hypotheses else ()
            yield request, (*chosen, *[0] * (len(request.slots) - len(chosen)))
        elif isinstance(request, Write):
            eos = self._jobs.tokenizer.eos
            written = [
                Written(self._text(request, each.tokens), each.log_prob, each.tokens[-1] == eos) for each in hypotheses
            ]
            yield request, sorted(written, key=lambda each: not each.is_finished)
            # The checks will ask what the model makes of it, and the search has just seen that.
            if self.is_prompted and request.examples:
                return  # They are in its prompt, and in no score's.
            for (text, _, _), seen in zip(written[: request.count], hypotheses, strict=False):
                if seen.token_log_probs and seen.tokens == self._jobs.target_ids(text):
                    yield from self._reading(request, text, seen)
        else:
            yield from self._reading(request, request.target, hypotheses[0])

    def _text(self, request: Write, tokens: Tokens) -> str:
        return self._jobs.tokenizer.decode(tokens)

    def _reading(self, request: Request, target: str, seen: Hypothesis) -> Iterator[tuple[Request, Answer]]:
        """Attention that rests on the prefix or the end mark says nothing, so it is left out."""
        *log_probs, end = seen.token_log_probs
        given, pieces = self._jobs.input(request), self._jobs.tokenizer.target_ranges(target)[: len(log_probs)]
        yield Score(request.source, target, request.brief), Scores(pieces, log_probs, end)
        shares = [step[given.content].tolist() for step in seen.attention[: len(pieces)]]
        yield Align(request.source, target, request.brief), Alignment(given.pieces, pieces, shares)
