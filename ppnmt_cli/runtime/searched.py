"""A model that runs in this process, under the one search. It loads, with torch, only for the first request."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from ppnmt_cli.decoding.guide import Hypothesis, Job
from ppnmt_cli.decoding.memory_guide import MemoryGuide
from ppnmt_cli.errors import UserError
from ppnmt_cli.files.cache import Cache
from ppnmt_cli.files.stamps import code_version
from ppnmt_cli.models.adapter import Adapter
from ppnmt_cli.models.checkpoint import Checkpoint
from ppnmt_cli.models.model import (
    Align,
    Alignment,
    Answer,
    Brief,
    Choose,
    Listener,
    Model,
    Request,
    Score,
    Scores,
    Write,
    Written,
)
from ppnmt_cli.models.vocabulary import Vocabulary, load_vocabulary
from ppnmt_cli.runtime.jobs import JobMaker
from ppnmt_cli.settings import PRECISIONS, Decoding

if TYPE_CHECKING:
    from ppnmt_cli.decoding.search import Finished, Search
    from ppnmt_cli.runtime.example_states import ExampleStates

_MAX_TOKENS = 500
"""Of either side. Models have 512 positions."""


class Hardware(NamedTuple):
    device: str = "auto"
    threads: int | None = None
    precision: str = "float32"


class SearchedModel(Model):
    can_score = can_align = can_steer = True
    vocabulary: Vocabulary

    def __init__(
        self,
        checkpoint: Checkpoint,
        adapter: Adapter | None = None,
        hardware: Hardware = Hardware(),  # noqa: B008
        states: Cache | None = None,
    ) -> None:
        """`states` keeps what the model has computed from a memory's units."""
        if hardware.precision not in PRECISIONS:
            raise UserError(f"there is no precision '{hardware.precision}'", mend=f"Use {' or '.join(PRECISIONS)}.")
        self.name, self.files = checkpoint.name, sorted(file for file in checkpoint.path.glob("*") if file.is_file())
        self.vocabulary = load_vocabulary(checkpoint, adapter.added_tokens if adapter else None)
        self._checkpoint, self._adapter, self._hardware, self._states = checkpoint, adapter, hardware, states
        self._jobs = JobMaker(self.vocabulary, checkpoint.prefix)
        weights = checkpoint.fingerprint, checkpoint.config, checkpoint.has_alignment_head, adapter and adapter.digest
        self.identity = repr((code_version(), weights, hardware.precision))

    @cached_property
    def _search(self) -> "Search":
        from ppnmt_cli.decoding.search import Search
        from ppnmt_cli.models.loading import load_network

        network = load_network(self._checkpoint, self.vocabulary, self._adapter, *self._hardware)
        return Search(network, self.vocabulary.eos, is_frugal=self._hardware.precision == "int8")

    @cached_property
    def _example_states(self) -> "ExampleStates":
        from ppnmt_cli.runtime.example_states import ExampleStates

        return ExampleStates(self._search.network, self.vocabulary.eos, self.identity, self._states)

    def check_languages(self, source_lang: str, target_lang: str) -> None:
        self._checkpoint.prefix(source_lang, target_lang)

    def fits(self, source: str, target: str) -> bool:
        sizes = self.vocabulary.count_tokens(source), len(self.vocabulary.encode_target(target))
        return min(sizes) > 0 and max(sizes) <= _MAX_TOKENS

    def heeded(self, request: Request) -> object:
        """Profiles share their unguided results, since only a guide brings perturbation into play."""
        request = replace(request, brief=Brief(request.brief.source_lang, request.brief.target_lang))
        if isinstance(request, Write) and not (request.steering or request.required or request.banned.words):
            own = request.settings
            return replace(request, settings=Decoding(own.beam, own.beam_margin, own.length_penalty))
        return request

    def prepare_for_single_sentences(self) -> None:
        self._search.network.expect_few_rows()

    def forget(self) -> None:
        if "_search" in vars(self):
            self._search.forget()

    def answer(self, requests: Sequence[Request], listener: Listener) -> None:
        # One pass both scores and aligns.
        distinct = (
            Score(each.source, each.target, each.brief) if isinstance(each, Align) else each for each in requests
        )
        asked = list(dict.fromkeys(distinct))
        jobs = list(map(self._jobs.job, asked))
        if guides := [guide for job in jobs for guide in _memory_guides(job)]:
            self._example_states.teach(guides, lambda: listener.worked(0, 0))

        def after_step(finished: "Finished", done: float, total: float) -> None:
            for number, hypotheses in finished.items():
                for request, answer in self._answers(asked[number], hypotheses):
                    listener.answered(request, answer)
                for guide in _memory_guides(jobs[number]):
                    guide.forget()
            listener.worked(done, total)

        self._search.run(jobs, after_step)

    def _answers(self, request: Request, hypotheses: list[Hypothesis]) -> Iterator[tuple[Request, Answer]]:
        if isinstance(request, Choose):
            chosen = hypotheses[0].state.chosen[: len(request.slots)] if hypotheses else ()
            yield request, (*chosen, *[0] * (len(request.slots) - len(chosen)))
        elif isinstance(request, Write):
            eos = self.vocabulary.eos
            written = [
                Written(self.vocabulary.decode(each.tokens), each.log_prob, each.tokens[-1] == eos)
                for each in hypotheses
            ]
            yield request, sorted(written, key=lambda each: not each.is_finished)
            # The checks will ask what the model makes of it, and the search has just seen that.
            for (text, _, _), seen in zip(written[: request.count], hypotheses, strict=False):
                if seen.token_log_probs and seen.tokens == self._jobs.target_ids(text):
                    yield from self._reading(request.source, text, request.brief, seen)
        else:
            yield from self._reading(request.source, request.target, request.brief, hypotheses[0])

    def _reading(self, source: str, target: str, brief: Brief, seen: Hypothesis) -> Iterator[tuple[Request, Answer]]:
        """Attention that rests on the prefix or the end mark says nothing, so it is left out."""
        *log_probs, end = seen.token_log_probs
        given, pieces = self._jobs.input(source, brief), self.vocabulary.target_ranges(target)[: len(log_probs)]
        yield Score(source, target, brief), Scores(pieces, log_probs, end)
        shares = [step[given.content].tolist() for step in seen.attention[: len(pieces)]]
        yield Align(source, target, brief), Alignment(given.pieces, pieces, shares)


def _memory_guides(job: Job) -> list[MemoryGuide]:
    return [part for part in job.guide.parts() if isinstance(part, MemoryGuide)] if job.guide else []
