"""Which answers are cleared with no second translation: python -m benchmarks.llms.leaked_context DATA

Human translations stand in for a served model. A leak translates a sentence before, or the last one with its own.
"""

import sys
from pathlib import Path
from types import SimpleNamespace

from benchmarks.memory_quality import read_rows
from ppnmt_cli.evaluation.measures import strip_marks
from ppnmt_cli.models.model import Brief
from ppnmt_cli.pipeline.leaked_context import LeakDetector
from ppnmt_cli.protect.sentences import split_sentences
from ppnmt_cli.segments import Pair

TEXTS = (
    ("context/documents.en.jsonl", "es", "es"),
    ("context/documents.en.jsonl", "de", "de"),
    ("formality/test.en-it.jsonl", "formal", "it"),
    ("formality/test.en-hi.jsonl", "formal", "hi"),
)
SENTENCES = 300


def sentence_pairs(file, column, lang):
    for row in read_rows(file):
        sides = (row["source"], "en"), (strip_marks(row[column]), lang)
        sources, targets = ([text[a:b].strip() for a, b in split_sentences(text, own)] for text, own in sides)
        yield from zip(sources, targets, strict=True) if len(sources) == len(targets) else ()


def is_cleared(detector, writer, text):
    try:
        next(detector._is_cleared(writer, text))
    except StopIteration as finished:
        return finished.value
    raise AssertionError("a model that cannot align was asked")


if __name__ == "__main__":
    for name, column, lang in TEXTS:
        pairs = list(sentence_pairs(Path(sys.argv[1]) / name, column, lang))[: SENTENCES + 2]
        detector, right, leaks = LeakDetector(), 0, 0
        detector._sound.update(pairs[:2])
        for first, last, (source, target) in zip(pairs, pairs[1:], pairs[2:], strict=False):
            brief = Brief("en", lang, context=(Pair(first[0], ""), Pair(last[0], "")))
            writer = SimpleNamespace(brief=brief, sentence=SimpleNamespace(text=source), can_read=lambda *pair: False)
            leaks += sum(is_cleared(detector, writer, each) for each in (first[1], last[1], f"{last[1]} {target}"))
            if is_cleared(detector, writer, target):
                detector._sound[source], right = target, right + 1
        print(f"| {lang} | {right} of {SENTENCES} right answers | {leaks} of {3 * SENTENCES} leaks |")
