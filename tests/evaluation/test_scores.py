import pytest
import sacrebleu

from ppnmt_cli.evaluation.scores import score
from ppnmt_cli.evaluation.testsets import Row

ROWS = [
    Row(
        "",
        {
            "formal": f"[F]Haben Sie[/F] heute die {n} Hüte gesehen?",
            "informal": f"[F]Hast du[/F] heute die {n} Hüte gesehen?",
        },
    )
    for n in range(30)
]
FORMAL = [f"Haben Sie heute die {n} Hüte gesehen?" for n in range(30)]
INFORMAL = [f"Hast du heute die {n} Hüte gesehen?" for n in range(30)]


def test_scores_are_sacrebleus_on_references_without_marks():
    scores = score(ROWS, FORMAL, INFORMAL, "informal", "de")
    assert scores.bleu.score == pytest.approx(sacrebleu.corpus_bleu(FORMAL, [INFORMAL]).score)
    assert scores.chrf.score == pytest.approx(sacrebleu.corpus_chrf(FORMAL, [INFORMAL]).score)
    assert scores.bleu.gain == pytest.approx(scores.bleu.score - 100)
    assert "tok:13a" in scores.bleu.signature
    assert (scores.register.accuracy, scores.gender, scores.term_rate) == (0, None, None)


def test_a_steady_gain_is_significant_and_a_tie_is_not():
    assert score(ROWS, INFORMAL, FORMAL, "informal", "de").bleu.p_value < 0.01
    assert score(ROWS, FORMAL, FORMAL, "informal", "de").bleu.p_value == 1


def test_chinese_is_not_split_on_spaces():
    rows = [Row("", {"reference": "今天天气很好，我们出去吧。"})]
    assert score(rows, ["今天天气很好，我们回家吧。"], ["不"], "reference", "zh-CN").bleu.score > 50
