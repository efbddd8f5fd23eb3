"""A segment's own text cut at its sentences, for work that needs no model."""

from collections.abc import Iterator

from ppnmt_cli.protect.outlines import outline
from ppnmt_cli.protect.sentences import split_sentences, trim
from ppnmt_cli.segments import Segment


def sentence_pieces(segment: Segment, lang: str) -> Iterator[tuple[str, bool]]:
    """Pieces that add up to the segment's text, and whether each is a sentence."""
    outlined = outline(segment.text, segment)
    done = 0
    for span in split_sentences(outlined.text, lang):
        start, end = trim(outlined, *span)
        if any(map(str.isalpha, outlined.text[start:end])):
            yield outlined.expand(done, start), False
            yield outlined.expand(start, end), True
            done = end
    yield outlined.expand(done, len(outlined.text)), False
