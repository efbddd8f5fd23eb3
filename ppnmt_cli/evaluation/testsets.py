"""Test sets: JSON Lines with named references and terms, or any file of pairs."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ppnmt_cli.errors import UserError
from ppnmt_cli.files.text import read_json_lines

PLAIN = "reference"
OPPOSITES = {"formal": "informal", "informal": "formal", "feminine": "masculine", "masculine": "feminine"}
REFERENCES = (PLAIN, *OPPOSITES)


@dataclass(frozen=True)
class Row:
    """A source with its named references and its terms."""

    source: str
    references: dict[str, str]
    terms: tuple[tuple[str, str], ...] = ()


def read_rows(paths: Sequence[Path], source_lang: str | None = None, target_lang: str | None = None) -> list[Row]:
    """Every row has the same references."""
    if len(paths) == 1 and paths[0].suffix.lower() in (".jsonl", ".ndjson", ".json"):
        rows = _read_json_lines(paths[0])
    else:
        from ppnmt_cli.formats.bitext import read_pairs

        rows = [Row(source, {PLAIN: target}) for source, target in read_pairs(paths, source_lang, target_lang).pairs]
    if not rows:
        raise UserError("the test set has no rows", mend="Give sources with their references.", file=paths[0])
    return rows


def choose_reference(rows: Sequence[Row], profile_name: str, chosen: str | None = None) -> str:
    """`chosen`, else the reference that the profile is named after, else the plain or only one."""
    available = list(rows[0].references)
    mend = f"Choose one with --reference {'|'.join(available)}."
    if chosen:
        if chosen.lower() not in available:
            raise UserError(f"the test set has no reference named {chosen!r}", mend=mend)
        return chosen.lower()
    named = [name for name in available if name in re.findall("[a-z]+", profile_name.lower())]
    candidates = named or ([PLAIN] if PLAIN in available else available)
    if len(candidates) > 1:
        raise UserError(f"the name {profile_name!r} does not tell which reference is wanted", mend=mend)
    return candidates[0]


def _read_json_lines(path: Path) -> list[Row]:
    rows: list[Row] = []
    mend = 'Each line is an object such as {"source": "...", "reference": "...", "terms": [["a", "b"]]}.'
    for number, parsed in read_json_lines(path, mend):
        try:
            rows.append(_parse_row(parsed))
            if rows[-1].references.keys() != rows[0].references.keys():
                raise ValueError(f"the row's references differ from the first row's ({', '.join(rows[0].references)})")
        except ValueError as error:
            raise UserError(str(error), mend=mend, file=path, line=number) from error
    return rows


def _parse_row(parsed: dict[str, object]) -> Row:
    fields = {key.strip().lower(): value for key, value in parsed.items() if value is not None}
    references = {name: _text(fields[name], name) for name in REFERENCES if name in fields}
    if not references:
        raise ValueError(f"the row has none of {', '.join(REFERENCES)}")
    return Row(_text(fields.get("source"), "source"), references, _terms(fields.get("terms", [])))


def _terms(value: object) -> tuple[tuple[str, str], ...]:
    pairs = [list(item) for item in value.items()] if isinstance(value, dict) else value
    if not isinstance(pairs, list) or not all(isinstance(pair, list) and len(pair) == 2 for pair in pairs):
        raise ValueError("terms is not a list of [source, target] pairs")
    terms = tuple((_text(source, "a term").strip(), _text(target, "a term").strip()) for source, target in pairs)
    if not all(source and target for source, target in terms):
        raise ValueError("a term is empty")
    return terms


def _text(value: object, name: str) -> str:
    if not isinstance(value, str) or re.search("[\ud800-\udfff]", value):
        raise ValueError(f"{name} is missing or is not text")
    return value
