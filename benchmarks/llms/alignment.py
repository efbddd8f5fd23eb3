"""Whether a language model's chosen heads find a word's source: python -m benchmarks.llms.alignment MODEL"""

import sys
from pathlib import Path

from ppnmt_cli.models.causal.alignment_heads import attention_at_links, find_alignment_heads
from ppnmt_cli.models.causal.jobs import PromptJobMaker
from ppnmt_cli.models.causal.loading import load_network
from ppnmt_cli.models.store import choose_model
from ppnmt_cli.settings import Hardware


def compare(network, maker, chosen):
    network.tree.clear()
    network.passes.heads = None
    links = list(attention_at_links(network, maker, Path(__file__).with_name("aligned_sentences.tsv")))
    every = network.passes.every_head()
    for name, heads in ("all heads", every), ("chosen heads", [(layer, h) for layer in chosen for h in chosen[layer]]):
        rows = list(map(every.index, heads))
        right = sum(attention[rows].sum(0).argmax() in pieces for attention, pieces in links)
        print(f"| {name} | {right} of {len(links)} words |")


if __name__ == "__main__":
    checkpoint = choose_model(sys.argv[1:])
    maker = PromptJobMaker(checkpoint, 1)
    network = load_network(checkpoint, maker.tokenizer, Hardware())
    compare(network, maker, find_alignment_heads(network, maker))
