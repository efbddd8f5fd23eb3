"""Whether a tag lands on the right word.

Each linked word of a source is taken as tagged, and the tag is placed in the given translation.
"""

from collections import Counter
from pathlib import Path
from types import SimpleNamespace

from ppnmt_cli.models.causal.alignment_heads import linked_sentences
from ppnmt_cli.pipeline.tag_projection import project_tags
from ppnmt_cli.pipeline.writer import Writer
from ppnmt_cli.runtime.tasks import together


def judged(model, brief, source, target):
    (source, source_words), (target, target_words) = source, target
    speller = SimpleNamespace(lang=brief.target_lang)
    sentence = SimpleNamespace(text=source, spans=list(source_words.values()), tags=(), speller=speller)
    places = yield from project_tags(Writer(model, brief, None, sentence), target)
    verdicts = []
    for link, place in zip(source_words, places, strict=True):
        start, end = target_words[link]
        overlaps = place and place[0] < end and start < place[1]
        verdict = "right" if place == (start, end) else "too wide" if overlaps else "wrong" if place else "flagged"
        if verdict != "right":
            print(f"{verdict}: {source[slice(*source_words[link])]} → {place and target[slice(*place)]}")
        verdicts.append(verdict)
    return verdicts


def tag_verdicts(engine):
    rows = linked_sentences(Path(__file__).with_name("aligned_sentences.tsv"))
    return Counter(
        each for own in engine.complete(together(judged(engine.model, *row) for row in rows)) for each in own
    )
