"""An encoder-decoder model behind the interface."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from ppnmt_cli.decoding.guide import Job
from ppnmt_cli.decoding.memory_guide import MemoryGuide
from ppnmt_cli.files.cache import Cache
from ppnmt_cli.models.adapter import Adapter
from ppnmt_cli.models.checkpoint import Checkpoint
from ppnmt_cli.models.model import Brief, Request
from ppnmt_cli.models.searched import SearchedModel
from ppnmt_cli.models.seq2seq.jobs import Seq2SeqJobMaker
from ppnmt_cli.models.seq2seq.vocabulary import Vocabulary, load_vocabulary
from ppnmt_cli.settings import Hardware

if TYPE_CHECKING:
    from ppnmt_cli.decoding.search import Finished, Watcher
    from ppnmt_cli.models.seq2seq.example_states import ExampleStates
    from ppnmt_cli.models.seq2seq.network import Seq2SeqNetwork

_MAX_TOKENS = 500
"""Of either side. Models have 512 positions."""


class Seq2SeqModel(SearchedModel):
    vocabulary: Vocabulary
    default_beam = 4

    def __init__(self, checkpoint: Checkpoint, adapter: Adapter | None, hardware: Hardware, states: Cache | None):
        """`states` keeps what the model has computed from a memory's units."""
        super().__init__(checkpoint, hardware, (checkpoint.has_alignment_head, adapter and adapter.digest))
        self.vocabulary = load_vocabulary(checkpoint, adapter.added_tokens if adapter else None)
        self._adapter, self._states = adapter, states

    @cached_property
    def _jobs(self) -> Seq2SeqJobMaker:
        return Seq2SeqJobMaker(self.vocabulary, self._checkpoint.prefix, self.default_beam)

    @cached_property
    def _network(self) -> "Seq2SeqNetwork":
        from ppnmt_cli.models.seq2seq.loading import load_network

        return load_network(self._checkpoint, self.vocabulary, self._adapter, *self._hardware)

    @cached_property
    def _example_states(self) -> "ExampleStates":
        from ppnmt_cli.models.seq2seq.example_states import ExampleStates

        return ExampleStates(self._network, self.vocabulary.eos, self.identity, self._states)

    def check_languages(self, source_lang: str, target_lang: str) -> None:
        self._checkpoint.prefix(source_lang, target_lang)

    def fits(self, source: str, target: str) -> bool:
        sizes = self.vocabulary.count_tokens(source), len(self.vocabulary.encode_target(target))
        return min(sizes) > 0 and max(sizes) <= _MAX_TOKENS

    def heeded(self, request: Request) -> object:
        brief = request.brief
        return super().heeded(replace(request, brief=Brief(brief.source_lang, brief.target_lang, styles=brief.styles)))

    def _run(self, jobs: Sequence[Job], watch: "Watcher") -> None:
        if guides := [guide for job in jobs for guide in _memory_guides(job)]:
            self._example_states.teach(guides, lambda: watch({}, 0, 0))

        def after_step(finished: "Finished", done: float, total: float) -> None:
            for number, hypotheses in finished.items():
                for each in (each for each in hypotheses[:1] if each.token_log_probs):
                    self._network.note_scores(jobs[number], each.tokens, each.token_log_probs)
                for guide in _memory_guides(jobs[number]):
                    guide.forget()
            watch(finished, done, total)

        super()._run(jobs, after_step)


def _memory_guides(job: Job) -> list[MemoryGuide]:
    return [part for part in job.guide.parts() if isinstance(part, MemoryGuide)] if job.guide else []
