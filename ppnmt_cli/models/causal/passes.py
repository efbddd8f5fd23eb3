"""Two ways to have transformers run a model over the unread nodes of some paths.

`PackedPass` lays the tokens of all paths in one row and keeps their keys and values itself, through transformers'
attention interface. `PlainPass` serves the models that cannot be run so, such as those with recurrent layers.

Shapes: N tokens of a pass, S sentences, W new tokens of a sentence, L tokens that those attend to, H heads,
G key-value heads, K head size, D width.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from copy import deepcopy
from functools import cached_property, partial
from itertools import count
from typing import Any, NamedTuple

import numpy as np
import torch
import transformers
from torch import Tensor
from torch.nn import functional

from ppnmt_cli.decoding.guide import Shift
from ppnmt_cli.models.causal.tree import Node, Path, PrefixTree, first_unread

Heads = Mapping[int, Sequence[int]]
"""Some attention heads, by layer."""

_ATTENTION = "ppnmt"
_TOKENS_AT_ONCE = 512
_GATHERED_ON_CPU, _GATHERED_ON_GPU = 2**20, 2**26
"""How many numbers of a layer's keys and values are copied together. A processor's cache should hold the copy."""
_KEPT_CACHES = 32
_CACHE_NAMES = "cache", "past_key_values", "cache_params", "state"
"""The newest first."""


class Pass(ABC):
    depth = 0
    """How many layers' keys and values can be changed."""
    heads: Heads | None = None
    """Those whose attention the nodes keep. None is all."""

    def __init__(self, model: Any, tree: PrefixTree) -> None:
        self.model, self.tree = model, tree
        self.device: torch.device = model.get_input_embeddings().weight.device
        self._head_counts: dict[int, int] = {}

    def every_head(self) -> list[tuple[int, int]]:
        """By layer and number, once a pass has run."""
        return [(layer, head) for layer, count in sorted(self._head_counts.items()) for head in range(count)]

    @abstractmethod
    def read(self, sentences: Sequence[Sequence[Path]]) -> None:
        """Fill in the unread nodes. A sentence's paths have their prompt in common."""

    @abstractmethod
    def rehearse(self, prompts: Sequence[Path], answers: Sequence[Sequence[Node]]) -> Tensor:
        """The states of the answers' loose nodes, [N, D], none of which is kept. Gradients reach their shift."""

    @cached_property
    def layers(self) -> Sequence[torch.nn.Module]:
        """The decoder's. Their list is the outermost that has as many as the configuration says."""
        size = self.model.config.get_text_config().num_hidden_layers
        lists = [each for each in self.model.get_decoder().modules() if isinstance(each, torch.nn.ModuleList)]
        return list(next((each for each in lists if len(each) == size), lists[0]))

    def _forward(self, nodes: Sequence[Node], **arguments: Any) -> tuple[Tensor, Any]:
        """What the output layer would be given, [N, D], and the model's output. That layer is left no work."""
        states = []

        def take(head: Any, inputs: tuple[Tensor, ...]) -> Tensor:
            states.append(inputs[0][0])
            return inputs[0][:, :0].to(head.weight.dtype)

        shifts = dict.fromkeys(node.shift for node in nodes if node.shift)
        places = {shift: [at for at, node in enumerate(nodes) if node.shift is shift] for shift in shifts}
        with self.model.get_output_embeddings().register_forward_pre_hook(take), ExitStack() as hooks:
            for index, layer in enumerate(self.layers if shifts else ()):
                hooks.enter_context(layer.register_forward_pre_hook(partial(_shifted, places, index)))
            output = self.model(
                input_ids=torch.tensor([[node.token for node in nodes]], device=self.device), **arguments
            )
        return states[0], output

    def _kept_heads(self, layer: int, count: int) -> list[int]:
        self._head_counts[layer] = count
        return list(range(count) if self.heads is None else self.heads.get(layer, ()))


class PlainPass(Pass):
    """One path at a time, on the cache that the model makes for itself."""

    def __init__(self, model: Any, tree: PrefixTree) -> None:
        super().__init__(model, tree)
        model.set_attn_implementation("eager")
        self._caches: dict[Node, dict[str, Any]] = {}

    @torch.no_grad()
    def read(self, sentences: Sequence[Sequence[Path]]) -> None:
        for path in (path for paths in sentences for path in paths if not path[-1].is_read):
            # Not every recurrent layer can go on from its state by more than one token.
            cache = deepcopy(self._caches.get(path[-2], {})) if len(path) > 1 else {}
            start = len(path) - 1 if cache else 0
            states, output = self._forward(path[start:], use_cache=True, output_attentions=True, **cache)
            looks = self._looks(output.get("attentions") or (), len(path) - start, len(path))
            for index, node in enumerate(path[start:]):
                node.state, node.attention = states[index].clone(), looks[:, index, : start + index + 1]
                node.is_read = True
            names = [name for name in _CACHE_NAMES if name in output]
            self._caches[path[-1]] = {name: output[name] for name in names[:1]}
            for node in list(self._caches)[:-_KEPT_CACHES]:
                del self._caches[node]

    def rehearse(self, prompts: Sequence[Path], answers: Sequence[Sequence[Node]]) -> Tensor:
        pairs = zip(prompts, answers, strict=True)
        return torch.cat([self._forward([*prompt, *own], use_cache=False)[0][len(prompt) :] for prompt, own in pairs])

    def _looks(self, attentions: Sequence[Tensor | None], new: int, length: int) -> np.ndarray:
        """[heads, new, length]. A sliding window's weights lack the oldest positions."""
        looks = [torch.zeros(0, new, length)]
        for layer, weights in enumerate(attentions):
            if weights is not None and weights.ndim == 4:
                chosen = weights[0, self._kept_heads(layer, weights.shape[1])].float().cpu()
                looks.append(functional.pad(chosen, (length - chosen.shape[-1], 0)))
        return torch.cat(looks).numpy()


class _Query(NamedTuple):
    node: Node
    index: int  # type: ignore[assignment]
    """Among the pass's tokens."""
    columns: np.ndarray
    """The places of its path's nodes, up to itself, among those of its sentence."""


class _Sentence(NamedTuple):
    queries: list[_Query]
    slots: list[int]


class _Block:
    """Sentences whose attention is one batched product."""

    def __init__(self, sentences: Sequence[_Sentence], device: torch.device) -> None:
        self.sentences = sentences
        width, length = max(len(each.queries) for each in sentences), max(len(each.slots) for each in sentences)
        queries, slots = np.zeros((len(sentences), width), int), np.zeros((len(sentences), length), int)
        distances = np.full((len(sentences), width, length), -1, np.int32)
        for row, sentence in enumerate(sentences):
            # Padding repeats what is there, since a slot that was never written may hold NaN.
            slots[row] = sentence.slots + sentence.slots[:1] * (length - len(sentence.slots))
            for seat in range(width):
                query = sentence.queries[min(seat, len(sentence.queries) - 1)]
                queries[row, seat] = query.index
                distances[row, seat, query.columns] = np.arange(len(query.columns))[::-1]
        self.queries, self.slots, self._distances = (
            torch.from_numpy(each).to(device) for each in (queries, slots, distances)
        )
        self._masks: dict[tuple[int | None, int], Tensor] = {}
        self.looks = [torch.zeros(len(sentences), 0, width, length, device=device)]
        """[S, heads, W, L], layer by layer."""

    def mask(self, window: int | None, copies: int = 1) -> Tensor:
        """[S, 1, copies * W, L]: 0 for what a query may see, and minus infinity for the rest."""
        if (window, copies) not in self._masks:
            is_hidden = (self._distances < 0) | (self._distances >= (window or torch.inf))
            self._masks[window, copies] = torch.where(is_hidden, -torch.inf, 0.0)[:, None].repeat(1, 1, copies, 1)
        return self._masks[window, copies]


class PackedPass(Pass):
    def __init__(self, model: Any, tree: PrefixTree, cache_type: torch.dtype) -> None:
        super().__init__(model, tree)
        transformers.AttentionInterface.register(_ATTENTION, _attention)
        model.set_attn_implementation(_ATTENTION)
        self._cache_type = cache_type
        self.pool: list[Tensor] = []
        """[slots, 2, G, K] for each layer."""

    @property
    def depth(self) -> int:  # type: ignore[override]
        return len(self.pool) if len({layer.shape for layer in self.pool}) == 1 else 0

    @torch.no_grad()
    def read(self, sentences: Sequence[Sequence[Path]]) -> None:
        indices: dict[Node, int] = {}
        planned: list[_Sentence] = []
        for paths in sentences:
            if (sentence := _plan(paths, indices)).queries:
                planned.append(sentence)
            if len(indices) >= _TOKENS_AT_ONCE:
                self._read(planned)
                indices, planned = {}, []
        if planned:
            self._read(planned)

    def _read(self, sentences: Sequence[_Sentence]) -> None:
        queries = [query for sentence in sentences for query in sentence.queries]
        slots = torch.tensor([query.node.slot for query in queries], device=self.device)
        blocks = [_Block(group, self.device) for group in self._grouped(sentences)]

        def keep(layer: int, new: Tensor) -> None:
            if layer == len(self.pool):
                self.pool.append(new.new_empty(0, *new.shape[1:], dtype=self._cache_type))
            self.pool_for(layer).index_copy_(0, slots, new.to(self._cache_type))

        states = self._run(queries, blocks, keep, lambda layer, block: self._gathered(layer, block.slots))
        for block in blocks:
            looks = torch.cat(block.looks, 1).float().cpu().numpy()
            for row, sentence in enumerate(block.sentences):
                for seat, (node, index, columns) in enumerate(sentence.queries):
                    node.state, node.attention = states[index].clone(), looks[row, :, seat][:, columns]
                    node.is_read = True

    def read_again(self, paths: Sequence[Path], change: Tensor) -> tuple[Tensor, list[Tensor]]:
        """The last nodes' states, [R, D], with `change` added to the newest keys and values of the top layers.

        Also returns the sums, [R, P, 2, G, K] for each of those layers. Gradients reach `change`.
        """
        first_changed, changed = len(self.pool) - len(change), list[Tensor]()
        queries = [_Query(path[-1], row, np.arange(len(path))) for row, path in enumerate(paths)]
        sentences = [
            _Sentence([query], [node.slot for node in path]) for query, path in zip(queries, paths, strict=True)
        ]
        rows = torch.arange(len(paths), device=self.device)[:, None]
        ends = torch.tensor([len(path) for path in paths], device=self.device)[:, None]
        newest, news = ends + torch.arange(-change.shape[2], 0, device=self.device), list[Tensor]()

        def gathered(layer: int, block: _Block) -> Tensor:
            held = self._gathered(layer, block.slots).to(news[layer].dtype)
            if layer >= first_changed:
                recent = torch.cat([held[rows, newest[:, :-1]], news[layer][:, None]], 1)
                changed.append(recent + _clipped(change[layer - first_changed], recent))
                held[rows, newest] = changed[-1]
            return held

        states = self._run(queries, [_Block(sentences, self.device)], lambda _, new: news.append(new), gathered)
        return states, changed

    def rehearse(self, prompts: Sequence[Path], answers: Sequence[Sequence[Node]]) -> Tensor:
        self.read([[prompt] for prompt in prompts])
        indices: dict[Node, int] = {}
        sentences = [_plan([(*prompt, *own)], indices) for prompt, own in zip(prompts, answers, strict=True)]
        queries, news = [query for sentence in sentences for query in sentence.queries], list[Tensor]()
        by_slot = torch.full((self.tree.slots,), -1, device=self.device)
        by_slot[[node.slot for node in indices]] = torch.arange(len(indices), device=self.device)

        def gathered(layer: int, block: _Block) -> Tensor:
            own, held = by_slot[block.slots], self.pool_for(layer)[block.slots]
            return torch.where((own >= 0)[..., None, None, None], news[layer][own], held.to(news[layer].dtype))

        return self._run(queries, [_Block(sentences, self.device)], lambda _, new: news.append(new), gathered)

    def pool_for(self, layer: int) -> Tensor:
        """With a row for every slot. On a processor, rows take no memory until they are written."""
        held = self.pool[layer]
        if len(held) < self.tree.slots:
            self.pool[layer] = held.new_empty(max(self.tree.room, self.tree.slots) * 5 // 4, *held.shape[1:])
            self.pool[layer][: len(held)] = held
        return self.pool[layer]

    def _gathered(self, layer: int, slots: Tensor) -> Tensor:
        return self.pool[layer].index_select(0, slots.flatten()).unflatten(0, slots.shape)

    def _grouped(self, sentences: Sequence[_Sentence]) -> Iterator[list[_Sentence]]:
        """Of like shape, so that a prompt's many queries pad no sentence that has one."""
        most = _GATHERED_ON_CPU if self.device.type == "cpu" else _GATHERED_ON_GPU
        most //= self.pool[0].shape[1:].numel() if self.pool else 1
        group: list[_Sentence] = []
        for sentence in sorted(sentences, key=lambda each: (-len(each.queries), -len(each.slots))):
            is_full = (len(group) + 1) * len(sentence.slots) > most
            if group and (is_full or len(group[0].queries) > 2 * len(sentence.queries) + 4):
                yield group
                group = []
            group.append(sentence)
        yield group

    def _run(
        self,
        queries: Sequence[_Query],
        blocks: Sequence[_Block],
        keep: Callable[[int, Tensor], None],
        gathered: Callable[[int, _Block], Tensor],
    ) -> Tensor:
        """In each layer `keep` gets the new keys and values, and `gathered` gives all of a block's, [S, L, 2, G, K]."""
        layers = count()

        def attend(query: Tensor, new: Tensor, scaling: float, window: int | None, cap: float | None) -> Tensor:
            keep(layer := next(layers), new)
            mixed = torch.empty_like(query)
            for block in blocks:
                keys, values = gathered(layer, block).to(query.dtype).permute(2, 0, 3, 1, 4)  # [S, G, L, K]
                asked = (query[block.queries] * scaling).transpose(1, 2)  # [S, H, W, K]
                groups = asked.shape[1] // keys.shape[1]
                if heads := self._kept_heads(layer, asked.shape[1]):
                    shared = [head // groups for head in heads]
                    block.looks.append(_weights(asked[:, heads], keys[:, shared], block.mask(window), cap).detach())
                # The heads that share keys meet them in one product.
                folded, mask = asked.reshape(*keys.shape[:2], -1, keys.shape[-1]), block.mask(window, groups)
                if cap:
                    own = _weights(folded, keys, mask, cap).to(values.dtype) @ values
                else:
                    own = functional.scaled_dot_product_attention(folded, keys, values, mask.to(keys), scale=1.0)
                mixed[block.queries] = own.reshape(asked.shape).transpose(1, 2)
            return mixed

        positions = torch.tensor([[len(query.columns) - 1 for query in queries]], device=self.device)
        nodes = [query.node for query in queries]
        return self._forward(nodes, position_ids=positions, use_cache=False, ppnmt_attend=attend)[0]


def _weights(queries: Tensor, keys: Tensor, mask: Tensor, cap: float | None) -> Tensor:
    scores = queries @ keys.mT
    scores = (scores / cap).tanh() * cap if cap else scores
    return (scores + mask).softmax(-1, dtype=torch.float32)


def _clipped(change: Tensor, held: Tensor) -> Tensor:
    """No larger than the keys or values that it changes. A head that hardly looks at a position gives a tiny
    gradient there, and the step that this calls for would wreck the model's state."""
    size, most = (
        torch.linalg.vector_norm(each.detach().float(), dim=(-2, -1), keepdim=True) for each in (change, held)
    )
    return (change * (most / size.clamp(min=1e-9)).clamp(max=1)).to(held.dtype)


def _shifted(places: Mapping[Shift, list[int]], layer: int, module: Any, inputs: tuple[Any, ...]) -> tuple[Any, ...]:
    """A decoder layer's inputs, with each shift applied to its tokens."""
    x = inputs[0].clone()
    for shift, own in places.items():
        x[..., own, :] = shift(layer, inputs[0][..., own, :])
    return x, *inputs[1:]


def _plan(paths: Sequence[Path], indices: dict[Node, int]) -> _Sentence:
    """`indices` has the nodes that this pass reads already, and gains the sentence's."""
    columns: dict[Node, int] = {}
    queries = []
    for path in paths:
        if path[-1].is_read or path[-1] in indices:
            continue
        own = np.array([columns.setdefault(node, len(columns)) for node in path])
        for position in range(first_unread(path), len(path)):
            if (node := path[position]) not in indices:
                indices[node] = len(indices)
                queries.append(_Query(node, indices[node], own[: position + 1]))
    return _Sentence(queries, [node.slot for node in columns])


def _attention(
    module: Any,
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attention_mask: Any,
    *,
    ppnmt_attend: Callable[..., Tensor],
    scaling: float | None = None,
    sliding_window: int | None = None,
    softcap: float | None = None,
    **_: Any,
) -> tuple[Tensor, None]:
    """What transformers calls in each layer, with [1, heads, N, K]."""
    new = torch.stack([key[0], value[0]]).permute(2, 0, 1, 3)
    scaling = scaling or query.shape[-1] ** -0.5
    return ppnmt_attend(query[0].transpose(0, 1), new, scaling, sliding_window, softcap)[None], None
