"""What `ppnmt check` finds in human translations: python -m benchmarks.planted_faults MODEL DATA [--rows N]"""

import argparse
import json
import re
import tempfile
from collections import defaultdict
from pathlib import Path
from random import Random

from benchmarks.plants import PLANTS, VALUE, Ground, Row
from ppnmt_cli.settings import Profile
from ppnmt_cli.workbench import Options, Workbench

TEST = {
    "news": "domain/news.test.en-de",
    "formality-de": "formality/test.en-de",
    "formality-fr": "formality/test.en-fr",
    "law": "memory/law.test.en-de",
    "medical": "memory/medical.test.en-de",
    "postgres": "memory/postgres.test.en-de",
}
DEVELOPMENT = {
    "news": "terms/iate414.en-de",
    "formality-de": "formality/train.en-de",
    "formality-fr": "formality/train.en-fr",
    "law": "memory/law.memory.en-de",
    "medical": "memory/medical.memory.en-de",
    "postgres": "memory/postgres.memory.en-de",
}
WELL_ALIGNED = ("news", "formality-de", "formality-fr")


def read_rows(data, stem, chance):
    """Shuffled, and each source once, so that `inconsistent` finds nothing."""
    rows = {}
    for line in (data / f"{stem}.jsonl").read_text("utf-8").splitlines():
        fields = json.loads(line)
        target = fields.get("reference") or re.sub(r"\[/?F\]", "", fields[chance.choice(["formal", "informal"])])
        source = " ".join(fields["source"].split())
        rows[source] = Row(source, " ".join(target.split()), stem[-2:])
    return chance.sample(list(rows.values()), len(rows))


def planted(plant, rows, count, seed):
    """The first rows that offer the rule a place, each with its fault."""
    chance, faulty = Random(f"{seed} {plant.rule.__name__}"), []
    for row in rows:
        if len(faulty) < count and (target := plant.rule(Ground(row, rows, chance))) and target != row.target:
            faulty.append(row._replace(target=target))
    return faulty


def findings_of(rows, bench, args, needs_model=True):
    if not rows:
        return []
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "work.jsonl"
        lines = (json.dumps({"source": row.source, "reference": row.target}) + "\n" for row in rows)
        file.write_text("".join(lines), "utf-8")
        profile, use_model = Profile("en", rows[0].lang), needs_model and args.model != "none"
        work = bench.check(file, profile, options=Options(args.model), use_model=use_model)
        return [translation.findings for translation in work.translations]


def share(flags):
    return f"{sum(flags) / len(flags):.1%} of {len(flags)}" if flags else "-"


def print_table(title, flags):
    print(f"\n| {title} | all | {' | '.join(TEST)} |\n|{'---|' * (len(TEST) + 2)}")
    for label, by_set in flags.items():
        cells = [[flag for own in by_set.values() for flag in own], *(by_set[name] for name in TEST)]
        print(f"| {label} | {' | '.join(map(share, cells))} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="or none, as with --no-model")
    parser.add_argument("data", type=Path)
    parser.add_argument("--rows", type=int, default=40, help="for each rule and set")
    parser.add_argument("--clean-rows", type=int, default=200, help="for each well-aligned set")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--development", action="store_true", help="other rows, to work on the checks with")
    parser.add_argument("--show", action="store_true", help="print misses and false alarms")
    args = parser.parse_args()
    bench = Workbench()
    found, named, alarms = (defaultdict(lambda: defaultdict(list)) for _ in range(3))
    for name, stem in (DEVELOPMENT if args.development else TEST).items():
        rows = read_rows(args.data, stem, Random(args.seed))
        clean = rows[: args.clean_rows] if name in WELL_ALIGNED else []
        for row, findings in zip(clean, findings_of(clean, bench, args), strict=True):
            alarms["nothing"][name].append(bool(findings))
            if args.show and findings:
                print(f"ALARM {[f'{each.check}: {each.message}' for each in findings]}\n  {row.source}\n  {row.target}")
        for plant in PLANTS:
            faulty = planted(plant, rows, args.rows, args.seed)
            # The model has no say in numbers, units and placeholders.
            for row, findings in zip(faulty, findings_of(faulty, bench, args, plant.kind != VALUE), strict=True):
                for label in plant.kind, plant.rule.__name__:
                    found[label][name].append(bool(findings))
                    named[label][name].append(any(finding.check in plant.names for finding in findings))
                if args.show and not findings:
                    print(f"MISS {plant.rule.__name__}\n  {row.source}\n  {row.target}")
    for title, flags in ("any finding", found), ("the right name", named), ("false alarms", alarms):
        print_table(title, flags)


if __name__ == "__main__":
    main()
