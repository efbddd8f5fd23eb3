"""Going on from a typed opening, under a style."""

from ppnmt_cli.segments import Segment
from ppnmt_cli.settings import Profile, StyleRef


def test_the_offer_keeps_to_the_style(bench, informal, toy_marian):
    pipeline = bench.pipeline(Profile("en", "de", styles=(StyleRef(informal),)), str(toy_marian))
    segment = Segment("Where is your printer?")
    assert pipeline.complete(segment, "Wo i").startswith("st dein ")
    assert "st dein Drucker".startswith(pipeline.next_words(segment, "Wo i").rstrip())
    assert pipeline.complete(segment, "Wo ist Ihr ") == "Drucker?"
