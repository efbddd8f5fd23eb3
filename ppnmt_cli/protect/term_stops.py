"""Keeping a sentence whole where a full stop belongs to a term, as in "the net wt. of the box"."""

from collections.abc import Iterable

from ppnmt_cli.protect.masks import Spare
from ppnmt_cli.segments import Range


def join_at_terms(text: str, sentences: Iterable[Range], spare: Spare | None) -> list[Range]:
    """A term's last full stop also ends the sentence if a capital follows."""
    spans = list(sentences)
    terms = [(start, end) for start, end in spare(text) if "." in text[start:end]] if spare and spans[1:] else []
    joined = spans[:1]
    for cut, end in spans[1:]:
        stop = len(text[:cut].rstrip()) if terms else cut
        runs_on = not text[cut].isupper()
        if joined[-1][1] == cut and any(first < cut < last or (last == stop and runs_on) for first, last in terms):
            joined[-1] = joined[-1][0], end
        else:
            joined.append((cut, end))
    return joined
