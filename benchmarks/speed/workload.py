"""The sentences that every engine translates, and the BLEU of what comes back."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import sacrebleu

from ppnmt_cli.protect.sentences import split_sentences


@dataclass(frozen=True)
class Workload:
    """Whole CoCoA-MT rows. No sentence comes twice, since only ppnmt would skip a repeat."""

    rows: list[dict]

    @classmethod
    def read(cls, file: Path, size: int) -> "Workload":
        rows, seen = [], set()
        for row in _rows(file):
            if len(seen) < size and seen.isdisjoint(row["sentences"]):
                rows.append(row)
                seen.update(row["sentences"])
        return cls(rows)

    @property
    def sentences(self) -> list[str]:
        return [sentence for row in self.rows for sentence in row["sentences"]]

    def bleu(self, outputs: list[str], register: str) -> float:
        remaining = iter(outputs)
        joined = [" ".join(islice(remaining, len(row["sentences"]))) for row in self.rows]
        return sacrebleu.corpus_bleu(joined, [[re.sub(r"\[/?F]", "", row[register]) for row in self.rows]]).score


def distinct_sources(folder: Path) -> list[str]:
    """The English sentences of every language pair."""
    rows = (row for file in sorted(folder.glob("*.jsonl")) for row in _rows(file))
    return list(dict.fromkeys(sentence for row in rows for sentence in row["sentences"]))


def _rows(file: Path) -> Iterator[dict]:
    for row in map(json.loads, file.read_text(encoding="utf-8").splitlines()):
        yield row | {"sentences": [row["source"][start:end] for start, end in split_sentences(row["source"], "en")]}
