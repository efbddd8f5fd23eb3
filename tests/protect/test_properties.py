"""What holds for any text, and whatever the model writes."""

from collections import Counter

from hypothesis import assume, given, settings
from hypothesis import strategies as st

from ppnmt_cli.protect.icu import find_messages
from ppnmt_cli.segments import MARKER, Code, Segment

WORDS = ["The", "pump", "runs", "slowly", "and", "stops", "here"]
ITEMS = ["%1$s", "{name}", "📦", "Łódź", "</s>", "https://example.org/a", "$HOME", "QX-00741", "<b>", "</b>", ":tada:"]
NOISE = [" ", " ", ". ", ", ", "\n", "\r\n", "\t", " | ", "X1", "STOP NOW", "“", "é", "e\u0301", "&", "%s", "**", "1. "]
ICU = ["{n, plural, one {", "} other {", "}}", "#"]

texts = st.lists(st.sampled_from(WORDS + ITEMS + NOISE + ICU) | st.text(max_size=4), max_size=25).map("".join)
salted = st.lists(st.sampled_from([*WORDS, *ITEMS, "end.", "STOP"]), max_size=25).map(" ".join)
leaves = texts.map(lambda text: [text]) | st.booleans().map(lambda is_word: [Code("<x/>", is_word=is_word)])


def _enclose(children):
    joined = st.lists(children, max_size=3).map(lambda lists: [part for parts in lists for part in parts])
    return joined | joined.map(lambda parts: [Code("<g>", "open"), *parts, Code("</g>", "close")])


segments = st.recursive(leaves, _enclose, max_leaves=6).map(Segment.build)


def garble(preparer, segment, random):
    """Translate with a model that drops, doubles and shuffles words, and aligns at random."""
    prepared = preparer.prepare(segment)
    texts = []
    for sentence in prepared.sentences:
        words = random.choices([*sentence.text.split(), "Wort", "\n", "\ufffd"], k=random.randint(0, 12))
        output = " ".join(word for word in words if word not in ITEMS)
        places = [tuple(sorted(random.choices(range(len(output) + 1), k=2))) for _ in sentence.spans]
        texts.append(sentence.restore(output, [random.choice([place, place, None]) for place in places]).text)
    return prepared.assemble(texts)


@settings(max_examples=200)
@given(segments | st.text().map(lambda text: Segment.build([text])), st.booleans())
def test_protecting_and_restoring_returns_any_text_unchanged(preparer, segment, cautious):
    assume(not any(find_messages(segment.text)))  # A whole ICU message takes in its sentence.
    prepared = preparer.prepare(segment, cautious=cautious)
    restored = [sentence.restore(sentence.text, sentence.spans) for sentence in prepared.sentences]
    assert prepared.assemble([each.text for each in restored]) == segment.text
    assert not any(each.findings for each in restored)


@given(salted)
def test_a_changed_word_leaves_all_else_in_its_place(preparer, text):
    """An untouched output is answered with the source itself. This one must be put together again."""
    prepared = preparer.prepare(Segment.build([text]))
    texts = [each.restore(each.text.replace("pump", "Pump"), each.spans).text for each in prepared.sentences]
    assert prepared.assemble(texts) == text.replace("pump", "Pump")


@given(segments)
def test_the_model_is_only_given_what_it_can_read(preparer, vocabulary, segment):
    for sentence in preparer.prepare(segment).sentences:
        assert vocabulary.can_read(sentence.text)
        assert all(vocabulary.carries(required) and required in sentence.text for required in sentence.required)


@given(salted, st.randoms(use_true_random=True))
def test_every_item_comes_back_once_whatever_the_model_writes(preparer, text, random):
    result = garble(preparer, Segment.build([text]), random)
    assert [result.count(item) for item in ITEMS] == [text.count(item) for item in ITEMS]


@settings(max_examples=200)
@given(segments, st.randoms(use_true_random=True))
def test_codes_nest_and_lines_hold_whatever_the_model_writes(preparer, segment, random):
    result = garble(preparer, segment, random)
    assert Counter(MARKER.findall(result)) == Counter(MARKER.findall(segment.text))
    assert pairs(segment, result) == pairs(segment, segment.text)
    assert [result.count(end) for end in "\r\n"] == [segment.text.count(end) for end in "\r\n"]


def pairs(segment, text):
    opened, found = [], set()
    for marker in MARKER.findall(text):
        if segment.code(marker).kind == "open":
            opened.append(marker)
        elif segment.code(marker).kind == "close":
            found.add((opened.pop(), marker))
    return found
