"""What context does to people's gender, to pronouns and to whole documents, against `--context 0`.

python benchmarks/context.py MODEL DATA gender|pronouns|documents [--half tuning|test] [--rows N] [--changes]

DATA holds gender.en-de.jsonl, discourse.en-fr.jsonl and documents.en.jsonl. Every other row, block of four pairs or
document is in the tuning half. An output is right if it has a word that only the right translation has, and none that
only the wrong one has. Accuracy is right / (right + wrong), so read it with the other counts.
"""

import argparse
import json
import re
import time
from collections import Counter
from dataclasses import replace
from itertools import groupby
from pathlib import Path

import sacrebleu

from ppnmt_cli.evaluation.measures import gender_label
from ppnmt_cli.pipeline.context.history import History
from ppnmt_cli.segments import Pair, Segment, Translation
from ppnmt_cli.settings import Profile
from ppnmt_cli.workbench.bench import Workbench

Row = dict[str, str]


def read(path: Path) -> list[Row]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def person(row: Row) -> str:
    """By the pronouns of the sentence before."""
    she, he = (re.search(rf"(?i)\b({words})\b", row["before"]) for words in ("she|hers?|herself", "he|him|his|himself"))
    return "unstated" if bool(she) == bool(he) else "women" if she else "men"


def contrast(bench: Workbench, model: str, profile: Profile, rows: list[Row]) -> list[Translation]:
    segments = [Segment(row["source"], background=(Pair(row["before"], row.get("before_target", "")),)) for row in rows]
    results = list(bench.pipeline(profile, model).translate(segments))
    counts: dict[str, Counter[str]] = {}
    for row, result in zip(rows, results, strict=True):
        label = gender_label(result.target, row["right"], row["wrong"])
        counts.setdefault(row.get("kind") or person(row), Counter())[label.value] += 1
    for group, own in sorted(counts.items()):
        accuracy = own["wanted"] / max(own["wanted"] + own["opposite"], 1)
        print(f"context {profile.context}, {group}: accuracy {accuracy:.3f}", dict(sorted(own.items())))
    return results


def documents(bench: Workbench, model: str, profile: Profile, texts: list[list[Row]]) -> list[Translation]:
    pipeline = bench.pipeline(profile, model)
    results = [
        each for text in texts for each in pipeline.translate([row["source"] for row in text], history=History())
    ]
    bleu = sacrebleu.corpus_bleu([each.target for each in results], [[row["de"] for text in texts for row in text]])
    print(f"context {profile.context}: BLEU {bleu.score:.2f} on {len(results)} paragraphs")
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("data", type=Path)
    parser.add_argument("set", choices=("gender", "pronouns", "documents"))
    parser.add_argument("--half", choices=("tuning", "test"), default="test")
    parser.add_argument("--rows", type=int, help="only the first rows of gender, or paragraphs of each document")
    parser.add_argument("--changes", action="store_true", help="print each sentence that context changed")
    args = parser.parse_args()
    bench, half = Workbench(), int(args.half == "test")

    def run(size: int) -> list[Translation]:
        german = Profile("en", "de", context=size)
        if args.set == "gender":
            return contrast(bench, args.model, german, read(args.data / "gender.en-de.jsonl")[half::2][: args.rows])
        if args.set == "pronouns":
            rows = [row for row in read(args.data / "discourse.en-fr.jsonl") if row["kind"] == "pronoun"]
            own = [row for number, row in enumerate(rows) if number // 4 % 2 == half]
            return contrast(bench, args.model, replace(german, target="fr"), own)
        texts = groupby(read(args.data / "documents.en.jsonl"), lambda row: row["document"])
        return documents(bench, args.model, german, [list(rows)[: args.rows] for _, rows in texts][half::2])

    start, alone = time.process_time(), run(0)
    middle, in_context = time.process_time(), run(2)
    print(f"CPU seconds: {middle - start:.1f}, and {time.process_time() - middle:.1f} more with context")
    sentences = ([each for result in results for each in result.sentences] for results in (alone, in_context))
    changed = [(old, new) for old, new in zip(*sentences, strict=True) if old.target != new.target]
    print(
        f"{len(changed)} sentences changed, {sum(new.findings != old.findings for old, new in changed)} with a finding"
    )
    for old, new in changed if args.changes else ():
        notes = *(cause.name for cause in new.causes), *(finding.message for finding in new.findings)
        print(new.source, old.target, new.target, *notes, sep="\n    ")


if __name__ == "__main__":
    main()
