"""A dictionary's word is taken where the model finds it as good as its own, or had no word at all."""

from collections.abc import Sequence
from dataclasses import replace

from ppnmt_cli.glossary.inject import replace_terms
from ppnmt_cli.glossary.matches import TermMatch
from ppnmt_cli.glossary.verify import find_terms
from ppnmt_cli.pipeline.writer import Draft, Writer
from ppnmt_cli.runtime.tasks import Task, together

_TRIED = 2
_BONUS = 1.0
_COPY_BONUS = 12.0
"""For advice on a word that the model merely copied."""


def take_advice(writer: Writer, draft: Draft, advice: Sequence[TermMatch], lang: str) -> Task[Draft]:
    for match, found in zip(advice, find_terms(advice, draft.text, lang), strict=True):
        readable = tuple(filter(writer.model.vocabulary.can_read, match.targets[:_TRIED]))
        if found or not readable or match.source not in draft.source:
            continue
        start = draft.source.index(match.source)
        moved = replace(match, start=start, end=start + len(match.source), targets=readable)
        sources = [replace_terms(draft.source, [moved], n) for n in range(len(readable))]
        tries = [each[0] for each in (yield from together(map(writer.write, sources)))]
        tries = [each for each in tries if find_terms([match], each.text, lang)[0]]
        scored = yield from together(writer.score(writer.sentence.text, each.text) for each in [draft, *tries])
        own, *scores = (each.total for each in scored)
        is_copied = match.source.islower() and match.how != "fuzzy" and match.source in draft.text.split()
        if tries and max(scores) + (_COPY_BONUS if is_copied else _BONUS) > own:
            draft = tries[scores.index(max(scores))]
    return draft
