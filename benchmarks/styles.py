"""What a style that is learned from examples does to register and gender, and what it costs.

    python benchmarks/styles.py MODEL DATA informal-de [--examples 10 50 200] [--rows 100] [--timed 30] [--save FOLDER]

A style is learned from the first training rows, and measured on test rows, those of one sentence first. With --bundled,
the bundled examples and bags are compared instead. Times are CPU seconds. That of learning needs --no-cache.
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

import sacrebleu

from ppnmt_cli.evaluation.measures import Label, contrast, gender_label, register_label, strip_marks
from ppnmt_cli.profiles import load_profile
from ppnmt_cli.profiles.catalogue import find
from ppnmt_cli.segments import Translation
from ppnmt_cli.settings import Decoding, Profile, StyleRef
from ppnmt_cli.workbench import Workbench

SIDES = {
    "informal": ("formality", "formal"),
    "formal": ("formality", "informal"),
    "feminine": ("gender", "masculine"),
    "masculine": ("gender", "feminine"),
}
UNRELATED = {"de": "domain/news.test.en-de.jsonl", "fr": "terms/tico19.en-fr.jsonl"}
FLAGS = "style", "register", "agreement"
COLUMNS = "| setting | accuracy | coverage | BLEU | flagged | unrelated: BLEU | changed | learning |"


def read(path: Path) -> list[dict[str, str]]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def bleu(outputs: Sequence[Translation], references: Sequence[str]) -> float:
    return sacrebleu.corpus_bleu([each.target for each in outputs], [references]).score if references else 0.0


class Comparison:
    def __init__(self, arguments: argparse.Namespace, task: str, bench: Workbench) -> None:
        self.arguments, self.task, self.bench = arguments, task, bench
        self.wanted, self.lang = task.split("-")
        self.folder, self.unwanted = SIDES[self.wanted]
        rows = read(arguments.data / self.folder / f"test.en-{self.lang}.jsonl")
        rows = sorted(rows, key=lambda row: bool(re.search(r"[.?!] +\w", row["source"])))[arguments.skip :]
        unrelated = read(arguments.data / UNRELATED[self.lang])[::-1]  # The first ones were tuned on.
        unrelated = [row for row in unrelated if not re.search(r"(?i)\byour?\b", row["source"])]
        self.rows, self.unrelated = rows[: arguments.rows], unrelated[: arguments.unrelated]
        self.timed = {"test": rows[arguments.rows :], "unrelated": unrelated[arguments.unrelated :]}
        self.plain = Profile("en", self.lang, decoding=Decoding(arguments.beam), context=0)

    def translate(self, profile: Profile, rows: Sequence[dict[str, str]]) -> list[Translation]:
        return list(self.bench.pipeline(profile, self.arguments.model).translate([row["source"] for row in rows]))

    def settings(self, folder: Path) -> Iterator[tuple[str, Profile]]:
        if self.arguments.rules or self.arguments.bundled:
            bags = load_profile(self.task).bags
            yield "rules", replace(self.plain, bags=bags)
            if not self.arguments.bundled:
                return
            style = StyleRef(find("styles", f"informal-{self.lang}"), 1 if self.wanted == "informal" else -1)
            yield "style", replace(self.plain, styles=(style,))
            yield "style and rules", replace(self.plain, styles=(style,), bags=bags)
            return
        rows = read(self.arguments.data / self.folder / f"train.en-{self.lang}.jsonl")
        random.Random(1).shuffle(rows)
        for count in self.arguments.examples:
            lines = [
                [strip_marks(row[side]) for side in ("source", self.wanted, self.unwanted)] for row in rows[:count]
            ]
            if self.arguments.own_drafts:
                drafts = self.translate(replace(self.plain, decoding=Decoding(1)), rows[:count])
                lines = [[*line[:2], draft.target] for line, draft in zip(lines, drafts, strict=True)]
            path = folder / f"{self.task}-{count}.tsv"
            path.write_text("\n".join(map("\t".join, [["source", "wanted", "unwanted"], *lines])), encoding="utf-8")
            yield f"{count} examples", replace(self.plain, styles=(StyleRef(path),))

    def labels(self, outputs: Sequence[Translation]) -> list[Label]:
        label = register_label if self.folder == "formality" else gender_label
        pairs = zip(outputs, self.rows, strict=True)
        return [label(output.target, row[self.wanted], row[self.unwanted]) for output, row in pairs]

    def table(self, folder: Path) -> Iterator[str]:
        before, other_before = self.translate(self.plain, self.rows), self.translate(self.plain, self.unrelated)
        references = [strip_marks(row[self.wanted]) for row in self.rows]
        other_references = [row["reference"] for row in self.unrelated]
        unadapted = self.labels(before)
        yield f"{self.task}: unadapted {contrast(unadapted, unadapted)}, BLEU {bleu(before, references):.1f}"
        for name, profile in self.settings(folder):
            start = time.process_time()
            self.translate(profile, [])
            learning = time.process_time() - start
            after, other = self.translate(profile, self.rows), self.translate(profile, self.unrelated)
            score = contrast(self.labels(after), unadapted)
            changed = sum(old.target != new.target for old, new in zip(other_before, other, strict=True))
            flagged = sum(any(each.check in FLAGS for each in output.findings) for output in after)
            yield (
                f"| {name} | {score.accuracy or 0:.3f} | {score.coverage or 0:.3f} "
                f"| {bleu(after, references) - bleu(before, references):+.1f} | {flagged} "
                f"| {bleu(other, other_references) - bleu(other_before, other_references):+.2f} | {changed} "
                f"| {learning:.0f} s |"
            )
            if self.arguments.save:
                self.save(name, [*before, *other_before], [*after, *other])
            for kind, rows in self.timed.items() if self.arguments.timed else ():
                plain, adapted = (self.seconds(each, rows[: self.arguments.timed]) for each in (self.plain, profile))
                yield f"{kind} rows: {adapted:.1f} s, {adapted / plain:.2f} times unadapted"

    def seconds(self, profile: Profile, rows: Sequence[dict[str, str]]) -> float:
        """On a workbench that remembers no answer, with the model that is loaded and has learned the style."""
        model, fresh = self.bench.engine(profile, self.arguments.model).model, Workbench(cache=False)
        fresh.add_model(model)
        pipeline = fresh.pipeline(profile, model.name)
        list(pipeline.translate(["Are you ready?"]))
        start = time.process_time()
        list(pipeline.translate([row["source"] for row in rows]))
        return time.process_time() - start

    def save(self, name: str, before: Sequence[Translation], after: Sequence[Translation]) -> None:
        records = (
            [old.segment.text, old.target, new.target, [each.message for each in new.findings if each.check in FLAGS]]
            for old, new in zip(before, after, strict=True)
        )
        self.arguments.save.mkdir(parents=True, exist_ok=True)
        text = "\n".join(json.dumps(record, ensure_ascii=False) for record in records)
        (self.arguments.save / f"{self.task} {name}.jsonl").write_text(text, encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("model")
    parser.add_argument("data", type=Path)
    parser.add_argument("tasks", nargs="+", help="such as informal-de, formal-fr or feminine-de")
    parser.add_argument("--examples", type=int, nargs="+", default=[200], help="how many rows to learn from")
    parser.add_argument("--bundled", action="store_true", help="compare the bundled rules, examples, and both")
    parser.add_argument("--rules", action="store_true", help="measure only the bundled profile's rules")
    parser.add_argument("--own-drafts", action="store_true", help="take the model's drafts for the unwanted side")
    parser.add_argument("--timed", type=int, default=0, help="how many further rows of each kind to time")
    parser.add_argument("--rows", type=int, default=150)
    parser.add_argument("--skip", type=int, default=0, help="how many test rows to pass over first")
    parser.add_argument("--unrelated", type=int, default=64, help="how many rows of other text to translate")
    parser.add_argument("--beam", type=int)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--no-cache", action="store_true")
    parser.add_argument("--save", type=Path, help="write each source, unadapted and adapted text to this folder")
    arguments = parser.parse_args()
    bench = Workbench(threads=arguments.threads, cache=not arguments.no_cache, notify=print)
    print(COLUMNS)
    with tempfile.TemporaryDirectory() as folder:
        for task in arguments.tasks:
            for line in Comparison(arguments, task, bench).table(Path(folder)):
                print(line, flush=True)


if __name__ == "__main__":
    main()
