"""A dictionary's word is taken where the model finds it as good as its own, or had no word at all."""

from collections.abc import Sequence
from dataclasses import replace

from ppnmt_cli.glossary.inject import replace_terms
from ppnmt_cli.glossary.matches import TermMatch
from ppnmt_cli.glossary.verify import find_terms
from ppnmt_cli.pipeline.edits import judge
from ppnmt_cli.pipeline.writer import Draft, Writer
from ppnmt_cli.runtime.tasks import Task, together
from ppnmt_cli.thresholds import TERMS

_TRIED = 2


def take_advice(writer: Writer, draft: Draft, advice: Sequence[TermMatch]) -> Task[Draft]:
    lang = writer.brief.target_lang
    for match, found in zip(advice, find_terms(advice, draft.text, lang), strict=True):
        readable = tuple(filter(writer.model.vocabulary.can_read, match.targets[:_TRIED]))
        if found or not readable or match.source not in draft.source:
            continue
        start = draft.source.index(match.source)
        moved = replace(match, start=start, end=start + len(match.source), targets=readable)
        sources = [replace_terms(draft.source, [moved], n) for n in range(len(readable))]
        tries = [each[0] for each in (yield from together(map(writer.write, sources)))]
        tries = [each for each in tries if find_terms([match], each.text, lang)[0]]
        is_copied = match.source.islower() and match.how != "fuzzy" and match.source in draft.text.split()
        worth = TERMS.advice_for_copy if is_copied else TERMS.advice
        # Under a source that holds the word, any word would be cheap.
        old, *news = (replace(each, source=writer.sentence.text) for each in (draft, *tries))
        verdicts = yield from together(judge(writer, old, new, worth, anew=True) for new in news)
        costs = {each: verdict.cost for each, verdict in zip(tries, verdicts, strict=True) if verdict.is_accepted}
        draft = min(costs, key=costs.__getitem__, default=draft)
    return draft
