"""The one aligner, with a model's attention and with none."""

from hypothesis import given, settings
from hypothesis import strategies as st

from ppnmt_cli.models.alignment import WordAlignment
from ppnmt_cli.models.model import Alignment


def span_of(word, text):
    return text.index(word), text.index(word) + len(word)


def test_attention_says_where_a_word_comes_from():
    crossed = Alignment([(0, 3), (4, 7)], [(0, 7), (8, 13)], [[0.1, 0.9], [0.9, 0.1]])
    assert WordAlignment("red car", "voiture rouge", crossed).origin((0, 7), "en") == (4, 7)


def test_with_no_model_a_name_has_a_share_and_another_word_only_a_place():
    source, target = "Yesterday, Anna called, but nobody answered.", "Gestern, da rief Anna an, aber niemand ging ran."
    alignment = WordAlignment(source, target, lang="de")
    assert alignment.share(span_of("Anna", target), span_of("Anna", source)) > 0.9
    assert alignment.share(span_of("niemand", target), span_of("nobody", source)) == 0
    assert alignment.origin(span_of("niemand", target), "en") == span_of("nobody", source)


@settings(max_examples=100, deadline=None, derandomize=True)
@given(*[st.lists(st.sampled_from(["Anna", "12", "house", ",", ".", "?"]), max_size=8).map(" ".join)] * 2)
def test_places_keep_their_order_and_lie_in_the_translation(source, target):
    alignment = WordAlignment(source, target)
    places = [alignment.place(offset) for offset in range(len(source))]
    assert places == sorted(places)
    assert all(0 <= place <= len(target) + 1 for place in places)
