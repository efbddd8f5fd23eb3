"""What a style that is learned from examples does to register and gender, and what it costs.

    python benchmarks/styles.py MODEL DATA informal-de [--examples 10 50 200] [--rows 100] [--beam 1] [--save FOLDER]

A style is learned from the first training rows, and measured on test rows of one sentence. With --bundled, the
bundled examples and bags are compared instead. Times are CPU seconds, and mean nothing where the cache has answered.
"""

import argparse
import json
import random
import re
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import sacrebleu

from ppnmt_cli.evaluation.measures import contrast, gender_label, register_label, strip_marks
from ppnmt_cli.profiles.catalogue import find
from ppnmt_cli.segments import Translation
from ppnmt_cli.settings import BagRef, Decoding, Profile, StyleRef
from ppnmt_cli.workbench import Workbench

SIDES = {"informal": ("formality", "formal"), "formal": ("formality", "informal"), "feminine": ("gender", "masculine")}
UNRELATED = {"de": "domain/news.test.en-de.jsonl", "fr": "terms/tico19.en-fr.jsonl"}
FLAGS = "style", "register", "agreement"
COLUMNS = (
    "| setting | accuracy | coverage | BLEU | flagged | unrelated: BLEU | changed | learning | decoding | unrelated |"
)


class Run(NamedTuple):
    outputs: list[Translation]
    seconds: float


def read(path: Path) -> list[dict[str, str]]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def bleu(run: Run, references: Sequence[str]) -> float:
    return sacrebleu.corpus_bleu([each.target for each in run.outputs], [references]).score if references else 0.0


class Comparison:
    def __init__(self, arguments: argparse.Namespace, task: str) -> None:
        self.arguments, self.task = arguments, task
        self.wanted, self.lang = task.split("-")
        self.folder, self.unwanted = SIDES[self.wanted]
        rows = read(arguments.data / self.folder / f"test.en-{self.lang}.jsonl")
        rows = [row for row in rows if not re.search(r"[.?!] +\w", row["source"])]
        self.rows = rows[arguments.skip :][: arguments.rows]
        self.unrelated = read(arguments.data / UNRELATED[self.lang])[: arguments.unrelated]
        self.plain = Profile("en", self.lang, decoding=Decoding(arguments.beam), context=0)

    def settings(self, folder: Path) -> Iterator[tuple[str, Profile]]:
        if self.arguments.bundled:
            bags = BagRef(find("bags", self.task)), BagRef(find("bags", f"{self.unwanted}-{self.lang}"), -1)
            style = StyleRef(find("styles", f"informal-{self.lang}"), 1 if self.wanted == "informal" else -1)
            yield "rules", replace(self.plain, bags=bags)
            yield "style", replace(self.plain, styles=(style,))
            yield "style and rules", replace(self.plain, styles=(style,), bags=bags)
            return
        rows = read(self.arguments.data / self.folder / f"train.en-{self.lang}.jsonl")
        random.Random(1).shuffle(rows)
        sides = "source", self.wanted, self.unwanted
        for count in self.arguments.examples:
            lines = [
                ("source", "wanted", "unwanted"),
                *([strip_marks(row[side]) for side in sides] for row in rows[:count]),
            ]
            path = folder / f"{self.task}-{count}.tsv"
            path.write_text("\n".join(map("\t".join, lines)), encoding="utf-8")
            yield f"{count} examples", replace(self.plain, styles=(StyleRef(path),))

    def table(self, folder: Path) -> Iterator[str]:
        arguments = self.arguments
        bench = Workbench(threads=arguments.threads, cache=not arguments.no_cache, notify=print)

        def translate(profile: Profile, rows: Sequence[dict[str, str]]) -> Run:
            start = time.process_time()
            outputs = list(bench.pipeline(profile, arguments.model).translate([row["source"] for row in rows]))
            return Run(outputs, time.process_time() - start)

        translate(self.plain, [{"source": f"Can you load the model at {time.time():.0f}?"}])
        before, other_before = translate(self.plain, self.rows), translate(self.plain, self.unrelated)
        label = register_label if self.folder == "formality" else gender_label
        references, other_references = (
            [strip_marks(row[self.wanted]) for row in self.rows],
            [row["reference"] for row in self.unrelated],
        )

        def labels(run: Run) -> list:
            return [
                label(out.target, row[self.wanted], row[self.unwanted])
                for out, row in zip(run.outputs, self.rows, strict=True)
            ]

        yield f"{self.task}: unadapted {contrast(labels(before), labels(before))}, BLEU {bleu(before, references):.1f}"
        for name, profile in self.settings(folder):
            learning = translate(profile, []).seconds
            after, other = translate(profile, self.rows), translate(profile, self.unrelated)
            score = contrast(labels(after), labels(before))
            changed = sum(
                old.target != new.target for old, new in zip(other_before.outputs, other.outputs, strict=True)
            )
            flagged = sum(any(each.check in FLAGS for each in out.findings) for out in after.outputs)
            # The unadapted drafts are remembered, so a later run's time is what adapting adds, and the checks again.
            yield (
                f"| {name} | {score.accuracy or 0:.3f} | {score.coverage or 0:.3f} "
                f"| {bleu(after, references) - bleu(before, references):+.1f} | {flagged} "
                f"| {bleu(other, other_references) - bleu(other_before, other_references):+.2f} | {changed} "
                f"| {learning:.0f} s | {1 + after.seconds / before.seconds:.2f} "
                f"| {1 + other.seconds / other_before.seconds:.2f} |"
            )
            if arguments.save:
                pairs = zip(before.outputs + other_before.outputs, after.outputs + other.outputs, strict=True)
                records = (
                    [old.segment.text, old.target, new.target, [each.message for each in new.findings]]
                    for old, new in pairs
                )
                text = "\n".join(json.dumps(record, ensure_ascii=False) for record in records)
                arguments.save.mkdir(parents=True, exist_ok=True)
                (arguments.save / f"{self.task} {name}.jsonl").write_text(text, encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("model")
    parser.add_argument("data", type=Path)
    parser.add_argument("tasks", nargs="+", help="such as informal-de, formal-fr or feminine-de")
    parser.add_argument("--examples", type=int, nargs="+", default=[200], help="how many rows to learn from")
    parser.add_argument("--bundled", action="store_true", help="compare the bundled rules, examples, and both")
    parser.add_argument("--rows", type=int, default=150)
    parser.add_argument("--skip", type=int, default=0, help="how many test rows to pass over first")
    parser.add_argument("--unrelated", type=int, default=64, help="how many rows of other text to translate")
    parser.add_argument("--beam", type=int)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--no-cache", action="store_true")
    parser.add_argument("--save", type=Path, help="write each source, unadapted and adapted text to this folder")
    arguments = parser.parse_args()
    print(COLUMNS)
    with tempfile.TemporaryDirectory() as folder:
        for task in arguments.tasks:
            for line in Comparison(arguments, task).table(Path(folder)):
                print(line, flush=True)


if __name__ == "__main__":
    main()
