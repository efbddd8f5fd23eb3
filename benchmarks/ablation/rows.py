"""The rows on which the grammar is measured, in families that exercise the same rules."""

import json
import random
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from simplemma import lemmatize

from ppnmt_cli.evaluation.measures import strip_marks
from ppnmt_cli.segments import Pair, Segment

PROSE = (
    *(f"domain/{name}.en-de" for name in ("medical.train", "software.train", "news.test")),
    *(f"memory/{name}.memory.en-de" for name in ("law", "postgres")),
    *(f"{name}/train.en-{lang}" for name in ("formality", "gender") for lang in ("de", "fr")),
)
SWAPS = {("de", "glossary"): 1800, ("de", "pair"): 400, ("fr", "glossary"): 1100, ("fr", "pair"): 300}
CONTRASTS = {"formality": ("informal", "formal"), "gender": ("feminine", "masculine")}


@dataclass(frozen=True)
class Row:
    family: str
    lang: str
    segment: Segment
    reference: str = ""
    profile: str = ""
    """A bundled one."""
    glossary: str = ""
    pair: str = ""
    """The one line of a glossary, and of a bag."""
    draft: str = ""
    """A human translation of the other side of a contrast. The profile's bag revises it, and no model runs."""


def rows_of(data: Path, half: str) -> list[Row]:
    """Every second row of each kind."""
    kinds = (*_terms(data), *_swaps(data), *_contrasts(data), *_context(data), *_labels(data))
    return [row for rows in kinds for row in rows[half == "test" :: 2]]


def _read(data: Path, *names: str) -> list[dict]:
    files = (data / f"{name}.jsonl" for name in names)
    return [json.loads(line) for file in files for line in file.read_text(encoding="utf-8").splitlines()]


def _terms(data: Path) -> Iterator[list[Row]]:
    for name, lang in ("wmt25", "de"), ("iate414", "de"), ("tico19", "fr"):
        rows = _read(data, f"terms/{name}.en-{lang}")
        segments = (Segment.build([row["source"]], terms=tuple(map(tuple, row["terms"]))) for row in rows)
        yield [Row(f"terms {lang}", lang, each, row["reference"]) for row, each in zip(rows, segments, strict=True)]


def _swaps(data: Path) -> Iterator[list[Row]]:
    """The term sets seldom ask for another word than the model's own. Here every sentence does."""
    sentences = {each for row in _read(data, *PROSE) for each in re.split(r"(?<=[.?!]) +", row["source"])}
    plain = sorted(each for each in sentences if re.fullmatch(r"[A-Z](?:[\w,'’-]+ ){4,21}[\w'’-]+[.?!]", each))
    lines = Path(__file__).with_name("near_synonyms.txt").read_text(encoding="utf-8").splitlines()[1:]
    entries = [dict(zip(("en", "de", "fr"), line.split(":"), strict=True)) for line in lines]
    lemmas = {each: {lemmatize(word, "en") for word in re.findall(r"\b[a-z]{3,}\b", each)} for each in plain}
    uses = [(entry, [each for each in plain if entry["en"] in lemmas[each]]) for entry in entries]
    chance = random.Random(0)
    for (lang, kind), count in SWAPS.items():
        rows: dict[Row, None] = {}
        while len(rows) < count:
            entry, own = chance.choice([each for each in uses if each[1]])
            old, new = entry[lang].split(">")
            line = {"glossary": f"{entry['en']}\t{new}", "pair": f"{old} -> {new}"}[kind]
            rows[Row(f"terms {lang}", lang, Segment.build([chance.choice(own)]), **{kind: line})] = None
        yield list(rows)


def _contrasts(data: Path) -> Iterator[list[Row]]:
    for folder, sides in CONTRASTS.items():
        for lang in sorted(file.stem[-2:] for file in (data / folder).glob("test.*")):
            rows = _read(data, f"{folder}/train.en-{lang}", f"{folder}/test.en-{lang}")
            for side, other in sides, sides[::-1]:
                family, profile = f"{side} {lang}", f"{side}-{lang}"
                own = [Row(family, lang, Segment.build([r["source"]]), strip_marks(r[side]), profile) for r in rows]
                yield [replace(each, draft=strip_marks(row[other])) for row, each in zip(rows, own, strict=True)]
                # A translation that is right already must stay.
                yield [replace(each, family=f"{each.family}, kept", draft=each.reference) for each in own]
                # A model mostly writes the second side by itself.
                if side == sides[0] and lang in ("de", "fr"):
                    yield [replace(each, family=f"{each.family}, model") for each in own]


def _context(data: Path) -> Iterator[list[Row]]:
    for name, lang in ("gender", "de"), ("discourse", "fr"):
        rows = _read(data, f"context/{name}.en-{lang}")
        before = (Pair(row["before"], row.get("before_target", "")) for row in rows)
        segments = (Segment(row["source"], background=(pair,)) for row, pair in zip(rows, before, strict=True))
        own = [Row(f"context {lang}", lang, each, row["right"]) for row, each in zip(rows, segments, strict=True)]
        yield own
    # The set of pronouns has only French references, and its sources serve German too.
    yield [replace(row, family="context de", lang="de", reference="") for row in own]


def _labels(data: Path) -> Iterator[list[Row]]:
    rows = _read(data, "domain/software.train.en-de", "domain/software.test.en-de")
    labels = {row["source"]: row["reference"] for row in rows if re.fullmatch(r"[A-Z][\w& ]{3,40}", row["source"])}
    for lang in "de", "fr":
        yield [
            Row(f"labels {lang}", lang, Segment(source, is_software=True), reference if lang == "de" else "")
            for source, reference in labels.items()
        ]
