"""Where each platform keeps a language's strings."""

import re
from pathlib import Path

from ppnmt_cli.languages.codes import language_code, same_language

_JOINTS = {"properties": "_", "arb": "_", "qt": "_", "resx": ".", "yaml": "."}
_MARKED = re.compile(r"(?:^|(?<=[._]))([a-z]{2}(?:[-_][A-Z][A-Za-z]{1,3})?)$")
_LANGUAGE_FOLDER = re.compile(r"values(?:-(?:b\+)?([a-z]{2})(?:[-+]r?[A-Z]\w+)*)?|(?:Base|([\w-]+))\.lproj")
_APPLE_CODES = {"zh": "zh-Hans", "zh-CN": "zh-Hans", "zh-TW": "zh-Hant", "no": "nb"}
_HEAD_BYTES = 2**16


def in_language(
    path: Path, original: Path, format_name: str | None, source_lang: str | None, lang: str, folder: Path
) -> Path:
    """The `path` of a translation of `original` within `folder`, under the name by which an app finds it."""
    if format_name in ("android", "strings") and _LANGUAGE_FOLDER.fullmatch(original.parent.name):
        if len(path.parts) == 1 and (folder.name.startswith("values") or folder.suffix == ".lproj"):
            return path
        own = f"values-{_qualifier(lang)}" if format_name == "android" else f"{apple_code(lang)}.lproj"
        return path.parent.parent / own / path.name
    kind = "arb" if path.suffix.lower() == ".arb" else format_name or ""
    if kind not in _JOINTS or path.suffix.lower() == ".resw":
        return path
    code = lang.replace("-", "_") if _JOINTS[kind] == "_" else lang
    if (stated := _language_of(path.stem)) and same_language(stated, source_lang or stated):
        return path.with_stem(_MARKED.sub(code, path.stem))
    return path.with_stem(f"{path.stem}{_JOINTS[kind]}{code}") if kind in ("properties", "resx") else path


def holds_source_strings(path: Path, format_name: str | None, lang: str | None) -> bool:
    """Whether a file that was found in a folder is to be translated, and is no layout, code, setting or translation."""
    if format_name not in ("android", "strings", *_JOINTS) and path.suffix.lower() != ".arb":
        return True
    folder = _LANGUAGE_FOLDER.fullmatch(path.parent.name)
    if format_name in ("android", "strings"):
        stated = folder and (folder[1] or folder[2])
    else:
        stated = _language_of(path.stem) or (_language_of_folder(path, lang) if format_name != "qt" else None)
    is_source = not stated or not lang or same_language(stated, lang)
    if format_name == "android":
        return is_source and bool(folder) and bool(re.search(rb"<string|<plurals", _head(path)))
    if format_name == "qt":
        return is_source and b"<TS" in _head(path) and _head(path).lstrip(b"\xef\xbb\xbf \r\n").startswith(b"<")
    if format_name in ("yaml", "properties"):
        is_bundle = format_name == "properties" and re.search("(?i)messages|strings|labels|bundle", path.stem)
        return is_source and bool(stated or is_bundle)
    return is_source


def apple_code(lang: str) -> str:
    return _APPLE_CODES.get(lang, lang)


def _language_of(stem: str) -> str | None:
    return language_code(found[1]) if (found := _MARKED.search(stem)) else None


def _language_of_folder(file: Path, source_lang: str | None) -> str | None:
    """Folders such as "in" and "cs" only look like a language's. That of a translation lies beside its original."""
    stated, above = _language_of(file.parent.name), file.parent.parent
    if not (stated and source_lang) or same_language(stated, source_lang) or (above / file.name).exists():
        return stated
    neighbours = filter(None, (_language_of(each.name) for each in above.glob("*/")))
    return stated if any(same_language(each, source_lang) for each in neighbours) else None


def _qualifier(lang: str) -> str:
    if found := re.fullmatch(r"([a-z]{2})(?:-([A-Z]{2}))?", lang):
        return f"{found[1]}-r{found[2]}" if found[2] else lang
    return "b+" + lang.replace("-", "+")


def _head(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(_HEAD_BYTES)
    except OSError:
        return b""
