"""Finding stretches of a source in its translation, with a model that cannot align but can carry tags.

The draft is written without tags, which would cost it quality. The model then translates the sentence again with the
stretches marked, and what it marks is looked for in the draft.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from rapidfuzz import fuzz

from ppnmt_cli.languages.words import is_in_word
from ppnmt_cli.pipeline.writer import Writer
from ppnmt_cli.runtime.tasks import Task
from ppnmt_cli.segments import Range
from ppnmt_cli.thresholds import ALIGNMENT

_MARK = re.compile(r"</?g\d+>")
_KEEP_MARKS = "Keep each pair of tags around the translation of the words that it encloses."
_ALIKE = 80
"""The percentage of letters that two inflections of a phrase share at least."""


def ask_for_places(writer: Writer, text: str, spans: Sequence[Range]) -> Task[dict[Range, Range]]:
    """The places in `text` of those spans of the sentence that can be found."""
    source = writer.sentence.text
    places = {span: place for span in spans if (place := _copied(source[slice(*span)].strip(), source, text))}
    if not (sought := sorted(set(spans) - set(places), key=lambda span: (span[0], -span[1]))):
        return places
    asker = replace(writer, brief=replace(writer.brief, faults=(_KEEP_MARKS,), max_length=0), examples=None)
    for marked in (yield from asker.write(_with_marks(source, sought)))[:1]:
        for number, span in enumerate(sought, 1):
            found = re.search(rf"<g{number}>(.+?)</g{number}>", marked.text)
            phrase = _MARK.sub("", found[1]).strip() if found else ""
            if found and 0 < len(phrase) <= ALIGNMENT.longest_phrase * (span[1] - span[0]) + ALIGNMENT.phrase_slack:
                near = len(_MARK.sub("", marked.text[: found.start()]))
                if place := _locate(phrase, text, near):
                    places[span] = place
    return places


def _copied(words: str, source: str, text: str) -> Range | None:
    """The place of a name or a mask, which needs no asking."""
    found = [each.span() for each in re.finditer(rf"(?<!\w){re.escape(words)}(?!\w)", text)]
    return found[0] if len(found) == source.count(words) == 1 and not words.islower() else None


def _with_marks(source: str, spans: Sequence[Range]) -> str:
    """`spans` have the outer ones first."""
    cells = list(source)
    for number, (start, end) in reversed(list(enumerate(spans, 1))):
        cells[start] = f"<g{number}>{cells[start]}"
        cells[end - 1] += f"</g{number}>"
    return "".join(cells)


def _locate(phrase: str, text: str, near: int) -> Range | None:
    if exact := [each.span() for each in re.finditer(re.escape(phrase), text, re.IGNORECASE)]:
        start, end = min(exact, key=lambda span: abs(span[0] - near))
    elif len(phrase) <= len(text) and (close := fuzz.partial_ratio_alignment(phrase, text, score_cutoff=_ALIKE)):
        stretch = text[close.dest_start : close.dest_end]
        start, end = close.dest_end - len(stretch.lstrip()), close.dest_start + len(stretch.rstrip())
    else:
        return None
    while start and is_in_word(text[start - 1]) and is_in_word(text[start]):
        start -= 1
    while is_in_word(text[end - 1]) and is_in_word(text[end : end + 1]):
        end += 1
    return start, end
