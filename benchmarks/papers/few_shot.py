"""The thesis's few-shot curve: register by steering, by training and by both, as the pairs grow in number."""

from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from benchmarks.papers.experiment import at_beam, common_options, load_rows, log, recipe_of, report, sample_pairs, train
from ppnmt_cli.cli.evaluate_table import share
from ppnmt_cli.evaluation.comparison import Comparison
from ppnmt_cli.evaluation.testsets import OPPOSITES
from ppnmt_cli.profiles import load_profile
from ppnmt_cli.workbench.bench import Workbench

ALL = "all"
STYLES = {"steering": ("#0072B2", "--"), "training": ("#D55E00", "o-"), "both": ("#009E73", "s-")}
Point = dict[str, Any]


def measure(args: Namespace) -> list[Point]:
    steering = at_beam(load_profile(args.profile or f"{args.register}-{args.target}"), args.beam)
    comparison = Comparison(
        load_rows(args, "formality/test")[: args.test_rows], Workbench(device=args.device, notify=log)
    )
    rows = load_rows(args, "formality/train")
    # As in the thesis, a few shots are drawn from the rows that show a register.
    marked = [row for row in rows if row.references[args.register] != row.references[OPPOSITES[args.register]]]
    steered = comparison.measure(steering, args.register, args.model)
    points = []
    for shots in args.shots:
        pool, size = (rows, None) if shots == ALL else (marked, int(shots))
        if pairs := sample_pairs(pool, size, args.seed, args.register):
            results = []
            for bags in ((), steering.bags):
                base = replace(steering, models=(args.model,), bags=bags)
                trained = train(args, f"{args.register}-{len(pairs)}", pairs, base, recipe_of(args))
                results.append(comparison.measure(trained, args.register))
        else:
            results = [comparison.measure_unadapted(steering, args.register, args.model), steered]
        for system, result in zip(STYLES, (steered, *results), strict=True):
            points.append({"pairs": len(pairs), "system": system} | result.summary())
    return points


def plot(points: Sequence[Point], title: str, path: Path) -> None:
    from matplotlib.figure import Figure

    panels = {"accuracy": ("register", "accuracy"), "coverage": ("register", "coverage"), "BLEU": ("bleu", "score")}
    figure = Figure(figsize=(10, 3.3), layout="constrained")
    for axes, (name, (measure, key)) in zip(figure.subplots(1, len(panels)), panels.items(), strict=True):
        for system, (colour, line) in STYLES.items():
            own = [point for point in points if point["system"] == system]
            axes.plot([str(p["pairs"]) for p in own], [p[measure][key] for p in own], line, color=colour, label=system)
        axes.set(title=name, xlabel="pairs given")
        axes.grid(alpha=0.3)
    figure.axes[0].legend()
    figure.suptitle(title)
    figure.savefig(path, dpi=100)


def main(argv: Sequence[str] | None = None) -> None:
    parser = common_options(__doc__)
    parser.add_argument("--register", choices=("formal", "informal"), default="informal")
    parser.add_argument("--profile", help="the steering profile; by default the bundled one")
    parser.add_argument("--shots", nargs="+", default=["0", "1", "5", "20", "50", ALL])
    args = parser.parse_args(argv)
    points = measure(args)
    shown = [point for point in points if point["system"] != "steering" or point is points[0]]
    table = [
        [
            "" if point["system"] == "steering" else point["pairs"],
            point["system"],
            share(point["register"]["accuracy"]),
            share(point["register"]["coverage"]),
            f"{point['bleu']['score']:.1f}",
            f"{point['chrf']['score']:.1f}",
        ]
        for point in shown
    ]
    report(args, "few-shot", ["pairs", "system", "accuracy", "coverage", "BLEU", "chrF"], table, points)
    title = f"{args.register} {args.source}-{args.target}, {Path(args.model).name}, beam {args.beam}"
    plot(points, title, args.work / "few-shot.png")


if __name__ == "__main__":
    main()
