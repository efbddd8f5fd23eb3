"""Finding the attention heads that align words. A decoder-only model has no cross-attention, but a few of its many
heads look at the source word that is about to be translated. Which they are shows on a few aligned sentences."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ppnmt_cli.models.causal.network import CausalNetwork
from ppnmt_cli.models.causal.passes import Heads
from ppnmt_cli.models.jobs import JobMaker
from ppnmt_cli.models.model import Brief, Score, touched
from ppnmt_cli.segments import Range

_SENTENCES = Path(__file__).with_name("aligned_sentences.tsv")
_LINKED = re.compile(r"\[(\d+) (.+?)\]")
_MOST_HEADS = 8
_GOOD_ENOUGH = 0.5
"""Of the best head's share on the right words."""

_Linked = tuple[str, dict[str, Range]]
"""A plain text, and where the words of each link lie in it."""


def find_alignment_heads(network: CausalNetwork, jobs: JobMaker) -> Heads:
    passes = network.passes
    passes.heads = None
    shares = np.mean([looks[:, right].sum(1) for looks, right in _attention_at_links(network, jobs)], 0)
    network.tree.clear()
    every = passes.every_head()
    heads: dict[int, list[int]] = {}
    for index in np.argsort(-shares)[:_MOST_HEADS]:
        if shares[index] >= _GOOD_ENOUGH * shares.max():
            heads.setdefault(every[index][0], []).append(every[index][1])
    return heads


def linked_sentences(file: Path) -> list[tuple[Brief, _Linked, _Linked]]:
    rows = [line.split("\t") for line in file.read_text(encoding="utf-8").splitlines() if not line.startswith("#")]
    return [(Brief(read, written), _unmarked(source), _unmarked(target)) for read, written, source, target in rows]


def _attention_at_links(network: CausalNetwork, jobs: JobMaker) -> Iterator[tuple[np.ndarray, list[int]]]:
    """As each linked word is about to be written: [heads, source pieces], and the pieces that it translates."""
    marked = linked_sentences(_SENTENCES)
    inputs = [jobs.input(Score(source, target, brief)) for brief, (source, _), (target, _) in marked]
    targets = [jobs.target_ids(target) for _, _, (target, _) in marked]
    paths = network.read_paths([(given.ids, ids) for given, ids in zip(inputs, targets, strict=True)])
    for (_, (_, source_words), (target, target_words)), given, path in zip(marked, inputs, paths, strict=True):
        pieces = jobs.tokenizer.target_ranges(target)
        for link, span in target_words.items():
            before = path[len(given.ids) - 1 + touched(pieces, span)[0]]
            yield before.attention[:, given.content], touched(given.pieces, source_words[link])


def _unmarked(text: str) -> _Linked:
    spans = {}
    while link := _LINKED.search(text):
        spans[link[1]] = link.start(), link.start() + len(link[2])
        text = text[: link.start()] + link[2] + text[link.end() :]
    return text, spans
