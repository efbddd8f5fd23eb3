"""The sentences that every engine translates, and the BLEU of what comes back."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

import sacrebleu

from ppnmt_cli.formats.inline import plain_text
from ppnmt_cli.formats.registry import open_document
from ppnmt_cli.protect.sentences import split_sentences


@dataclass(frozen=True)
class Workload:
    rows: list[dict]
    files: dict[str, Path] = field(default_factory=dict)
    """The client's glossary or memory."""

    @classmethod
    def chat(cls, file: Path, size: int) -> "Workload":
        """Whole CoCoA-MT rows. No sentence comes twice, since only ppnmt would skip a repeat."""
        rows, seen = [], set()
        for row in _rows(file):
            if len(seen) < size and seen.isdisjoint(row["sentences"]):
                rows.append(row)
                seen.update(row["sentences"])
        return cls(rows)

    @classmethod
    def contract(cls, folder: Path, size: int) -> "Workload":
        """Paragraphs from all through the document, without their formatting."""
        document = open_document((folder / "nda.docx").read_bytes(), "nda.docx")
        texts = [plain_text(segment.parts()) for segment in document.segments]
        picked = dict.fromkeys(texts[place * len(texts) // size] for place in range(size))
        return cls([{"sentences": [text]} for text in picked], {"glossary": folder / "terms.xlsx"})

    @classmethod
    def after_memory(cls, folder: Path, name: str, size: int) -> "Workload":
        rows = islice(_rows(folder / f"{name}.test.en-de.jsonl"), size)
        whole = [{"sentences": [row["source"]], "formal": row["reference"]} for row in rows]
        return cls(whole, {"memory": folder / f"{name}.memory.en-de.jsonl"})

    @property
    def sentences(self) -> list[str]:
        return [sentence for row in self.rows for sentence in row["sentences"]]

    def bleu(self, outputs: list[str], register: str) -> str:
        """Empty where there are no references."""
        if register not in self.rows[0]:
            return ""
        remaining = iter(outputs)
        joined = [" ".join(islice(remaining, len(row["sentences"]))) for row in self.rows]
        references = [re.sub(r"\[/?F]", "", row[register]) for row in self.rows]
        return f"{sacrebleu.corpus_bleu(joined, [references]).score:.2f}"


def distinct_sources(folder: Path) -> list[str]:
    """The English sentences of every language pair."""
    rows = (row for file in sorted(folder.glob("*.jsonl")) for row in _rows(file))
    return list(dict.fromkeys(sentence for row in rows for sentence in row["sentences"]))


def _rows(file: Path) -> Iterator[dict]:
    for row in map(json.loads, file.read_text(encoding="utf-8").splitlines()):
        yield row | {"sentences": [row["source"][start:end] for start, end in split_sentences(row["source"], "en")]}
