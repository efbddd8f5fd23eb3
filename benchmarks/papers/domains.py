"""The thesis's technical-domain table: unadapted, steered and trained output on each domain's test set."""

from argparse import Namespace
from collections.abc import Iterator, Sequence
from dataclasses import replace

from benchmarks.papers.experiment import at_beam, common_options, load_rows, log, recipe_of, report, sample_pairs, train
from ppnmt_cli.evaluation.comparison import Comparison, Result
from ppnmt_cli.evaluation.scores import Metric
from ppnmt_cli.evaluation.testsets import PLAIN
from ppnmt_cli.profiles import load_profile
from ppnmt_cli.settings import PRESETS
from ppnmt_cli.workbench.bench import Workbench


def measure(args: Namespace, domain: str) -> Iterator[tuple[str, Result]]:
    profile = at_beam(load_profile(f"{domain}-{args.target}"), args.beam)
    comparison = Comparison(
        load_rows(args, f"domain/{domain}.test")[: args.test_rows], Workbench(device=args.device, notify=log)
    )
    thesis = at_beam(replace(profile, glossaries=(), decoding=PRESETS["thesis"]), args.beam)
    yield "unadapted", comparison.measure_unadapted(profile, PLAIN, args.model)
    yield "thesis preset", comparison.measure(thesis, PLAIN, args.model)
    yield "bundled profile", comparison.measure(profile, PLAIN, args.model)
    pairs = sample_pairs(load_rows(args, f"domain/{domain}.train"), args.train_rows, args.seed)
    trained = train(
        args, domain, pairs, replace(profile, models=(args.model,), bags=(), glossaries=()), recipe_of(args)
    )
    yield "trained", comparison.measure(trained, PLAIN)
    yield (
        "trained, with the profile",
        comparison.measure(replace(trained, bags=profile.bags, glossaries=profile.glossaries), PLAIN),
    )


def cells(metric: Metric) -> list[str]:
    return [f"{metric.score:.1f}", f"{metric.gain:+.1f} (p {metric.p_value:.3f})" if metric.gain else ""]


def main(argv: Sequence[str] | None = None) -> None:
    parser = common_options(__doc__)
    parser.add_argument(
        "--domains", nargs="+", default=["medical", "software"], help="each needs a profile DOMAIN-TARGET"
    )
    parser.add_argument("--train-rows", type=int, help="train on a sample of N pairs")
    args = parser.parse_args(argv)
    results = [(domain, system, result) for domain in args.domains for system, result in measure(args, domain)]
    table = [
        [domain, system, *cells(result.scores.bleu), *cells(result.scores.chrf)] for domain, system, result in results
    ]
    summaries = [{"domain": domain, "system": system} | result.summary() for domain, system, result in results]
    report(args, "domains", ["domain", "system", "BLEU", "gain", "chrF", "gain"], table, summaries)


if __name__ == "__main__":
    main()
