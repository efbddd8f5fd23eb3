"""Past work as plain text: sentence pairs for training and evaluation, and one language's side for building bags."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ppnmt_cli.errors import UserError
from ppnmt_cli.files.text import read_bytes, read_json_lines, read_lines, read_text
from ppnmt_cli.formats.document import Bitext, ReadOptions, Unit
from ppnmt_cli.formats.inline import Part, plain_text
from ppnmt_cli.formats.po import Catalog
from ppnmt_cli.formats.registry import format_of, open_document
from ppnmt_cli.formats.tmx import Tmx
from ppnmt_cli.formats.xliff import Xliff
from ppnmt_cli.languages.codes import language_code, same_language
from ppnmt_cli.tables.cells import delimited_rows

_JSON_LINES = (".jsonl", ".ndjson")
_TABLES = (".tsv", ".tab", ".csv")
_HEADER_ROWS = 5
_ALL_QUOTED = re.compile(r'(?:"(?:[^"]|"")*+"[\t\r\n]*+)++')
_TARGET_NAMES = ("reference", "target", "translation")


@dataclass(frozen=True)
class Pairs:
    pairs: list[tuple[str, str]]
    source_lang: str | None = None
    target_lang: str | None = None


def read_pairs(
    paths: Sequence[Path | str] | Path | str, source_lang: str | None = None, target_lang: str | None = None
) -> Pairs:
    """The pairs of bilingual files, or of two plain files whose lines correspond."""
    files = [Path(paths)] if isinstance(paths, Path | str) else list(map(Path, paths))
    units: list[Unit] = []
    if len(files) == 2 and not any(map(_holds_pairs, files)):
        units += _parallel_units(*files)
    else:
        for file in files:
            bitext = read_bitext(file, source_lang, target_lang)
            source_lang, target_lang = source_lang or bitext.source_lang, target_lang or bitext.target_lang
            units += bitext.units
    texts = ((plain_text(unit.source), plain_text(unit.target)) for unit in units)
    pairs = [pair for pair in texts if all(pair)]
    if not pairs:
        cause = "there are no translated pairs"
        raise UserError(cause, mend="Use files with both sides filled.", file=", ".join(map(str, files)))
    return Pairs(pairs, _standard(source_lang), _standard(target_lang))


def read_texts(path: Path | str, lang: str | None = None) -> list[str]:
    """A file's paragraphs without markup. Of a bilingual file, the side in `lang`, by default the target."""
    path = Path(path)
    texts: Sequence[Sequence[Part]]
    if path.suffix.lower() == ".tmx":
        texts = Tmx(read_bytes(path), str(path)).side(lang)
    elif _is_bilingual(path):
        bitext = _read_as_stored(path)
        if lang and _is(bitext.source_lang, lang) and not _is(bitext.target_lang, lang):
            texts = [unit.source for unit in bitext.units]
        elif lang and bitext.target_lang and not _is(bitext.target_lang, lang):
            raise UserError(f"its translations are in {bitext.target_lang}, not {lang}", file=path)
        else:
            texts = [unit.target for unit in bitext.units]
    else:
        texts = [segment.parts() for segment in open_document(read_bytes(path), str(path)).segments]
    return list(filter(None, map(plain_text, texts)))


def read_bitext(path: Path, source_lang: str | None, target_lang: str | None) -> Bitext:
    """One bilingual file, with its inline codes, turned round if it runs the other way."""
    if path.suffix.lower() == ".tmx":
        return Tmx(read_bytes(path), str(path)).bitext(source_lang, target_lang)
    stored = _read_as_stored(path)
    if _fits(stored.source_lang, source_lang) and _fits(stored.target_lang, target_lang):
        return stored
    if _fits(stored.source_lang, target_lang) and _fits(stored.target_lang, source_lang):
        return Bitext([Unit(unit.target, unit.source) for unit in stored.units], stored.target_lang, stored.source_lang)
    raise UserError(
        f"its languages are {stored.source_lang or '?'} to {stored.target_lang or '?'}, "
        f"not {source_lang or '?'} to {target_lang or '?'}",
        mend="Use a file for this language pair.",
        file=path,
    )


def _is(declared: str | None, lang: str) -> bool:
    return declared is not None and same_language(declared, lang)


def _fits(declared: str | None, wanted: str | None) -> bool:
    return declared is None or wanted is None or same_language(declared, wanted)


def _standard(lang: str | None) -> str | None:
    return lang and (language_code(lang) or lang)


def _is_bilingual(path: Path) -> bool:
    return path.suffix.lower() in (".tmx", *_JSON_LINES, *_TABLES) or format_of(path) in ("xliff", "po")


def _holds_pairs(path: Path) -> bool:
    return _is_bilingual(path) or all("\t" in line for line in read_lines(path) if line.strip())


def _read_as_stored(path: Path) -> Bitext:
    if format_of(path) in ("xliff", "po"):
        document = Xliff if format_of(path) == "xliff" else Catalog
        return document(read_bytes(path), str(path), ReadOptions()).bitext()
    if path.suffix.lower() in _JSON_LINES:
        return Bitext(list(_json_units(path)))
    return _table(path)


def _parallel_units(source: Path, target: Path) -> list[Unit]:
    sources, targets = read_lines(source), read_lines(target)
    if len(sources) != len(targets):
        cause = f"it has {len(targets):,} lines, and {source} has {len(sources):,}"
        raise UserError(cause, mend="Parallel files need each translation on the same line as its source.", file=target)
    return [Unit([one], [other]) for one, other in zip(sources, targets, strict=True)]


def _json_units(path: Path) -> Iterator[Unit]:
    for number, row in read_json_lines(path, "Write one object on each line."):
        source, target = row.get("source"), next((row[key] for key in _TARGET_NAMES if key in row), None)
        if not isinstance(source, str) or not isinstance(target, str):
            raise UserError('the row needs "source" and "reference" strings', file=path, line=number)
        yield Unit([source], [target])


def _table(path: Path) -> Bitext:
    rows = [(number, [cell.strip() for cell in row]) for number, row in _rows(path) if "".join(row).strip()]
    columns, languages = (0, 1), (None, None)
    # A title may stand above the header.
    for index, (_, cells) in enumerate(rows[:_HEADER_ROWS]):
        if header := _header(cells):
            (columns, languages), rows = header, rows[index + 1 :]  # type: ignore[assignment]
            break
        if sum(map(bool, cells)) > 1:
            break
    units = []
    for number, cells in rows:
        if len(cells) <= max(columns) and not cells[0].startswith("#"):
            mend = "Write source, tab, target; or give two parallel files."
            raise UserError("the line has no translation", mend=mend, file=path, line=number)
        if len(cells) > max(columns):
            units.append(Unit([cells[columns[0]]], [cells[columns[1]]]))
    return Bitext(units, *languages)


def _header(cells: list[str]) -> tuple[tuple[int, int], tuple[str | None, str | None]] | None:
    """The source and target columns and their languages, if the row is a header."""
    names = [cell.lower().removesuffix(" text") for cell in cells]
    target = next((names.index(name) for name in _TARGET_NAMES if name in names), None)
    if "source" in names and target is not None:
        return (names.index("source"), target), (None, None)
    found = [(column, language_code(name)) for column, name in enumerate(names) if name not in ("", "id", "no")]
    if len(found) > 1 and (one := found[0][1]) and (other := found[1][1]) and not same_language(one, other):
        return (found[0][0], found[1][0]), (one, other)
    return None


def _rows(path: Path) -> Iterator[tuple[int, list[str]]]:
    text = read_text(path, mend="Export it as TMX, XLIFF, PO, TSV or CSV.")
    if path.suffix.lower() != ".csv" and not _ALL_QUOTED.fullmatch(text):
        # A sentence may well open with a quotation mark, so only Excel's own quoting of a whole cell is undone.
        for number, line in enumerate(re.split(r"\r\n|\r|\n", text), 1):
            cells = line.split("\t")
            yield number, [cell[1:-1].replace('""', '"') if _is_excel_quoted(cell) else cell for cell in cells]
        return
    yield from delimited_rows(text, lambda rows: any(_header(row.cells) for row in rows[:_HEADER_ROWS]))


def _is_excel_quoted(cell: str) -> bool:
    return '""' in cell and re.fullmatch(r'"(?:[^"]|"")*"', cell) is not None
