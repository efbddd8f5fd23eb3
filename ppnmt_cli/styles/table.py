"""Reading a style: a table of source, wanted and unwanted, or any bilingual file, whose targets are the wanted ones."""

import unicodedata
from pathlib import Path

from ppnmt_cli.errors import UserError
from ppnmt_cli.files.text import read_text
from ppnmt_cli.formats.bitext import read_bitext
from ppnmt_cli.formats.inline import plain_text
from ppnmt_cli.formats.pair_tables import TABLES, WORKBOOKS, read_sheets
from ppnmt_cli.models.model import Contrast
from ppnmt_cli.profiles.catalogue import did_you_mean
from ppnmt_cli.tables.cells import Row, delimited_rows
from ppnmt_cli.tables.headings import heading_language, heading_role
from ppnmt_cli.tables.status import letters_of

_AS_TABLE = (*TABLES, ".txt", "")
_HEADER_ROWS = 30
_NAME_THE_COLUMNS = "Head the columns source, wanted and unwanted."


def read_examples(path: Path, source_lang: str, target_lang: str) -> list[Contrast]:
    """`unwanted` is empty where the file does not give it."""
    sheets = read_sheets(path, (source_lang, target_lang), _has_header) if path.suffix.lower() in _AS_TABLE else []
    if len(sheets) == 1 and all(len(row.cells) == 1 for row in sheets[0]) and path.suffix.lower() not in WORKBOOKS:
        sheets = [delimited_rows(read_text(path, languages=(source_lang, target_lang)), _has_header)]
    if headed := list(filter(_has_header, sheets)):
        return [example for rows in headed for example in _examples(path, rows)]
    if sheets and _has_third_sentence(sheets[0]):
        raise UserError("it is not clear which translation is the wanted one", mend=_NAME_THE_COLUMNS, file=path)
    pairs = (
        (plain_text(unit.source), plain_text(unit.target)) for unit in read_bitext(path, source_lang, target_lang).units
    )
    return [Contrast(_tidy(source), _tidy(target), "") for source, target in pairs if source and target]


def _header(rows: list[Row]) -> int | None:
    found = (
        at
        for at, row in enumerate(rows[:_HEADER_ROWS])
        if len(row.cells) > 1 and {"wanted", "unwanted"} & set(_headings(row))
    )
    return next(found, None)


def _has_header(rows: list[Row]) -> bool:
    return _header(rows) is not None


def _headings(row: Row) -> list[str]:
    return [letters_of(cell) for cell in row.cells]


def _has_third_sentence(rows: list[Row]) -> bool:
    """Whether most rows have two wordings of one translation, of which a bilingual reader would take the first."""
    from rapidfuzz.fuzz import ratio

    alike = sum(len(cells) > 2 and ratio(cells[1], cells[2]) > 60 for _, cells in rows)
    return alike > len(rows) / 2


def _examples(path: Path, rows: list[Row]) -> list[Contrast]:
    at = _header(rows) or 0
    columns = _columns(path, rows[at])
    examples = []
    for line, cells in rows[at + 1 :]:
        source, wanted, unwanted = (_tidy(cells[column]) if 0 <= column < len(cells) else "" for column in columns)
        if cells[0].lstrip().startswith("#") and not wanted:
            continue
        if "".join(cells[len(rows[at].cells) :]).strip():
            mend = "Put quotation marks around a sentence that holds the separator."
            raise UserError("the row has more cells than the header", mend=mend, file=path, line=line)
        if not (source and wanted):
            cause = f"the row has no {'wanted translation' if source else 'source'}"
            raise UserError(cause, mend="Fill it in, or delete the row.", file=path, line=line)
        examples.append(Contrast(source, wanted, unwanted))
    return examples


def _columns(path: Path, header: Row) -> tuple[int, int, int]:
    """Of the source, the wanted and the unwanted translation; -1 for a table without the last."""
    names, cells = _headings(header), [cell.strip() for cell in header.cells]
    roles = list(map(heading_role, cells))
    languages = [at for at, cell in enumerate(cells) if (named := heading_language(cell)) and named.sure]
    sources = [at for at, role in enumerate(roles) if role == "source"] or languages
    targets = [at for at, name in enumerate(names) if name == "wanted"]
    targets = targets or [at for at, role in enumerate(roles) if role == "target"]
    if not (sources and targets):
        cause = f"there is no column '{'wanted' if sources else 'source'}'"
        raise UserError(cause, mend=_NAME_THE_COLUMNS, file=path, line=header.line)
    unwanted = names.index("unwanted") if "unwanted" in names else -1
    if unwanted < 0 and any(did_you_mean(name, ["unwanted"]) for name in names if name != "wanted"):
        raise UserError("there is no column 'unwanted'", mend=_NAME_THE_COLUMNS, file=path, line=header.line)
    return sources[0], targets[0], unwanted


def _tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())
