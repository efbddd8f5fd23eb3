"""What `ppnmt check` finds and how it ranks: python benchmarks/real_errors.py MODEL FILE [--half tuning]

FILE is JSON Lines with `source`, `reference` and a `label` that is "clean" or names an error.
"""

import argparse
import json
import tempfile
import time
from collections import Counter
from pathlib import Path

from ppnmt_cli.settings import Profile
from ppnmt_cli.workbench import Options, Workbench

HALVES = {"tuning": slice(0, None, 2), "held-out": slice(1, None, 2), "all": slice(None)}


def area_under_curve(faulty: list[float], clean: list[float]) -> float:
    """The chance that a faulty row ranks above a clean one."""
    return sum((one > other) + (one == other) / 2 for one in faulty for other in clean) / len(faulty) / len(clean)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="or none, as with --no-model")
    parser.add_argument("file", type=Path)
    parser.add_argument("--half", choices=HALVES, default="held-out")
    parser.add_argument("--target", default="de")
    parser.add_argument("--show", action="store_true", help="print the false alarms")
    args = parser.parse_args()
    rows = [json.loads(line) for line in args.file.read_text("utf-8").splitlines()][HALVES[args.half]]
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "work.jsonl"
        file.write_text("".join(json.dumps({key: row[key] for key in ("source", "reference")}) + "\n" for row in rows))
        options, use_model = Options(args.model), args.model != "none"
        results = list(Workbench().check(file, Profile("en", args.target), None, options, use_model).translations)

    pairs = list(zip(rows, results, strict=True))
    faulty, clean = (
        [result for row, result in pairs if (row["label"] == "clean") is wanted] for wanted in (False, True)
    )
    for name, own in ("faulty", faulty), ("clean", clean):
        flagged = sum(bool(result.findings) for result in own)
        kinds = Counter(check.value for result in own for check in {finding.check for finding in result.findings})
        print(f"{name}: {flagged} of {len(own)} flagged ({flagged / len(own):.1%}), {dict(kinds.most_common())}")
    for name, measure in ("risk", lambda each: each.risk), ("length", lambda each: len(each.segment.text)):
        print(
            f"area under the curve, by {name}: {area_under_curve([*map(measure, faulty)], [*map(measure, clean)]):.3f}"
        )
    for result in clean if args.show else ():
        for finding in result.findings:
            print(f"{finding.check}: {finding.message}\n  {result.segment.text}\n  {result.target}")
    print(f"{time.process_time():.0f} CPU seconds")


if __name__ == "__main__":
    main()
