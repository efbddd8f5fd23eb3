"""A decoder-only model as the search sees it. A job's source is the whole prompt, and a row is a path in the tree."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import Tensor

from ppnmt_cli.decoding.guide import Job, Shift, Tokens
from ppnmt_cli.decoding.network import Reading, Rehearsal
from ppnmt_cli.models.causal.output import OutputLayer
from ppnmt_cli.models.causal.passes import PackedPass, Pass
from ppnmt_cli.models.causal.tree import Node, Path

_ROWS_ON_CPU, _ROWS_ON_GPU = 48, 192
_ROWS_ONE_BY_ONE = 8
"""A plain pass gains nothing by more, and keeps a cache for each."""
_SPARE_ON_CPU, _SPARE_ON_GPU = 8, 128
"""A pass over this many tokens takes little longer than one over a single token, since both wait for the weights."""
_LONGEST_GUESS = 16
_MATCHED = 3, 2
"""How many of a row's last tokens a draft must have, to be guessed from."""
_HEAD_ROWS = 64


class CausalNetwork:
    def __init__(self, passes: Pass, output: OutputLayer, max_positions: int) -> None:
        self.passes, self.tree, self.output, self.max_positions = passes, passes.tree, output, max_positions
        self.device = passes.device
        is_on_cpu = passes.device.type == "cpu"
        self.max_rows, self._spare = (_ROWS_ON_CPU, _SPARE_ON_CPU) if is_on_cpu else (_ROWS_ON_GPU, _SPARE_ON_GPU)
        if not isinstance(passes, PackedPass):
            self.max_rows, self._spare = _ROWS_ONE_BY_ONE, 0

    @property
    def layers(self) -> int:
        return len(self.passes.layers)

    def start(self, jobs: Sequence[Job]) -> "Decoder":
        return Decoder(self, jobs)

    @torch.no_grad()
    def step(self, decoders: Sequence["Decoder"], tokens: Sequence[Sequence[int]]) -> list[Tensor]:
        """A prompt is read in its first step, along with the other rows' newest tokens."""
        self.tree.prune()
        for decoder, own in zip(decoders, tokens, strict=True):
            decoder.feed(own)
        nodes = [path[-1] for decoder in decoders for path in decoder.paths]
        if unread := sum(not node.is_read for node in nodes):
            ahead = min(self._spare // unread - 1, _LONGEST_GUESS)
            self.passes.read([paths for decoder in decoders for paths in decoder.to_read(ahead)])
        return list(self._log_probs(nodes).split([len(own) for own in tokens]))

    @torch.no_grad()
    def read(self, jobs: Sequence[Job]) -> list[Reading]:
        self.tree.prune()
        targets = [job.prefix[: self.max_positions - len(job.source)] for job in jobs]
        paths = self.read_paths(
            [(job.source, target) for job, target in zip(jobs, targets, strict=True)], jobs[0].shift
        )
        before = [path[len(job.source) - 1 :] for job, path in zip(jobs, paths, strict=True)]
        nodes = [node for own in before for node in own]
        tokens = torch.tensor([token for target in targets for token in target], device=self.passes.device)
        scores = [
            self._log_probs(nodes[at : at + _HEAD_ROWS]).gather(1, tokens[at : at + _HEAD_ROWS, None])[:, 0]
            for at in range(0, len(nodes), _HEAD_ROWS)
        ]
        return [
            Reading(own_scores, _attention(own, [len(job.source)] * len(own)))
            for job, own, own_scores in zip(jobs, before, torch.cat(scores).split(list(map(len, targets))), strict=True)
        ]

    def read_paths(self, pairs: Sequence[tuple[Tokens, Tokens]], shift: Shift | None = None) -> list[Path]:
        """Each prompt with its answer, up to the token before the last. A shift begins at the prompt's last token."""
        extended = self.tree.extended
        paths = [extended(extended((), prompt[:-1]), (prompt[-1], *answer[:-1]), shift) for prompt, answer in pairs]
        by_prompt: dict[Tokens, list[Path]] = {}
        for (prompt, _), path in zip(pairs, paths, strict=True):
            by_prompt.setdefault(prompt, []).append(path)
        self.passes.read(list(by_prompt.values()))
        return paths

    @torch.no_grad()
    def inner_states(self, jobs: Sequence[Job], layers: Sequence[int]) -> list[Tensor]:
        seen: dict[int, list[Tensor]] = {layer: [] for layer in layers}

        def record(layer: int, x: Tensor) -> Tensor:
            if layer in seen:
                seen[layer].append(x.reshape(-1, *x.shape[-2:])[0])
            return x

        self.rehearse(jobs, 0)(record)
        states = torch.stack([torch.cat(seen[layer]) for layer in layers], dim=1)
        return list(states.split([len(job.prefix) for job in jobs]))

    def rehearse(self, jobs: Sequence[Job], first_layer: int) -> Rehearsal:
        """Only the prompts are computed once, since transformers runs all layers or none."""
        self.tree.prune()
        prompts = [self.tree.extended((), job.source[:-1]) for job in jobs]
        fed = [(job.source[-1], *job.prefix[:-1]) for job in jobs]
        return lambda shift: self.passes.rehearse(
            prompts, [[self.tree.loose_node(token, shift) for token in own] for own in fed]
        )

    def logits(self, states: Tensor) -> Tensor:
        return self.output.logits(states, [-1] * len(states))

    def part_of_head(self, columns: Tensor) -> Callable[[Tensor], Tensor]:
        """The end token's logit is made from many others, so all are computed."""
        return lambda states: self.logits(states)[:, columns]

    def max_length(self, job: Job) -> int:
        return min(job.max_length or self.max_positions, self.max_positions - len(job.source))

    def memory_share(self, jobs: Sequence[Job]) -> float:
        """Or its share of the rows, if that is more: sentences join in small groups, so that the batch stays full."""
        tokens = sum(len(job.source) + job.beam * self.max_length(job) // 3 for job in jobs)
        return max(tokens / self.tree.room, sum(job.beam + 1 for job in jobs) / (2 * self.max_rows))

    def forget(self) -> None:
        """The tree has a room of its own, and the next sentence will begin as these did."""

    def _log_probs(self, nodes: Sequence[Node]) -> Tensor:
        states = torch.stack([node.state for node in nodes])
        return self.output.logits(states, [node.token for node in nodes]).log_softmax(-1)


class Decoder:
    def __init__(self, network: CausalNetwork, jobs: Sequence[Job]) -> None:
        self._network, self._jobs = network, list(jobs)
        """One for each row."""
        self.paths = [network.tree.extended((), job.source[:-1]) for job in jobs]
        self.opening = [[job.source[-1] for job in jobs]]
        self.position, self.depth = 0, network.passes.depth

    @property
    def states(self) -> Tensor:
        if not self.position:
            return torch.empty(0, device=self._network.passes.device)
        return torch.stack([path[-1].state for path in self.paths]).float()

    def step(self, tokens: Sequence[int]) -> Tensor:
        return self._network.step([self], [tokens])[0]

    def feed(self, tokens: Sequence[int]) -> None:
        self.paths = [
            self._network.tree.extended(path, [token], job.shift)
            for path, token, job in zip(self.paths, tokens, self._jobs, strict=True)
        ]
        self.position += 1

    def to_read(self, ahead: int) -> list[list[Path]]:
        """The unread rows by sentence, each with the tokens that will follow it, or with `ahead` that may."""
        sentences: dict[Tokens, list[Path]] = {}
        for job, path in zip(self._jobs, self.paths, strict=True):
            if not path[-1].is_read:
                written = tuple(node.token for node in path[len(job.source) :])
                following = job.prefix[len(written) :] or _guess(written, job.drafts, ahead)
                room = self._network.max_positions - len(path)
                sentences.setdefault(job.source, []).append(self._network.tree.extended(path, following[:room]))
        return list(sentences.values())

    def attention(self) -> np.ndarray:
        return _attention([path[-1] for path in self.paths], [len(job.source) for job in self._jobs])

    def reorder(self, parents: Sequence[int]) -> None:
        self.paths, self._jobs = [self.paths[row] for row in parents], [self._jobs[row] for row in parents]

    def limit_rows(self, max_rows: int) -> None:
        """A row takes no memory of its own."""

    def replay(self, rows: Sequence[int], layers: int) -> "Replay":
        return Replay(self._network, self, rows, layers)


class Replay:
    """Only the answer's keys and values change, and those of the prompt's last token."""

    def __init__(self, network: CausalNetwork, decoder: Decoder, rows: Sequence[int], layers: int) -> None:
        assert isinstance(network.passes, PackedPass)
        self._passes, self._output = network.passes, network.output
        self._decoder, self._rows, self._layers = decoder, rows, layers
        self._changed: list[Tensor] = []

    def no_change(self) -> Tensor:
        shape = self._layers, len(self._rows), self._decoder.position, *self._passes.pool[-1].shape[1:]
        return torch.zeros(shape, device=self._passes.device)

    def logits(self, change: Tensor, columns: Tensor | None) -> Tensor:
        paths = [self._decoder.paths[row] for row in self._rows]
        states, self._changed = self._passes.read_again(paths, change)
        logits = self._output.logits(states, [path[-1].token for path in paths])
        return logits if columns is None else logits.gather(1, columns)

    def commit(self) -> None:
        """The rows get nodes of their own, since other rows and later passes share the ones that they had."""
        passes, paths, size = self._passes, self._decoder.paths, self._decoder.position
        old = [node for row in self._rows for node in paths[row][-size:]]
        new = [passes.tree.loose_node(node.token, node.shift) for node in old]
        for copy, node in zip(new, old, strict=True):
            copy.state, copy.attention, copy.is_read = node.state, node.attention, True
        source, to = torch.tensor([[node.slot for node in nodes] for nodes in (old, new)], device=passes.device)
        unchanged = passes.depth - self._layers
        for layer in range(passes.depth):
            pool = passes.pool_for(layer)
            pool[to] = (
                pool[source] if layer < unchanged else self._changed[layer - unchanged].detach().flatten(0, 1).to(pool)
            )
        for place, row in enumerate(self._rows):
            paths[row] = (*paths[row][:-size], *new[place * size : (place + 1) * size])


def _guess(written: Tokens, drafts: Sequence[Tokens], count: int) -> Tokens:
    """How a draft goes on after the tokens last written (prompt lookup decoding, Saxena 2023).

    A guess changes no result: it is only read ahead, so that a step that follows it finds its node ready.
    """
    if count <= 0 or not drafts:
        return ()
    if not written:
        return drafts[0][:count]
    for size in _MATCHED:
        last = written[-size:]
        for draft in drafts:
            for end in range(len(last), len(draft)):
                if draft[end - len(last) : end] == last:
                    return draft[end : end + count]
    return ()


def _attention(nodes: Sequence[Node], prompts: Sequence[int]) -> np.ndarray:
    """[nodes, T], given the length of each node's prompt. A model without attention looks at all of it alike."""
    shares = np.zeros((len(nodes), max(prompts)), np.float32)
    for row, (node, length) in enumerate(zip(nodes, prompts, strict=True)):
        shares[row, :length] = node.attention[:, :length].sum(0) + 1e-9
    return shares / shares.sum(-1, keepdims=True)
