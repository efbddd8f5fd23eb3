"""The structured formats that cannot be read. As plain text, they would come out as broken files."""

import re
from pathlib import Path

from ppnmt_cli.errors import UserError

_VIA_CAT_TOOL = "Export it as XLIFF from a CAT tool."
_NOT_TEXT = {
    "Save it as .docx or .odt.": ".doc .dot .fodt .rtf .pdf .pages .wpd .wps .xps .ps",
    "Save it as .pptx or .odp.": ".ppt .pps .fodp .key",
    "Save it as .xlsx or .ods.": ".xls .xlt .xlsb .fods .numbers",
    _VIA_CAT_TOOL: ".idml .indd .icml .inx .mif .fm .mobi .odg .vsd .vsdx .pub .one .msg .ai .psd .ttx .txlf",
    "Convert it to .srt or .vtt in a subtitle editor.": ".ass .ssa .ttml .dfxp .itt .stl .scc .smi .sami",
    "Unpack it and name the files inside.": ".mqxlz .mqout .wsxz .xlz .zip .7z .rar .gz .tar",
    "Translate the .po file that it was made from.": ".mo",
    "Pass a translation memory with --memory.": ".tmx",
    "Pass a termbase with --glossary.": ".tbx",
}
# Their keys and markup would be translated.
_MARKED_UP = {
    "Export it as XLIFF from a CAT tool, or pass --format text to translate it line by line.": (
        ".xml .jsonl .ndjson .json5 .jsonc .toml .ini .stringsdict .plist"
        " .csv .dita .ditamap .dbk .svg .xaml .rc .ftl .ipynb .eml .mht .mhtml .tex .sbv .sub"
    )
}
_SIGNATURES = {
    ".rtf": rb"\{\\rtf\d",
    ".pdf": rb"%PDF-\d",
    ".ps": rb"%!PS-Adobe",
    ".mif": rb"<MIFFile \d",
    ".ass": rb"\[Script Info\][ \t]*[\r\n]",
}
_START = rb"(?:\xef\xbb\xbf)?\s{0,20}"


def is_never_text(suffix: str) -> bool:
    return bool(_advice(suffix, _NOT_TEXT))


def refuse_by_name(data: bytes, name: str) -> None:
    """For a file whose format neither the user nor its extension names."""
    suffix = Path(name).suffix.lower()
    if advice := _advice(suffix, _NOT_TEXT | _MARKED_UP):
        raise UserError(f"{suffix} files cannot be translated", mend=advice, file=name)
    if re.match(_START + rb"<\?xml\s", data):
        raise UserError("XML files cannot be translated", mend=_advice(".xml", _MARKED_UP), file=name)


def refuse_by_content(start: bytes, name: str) -> None:
    """For what is about to be read as plain text, whatever its name."""
    for suffix, signature in _SIGNATURES.items():
        if re.match(_START + signature, start):
            cause = f"this is {suffix[1:].upper()}, which cannot be translated"
            raise UserError(cause, mend=_advice(suffix, _NOT_TEXT), file=name)


def _advice(suffix: str, table: dict[str, str]) -> str:
    return next((advice for advice, suffixes in table.items() if suffix in suffixes.split()), "")
