import pytest
from hypothesis import given
from hypothesis import strategies as st

from ppnmt_cli.report.changes import changes, edits, marked, pieces
from ppnmt_cli.segments import Cause, SentenceResult, TermUse

texts = st.lists(st.sampled_from(["du", "Sie", " ", "  ", ",", "\n", "你", "é", "\u0301", "📦", "\x1c"])).map("".join)


@given(texts | st.text(), texts | st.text())
def test_edits_add_up_to_both_sides(old, new):
    found = edits(old, new)
    assert ("".join(edit.old for edit in found), "".join(edit.new for edit in found)) == (old, new)


@given(texts, texts, st.sampled_from(["du", "Sie du", "你"]))
def test_pieces_add_up_to_both_sides(old, new, term):
    found = list(pieces(SentenceResult("", new, old, terms=(TermUse("you", term, term),))))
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
