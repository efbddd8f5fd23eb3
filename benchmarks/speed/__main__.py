"""Times ppnmt beside transformers and CTranslate2, on the same model, beam and sentences, and prints Markdown.

Every measurement has a process of its own, so that its peak memory is its own.
"""

import argparse
import multiprocessing
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path

from benchmarks.speed import random_marian
from benchmarks.speed.cold_start import answered_starts, cold_starts
from benchmarks.speed.engines import LOADERS, Measurement, Setup, convert, measure
from benchmarks.speed.workload import Workload, distinct_sources

_RATIOS = [
    ("transformers", "unadapted"),
    ("ct2-float32", "unadapted"),
    ("unadapted", "int8"),
    ("transformers", "informal-de"),
    ("informal-de", "unadapted"),
]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "python -m benchmarks.speed", description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    option = parser.add_argument
    option("data", type=Path, help="a folder that holds formality/test.en-de.jsonl (CoCoA-MT)")
    option("--models", nargs="+", default=["google-t5/t5-small", "google-t5/t5-base", random_marian.NAME], help="ids")
    option("--beams", nargs="+", type=int, default=[1, 4], help="1 is greedy")
    usual = [name for name in LOADERS if name != "unpruned"]
    option("--engines", nargs="*", choices=LOADERS, default=usual, help="unpruned is unadapted with no beam margin")
    option("--sentences", type=int, default=400, help="at least this many, in whole rows")
    option("--split", choices=["test", "train"], default="test", help="tune on train")
    option("--threads", type=int, default=2, help="for every engine")
    option("--ct2-batches", nargs="+", type=int, default=[16, 32, 64, 128], help="sentences; the best is reported")
    option("--transformers-batches", nargs="+", type=int, help="the same; by default 48 for greedy, else 16")
    option("--tenfold", type=int, default=256, metavar="N", help="N and 10 N sentences, first beam; 0 skips it")
    option("--cold-starts", type=int, default=3, metavar="N", help="the best of N cold starts; 0 skips it")
    option("--answered", type=int, default=5, metavar="N", help="the median of N runs that need no model; 0 skips it")
    option("--keep", type=Path, metavar="FOLDER", help="keep converted and random models here for the next run")
    return parser.parse_args()


def isolated(function: Callable, *arguments: object):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(function, *arguments).result()


def print_row(*cells: object) -> None:
    print("|", " | ".join(f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in cells), "|", flush=True)


def print_header(title: str, *columns: str) -> None:
    print(f"\n{title}\n")
    print_row(*columns)
    print_row(*["---"] * len(columns))


def prepare(name: str, options: argparse.Namespace, kept: Path) -> Setup:
    setup = Setup("unadapted", name, options.beams[0], options.threads, converted=kept / f"{Path(name).name}-ct2")
    if name == random_marian.NAME:
        setup = replace(setup, model=str(kept / name), forced_length=random_marian.FORCED_LENGTH)
        if not (kept / name).is_dir():
            isolated(random_marian.build, kept / name, distinct_sources(options.data / "formality"))
    if any(engine.startswith("ct2") for engine in options.engines) and not setup.converted.is_dir():
        isolated(convert, setup.model, setup.converted)
    return setup


def at_best_batch(setup: Setup, sentences: list[str], options: argparse.Namespace) -> tuple[int | None, Measurement]:
    sizes = options.ct2_batches if setup.engine.startswith("ct2") else [None]
    if setup.engine == "transformers":
        sizes = options.transformers_batches or [48 if setup.beam == 1 else 16]
    runs = {size: isolated(measure, replace(setup, batch=size), sentences) for size in sizes}
    return min(runs.items(), key=lambda run: run[1].seconds)


def compare_engines(name: str, setup: Setup, workload: Workload, options: argparse.Namespace) -> None:
    title = f"{name}, beam {setup.beam}, {len(workload.sentences)} sentences, {setup.threads} threads"
    print_header(title, "engine", "batch", "seconds", "CPU seconds", "BLEU formal", "BLEU informal", "peak MB")
    seconds = {}
    for engine in options.engines:
        if setup.forced_length and engine == "informal-de":
            continue  # A random model never has a bag's words at stake.
        batch, run = at_best_batch(replace(setup, engine=engine), workload.sentences, options)
        bleu = ["" if setup.forced_length else f"{workload.bleu(run.outputs, r):.2f}" for r in ("formal", "informal")]
        print_row(engine, batch or "", run.seconds, run.cpu_seconds, *bleu, run.peak_megabytes)
        seconds[engine] = run.seconds
    print()
    for slower, faster in _RATIOS:
        if slower in seconds and faster in seconds:
            print(f"- time of {slower} / time of {faster}: {seconds[slower] / seconds[faster]:.2f}")


def compare_lengths(name: str, setup: Setup, workload: Workload) -> None:
    print_header(f"{name}, beam {setup.beam}, unadapted, tenfold input", "sentences", "seconds", "peak MB")
    for copies in (1, 10):
        # Numbered, since a repeated sentence would be decoded only once.
        sentences = [f"Part {copy}: {sentence}" for copy in range(copies) for sentence in workload.sentences]
        run = isolated(measure, setup, sentences)
        print_row(len(sentences), run.seconds, run.peak_megabytes)


def run(options: argparse.Namespace, kept: Path) -> None:
    file = options.data / "formality" / f"{options.split}.en-de.jsonl"
    workload = Workload.read(file, options.sentences)
    for name in options.models:
        setup = prepare(name, options, kept)
        for beam in options.beams if options.engines else ():
            compare_engines(name, replace(setup, beam=beam), workload, options)
        if setup.forced_length:
            continue
        if options.tenfold:
            compare_lengths(name, setup, Workload.read(file, options.tenfold))
        if options.cold_starts:
            beam = max(options.beams)
            print_header(f"{name}, beam {beam}, one sentence from a cold start", "engine", "seconds")
            for row in cold_starts(name, beam, options.threads, options.cold_starts).items():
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
