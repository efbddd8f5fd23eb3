"""Which files can be edited as they are."""

from importlib import import_module
from pathlib import Path

from ppnmt_cli.files.text import read_bytes
from ppnmt_cli.formats.document import ReadOptions
from ppnmt_cli.formats.editable.rows import EditableFile
from ppnmt_cli.formats.registry import format_of

_CLASSES = {
    "xliff": ("xliff", "EditableXliff"),
    "sdlppx": ("xliff", "EditablePackage"),
    "po": ("catalogues", "EditableCatalog"),
    "qt": ("catalogues", "EditableQt"),
    "xcstrings": ("catalogues", "EditableStringCatalog"),
    "xlsx": ("tables", "EditableWorkbook"),
    ".tmx": ("tmx", "EditableTmx"),
    **dict.fromkeys((".tsv", ".tab", ".csv"), ("tables", "EditableTable")),
}


def can_be_edited(path: Path, options: ReadOptions) -> bool:
    """Only where the name leaves it open is the file read."""
    if format_of(path) in ("po", "qt", "xlsx"):
        return open_editable(read_bytes(path), path, options) is not None
    return (format_of(path) or path.suffix.lower()) in _CLASSES


def open_editable(data: bytes, path: Path, options: ReadOptions) -> EditableFile | None:
    """None for a document in one language: also a template, and a workbook with no columns for the two languages."""
    if not (entry := _CLASSES.get(format_of(path) or path.suffix.lower())):
        return None
    file: EditableFile = getattr(import_module(f"{__package__}.{entry[0]}"), entry[1])(data, str(path), options)
    return None if file.is_template or (format_of(path) == "xlsx" and not file.rows) else file
