"""What a large glossary costs: the first start, later starts, and matching.

    python benchmarks/glossary_speed.py DATA/domain/news.test.en-de.jsonl

The glossary is made up from the source language's word list, so that many of its terms occur in the text. Each start
runs in a new process. Times are CPU seconds, which other programs on the machine do not change.
"""

import argparse
import json
import os
import random
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

WARM_UP = 20


def write_glossary(path: Path, size: int, source: str, target: str) -> None:
    """Half single words, half phrases of two or three. The thousand commonest words are nobody's terms."""
    import wordfreq

    generator = random.Random(0)
    words = [word for word in wordfreq.top_n_list(source, size)[1000:] if word.isalpha()]
    translations = [word for word in wordfreq.top_n_list(target, size)[1000:] if word.isalpha()]
    terms = set(generator.sample(words, min(size // 2, len(words))))
    while len(terms) < size:
        terms.add(" ".join(generator.sample(words, generator.choice((2, 2, 3)))))
    rows = (f"{term}\t{generator.choice(translations).capitalize()}\n" for term in sorted(terms))
    path.write_text(f"{source}\t{target}\n" + "".join(rows), encoding="utf-8")


def measure(path: Path, binding: bool, sentences: list[str], source: str, target: str) -> tuple[float, float, float]:
    """The start in seconds, then milliseconds and matches a sentence.

    The start takes in imports and the first sentences, since word lists and indexes are loaded when first needed.
    """
    began = time.process_time()
    from ppnmt_cli.glossary.termbase import Glossary
    from ppnmt_cli.settings import LexiconRef

    glossary = Glossary.load([LexiconRef(path, binding)], source, target)
    for sentence in sentences[:WARM_UP]:
        glossary.match(sentence)
    ready = time.process_time()
    rest = sentences[WARM_UP:]
    matches = sum(len(glossary.match(sentence)) for sentence in rest)
    return ready - began, 1000 * (time.process_time() - ready) / len(rest), matches / len(rest)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("text", type=Path, help="JSON Lines with a source field")
    parser.add_argument("--entries", type=int, default=100_000)
    parser.add_argument("--dictionary", type=Path, help="measure this file, as advisory, instead of a made-up glossary")
    parser.add_argument("--source", default="en")
    parser.add_argument("--target", default="de")
    args = parser.parse_args()
    sentences = [json.loads(line)["source"] for line in args.text.read_text(encoding="utf-8").splitlines()]
    if len(sentences) <= WARM_UP:
        parser.error(f"the text needs more than {WARM_UP} rows")
    with tempfile.TemporaryDirectory() as home:
        os.environ["PPNMT_HOME"] = home
        path = args.dictionary or Path(home, "terms.tsv")
        if not args.dictionary:
            write_glossary(path, args.entries, args.source, args.target)
        print("| start | seconds | ms a sentence | matches a sentence |\n|---|---|---|---|")
        for start in ("first", "warm", "warm"):
            with ProcessPoolExecutor(1, get_context("spawn")) as process:
                job = process.submit(measure, path, not args.dictionary, sentences, args.source, args.target)
                print("| {} | {:.2f} | {:.2f} | {:.1f} |".format(start, *job.result()), flush=True)


if __name__ == "__main__":
    main()
