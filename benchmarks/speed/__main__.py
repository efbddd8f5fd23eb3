"""Times ppnmt beside CTranslate2, and with a client's files beside without, and prints Markdown.

The engines take turns on the same model, beam and sentences. Each turn loads the model and the client's files anew,
with no cache, and so is a first run.
"""

import argparse
import multiprocessing
import statistics
import sys
import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import NamedTuple

from benchmarks.speed import random_marian
from benchmarks.speed.cold_start import answered_starts, cold_starts
from benchmarks.speed.engines import Measurement, Setup, convert, measure
from benchmarks.speed.workload import Workload, distinct_sources

CHAT = "chat"


class Comparison(NamedTuple):
    text: str
    engine: str
    baseline: str


COMPARISONS = {
    "default": Comparison(CHAT, "unadapted", "ct2-float32"),
    "float32": Comparison(CHAT, "float32", "ct2-float32"),
    "int8": Comparison(CHAT, "int8", "ct2-int8"),
    "informal-de": Comparison(CHAT, "informal-de", "ct2-float32"),
    "glossary": Comparison("contract", "adapted", "unadapted"),
    **{f"memory-{name}": Comparison(name, "adapted", "unadapted") for name in ("postgres", "law", "medical")},
    "transformers": Comparison(CHAT, "unadapted", "transformers"),
    "margin": Comparison(CHAT, "unadapted", "unpruned"),
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "python -m benchmarks.speed", description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    option = parser.add_argument
    option("data", type=Path, help="a folder that holds formality/ (CoCoA-MT), memory/ and contract/")
    option("--models", nargs="+", default=["google-t5/t5-small"], help=f"ids, or {random_marian.NAME}")
    usual = ["default", "float32", "int8", "informal-de", "glossary", "memory-postgres"]
    option("--compare", nargs="*", choices=COMPARISONS, default=usual, help="margin is against a beam with no margin")
    option("--turns", type=int, default=3, help="how often each engine runs")
    option("--sentences", type=int, default=48, help="of chat: at least this many, in whole rows")
    option("--paragraphs", type=int, default=6, help="of the contract, which has 24")
    option("--rows", type=int, default=24, help="of the job that follows a memory")
    option("--beam", type=int, default=4, help="1 is greedy")
    option("--threads", type=int, default=2, help="for every engine")
    option("--cpu-time", action="store_true", help="for a busy machine, with --threads 1")
    option("--split", choices=["test", "train"], default="test", help="of chat; tune on train")
    option("--ct2-batch", type=int, default=32, help="sentences")
    option("--transformers-batch", type=int, default=16, help="sentences")
    option("--tenfold", type=int, default=0, metavar="N", help="also the peak memory for N and for 10 N sentences")
    option("--cold-starts", type=int, default=0, metavar="N", help="also the best of N cold starts")
    option("--answered", type=int, default=0, metavar="N", help="also the median of N runs that need no model")
    option("--keep", type=Path, metavar="FOLDER", help="keep converted and random models here for the next run")
    return parser.parse_args()


def new_process() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))


def isolated(function: Callable, *arguments: object):
    with new_process() as process:
        return process.submit(function, *arguments).result()


def print_row(*cells: object) -> None:
    print("|", " | ".join(f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in cells), "|", flush=True)


def print_header(title: str, *columns: str) -> None:
    print(f"\n{title}\n")
    print_row(*columns)
    print_row(*["---"] * len(columns))


def prepare(name: str, options: argparse.Namespace, kept: Path) -> Setup:
    setup = Setup("unadapted", name, options.beam, options.threads, converted=kept / f"{Path(name).name}-ct2")
    if name == random_marian.NAME:
        setup = replace(setup, model=str(kept / name), forced_length=random_marian.FORCED_LENGTH)
        if not (kept / name).is_dir():
            isolated(random_marian.build, kept / name, distinct_sources(options.data / "formality"))
    if any(COMPARISONS[each].baseline.startswith("ct2") for each in options.compare) and not setup.converted.is_dir():
        isolated(convert, setup.model, setup.converted)
    return setup


def read_workload(text: str, options: argparse.Namespace) -> Workload:
    if text == CHAT:
        return Workload.chat(options.data / "formality" / f"{options.split}.en-de.jsonl", options.sentences)
    if text == "contract":
        return Workload.contract(options.data / text, options.paragraphs)
    return Workload.after_memory(options.data / "memory", text, options.rows)


def median_and_range(values: Sequence[float], digits: int) -> str:
    return f"{statistics.median(values):.{digits}f} ({min(values):.{digits}f} to {max(values):.{digits}f})"


def compare(name: str, setup: Setup, options: argparse.Namespace) -> None:
    # A random model has no words for a bag, a glossary or a memory to steer.
    chosen = [each for each in options.compare if not setup.forced_length or each in ("default", "float32", "int8")]
    comparisons = {each: COMPARISONS[each] for each in chosen}
    workloads = {text: read_workload(text, options) for text, _, _ in comparisons.values()}
    runs: dict[tuple[str, str], list[Measurement]] = {
        (text, engine): [] for text, *engines in comparisons.values() for engine in engines
    }
    # CTranslate2 and torch each bring their own threads, which would get in each other's way in one process.
    with new_process() as ours, new_process() as theirs:
        for turn, (text, engine) in product(range(options.turns), runs):
            batch = options.transformers_batch if engine == "transformers" else options.ct2_batch
            own = replace(setup, engine=engine, batch=batch, **workloads[text].files if engine == "adapted" else {})
            run = (
                (theirs if engine.startswith("ct2") else ours).submit(measure, own, workloads[text].sentences).result()
            )
            runs[text, engine].append(run)
            print(
                f"turn {turn + 1}, {text}, {engine}: {run.seconds:.1f} s, {run.cpu_seconds:.1f} CPU s", file=sys.stderr
            )
    times = {key: [run.cpu_seconds if options.cpu_time else run.seconds for run in own] for key, own in runs.items()}

    title = f"{name}, beam {setup.beam}, {setup.threads} threads: median (range) of {options.turns} turns"
    print_header(title, "text", "size", "engine", "CPU seconds" if options.cpu_time else "seconds", "BLEU")
    for (text, engine), (run, *_) in runs.items():
        bleu = workloads[text].bleu(run.outputs, "informal" if engine == "informal-de" else "formal")
        print_row(text, len(run.outputs), engine, median_and_range(times[text, engine], 1), bleu)
    print_header("Within each turn", "comparison", "against", "speed, times", "time, times")
    for label, (text, engine, baseline) in comparisons.items():
        ratios = [one / other for one, other in zip(times[text, engine], times[text, baseline], strict=True)]
        print_row(label, baseline, median_and_range([1 / each for each in ratios], 2), median_and_range(ratios, 2))


def compare_lengths(name: str, setup: Setup, workload: Workload) -> None:
    print_header(f"{name}, beam {setup.beam}, tenfold input", "engine", "sentences", "seconds", "peak MB")
    for engine, copies in product(("unadapted", "int8"), (1, 10)):
        # Numbered, since a repeated sentence would be decoded only once.
        sentences = [f"Part {copy}: {sentence}" for copy in range(copies) for sentence in workload.sentences]
        run = isolated(measure, replace(setup, engine=engine), sentences)
        print_row(engine, len(sentences), run.seconds, run.peak_megabytes)


def run(options: argparse.Namespace, kept: Path) -> None:
    for name in options.models:
        setup = prepare(name, options, kept)
        if options.compare:
            compare(name, setup, options)
        if setup.forced_length:
            continue
        if options.tenfold:
            file = options.data / "formality" / f"{options.split}.en-de.jsonl"
            compare_lengths(name, setup, Workload.chat(file, options.tenfold))
        if options.cold_starts:
            print_header(f"{name}, beam {setup.beam}, one sentence from a cold start", "engine", "seconds")
            for row in cold_starts(name, setup.beam, options.threads, options.cold_starts).items():
                print_row(*row)
        if options.answered:
            print_header(f"{name}, informal-de, from the shell", "answered from", "seconds", "CPU seconds")
            for source, times in answered_starts(name, options.answered).items():
                print_row(source, *(f"{seconds:.2f}" for seconds in times))


if __name__ == "__main__":
    arguments = parse_arguments()
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        run(arguments, folder)
