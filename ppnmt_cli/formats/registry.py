"""Which format reads which file."""

from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from ppnmt_cli.errors import UserError
from ppnmt_cli.formats.document import DEFAULT_READING, Document, ReadOptions
from ppnmt_cli.formats.refusals import is_never_text, refuse_by_name


class _Format(NamedTuple):
    module: str
    document: str
    extensions: tuple[str, ...]
    is_bilingual: bool = False
    """Whether its class is a `BilingualDocument`."""


_FORMATS = {
    "text": _Format("plain", "PlainText", (".txt", ".text")),
    "xliff": _Format("xliff", "Xliff", (".xlf", ".xliff", ".sdlxliff", ".mqxliff", ".mxliff"), is_bilingual=True),
    "sdlppx": _Format("trados_package", "TradosPackage", (".sdlppx", ".sdlrpx"), is_bilingual=True),
    "po": _Format("po", "Catalog", (".po", ".pot"), is_bilingual=True),
    "docx": _Format("office.word", "WordDocument", (".docx", ".docm", ".dotx", ".dotm")),
    "pptx": _Format("office.slides", "Presentation", (".pptx", ".pptm", ".potx", ".potm", ".ppsx", ".ppsm")),
    "xlsx": _Format("office.workbook", "Workbook", (".xlsx", ".xlsm", ".xltx", ".xltm")),
    "odt": _Format("odf.reader", "OpenDocument", (".odt", ".ott")),
    "ods": _Format("odf.reader", "OpenDocument", (".ods", ".ots")),
    "odp": _Format("odf.reader", "OpenDocument", (".odp", ".otp")),
    "epub": _Format("epub", "Epub", (".epub",)),
    "json": _Format("keyed.json", "JsonStrings", (".json", ".arb")),
    "android": _Format("keyed.android", "AndroidResources", (".xml",)),
    "strings": _Format("keyed.apple", "AppleStrings", (".strings",)),
    "xcstrings": _Format("keyed.xcstrings", "StringCatalog", (".xcstrings",), is_bilingual=True),
    "properties": _Format("keyed.properties", "Properties", (".properties",)),
    "yaml": _Format("keyed.yaml", "YamlStrings", (".yml", ".yaml")),
    "resx": _Format("keyed.resx", "Resx", (".resx", ".resw")),
    "qt": _Format("keyed.qt", "QtTranslations", (".ts",), is_bilingual=True),
    "markdown": _Format("markdown", "Markdown", (".md", ".markdown", ".mdown", ".mkd", ".mdx")),
    "html": _Format("html", "Html", (".html", ".htm", ".xhtml")),
    "srt": _Format("subtitles", "Subtitles", (".srt",)),
    "vtt": _Format("subtitles", "Subtitles", (".vtt",)),
}
FORMATS = tuple(_FORMATS)


def format_of(path: Path | str) -> str | None:
    suffix = Path(path).suffix.lower()
    return next((name for name, entry in _FORMATS.items() if suffix in entry.extensions), None)


def is_bilingual_document(path: Path) -> bool:
    name = format_of(path)
    return name is not None and _FORMATS[name].is_bilingual


def is_binary(format_name: str | None) -> bool:
    return format_name in ("docx", "pptx", "xlsx", "odt", "ods", "odp", "epub", "sdlppx")


def can_hold(path: Path, format_name: str) -> bool:
    """Whether a file of this format would still open under the extension of `path`."""
    named = format_of(path)
    if named is None:
        return not is_never_text(path.suffix.lower())
    is_text = named in ("text", "markdown") or _FORMATS[named].module.startswith("keyed.")
    return named == format_name or (is_text and not is_binary(format_name))


def open_document(
    data: bytes, name: str, format_name: str | None = None, options: ReadOptions = DEFAULT_READING
) -> Document:
    """Parse `data` as `format_name`, or else by the extension of `name`. An unknown extension means plain text."""
    if not format_name and not format_of(name):
        refuse_by_name(data, name)
    entry = _FORMATS.get((format_name or format_of(name) or "text").lower())
    if entry is None:
        raise UserError(f"unknown format {format_name!r}", mend=f"Choose one of {', '.join(FORMATS)}.")
    document_class = getattr(import_module(f"ppnmt_cli.formats.{entry.module}"), entry.document)
    try:
        return document_class(data, name, options)
    except RecursionError:
        raise UserError("the markup is nested too deeply", mend="Flatten it.", file=name) from None
