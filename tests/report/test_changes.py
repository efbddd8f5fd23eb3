import pytest
from hypothesis import given
from hypothesis import strategies as st

from ppnmt_cli.report.changes import changes, edits, marked
from ppnmt_cli.report.highlights import source_pieces, target_pieces
from ppnmt_cli.segments import Cause, Check, Finding, SentenceResult, TermUse

texts = st.lists(st.sampled_from(["du", "Sie", " ", "  ", ",", "\n", "你", "é", "\u0301", "📦", "\x1c"])).map("".join)


@given(texts | st.text(), texts | st.text())
def test_edits_add_up_to_both_sides(old, new):
    found = edits(old, new)
    assert ("".join(edit.old for edit in found), "".join(edit.new for edit in found)) == (old, new)


@given(texts, texts, st.sampled_from(["du", "Sie du", "你"]))
def test_pieces_add_up_to_both_sides(old, new, term):
    found = list(target_pieces(SentenceResult("", new, old, terms=(TermUse("you", term, term),))))
    assert "".join(piece.text for piece in found if piece.kind != "old") == new
    assert "".join(piece.text for piece in found if piece.kind != "new") == old


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("Wo ist Ihr Hund?", "Wo ist dein Hund?", "Wo ist [-Ihr-]{+dein+} Hund?"),
        ("Haben Sie Zeit?", "Hast du Zeit?", "[-Haben Sie-]{+Hast du+} Zeit?"),
        ("Kommen Sie!", "Komm!", "[-Kommen Sie-]{+Komm+}!"),
        ("您好吗", "你好吗", "[-您-]{+你+}好吗"),
        ("  gleich", "  gleich", "  gleich"),
    ],
)
def test_marked(old, new, expected):
    assert marked(old, new) == expected


def test_each_change_is_traced_to_its_cause():
    causes = Cause("bag", "informal", ("Ihr", "dein")), Cause("term", "dog → Köter", ("Köter",))
    sentence = SentenceResult("", "Dein alter Köter, der bellt", "Ihr alter Hund, der heult", causes)
    assert [(change.wording, change.reason) for change in changes(sentence)] == [
        ("Ihr → Dein", "bag informal"),
        ("Hund → Köter", "term dog"),
        ("heult → bellt", "follows from bag informal, term dog"),
    ]


def test_terms_and_the_subjects_of_findings_are_marked_on_both_sides():
    terms = TermUse("valve", "Ventil", "Ventile"), TermUse("pump", "Förderpumpe", None)
    findings = Finding(Check.TERM, "“pump” should be “Förderpumpe”"), Finding(Check.NUMBER, "5 is missing; 50 is new")
    sentence = SentenceResult("Valves: 5 pumps, 15 m", "Ventile: 50 Pumpen, 15 m", terms=terms, findings=findings)
    source, target = ([(p.text, p.role) for p in side(sentence) if p.role] for side in (source_pieces, target_pieces))
    assert source == [("Valves", "term"), ("5", "flag"), ("pumps", "flag")]
    assert target == [("Ventile", "term"), ("50", "flag")]
