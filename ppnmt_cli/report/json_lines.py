"""`--json`: one object for each segment. Scripts depend on these fields: add, never rename."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from ppnmt_cli.checks.variants import Variants
from ppnmt_cli.report.changes import changes
from ppnmt_cli.report.escaping import escaped_json
from ppnmt_cli.segments import Cause, SentenceResult, Translation


def json_line(file: str, translation: Translation, variants: Sequence[Variants] | None = None) -> str:
    """The last segment of a run has the whole job's `variants`."""
    sentences = [sentence_record(sentence) for sentence in translation.sentences]
    record = {
        "file": file,
        "location": translation.segment.location,
        "source": translation.segment.display(),
        "translation": translation.target,
        "unadapted": translation.unadapted,
        "origin": translation.origin,
        "findings": [finding for sentence in sentences for finding in sentence["findings"]],
        "risk": translation.risk,
        "doubtful_words": [word._asdict() for word in translation.doubtful_words],
        "terms": [term for sentence in sentences for term in sentence["terms"]],
        "memory_match": translation.memory_match and asdict(translation.memory_match),
        "sentences": sentences,
        "variants": None if variants is None else list(map(variants_record, variants)),
    }
    return escaped_json(record)


def sentence_record(sentence: SentenceResult) -> dict[str, Any]:
    return {
        "source": sentence.source,
        "translation": sentence.target,
        "unadapted": sentence.unadapted,
        "changes": [
            {
                "old": change.old,
                "new": change.new,
                "causes": list(map(cause_record, change.causes)),
                "direct": change.direct,
            }
            for change in changes(sentence)
        ],
        "terms": [asdict(use) for use in sentence.terms],
        "findings": [asdict(finding) for finding in sentence.findings],
        "risk": sentence.risk,
        "doubtful_words": [word._asdict() for word in sentence.doubtful_words],
        "alternatives": list(sentence.alternatives),
        "memory_matches": [asdict(cause.match) for cause in sentence.causes if cause.match],
        "prompt": [message._asdict() for message in sentence.prompt],
    }


def variants_record(variants: Variants) -> dict[str, Any]:
    translations = [{"translation": translation, "count": count} for translation, count in variants.counts]
    return {"source": variants.source, "translations": translations}


def cause_record(cause: Cause) -> dict[str, Any]:
    return {"kind": cause.kind, "name": cause.name} | ({"match": asdict(cause.match)} if cause.match else {})
