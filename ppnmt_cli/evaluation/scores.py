"""Scoring one system's outputs beside the unadapted ones."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from typing import cast

from ppnmt_cli.errors import UserError
from ppnmt_cli.evaluation.measures import (
    ContrastiveScore,
    contrast,
    gender_label,
    register_label,
    strip_marks,
    term_rate,
)
from ppnmt_cli.evaluation.testsets import OPPOSITES, Row
from ppnmt_cli.languages.codes import base_language

# Scripts without spaces. sacreBLEU's own choice for Japanese needs MeCab, which is not a dependency.
TOKENIZERS = {"zh": "zh", "ja": "char", "th": "char"}


@dataclass(frozen=True)
class Metric:
    """One corpus metric of a system."""

    score: float
    gain: float
    """Over unadapted."""
    p_value: float
    """Of that difference, by paired bootstrap resampling."""
    signature: str


@dataclass(frozen=True)
class Scores:
    """All metrics of a system. Those that the test set does not allow are None."""

    bleu: Metric
    chrf: Metric
    register: ContrastiveScore | None = None
    gender: ContrastiveScore | None = None
    term_rate: float | None = None
    bertscore: float | None = None


def score(
    rows: Sequence[Row],
    outputs: Sequence[str],
    unadapted: Sequence[str],
    reference: str,
    lang: str,
    bertscore: bool = False,
) -> Scores:
    references = [strip_marks(row.references[reference]) for row in rows]
    bleu, chrf = _paired_metrics(outputs, unadapted, references, lang)
    is_register = reference in ("formal", "informal")
    sides = _sides(rows, outputs, unadapted, reference, is_register)
    return Scores(
        bleu,
        chrf,
        register=sides if is_register else None,
        gender=None if is_register else sides,
        term_rate=term_rate(outputs, [row.terms for row in rows]),
        bertscore=_bertscore(outputs, references, lang) if bertscore else None,
    )


def require_bertscore() -> None:
    if find_spec("bert_score") is None:
        raise UserError("BERTScore is not installed", mend="Install it with: pip install bert-score")


def _sides(
    rows: Sequence[Row], outputs: Sequence[str], unadapted: Sequence[str], reference: str, is_register: bool
) -> ContrastiveScore | None:
    opposite = OPPOSITES.get(reference, "")
    if opposite not in rows[0].references:
        return None
    label = register_label if is_register else gender_label
    labels, unadapted_labels = (
        [label(text, row.references[reference], row.references[opposite]) for text, row in zip(side, rows, strict=True)]
        for side in (outputs, unadapted)
    )
    return contrast(labels, unadapted_labels)


def _paired_metrics(outputs: Sequence[str], unadapted: Sequence[str], references: list[str], lang: str) -> list[Metric]:
    from sacrebleu.metrics import BLEU, CHRF
    from sacrebleu.significance import PairedTest, Result

    metrics = {"BLEU": BLEU(tokenize=TOKENIZERS.get(base_language(lang)), force=True), "chrF2": CHRF()}
    systems: list[tuple[str, Sequence[str]]] = [("unadapted", list(unadapted)), ("adapted", list(outputs))]
    signatures, results = PairedTest(systems, metrics, [references], test_type="bs")()

    def metric(name: str) -> Metric:
        before, after = cast(list[Result], results[name])
        gain = float(after.score - before.score)
        # sacreBLEU counts only resamples with a strictly larger difference, so it calls a tie highly significant.
        return Metric(float(after.score), gain, float(after.p_value or 1.0) if gain else 1.0, str(signatures[name]))

    return [metric(name) for name in metrics]


def _bertscore(outputs: Sequence[str], references: list[str], lang: str) -> float:
    import bert_score

    try:
        _, _, f1 = bert_score.score(list(outputs), references, lang=base_language(lang))
    except OSError as error:
        cause = "BERTScore's model is not on disk and could not be downloaded"
        raise UserError(cause, mend="Connect once, or drop --bertscore.") from error
    return float(f1.mean())
