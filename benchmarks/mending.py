"""What checking and mending gain and cost: python -m benchmarks.mending MODEL DATA [--rows N] [--only SET...]"""

import argparse
import json
import time
from pathlib import Path
from unittest.mock import patch

import sacrebleu

from ppnmt_cli.settings import Profile
from ppnmt_cli.workbench import Options, Workbench

SETS = {"law.long": "domain/law.long", "news": "domain/news.test", "medical": "memory/medical.test"}


def no_gaps(*_):
    yield from ()
    return []


def no_mending(_repairer, _sentence, outcome):
    yield from ()
    return outcome


def timed(bench, sources, model):
    start = time.process_time()
    translations = list(bench.translate(sources, Profile("en", "de"), Options(model)))
    return translations, time.process_time() - start


def is_cut_short(row, target):
    """Far shorter than source and reference. A cut of a few words shows only to a reader of the --save files."""
    return len(target) < 0.8 * min(len(row["source"]), len(row["reference"]))


def measure(name, bench, args):
    lines = (args.data / f"{SETS[name]}.en-de.jsonl").read_text("utf-8").splitlines()
    rows = list(map(json.loads, lines))[: args.rows]
    sources, references = [row["source"] for row in rows], [[row["reference"] for row in rows]]
    with (
        patch("ppnmt_cli.models.searched.SearchedModel.forget", lambda _: None),
        patch("ppnmt_cli.pipeline.passes.gaps", no_gaps),
        patch("ppnmt_cli.pipeline.passes.Repairer.repair", no_mending),
        patch("ppnmt_cli.checks.review._check_content", lambda *_: []),
    ):
        drafts, drafting = timed(bench, sources, args.model)
    # The engine remembers the drafts and their encoder states, as within one run, so
    # this run's time is what checking and mending add.
    mended, checking = timed(bench, sources, args.model)
    bleu = [sacrebleu.corpus_bleu([each.target for each in run], references).score for run in (drafts, mended)]
    was_short = sum(is_cut_short(row, each.target) for row, each in zip(rows, drafts, strict=True))
    short = [each for row, each in zip(rows, mended, strict=True) if is_cut_short(row, each.target)]
    changed = sum(old.target != new.target for old, new in zip(drafts, mended, strict=True))
    cells = [name, len(rows), f"{bleu[0]:.1f} → {bleu[1]:.1f}", changed, sum(bool(each.findings) for each in mended)]
    cells += [f"{was_short} → {len(short)}", sum(not each.findings for each in short)]
    print("|", " | ".join(map(str, cells)), f"| {drafting:.0f} s + {checking / drafting:.0%} |", flush=True)
    if args.save:
        records = (
            json.dumps(row | {"draft": old.target, "mended": new.target, "findings": repr(new.findings)}) + "\n"
            for row, old, new in zip(rows, drafts, mended, strict=True)
        )
        (args.save / f"{name}.jsonl").write_text("".join(records), "utf-8")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("data", type=Path)
    parser.add_argument("--rows", type=int, default=150)
    parser.add_argument("--only", nargs="+", choices=SETS, default=list(SETS))
    parser.add_argument("--save", type=Path, help="a folder for the translations")
    parser.add_argument("--whole", action="store_true", help="do not translate long sentences in clauses")
    args = parser.parse_args()
    if args.whole:
        patch("ppnmt_cli.pipeline.repair.repairer.Repairer.is_long", lambda *_: False).start()
    bench = Workbench(cache=False)
    timed(bench, ["The model and the word lists load before the clock starts, in 2 seconds."], args.model)
    print(f"| set | rows | BLEU | mended | flagged | cut short | of those unflagged | CPU time |\n|{'---|' * 8}")
    for name in args.only:
        measure(name, bench, args)


if __name__ == "__main__":
    main()
