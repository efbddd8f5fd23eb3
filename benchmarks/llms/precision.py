"""How far rounding moves a language model's next token: python -m benchmarks.llms.precision MODEL DATA [ROWS]

The model reads human translations. Rounding is also simulated in float32, which tells it from a fault of the kernels,
and shows what a processor with VNNI would give.
"""

import sys
from functools import partial
from pathlib import Path
from unittest import mock

import torch

from benchmarks.memory_quality import read_rows
from ppnmt_cli.evaluation.measures import strip_marks
from ppnmt_cli.models.causal import loading
from ppnmt_cli.models.causal.jobs import PromptJobMaker
from ppnmt_cli.models.int8 import RotatedInt8Linear
from ppnmt_cli.models.linear import Linear
from ppnmt_cli.models.model import Brief, Score
from ppnmt_cli.models.store import choose_model
from ppnmt_cli.settings import Hardware


class Simulated(Linear):
    def __init__(self, rounded_weight, rounded_input, weight, bias):
        super().__init__(rounded_weight(weight.float()), bias)
        self._rounded = rounded_input

    def _multiply(self, x, bias):
        return super()._multiply(self._rounded(x), bias)


def rounded(rows, levels):
    step = rows.abs().amax(-1, keepdim=True).clamp(min=1e-20) / levels
    return (rows / step).round() * step


def as_ours(levels, rows):
    return rounded(RotatedInt8Linear._evened(None, rows), levels)


def as_q8(rows):
    return rounded(rows.reshape(-1, 32), 127).view(rows.shape)


SIMULATED = {
    "7-bit weights, simulated": (partial(as_ours, 63), partial(as_ours, 127)),
    "8-bit weights, simulated": (partial(as_ours, 127), partial(as_ours, 127)),
    "llama.cpp's Q8_0, simulated": (as_q8, as_q8),
}


@torch.no_grad()
def main(model, data, count="12"):
    checkpoint = choose_model([model])
    maker = PromptJobMaker(checkpoint, 1)
    rows = [row for row in read_rows(Path(data) / "formality/test.en-es.jsonl") if len(row["source"].split()) <= 12]
    requests = [Score(row["source"], strip_marks(row["formal"]), Brief("en", "es")) for row in rows[: int(count)]]
    pairs = [(maker.input(each).ids, maker.target_ids(each.target)) for each in requests]

    def log_probs(precision):
        network = loading.load_network(checkpoint, maker.tokenizer, Hardware("cpu", 1, precision))
        paths = zip(pairs, network.read_paths(pairs), strict=True)
        states = [node.state for (prompt, _), path in paths for node in path[len(prompt) - 1 :]]
        return network.logits(torch.stack(states)).log_softmax(-1)

    def report(name, own):
        distance, same = (exact.exp() * (exact - own)).sum(-1).mean(), (exact.argmax(-1) == own.argmax(-1)).sum()
        print(f"| {name} | KL {distance:.4f} | {same} of {len(own)} likeliest tokens stay |", flush=True)

    exact = log_probs("float32")
    report("int8", log_probs("int8"))
    for name, roundings in SIMULATED.items():
        with mock.patch.object(loading, "RotatedInt8Linear", partial(Simulated, *roundings)):
            report(name, log_probs("int8"))


if __name__ == "__main__":
    main(*sys.argv[1:])
