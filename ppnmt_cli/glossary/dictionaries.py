"""dictd and StarDict dictionaries."""

import base64
import gzip
import io
import re
import struct
import zlib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from ppnmt_cli.errors import UserError
from ppnmt_cli.files.text import MAX_FILE_BYTES, read_bytes, read_text
from ppnmt_cli.glossary.articles import best_first, candidates, headword_of, markup_to_text
from ppnmt_cli.glossary.entries import Entry, TermList
from ppnmt_cli.languages.codes import language_code, language_name, same_language

SUFFIXES = (".index", ".ifo", ".idx", ".idx.gz", ".dict", ".dict.dz")
Article = tuple[int, str, str]
"""The place in the index, the headword, and the text after the headword."""


def dictionary_files(path: Path) -> list[Path]:
    """From any one of a dictionary's files: its index and its articles, and for StarDict its .ifo."""
    stem = next(path.name[: -len(suffix)] for suffix in SUFFIXES if path.name.lower().endswith(suffix))

    def beside(*suffixes: str) -> Path:
        for suffix in suffixes:
            if (found := path.with_name(stem + suffix)).is_file():
                return found
        read_bytes(path)  # if the path itself is wrong, say that
        raise UserError(f"{stem}{suffixes[0]} is missing", mend="Keep a dictionary's files in one folder.", file=path)

    if path.suffix != ".index" and (path.suffix in (".ifo", ".idx", ".gz") or path.with_name(f"{stem}.ifo").exists()):
        return [beside(".idx", ".idx.gz"), beside(".dict.dz", ".dict"), beside(".ifo")]
    return [beside(".index"), beside(".dict.dz", ".dict")]


def read_dictionary(path: Path, source_lang: str | None, target_lang: str | None) -> TermList:
    index, articles, *info = dictionary_files(path)
    terms = TermList(*_languages(path, source_lang, target_lang))
    body = _unpacked(articles)
    senses: dict[str, list[list[tuple[str, bool]]]] = defaultdict(list)
    lines: dict[str, int] = {}
    try:
        for line, headword, text in _stardict(index, body, info[0]) if info else _dictd(index, body):
            if (headword := headword_of(headword)) and (found := candidates(text)):
                senses[headword].append(found)
                lines.setdefault(headword, line)
    except (ValueError, IndexError, struct.error) as error:
        raise UserError(f"the dictionary is damaged: {error}", mend="Install it again.", file=index) from None
    lang = terms.target_lang or ""
    terms.entries = [Entry(word, best_first(word, found, lang), line=lines[word]) for word, found in senses.items()]
    return terms


def _languages(path: Path, source: str | None, target: str | None) -> tuple[str | None, str | None]:
    """FreeDict names its files by direction. Read the wrong way round, a dictionary would match next to nothing."""
    named = re.match(r"(?:freedict|fd|wikdict)-([a-z]{2,3})-([a-z]{2,3})\b", path.name)
    if not named:
        return source, target
    if not all(same_language(own, asked or own) for own, asked in zip(named.groups(), (source, target), strict=True)):
        cause = f"this dictionary is from {language_name(named[1])} into {language_name(named[2])}"
        raise UserError(cause, mend="Use the one for your direction.", file=path)
    return source or language_code(named[1]), target or language_code(named[2])


def _unpacked(path: Path) -> bytes:
    data = read_bytes(path)
    if path.suffix not in (".dz", ".gz"):
        return data
    try:
        data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_FILE_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise UserError(f"the dictionary is damaged: {error}", mend="Install it again.", file=path) from None
    if len(data) > MAX_FILE_BYTES:
        raise UserError(f"it unpacks to over {MAX_FILE_BYTES // 2**20} MiB", mend="Use a smaller one.", file=path)
    return data


def _slice(body: bytes, offset: int, size: int) -> bytes:
    if offset + size > len(body):
        raise ValueError("the index points past the end of the articles")
    return body[offset : offset + size]


def _dictd(index: Path, body: bytes) -> Iterator[Article]:
    for line, row in enumerate(read_text(index, "utf-8").split("\n"), 1):
        if row.strip() and not row.startswith(("00database", "00-database")):
            key, offset, size = row.rstrip("\r").split("\t")[:3]
            numbers = (int.from_bytes(base64.b64decode(number.rjust(12, "A"))) for number in (offset, size))
            # The index drops capitals and punctuation. The article's first line has them.
            head, _, text = _slice(body, *numbers).decode().strip().partition("\n")
            yield (line, re.split(r" [/<\[]", head)[0], text) if text else (line, key, head)


def _stardict(index: Path, body: bytes, info: Path) -> Iterator[Article]:
    settings = dict(line.strip().split("=", 1) for line in read_text(info, "utf-8").splitlines() if "=" in line)
    place = struct.Struct(">QI" if settings.get("idxoffsetbits") == "64" else ">II")
    data, position, number = _unpacked(index), 0, 0
    while position < len(data):
        end = data.index(b"\0", position)
        headword, number = data[position:end].decode(), number + 1
        fields = _fields(_slice(body, *place.unpack_from(data, end + 1)), settings.get("sametypesequence", ""))
        text = "\n".join(field if kind in "ml" else markup_to_text(field) for kind, field in fields if kind in "mlghx")
        head, _, rest = text.strip().partition("\n")
        yield number, headword, rest if rest and re.split(r" [/<\[]", head)[0] == headword else text
        position = end + 1 + place.size


def _fields(data: bytes, kinds: str) -> Iterator[tuple[str, str]]:
    """An article's text fields. Each states its kind, unless the .ifo lists them; then the last has no length."""
    count = 0
    while data:
        kind, data = (kinds[count], data) if kinds else (chr(data[0]), data[1:])
        count += 1
        if count == len(kinds):
            field, data = data, b""
        elif kind.islower():
            field, _, data = data.partition(b"\0")
        else:
            field, data = b"", data[4 + int.from_bytes(data[:4]) :]
        if kind.islower():
            yield kind, field.decode()
