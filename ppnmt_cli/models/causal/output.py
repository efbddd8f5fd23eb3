"""The output layer, with what a translation may hold and where it ends."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor

from ppnmt_cli.models.causal.tokenizer import ChatTokenizer

_NEVER = -1e9


class OutputLayer:
    """The search knows one end token. It gets the probability of all the others, and of a line break: a sentence has
    none, so what follows one is a remark. After a colon a line may break, since that may have been a preamble."""

    def __init__(self, head: Callable[[Tensor], Tensor], size: int, tokenizer: ChatTokenizer, device: torch.device):
        self._head, self._eos, self._lead_ins = head, tokenizer.eos, tokenizer.lead_ins
        self._ends, self._line_breaks, self._banned = (
            torch.tensor([index for index in sorted(ids) if index < size], dtype=torch.long, device=device)
            for ids in (tokenizer.ends, tokenizer.line_breaks, tokenizer.never_written(size))
        )

    def logits(self, states: Tensor, last_tokens: Sequence[int]) -> Tensor:
        """[R, D] -> [R, V]"""
        logits = self._head(states).float()
        may_break = torch.tensor([token in self._lead_ins for token in last_tokens], device=logits.device)[:, None]
        breaks = logits[:, self._line_breaks]
        end = torch.cat([logits[:, self._ends], breaks.masked_fill(may_break, _NEVER)], 1).logsumexp(1)
        logits = logits.index_fill(1, self._banned, _NEVER)
        logits[:, self._line_breaks] = breaks.masked_fill(~may_break, _NEVER)
        logits[:, self._eos] = end
        return logits
