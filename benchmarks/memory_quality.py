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
from ppnmt_cli.files.cache import Cache
from ppnmt_cli.memory.likeness import word_likeness
from ppnmt_cli.settings import Profile
from ppnmt_cli.workbench import Options, Workbench

SETS = {
    "postgres": ("memory/postgres.memory", "memory/postgres.test"),
    "law": ("memory/law.memory", "memory/law.test"),
    "medical": ("memory/medical.memory", "memory/medical.test"),
    "unrelated": ("memory/law.memory", "domain/news.test"),
}
PLAIN = Profile("en", "de")


def read_rows(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def measure_set(name, args):
    memory_file, test_file = (args.data / f"{stem}.en-de.jsonl" for stem in SETS[name])
    rows = read_rows(test_file)[: args.rows]
    sources, references = [row["source"] for row in rows], [[row["reference"] for row in rows]]
    profile = replace(PLAIN, memories=(memory_file,), memory_strength=args.strength)
    memory = Workbench().memory(profile)
    best = [
        max(memory.similar(text), key=lambda unit: word_likeness(unit.source, text), default=None) for text in sources
    ]
    cells = [name, len(rows), bleu([unit.target if unit else "" for unit in best], references)]
    cases = term_cases(read_rows(memory_file), rows)
    for each in PLAIN, profile, *[profile] * args.again:
        Cache().remove()  # The memory's states lie in a file of their own, and stay.
        bench = Workbench(threads=args.threads)
        list(bench.translate("Good morning, and welcome to our new office.", PLAIN, Options(args.model)))
        start = time.process_time()
        translations = list(bench.translate(sources, each, Options(args.model)))
        seconds = time.process_time() - start
        flagged = sum(bool(translation.findings) for translation in translations)
        outputs = [each.target for each in translations]
        terms = f"{len(cases) - len(missed_terms(cases, outputs))} of {len(cases)}"
        cells += [bleu(outputs, references), terms, flagged, f"{seconds:.0f}"]
    print("|", " | ".join(map(str, cells)), "|", flush=True)
    if args.save:
        lines = (
            f"{row['source']}\n{row['reference']}\n{each.target}\n"
            for row, each in zip(rows, translations, strict=True)
        )
        (args.save / f"{name}.txt").write_text("\n".join(lines), "utf-8")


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
    parser.add_argument("--rows", type=int, default=250)
    parser.add_argument("--only", nargs="+", choices=[*SETS, "contract"], default=[*SETS, "contract"])
    parser.add_argument("--strength", type=float, default=1.0)
    parser.add_argument("--again", action="store_true", help="time a second run, whose states are cached")
    parser.add_argument("--threads", type=int)
    parser.add_argument("--save", type=Path, help="a folder for each source, reference and output, to read")
    args = parser.parse_args()
    print("| memory | rows | best match copied | without | terms | flagged | CPU s | with | terms | flagged | CPU s |")
    for name in args.only:
        with tempfile.TemporaryDirectory() as home:
            os.environ["PPNMT_HOME"] = home
            measure_contract(args) if name == "contract" else measure_set(name, args)


if __name__ == "__main__":
    main()
