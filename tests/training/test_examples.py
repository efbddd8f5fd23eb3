from hypothesis import given
from hypothesis import strategies as st

from ppnmt_cli.glossary.entries import Entry, TermList
from ppnmt_cli.glossary.lexicon import Lexicon
from ppnmt_cli.glossary.termbase import Glossary
from ppnmt_cli.training.annotation import Annotator, entry_pairs
from ppnmt_cli.training.examples import FEWEST_TO_HOLD_OUT, hold_out, sentence_pairs

LEXICON = Lexicon.of(TermList("en", "de", [Entry("valve", ("Ventil", "Klappe")), Entry("pump", ("Pumpe",))]))


@given(st.lists(st.tuples(st.integers(0, 40).map(str), st.sampled_from("ab")), min_size=1), st.integers(0, 9))
def test_held_out_sources_are_never_trained_on(pairs, seed):
    trained, held = hold_out(pairs, seed)
    assert {*trained, *held} == set(pairs)
    assert dict(trained).keys().isdisjoint(dict(held))
    assert trained
    assert bool(held) == (len(dict(pairs)) >= FEWEST_TO_HOLD_OUT)
    assert hold_out(pairs, seed) == (trained, held)


def test_pairs_are_split_only_where_both_sides_agree():
    joined = ("It rains. We stay at home.", "Es regnet, also bleiben wir daheim.")
    lopsided = ("Yes.", "Dieser Satz gehört zu einer ganz anderen Stelle des Dokuments.")
    pairs = [("It is late. We are going.", "Es ist spät. Wir gehen jetzt."), joined, lopsided]
    split = [("It is late.", "Es ist spät."), ("We are going.", "Wir gehen jetzt.")]
    assert sentence_pairs(pairs, "en", "de") == ([*split, joined], 1)


def test_only_words_under_k_occurrences_get_all_their_candidates():
    sources = ["The pump runs.", "Pump and valve."]
    assert (
        Annotator(Glossary([LEXICON]), sources, 2)("The pump has valves.")
        == "The pump has valves <def>Ventil, Klappe</def>."
    )
    assert Annotator(Glossary([LEXICON]), sources, 3)("The pump.") == "The pump <def>Pumpe</def>."


def test_each_translation_of_an_entry_is_a_pair():
    assert sorted(entry_pairs([LEXICON], 9, 0)) == [("pump", "Pumpe"), ("valve", "Klappe"), ("valve", "Ventil")]
    assert len(entry_pairs([LEXICON], 2, 0)) == 2
