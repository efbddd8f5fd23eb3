"""A decoder-only model behind the interface. It loads, with transformers, only for the first request."""

import json
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from ppnmt_cli.decoding.guide import Job, Tokens
from ppnmt_cli.errors import ModelError, UserError
from ppnmt_cli.files.cache import Cache
from ppnmt_cli.files.stamps import digest
from ppnmt_cli.models.answers import clean_answer
from ppnmt_cli.models.checkpoint import Checkpoint
from ppnmt_cli.models.model import Request, Write
from ppnmt_cli.models.searched import SearchedModel
from ppnmt_cli.models.stock import check_listed_languages
from ppnmt_cli.segments import Message
from ppnmt_cli.settings import Hardware

if TYPE_CHECKING:
    from ppnmt_cli.decoding.search import Watcher
    from ppnmt_cli.models.causal.jobs import PromptJobMaker
    from ppnmt_cli.models.causal.network import CausalNetwork

_SETTINGS = "chat_template.*", "*_config.json"
_MAX_BYTES = 4000
"""Of a pair that is scored."""


class CausalModel(SearchedModel):
    is_prompted = True
    default_beam = 1

    def __init__(self, checkpoint: Checkpoint, hardware: Hardware, states: Cache | None) -> None:
        """`states` keeps which of its heads align words."""
        # The name chooses the prompt, and the small files hold the chat template and the end tokens.
        small = [file.read_bytes() for name in _SETTINGS for file in sorted(checkpoint.path.glob(name))]
        super().__init__(checkpoint, hardware, (checkpoint.name, digest(small), hardware.device))
        self._states = states

    @cached_property
    def _jobs(self) -> "PromptJobMaker":
        from ppnmt_cli.models.causal.jobs import PromptJobMaker

        return PromptJobMaker(self._checkpoint, self.default_beam)

    @cached_property
    def _network(self) -> "CausalNetwork":
        from ppnmt_cli.models.causal.alignment_heads import find_alignment_heads
        from ppnmt_cli.models.causal.loading import load_network

        network = load_network(self._checkpoint, self._jobs.tokenizer, self._hardware)
        key = digest((self.identity, "alignment heads"))
        stored = self._states.get([key]).get(key) if self._states else None
        heads = dict(json.loads(stored)) if stored else find_alignment_heads(network, self._jobs)
        if self._states and not stored:
            self._states.put({key: json.dumps(list(heads.items())).encode()})
        network.passes.heads = heads
        return network

    def check_languages(self, source_lang: str, target_lang: str) -> None:
        check_listed_languages(self.name, source_lang, target_lang)

    def messages(self, request: Request) -> Sequence[Message]:
        return self._jobs.prompt(request).messages

    def fits(self, source: str, target: str) -> bool:
        return bool(source and target) and len((source + target).encode()) <= _MAX_BYTES

    def _run(self, jobs: Sequence[Job], watch: "Watcher") -> None:
        """A prompt is never cut, nor left less room than its answer will probably take."""
        needed, room = max(len(job.source) + job.max_length // 2 for job in jobs), self._network.max_positions
        if needed >= room:
            cause = f"a prompt and its answer need {needed:,} tokens, and {self.name} has room for {room:,}"
            raise UserError(cause, mend="Shorten the brief, lower --context, or choose another model.")
        from torch import OutOfMemoryError

        try:
            super()._run(jobs, watch)
        except OutOfMemoryError as error:
            mend = "Close other programs that use it, or give --device cpu."
            raise ModelError("the graphics card ran out of memory", mend=mend) from error

    def _text(self, request: Write, tokens: Tokens) -> str:
        return clean_answer(super()._text(request, tokens), request.source, request.brief)
