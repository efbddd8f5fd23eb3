"""CPU seconds for the same prompts in ppnmt and in `generate`: python -m benchmarks.llms.speed MODEL DATA

All engines are greedy, and stop at the same tokens and lengths. They take turns, and loading is left out.
"""

import argparse
import json
import socket
import subprocess
import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import median

import psutil
import torch
import transformers

from benchmarks.memory_quality import read_rows
from ppnmt_cli.decoding.search import Search
from ppnmt_cli.memory.likeness import word_likeness
from ppnmt_cli.models.causal.jobs import PromptJobMaker
from ppnmt_cli.models.causal.loading import load_network
from ppnmt_cli.models.model import Brief, Example, Write
from ppnmt_cli.models.store import choose_model
from ppnmt_cli.settings import Decoding, Hardware

SERVER_SLOTS = 4
MOST_WORDS = 12


def plain_requests(data, count):
    sources = [row["source"] for row in read_rows(data / "formality/test.en-es.jsonl")]
    return [Write(source, Brief("en", "es"), Decoding()) for source in sources if len(source.split()) <= MOST_WORDS][
        :count
    ]


def requests_with_a_close_match(data, count):
    memory, requests = read_rows(data / "memory/postgres.memory.en-de.jsonl"), []
    for row in read_rows(data / "memory/postgres.test.en-de.jsonl"):
        units = (
            Example(each["source"], each["reference"], word_likeness(each["source"], row["source"])) for each in memory
        )
        if 0.7 <= (closest := max(units, key=lambda unit: unit.likeness)).likeness < 1:
            requests.append(Write(row["source"], Brief("en", "de"), Decoding(), examples=(closest,)))
        if len(requests) == count:
            break
    return requests


def race(engines, turns, tokenizer):
    """`engines` has a function and a clock for each name. Outputs are compared with the first one's."""
    seconds, outputs = {name: [] for name in engines}, {}
    for _ in range(turns):
        for name, (run, clock) in engines.items():
            start = clock()
            outputs[name] = [tokenizer.decode(tokens) for tokens in run()]
            seconds[name].append(clock() - start)
            print(f"{name}: {seconds[name][-1]:.1f}", flush=True)
    for name, own in seconds.items():
        same = sum(map(str.__eq__, outputs[name], next(iter(outputs.values()))))
        tokens = sum(len(tokenizer.encode_target(text)) for text in outputs[name])
        spread = f"{median(own):.1f} ({min(own):.1f} to {max(own):.1f}) CPU s"
        print(f"| {name} | {spread} | {tokens} tokens | {same} of {len(outputs[name])} the same |", flush=True)


def searched(network, tokenizer, batches):
    network.tree.clear()
    return [results[0].tokens for jobs in batches for results in Search(network, tokenizer.eos).run(jobs)]


def generated(model, tokenizer, jobs, size):
    """Prompts of like length share a batch."""
    ends, outputs = [*tokenizer.ends, *tokenizer.line_breaks], {}
    ordered = sorted(jobs, key=lambda job: len(job.source))
    for batch in (ordered[at : at + size] for at in range(0, len(jobs), size)):
        width, limits = len(batch[-1].source), torch.tensor([job.max_length for job in batch])
        ids = torch.tensor([[tokenizer.eos] * (width - len(job.source)) + list(job.source) for job in batch])
        mask = torch.tensor([[0] * (width - len(job.source)) + [1] * len(job.source) for job in batch])
        written = model.generate(
            ids,
            attention_mask=mask,
            do_sample=False,
            max_new_tokens=int(limits.max()),
            stopping_criteria=[lambda ids, scores, limits=limits + width: ids.shape[1] >= limits],
            eos_token_id=ends,
            pad_token_id=tokenizer.eos,
        )
        outputs |= dict(zip(batch, written[:, width:].tolist(), strict=True))
    return [outputs[job] for job in jobs]


@contextmanager
def llama_server(program, weights, threads):
    """Gives a function that writes a job, and the server's clock."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = f"--host 127.0.0.1 --port {port} -t {threads} --poll 0 -np {SERVER_SLOTS} -c 4096"
    server = psutil.Popen(
        [program, "-m", weights, *options.split()], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def write(job):
        body = {
            "prompt": job.source,
            "n_predict": job.max_length,
            "temperature": 0,
            "stop": ["\n"],
            "return_tokens": True,
        }
        return json.load(opener.open(f"http://127.0.0.1:{port}/completion", json.dumps(body).encode()))["tokens"]

    try:
        while server.poll() is None:
            with suppress(OSError), opener.open(f"http://127.0.0.1:{port}/health"):
                break
            time.sleep(0.5)
        yield write, lambda: sum(server.cpu_times()[:2])
    finally:
        server.kill()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("data", type=Path)
    parser.add_argument("--rows", type=int, default=64)
    parser.add_argument("--turns", type=int, default=3)
    parser.add_argument("--limit", type=int, default=32, help="of tokens written, so that no model's loops decide")
    parser.add_argument("--batch", type=int, nargs="+", default=[64], help="for generate")
    parser.add_argument("--precision", nargs="+", default=["float32", "int8"], help="for ppnmt; drafts take the first")
    parser.add_argument("--matches", type=int, default=0, help="sentences to write with and without a draft")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--llama-server", nargs=2, metavar=("PROGRAM", "GGUF"))
    args = parser.parse_args()
    checkpoint = choose_model([args.model])
    maker = PromptJobMaker(checkpoint, 1)
    tokenizer = maker.tokenizer
    jobs = [replace(maker.job(each), max_length=args.limit) for each in plain_requests(args.data, args.rows)]
    networks = [load_network(checkpoint, tokenizer, Hardware("cpu", args.threads, each)) for each in args.precision]
    model = transformers.AutoModelForCausalLM.from_pretrained(checkpoint.path, dtype=torch.float32)
    engines = {
        f"generate, batches of {size}": (partial(generated, model, tokenizer, jobs, size), time.process_time)
        for size in args.batch
    }
    for precision, network in zip(args.precision, networks, strict=True):
        network.passes.heads = {layer: [0] for layer in range(8)}
        engines[f"ppnmt, {precision}"] = partial(searched, network, tokenizer, [jobs]), time.process_time
    with ExitStack() as stack:
        if args.llama_server:
            write, clock = stack.enter_context(llama_server(*args.llama_server, args.threads))
            pool = stack.enter_context(ThreadPoolExecutor(SERVER_SLOTS))
            engines["llama-server"] = partial(pool.map, write, jobs), clock
        race(engines, args.turns, tokenizer)
    if args.matches:
        matched = [[maker.job(each)] for each in requests_with_a_close_match(args.data, args.matches)]
        kinds = {"without": [[replace(job, drafts=())] for (job,) in matched], "with": matched}
        engines = {
            f"one at a time, {name} a draft": (partial(searched, networks[0], tokenizer, own), time.process_time)
            for name, own in kinds.items()
        }
        race(engines, args.turns, tokenizer)


if __name__ == "__main__":
    main()
