"""Cutting a long text into chunks, so that other requests get their turn in between, and joining the results."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from typing import Literal

from ppnmt_cli.formats.inline import plain_text
from ppnmt_cli.protect.icu import find_messages
from ppnmt_cli.protect.masked_text import mask_items
from ppnmt_cli.protect.placeholders import CLOSE, OPEN
from ppnmt_cli.protect.sentences import best_cut, split_sentences
from ppnmt_cli.segments import Pair, Segment, Translation
from ppnmt_cli.server.errors import too_large
from ppnmt_cli.server.limits import MAX_UNCUT_CHARACTERS
from ppnmt_cli.settings import MAX_CONTEXT

LONGEST_WHOLE = 600
_CHUNK = 200
_LONGEST_SENTENCE = 1500
"""About where the pipeline would cut a sentence into clauses anyway."""


def split_into_chunks(segment: Segment, lang: str) -> list[Segment]:
    """Runs of whole sentences. No pair of tags and no ICU message is cut."""
    messages = [(message.start, message.end) for message in find_messages(segment.text)]
    outlined = mask_items(segment.text, segment, lang, whole=messages)
    depths = [0, *accumulate((char == OPEN) - (char == CLOSE) for char in outlined.text)]
    cuts = [0]
    for start in _starts(outlined.text, lang):
        if not depths[start] and start - cuts[-1] >= _CHUNK:
            cuts.append(start)
    texts = [outlined.expand(start, end) for start, end in pairwise([*cuts, len(outlined.text)])]
    if any(len(text.strip()) > MAX_UNCUT_CHARACTERS for text in texts):
        raise too_large(f"One pair of tags encloses over {MAX_UNCUT_CHARACTERS:,} characters. Send less at a time.")
    passages = [*segment.background, *(Pair(plain_text(segment.parts(text)), "") for text in texts)]
    return [
        replace(segment, text=text, background=tuple(passages[max(end - MAX_CONTEXT, 0) : end]))
        for end, text in enumerate(texts, len(segment.background))
    ]


def _starts(text: str, lang: str) -> Iterator[int]:
    for sentence in split_sentences(text, lang):
        pending = [sentence]
        while pending:
            start, end = pending.pop()
            if end - start > _LONGEST_SENTENCE and (cut := best_cut(text, start, end)):
                pending += (cut, end), (start, cut)
            else:
                yield start


def join_chunks(segment: Segment, parts: Sequence[Translation]) -> Translation:
    if len(parts) == 1:
        return parts[0]
    origins = {part.origin for part in parts} - {"copy"}
    unmixed: Literal["memory", "copy"] = "memory" if origins else "copy"
    matches = [part.memory_match for part in parts if part.memory_match]
    has_unadapted = any(part.unadapted is not None for part in parts)
    return Translation(
        segment,
        "".join(part.text for part in parts),
        tuple(sentence for part in parts for sentence in part.sentences),
        "model" if "model" in origins else unmixed,
        "".join(part.unadapted or part.target for part in parts) if has_unadapted else None,
        max(matches, key=lambda match: match.similarity, default=None),
    )
