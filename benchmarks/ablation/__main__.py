"""Takes out each special case of the grammar in turn, and lists those that win fewer than one row in 500.

python -m benchmarks.ablation MODEL DATA FOLDER [--only TEXT] [--part 1/2] > cases.jsonl
python -m benchmarks.ablation MODEL DATA FOLDER --together cases.jsonl

A case is a condition in the code, or a pattern in a bundled bag. It wins a row that has another finding without it,
or a lower chrF, or, where there is no reference, another wording. One family of rows is enough to keep it.
--together leaves each losing case out for good, and then lists what has changed in the other half of the rows.
The model's answers are kept in FOLDER. The result is JSON Lines, with the rows that changed: read them.
"""

import argparse
import json
import random
import signal
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from sacrebleu import sentence_chrf

from benchmarks.ablation import switches
from benchmarks.ablation.switches import Switch

switches.install()

from benchmarks.ablation.rows import Row, rows_of  # noqa: E402
from benchmarks.ablation.running import Output, Runner  # noqa: E402

ONE_IN = 500
MOST_TRIED = 250
"""A sample of the rows in which a case fires. Its wins are scaled up to them all."""
SECONDS = 60
"""A loop may not end without its condition."""
LOSING = ("idle", "rare")


def time_out(*_: object) -> None:
    raise TimeoutError


def wins(row: Row, kept: Output, without: Output) -> int:
    if not row.reference or kept.text == without.text:
        return 1
    ahead = sentence_chrf(kept.text, [row.reference]).score - sentence_chrf(without.text, [row.reference]).score
    return 1 if ahead >= 0 else -1


class Ablation:
    def __init__(self, runner: Runner, rows: Sequence[Row]) -> None:
        self.runner, self.sizes = runner, Counter(row.family for row in rows)
        self.outputs: dict[Row, Output] = {}
        self.firing: dict[Switch, list[Row]] = defaultdict(list)
        self.gone: list[Switch] = []
        for row in rows:
            switches.switch_off()
            (self.outputs[row],) = runner.run([row])
            for switch in switches.fired:
                self.firing[switch].append(row)

    def run(self, rows: Sequence[Row]) -> list[Output] | None:
        """None if the code fails."""
        signal.alarm(SECONDS)
        try:
            return self.runner.run(rows)
        except Exception:
            return None
        finally:
            signal.alarm(0)

    def measure(self, switch: Switch) -> tuple[str, dict[Row, Output]]:
        """The verdict, and the outputs that differ without the case."""
        tried = random.Random(0).sample(self.firing[switch], min(len(self.firing[switch]), MOST_TRIED))
        scale = len(self.firing[switch]) / max(len(tried), 1)
        won, changed, done = Counter[str](), {}, 0
        switches.switch_off(switch, *self.gone)
        while done < len(tried):
            rows = tried[done : done + min(done + 3, 40)]
            done += len(rows)
            if (results := self.run(rows)) is None:
                return "needed", changed
            for row, without in zip(rows, results, strict=True):
                if without != self.outputs[row]:
                    won[row.family] += wins(row, self.outputs[row], without)
                    changed[row] = without
            if any(count * scale * ONE_IN >= self.sizes[family] for family, count in won.items()):
                return "earns its place", changed
        return "rare" if changed else "idle" if tried else "never fires", changed


def described(row: Row, kept: Output, without: Output | None) -> list:
    return [row.family, row.segment.text, row.glossary or row.pair, kept, without]


def one_by_one(ablation: Ablation, cases: Sequence[Switch]) -> Iterator[dict]:
    for case in cases:
        verdict, changed = ablation.measure(case)
        rows = [described(row, ablation.outputs[row], without) for row, without in changed.items()]
        yield case._asdict() | {"fires": len(ablation.firing[case]), "verdict": verdict, "changed": rows[:20]}


def together(ablation: Ablation, cases: Sequence[Switch], held_back: Sequence[Row]) -> Iterator[dict]:
    """Of two cases that do the same, the second earns its place once the first has gone."""
    # A sample would leave the other rows' outputs as they were before the case went.
    for case in (each for each in cases if len(ablation.firing[each]) <= MOST_TRIED):
        verdict, changed = ablation.measure(case)
        if verdict in LOSING:
            ablation.gone.append(case)
            ablation.outputs |= changed
    yield {"gone": len(ablation.gone), "rows": Counter(row.family for row in held_back)}
    switches.switch_off()
    kept = [output for at in range(0, len(held_back), 64) for output in ablation.runner.run(held_back[at : at + 64])]
    switches.switch_off(*ablation.gone)
    for row, old in zip(held_back, kept, strict=True):
        (new,) = ablation.run([row]) or [None]
        if new != old:
            yield {"changed": described(row, old, new)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("model")
    parser.add_argument("data", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", default="", help="the cases whose file has this in its name")
    parser.add_argument("--part", default="1/1", help="for several runs side by side")
    parser.add_argument("--together", type=Path, help="the result of a run without this option")
    options = parser.parse_args()
    options.folder.mkdir(exist_ok=True)
    signal.signal(signal.SIGALRM, time_out)
    ablation = Ablation(Runner(options.model, options.folder), rows_of(options.data, "tuning"))
    if options.together:
        known = map(json.loads, options.together.read_text(encoding="utf-8").splitlines())
        cases = sorted(Switch(*map(each.get, Switch._fields)) for each in known if each["verdict"] in LOSING)
        results = together(ablation, cases, rows_of(options.data, "test"))
    else:
        part, parts = map(int, options.part.split("/"))
        cases = sorted(each for each in switches.switches if options.only in each.place)
        results = one_by_one(ablation, cases[part - 1 :: parts])
    for result in results:
        print(json.dumps(result, ensure_ascii=False), flush=True)
        ablation.runner.save()


if __name__ == "__main__":
    main()
