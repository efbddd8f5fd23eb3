"""What a client's past work adds: python -m benchmarks.memory_quality MODEL DATA [--rows N] [--only PART...]"""

import argparse
import json
import os
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import sacrebleu

from benchmarks.memory_terms import missed_terms, term_cases
from ppnmt_cli.settings import Profile
from ppnmt_cli.workbench import Options, Workbench

SETS = {
    "postgres": ("memory/postgres.memory", "memory/postgres.test"),
    "law": ("memory/law.memory", "memory/law.test"),
    "medical": ("memory/medical.memory", "memory/medical.test"),
    "unrelated": ("memory/law.memory", "domain/news.test"),
}
TUNED = {"postgres": (22, 60, 80), "law": (26, 40, 0), "medical": (22, 45, 80)}
PLAIN = Profile("en", "de")


def read_rows(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def untuned(rows, name):
    """Without the first short rows of the even and of the odd ones, on which the rules were tuned."""
    most_words, *counts = TUNED.get(name, (0, 0, 0))
    halves = ([row for row in rows[at::2] if len(row["source"].split()) <= most_words] for at in (0, 1))
    tuned = {row["source"] for half, count in zip(halves, counts, strict=True) for row in half[:count]}
    return [row for row in rows if row["source"] not in tuned]


def timed(bench, sources, profile, args):
    start = time.process_time()
    return list(bench.translate(sources, profile, Options(args.model))), time.process_time() - start


def measure_set(name, args):
    memory_file, test_file = (args.data / f"{stem}.en-de.jsonl" for stem in SETS[name])
    rows = [row for row in untuned(read_rows(test_file), name) if len(row["source"].split()) <= args.most_words]
    rows = rows[: args.rows]
    sources, references = [row["source"] for row in rows], [[row["reference"] for row in rows]]
    profile = replace(PLAIN, memories=(memory_file,), memory_strength=args.strength)
    bench = Workbench(threads=args.threads, cache=False)
    list(bench.translate("Good morning, and welcome to our new office.", PLAIN, Options(args.model)))
    runs = [timed(bench, sources, each, args) for each in (PLAIN, profile)]
    cases, cells = term_cases(read_rows(memory_file), rows), [name, len(rows)]
    for translations, seconds in runs:
        outputs = [each.target for each in translations]
        terms = f"{len(cases) - len(missed_terms(cases, outputs))} of {len(cases)}"
        flagged = sum(bool(each.findings) for each in translations)
        cells.append(f"{bleu(outputs, references)}, {terms}, {flagged}, {seconds:.0f}")
    print("|", " | ".join(map(str, cells)), "|", flush=True)
    if args.save:
        records = (
            row | {"plain": plain.target, "steered": steered.target, "findings": [f.message for f in steered.findings]}
            for row, plain, steered in zip(rows, runs[0][0], runs[1][0], strict=True)
        )
        (args.save / f"{name}.jsonl").write_text("".join(json.dumps(each) + "\n" for each in records), "utf-8")


def measure_contract(args):
    lines = (args.data / "contract/after-corrections.tsv").read_text("utf-8").splitlines()[1:]
    sources, wanted = zip(*(line.split("\t") for line in lines), strict=True)
    profile = replace(PLAIN, memories=(args.data / "contract/corrections.tsv",), memory_strength=args.strength)
    bench = Workbench(threads=args.threads)
    outputs = [each.target for each in bench.translate(sources, profile, Options(args.model))]
    missed = [(words, output) for words, output in zip(wanted, outputs, strict=True) if words not in output]
    print(f"\ncontract: {len(sources) - len(missed)} of {len(sources)} use the corrected wording")
    for words, output in missed:
        print(f"- not {words!r}: {output}")


def bleu(outputs, references):
    return f"{sacrebleu.corpus_bleu(outputs, references).score:.1f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("data", type=Path)
    parser.add_argument("--rows", type=int, default=100)
    parser.add_argument("--only", nargs="+", choices=[*SETS, "contract"], default=[*SETS, "contract"])
    parser.add_argument("--strength", type=float, default=1.0)
    parser.add_argument("--most-words", type=int, default=40)
    parser.add_argument("--threads", type=int)
    parser.add_argument("--save", type=Path, help="a folder for each row with its two translations, to read")
    args = parser.parse_args()
    print("A cell has BLEU, terms used, flagged rows and CPU seconds. The second run reuses the first's drafts.")
    print("| memory | rows | without | with |")
    for name in args.only:
        with tempfile.TemporaryDirectory() as home:
            os.environ["PPNMT_HOME"] = home
            measure_contract(args) if name == "contract" else measure_set(name, args)


if __name__ == "__main__":
    main()
