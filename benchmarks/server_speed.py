"""Times a real `ppnmt serve` on loopback: latency beside CTranslate2, eight clients, a long batch, and memory."""

import argparse
import http.client
import json
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path

import psutil

from benchmarks.speed.engines import LOADERS, WARM_UP, Setup, convert
from benchmarks.speed.workload import distinct_sources
from ppnmt_cli.models.seq2seq.model import Seq2SeqModel

PARTS = ("latency", "batch", "memory")
CLIENTS = 8
WORDS = range(18, 23)
_BLOCK = 8
"""Sentences that one engine translates before the other has its turn, so that both see the same machine."""


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "python -m benchmarks.server_speed", description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    option = parser.add_argument
    option("data", type=Path, help="a folder that holds formality/*.jsonl (CoCoA-MT)")
    option("--model", default="google-t5/t5-small")
    option("--parts", nargs="+", choices=PARTS, default=PARTS, help="latency includes eight clients")
    option("--threads", type=int, default=2, help="for both engines")
    option("--sentences", type=int, default=48, help="for one client; eight get twice as many")
    option("--batch", type=int, default=100, help="sentences in the long request")
    option("--requests", type=int, default=10_000, help="for the memory")
    option("--new-every", type=int, default=200, metavar="N", help="of those, one in N is new to the model")
    option("--keep", type=Path, metavar="FOLDER", help="keep the converted model here for the next run")
    return parser.parse_args()


class Server:
    def __init__(self, pid: int, port: int) -> None:
        self._process, self._port = psutil.Process(pid), port

    def translate(self, texts: list[str]) -> list[str]:
        with closing(http.client.HTTPConnection("127.0.0.1", self._port)) as connection:
            connection.request("POST", "/v2/translate", json.dumps({"text": texts, "target_lang": "DE"}))
            return [each["text"] for each in json.load(connection.getresponse())["translations"]]

    def from_clients(self, sentences: list[str]) -> list[float]:
        with ThreadPoolExecutor(CLIENTS) as clients:
            return list(clients.map(lambda sentence: timed(self.translate, [sentence]), sentences))

    def cpu_seconds(self) -> float:
        return sum(self._process.cpu_times()[:2])

    def megabytes(self) -> int:
        return self._process.memory_info().rss >> 20


@contextmanager
def running(options: argparse.Namespace) -> Iterator[Server]:
    command = [sys.executable, "-m", "ppnmt_cli", "serve", "--profile", "informal-de", "--model", options.model]
    command += ["--host", "127.0.0.1", "--port", "0", "--no-cache", "--device", "cpu", f"--threads={options.threads}"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            for line in process.stderr:
                if ready := re.match(r"ppnmt is ready at \S+:(\d+)", line):
                    break
                print(line, end="", file=sys.stderr)
            else:
                sys.exit("The server did not start.")
            yield Server(process.pid, int(ready[1]))
        finally:
            process.terminate()


def timed(translate: Callable[[list[str]], list[str]], texts: list[str]) -> float:
    started = time.perf_counter()
    translate(texts)
    return time.perf_counter() - started


def spread(seconds: list[float]) -> str:
    percentile = statistics.quantiles(seconds, n=20, method="inclusive")[-1]
    return f"median {statistics.median(seconds) * 1000:.0f} ms, 95th percentile {percentile * 1000:.0f} ms"


def latency(server: Server, fresh: Iterator[str], options: argparse.Namespace) -> None:
    converted = options.keep / f"{Path(options.model).name}-ct2"
    if not converted.is_dir():
        convert(options.model, converted)
    setup = Setup(
        "ct2-float32", options.model, Seq2SeqModel.default_beam, options.threads, batch=1, converted=converted
    )
    peer = LOADERS[setup.engine](setup)
    peer(WARM_UP)
    ours, theirs = [], []
    our_cpu, their_cpu = server.cpu_seconds(), time.process_time()
    while block := list(islice(fresh, min(_BLOCK, options.sentences - len(ours)))):
        ours += [timed(server.translate, [sentence]) for sentence in block]
        theirs += [timed(peer, [sentence]) for sentence in block]
    our_cpu, their_cpu = server.cpu_seconds() - our_cpu, time.process_time() - their_cpu
    print(f"- one client, informal-de, {len(ours)} sentences: {spread(ours)} ({our_cpu:.1f} CPU s)")
    print(f"- CTranslate2, float32, unsteered, the same sentences: {spread(theirs)} ({their_cpu:.1f} CPU s)")

    sentences = list(islice(fresh, 2 * options.sentences))
    started, cpu = time.perf_counter(), server.cpu_seconds()
    waits = server.from_clients(sentences)
    rate, cpu = len(sentences) / (time.perf_counter() - started), server.cpu_seconds() - cpu
    alone = len(ours) / sum(ours)
    print(f"- {CLIENTS} clients, {len(sentences)} sentences: {spread(waits)} ({cpu:.1f} CPU s)")
    print(f"- sentences a second: {alone:.2f} for one client, {rate:.2f} for {CLIENTS}: {rate / alone:.2f} times")


def batch(server: Server, fresh: Iterator[str], options: argparse.Namespace) -> None:
    """Half of the sentences come as a list, and half as one long text."""
    half = options.batch // 2
    texts = [*islice(fresh, half), " ".join(islice(fresh, half))]
    waits = []
    with ThreadPoolExecutor(1) as client:
        whole = client.submit(timed, server.translate, texts)
        while not whole.done():
            time.sleep(0.5)
            waits.append(timed(server.translate, [next(fresh)]))
    print(
        f"- {len(waits)} single segments during a request of {options.batch} sentences ({whole.result():.1f} s): ",
        end="",
    )
    print(f"median {statistics.median(waits):.2f} s, longest {max(waits):.2f} s")
    print(f"- a request of 20 sentences, as Weblate sends it: {timed(server.translate, list(islice(fresh, 20))):.2f} s")


def memory(server: Server, fresh: Iterator[str], options: argparse.Namespace) -> None:
    """No two texts are alike. Most differ only in a placeholder's name, which the model does not see."""

    def text(number: int) -> str:
        if number % options.new_every:
            return f"Can you send your report to {{user_{number}}} today?"
        return next(fresh, None) or f"Can you send your report number {number} today?"

    sizes, step = [], options.requests // 10
    for start in range(0, options.requests, step):
        server.from_clients([text(number) for number in range(start, start + step)])
        sizes.append(server.megabytes())
    print(f"- resident MB after every {step:,} requests: {', '.join(map(str, sizes))}")


def run(options: argparse.Namespace) -> None:
    fresh = (each for each in distinct_sources(options.data / "formality") if len(each.split()) in WORDS)
    started = time.perf_counter()
    with running(options) as server:
        print(f"{options.model}, {options.threads} threads, ready after {time.perf_counter() - started:.1f} s\n")
        for part in (latency, batch, memory):
            if part.__name__ in options.parts:
                part(server, fresh, options)
                sys.stdout.flush()


if __name__ == "__main__":
    arguments = parse_arguments()
    with tempfile.TemporaryDirectory() as scratch:
        arguments.keep = arguments.keep or Path(scratch)
        arguments.keep.mkdir(parents=True, exist_ok=True)
        run(arguments)
