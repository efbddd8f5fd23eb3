"""The article's six set-ups, trained on one domain and tested on each."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from benchmarks.papers.experiment import report
from benchmarks.papers.lexicon_study import BareModel, Study, study_options
from ppnmt_cli.evaluation.scores import score
from ppnmt_cli.evaluation.testsets import PLAIN
from ppnmt_cli.glossary.inject import strip_annotations
from ppnmt_cli.training.recipe import LexiconMode

BASELINE = "baseline"


def translate(study: Study, setups: Sequence[str]) -> dict[str, dict[str, list[str]]]:
    """Each set-up's outputs for each test set."""
    outputs = {}
    for setup in ("untrained", BASELINE, *setups):
        mode = LexiconMode(setup) if setup in setups else None
        model = BareModel(study.stock if setup == "untrained" else study.train(mode), study.args)
        annotate = study.annotator if mode and mode.annotates else str
        outputs[setup] = {
            domain: model.translate([annotate(row.source) for row in rows]) for domain, rows in study.tests.items()
        }
    return outputs


def main(argv: Sequence[str] | None = None) -> None:
    parser = study_options(__doc__)
    parser.add_argument("--setups", nargs="+", choices=list(map(str, LexiconMode)), default=list(map(str, LexiconMode)))
    args = parser.parse_args(argv)
    study = Study(args)
    outputs = translate(study, args.setups)
    table: list[list[object]] = []
    results: list[dict[str, Any]] = []
    for setup, texts in outputs.items():
        cells = []
        for domain, rows in study.tests.items():
            scores = score(rows, texts[domain], outputs[BASELINE][domain], PLAIN, args.target)
            results.append({"setup": setup, "domain": domain, **asdict(scores), "outputs": texts[domain]})
            cells.append(" / ".join(f"{m.score:.1f}{'*' * (m.p_value < 0.05)}" for m in (scores.bleu, scores.chrf)))
        leaks = sum(strip_annotations(text) != text for domain in texts for text in texts[domain])
        table.append([setup, *cells, leaks])
    report(args, "lexicon-setups", ["set-up", *study.tests, "outputs with tags"], table, results)
    print("\nBLEU / chrF. A star marks a difference from the baseline with p < 0.05.")


if __name__ == "__main__":
    main()
