"""From a checkpoint to a network on a device."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import Any

import torch
from torch import Tensor, nn

from ppnmt_cli.errors import UserError
from ppnmt_cli.models.causal.network import CausalNetwork
from ppnmt_cli.models.causal.output import OutputLayer
from ppnmt_cli.models.causal.passes import PackedPass, Pass, PlainPass
from ppnmt_cli.models.causal.planning import Plan, plan
from ppnmt_cli.models.causal.tokenizer import ChatTokenizer
from ppnmt_cli.models.causal.tree import PrefixTree
from ppnmt_cli.models.checkpoint import Checkpoint
from ppnmt_cli.models.devices import first_sentence
from ppnmt_cli.models.int8 import RotatedInt8Linear
from ppnmt_cli.models.linear import Linear, can_pack
from ppnmt_cli.models.mixed import HalvedLinear
from ppnmt_cli.models.weights import state_dict
from ppnmt_cli.settings import Hardware

_USUAL_POSITIONS = 4096
_MOST_TOKENS = 100_000
_PROBE = "The quick brown fox, 12."
_ROUNDING = {"float32": 1e-3, "bfloat16": 0.15, "int8": 0.15}
"""By how much of their spread two ways to compute the same logits may differ."""


def load_network(checkpoint: Checkpoint, tokenizer: ChatTokenizer, hardware: Hardware) -> CausalNetwork:
    if hardware.threads:
        torch.set_num_threads(hardware.threads)
    planned = plan(checkpoint.name, checkpoint.path, hardware)
    try:
        model, head = _load(checkpoint, planned)
        probe = tokenizer.encode_target(_PROBE)
        head, logits = _finished_head(model, head, probe, planned)
        passes = _fastest_pass(model, head, probe, logits, planned)
    except (RuntimeError, ValueError, TypeError, IndexError, MemoryError) as error:
        cause = f"the model cannot be loaded ({first_sentence(error)})"
        raise UserError(cause, mend="Choose another model.", file=checkpoint.path) from error
    config = model.config.get_text_config()
    # Attention in chunks is plain attention up to the first chunk's end.
    limits = [getattr(config, name, None) for name in ("max_position_embeddings", "attention_chunk_size")]
    output = OutputLayer(head, logits.shape[1], tokenizer, planned.device)
    return CausalNetwork(passes, output, min(filter(None, limits), default=_USUAL_POSITIONS))


class _Packed(nn.Module):
    """Stands in for a linear layer. The stored weight stays mapped, and is read again only if a gradient is asked."""

    def __init__(self, layer: nn.Linear, kind: type[Linear]) -> None:
        super().__init__()
        self._stored, self._kind = [layer.weight.data], kind
        self._linear = kind(layer.weight.data.float(), None if layer.bias is None else layer.bias.data.float())

    def forward(self, x: Tensor) -> Tensor:
        if x.requires_grad:
            self._linear.transposed = self._transposed
        return self._linear(x)

    @cached_property
    def _transposed(self) -> Linear:
        return self._kind(self._stored.pop().T.float())


def _load(checkpoint: Checkpoint, planned: Plan) -> tuple[Any, Callable[[Tensor], Tensor]]:
    """The model, and its output layer."""
    is_packed = planned.can_replace_layers and planned.device.type == "cpu" and can_pack()
    is_packed &= planned.precision != "bfloat16"
    stored = state_dict(checkpoint)
    # In the type that they are stored in, the weights stay mapped until each is packed.
    as_stored = max(stored.values(), key=Tensor.numel).dtype
    model, report = planned.architecture.from_pretrained(
        None,
        config=planned.config,
        state_dict=stored,
        dtype=as_stored if is_packed else getattr(torch, planned.precision),
        attn_implementation="eager",
        output_loading_info=True,
    )
    if missing := sorted(report["missing_keys"]):
        raise UserError(f"the weights lack {missing[0]}", mend="Download the model again.", file=checkpoint.path)
    model.requires_grad_(False).eval().to(planned.device)
    head, table = model.get_output_embeddings(), model.get_input_embeddings()
    if not is_packed:
        return model, lambda states: nn.functional.linear(states, head.weight, head.bias)
    kind = RotatedInt8Linear if planned.precision == "int8" else HalvedLinear
    for parent in list(model.get_decoder().modules()):
        for name, layer in list(parent.named_children()):
            if type(layer) is nn.Linear:
                setattr(parent, name, _Packed(layer, kind))
    for weight in model.get_decoder().parameters():
        if weight is not table.weight or planned.precision == "float32":
            weight.data = weight.data.float()
    table.register_forward_hook(lambda module, inputs, output: output.float())
    return model, _Packed(head, kind)


@torch.no_grad()
def _finished_head(
    model: Any, head: Callable[[Tensor], Tensor], probe: list[int], planned: Plan
) -> tuple[Callable[[Tensor], Tensor], Tensor]:
    """The output layer with the scale and the cap that the model puts on its logits, and the probe's logits."""
    raw = []

    def stand_in(states: Tensor) -> Tensor:
        raw.append(head(states))
        return raw[-1].clone()

    layer = model.get_output_embeddings()
    layer.forward = stand_in
    logits = model(input_ids=torch.tensor([probe], device=planned.device), use_cache=False).logits[0].float()
    del layer.forward
    cap = getattr(model.config.get_text_config(), "final_logit_softcapping", None)
    # Each family has its own name for the scale, so it is measured.
    scale = 1.0 if cap else float(logits.std() / raw[0].float().std())

    def finished(states: Tensor) -> Tensor:
        return (head(states).float() / cap).tanh() * cap if cap else head(states).float() * scale

    return finished, logits


def _fastest_pass(
    model: Any, head: Callable[[Tensor], Tensor], probe: list[int], logits: Tensor, planned: Plan
) -> Pass:
    """The packed pass, if it gives the model's own logits for a text that it reads in two halves."""
    if planned.has_plain_attention:
        cache_type = torch.float32 if planned.precision == "float32" else torch.bfloat16
        packed = PackedPass(model, PrefixTree(len(probe)), cache_type)
        with suppress(RuntimeError, ValueError, TypeError, AttributeError, IndexError):
            path = packed.tree.extended((), probe)
            packed.read([[path[: len(probe) // 2]]])
            packed.read([[path]])
            error = head(torch.stack([node.state for node in path])) - logits
            if error.square().mean().sqrt() < _ROUNDING[planned.precision] * logits.std():
                packed.tree.room = min(planned.cache_bytes // sum(pool[0].nbytes for pool in packed.pool), _MOST_TOKENS)
                packed.tree.clear()
                return packed
    return PlainPass(model, PrefixTree(_USUAL_POSITIONS))
