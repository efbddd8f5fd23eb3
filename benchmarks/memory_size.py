"""Start, look-up time and memory use with a large memory: python -m benchmarks.memory_size DATA [--units N]

The units are those of the three memories, joined by halves at random, so that words have natural frequencies.
"""

import argparse
import os
import random
import statistics
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from xml.sax.saxutils import escape

import psutil

from benchmarks.memory_quality import read_rows
from ppnmt_cli.memory.recall import Memory
from ppnmt_cli.segments import Segment


def rows_of(data, kind):
    return [row for path in sorted(data.glob(f"memory/*.{kind}.*.jsonl")) for row in read_rows(path)]


def write_memory(path, rows, count):
    rng = random.Random(0)

    def spliced(first, second, side):
        start, end = first[side].split(), second[side].split()
        return escape(" ".join(start[: len(start) // 2 + 1] + end[len(end) // 2 :]))

    with path.open("w", encoding="utf-8") as file:
        file.write('<tmx version="1.4"><header srclang="en"/><body>\n')
        for _ in range(count):
            pair = rng.sample(rows, 2)
            file.write(f'<tu><tuv xml:lang="en"><seg>{spliced(*pair, "source")}</seg></tuv>')
            file.write(f'<tuv xml:lang="de"><seg>{spliced(*pair, "reference")}</seg></tuv></tu>\n')
        file.write("</body></tmx>\n")


def measure(path, sentences):
    Memory.load([], "en", "de").exact(Segment.build(sentences[:1]))
    before, start = psutil.Process().memory_info().rss, time.perf_counter()
    memory = Memory.load([path], "en", "de", store=True)
    memory.sample()
    ready, times = time.perf_counter() - start, []
    for sentence in sentences:
        start = time.perf_counter()
        memory.similar(sentence)
        times.append(1000 * (time.perf_counter() - start))
    grown = (psutil.Process().memory_info().rss - before) / 2**20
    return f"{ready:.1f} | {statistics.median(times):.1f} | {statistics.quantiles(times, n=20)[-1]:.1f} | {grown:.0f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--units", type=int, default=500_000)
    args = parser.parse_args()
    sentences = [row["source"] for row in rows_of(args.data, "test")]
    with tempfile.TemporaryDirectory() as folder:
        os.environ["PPNMT_HOME"] = folder
        write_memory(path := Path(folder, "large.tmx"), rows_of(args.data, "memory"), args.units)
        print("| start | ready, s | look-up, median ms | 95th percentile | more memory, MB |")
        for name in "first", "later":
            with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
                print(f"| {name} | {fresh.submit(measure, path, sentences).result()} |", flush=True)


if __name__ == "__main__":
    main()
