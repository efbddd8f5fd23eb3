import asyncio
import html
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ppnmt_cli.protect.masked_text import mask_items
from ppnmt_cli.protect.placeholders import AS_WORD, BREAK
from ppnmt_cli.segments import MARKER, Segment, SentenceResult, Translation
from ppnmt_cli.server import trados_tags
from ppnmt_cli.server.chunks import split_into_chunks
from ppnmt_cli.server.client_text import plain, xml_text


def mixtures(*pieces, most=14):
    return st.lists(st.sampled_from(pieces), max_size=most).map("".join)


def copied(text):
    return text.write([Translation(segment, segment.text) for segment in text.segments], "de")


def roles(segment):
    return [code.kind if code.kind != "standalone" else "word" if code.is_word else "mark" for code in segment.codes]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Hello [X6X], you have [X9X] files.", ["word", "word"]),
        ("Press the [X1X]red[X2X] button.", ["open", "close"]),
        ("[X0X]Note:[X5X] it is the [X9X]th time.", ["open", "close", "word"]),
        ("The tenant<x1/> pays.<x2/>", ["mark", "mark"]),
        ("<g0>Press <t1/>Save</g0> now<t2/>", ["mark", "mark"]),
        ("[X0X]'s file (“[X9X]”)", ["word", "word"]),
    ],
)
def test_a_placeholders_role_follows_from_its_spacing(text, expected):
    assert roles(plain(text).segments[0]) == expected


def test_omegats_line_break_ends_a_sentence():
    (segment,) = plain("One<br0/>Two <x1/> three").segments
    assert mask_items(segment.text, segment).text == f"One{BREAK}Two {AS_WORD} three"


@given(mixtures("word", "Word", " ", ".", "\n", "[X1X]", "<x2/>", "<g0>", "</g0>", "<", "&", "\U00100001"))
def test_plain_text_survives(text):
    (segment,) = plain(text).segments
    assert copied(plain(text)) == text
    assert segment.has_whole_pairs(segment.text)


@given(
    mixtures("word", "Word", " ", "\n", "<b>", "</b>", "<br/>", "<p>", '<x id="1"></x>', "&amp;", "&lt;", "<!-- c -->")
)
def test_xml_survives(text):
    parsed = xml_text(text, ignored={"x"}, splitting={"p"})
    assert copied(parsed) == text
    assert all(segment.has_whole_pairs(segment.text) for segment in parsed.segments)


def test_xml_is_unescaped_for_the_model_and_ignored_elements_are_hidden():
    source = html.escape("Don't mix A & B") + ' <keep a="1>2">raw <keep>x</keep> &amp;</keep>'
    parsed = xml_text(source, ignored={"keep"})
    assert [MARKER.sub("#", segment.text) for segment in parsed.segments] == ["Don't mix A & B #"]
    assert copied(parsed) == source.replace("&#x27;", "'")


@given(
    mixtures(
        "A sentence of some length stands here. " * 4,
        "<b>",
        "</b>",
        "\n",
        "{n, plural, one {A. B.} other {C. D.}} ",
        most=25,
    )
)
def test_portions_make_up_the_text_and_tear_nothing(text):
    parts = [part.text for part in split_into_chunks(Segment(text), "en")]
    assert "".join(parts) == text
    assert all(part.count("{") == part.count("}") for part in parts)
    pair = r"<b>(?:(?!</?b>).)*</b>"
    assert [found for part in parts for found in re.findall(pair, part, re.S)] == re.findall(pair, text, re.S)


def as_trados_reads(reply):
    """With [ ] and # for the tags. A pair's tag swallows one space on its inner side."""
    signs = {"TAGPAIRSTART": "[", "TAGPAIREND": "]", "PLACEHOLDER": "#"}
    return re.sub(r"\b(PLACEHOLDER|TAGPAIRSTART ?| ?TAGPAIREND)\b", lambda found: signs[found[0].strip()], reply)


def as_trados_sends(text):
    return text.replace("[", " TAGPAIRSTART ").replace("]", " TAGPAIREND ").replace("#", " PLACEHOLDER ")


@pytest.mark.parametrize("text", ["Press [Save].", "[“Save”], then [[go]] on", "Send # to #.", "(#)", "#", "A] and [B"])
def test_trados_gets_its_spacing_back(text):
    segment = trados_tags.read(as_trados_sends(text))
    assert as_trados_reads(trados_tags.write(segment, segment.text)) == text


def in_order(text, wordings):
    """`wordings` has the translations of each text, best first, with digits for its codes."""
    segment = trados_tags.read(as_trados_sends(text))
    digits = {ord(marker): str(number) for number, marker in enumerate(MARKER.findall(segment.text), 1)}
    markers = {ord(digit): chr(marker) for marker, digit in digits.items()}

    async def translate(segments, alternatives=0):
        best, *others = (each.translate(markers) for each in wordings[segments[0].text.translate(digits)])
        offered = tuple(map(segment.display, others[:alternatives]))
        return [Translation(segment, best, (SentenceResult("", segment.display(best), alternatives=offered),))]

    return asyncio.run(trados_tags.translated_in_order(segment, translate)).translate(digits)


def test_trados_is_never_given_swapped_values():
    assert in_order("# of #", {"1 of 2": ["2s 1", "des 2 1", "1 von 2"]}) == "1 von 2"
    assert in_order("# of #", {"1 of 2": ["2s 1"], "1": ["1"], " of 2": [" von 2"]}) == "1 von 2"
