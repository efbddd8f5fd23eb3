"""Reading files, and turning their bytes into text."""

import codecs
import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, BinaryIO

from ppnmt_cli.errors import UserError

MAX_FILE_BYTES = 512 * 2**20
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-16-le", "utf-32", "utf-32-be", "utf-32-le")
_CONTROL = re.compile(rb"[\x01-\x08\x0e-\x1f]")
_NAME_THE_ENCODING = "Save it as UTF-8 text, or name its encoding with --encoding."


def read_bytes(path: Path | str) -> bytes:
    try:
        if Path(path).stat().st_size > MAX_FILE_BYTES:
            raise _too_large(path)
        with open(path, "rb") as file:
            return read_stream(file, path)
    except OSError as error:
        raise UserError(f"cannot read it: {error.strerror or error}", mend="Check the path.", file=path) from error


def read_stream(stream: BinaryIO, name: Path | str) -> bytes:
    """Pipes and devices state no size, so the read itself is bounded."""
    data = bytearray()
    while chunk := stream.read(2**20):
        data += chunk
        if len(data) > MAX_FILE_BYTES:
            raise _too_large(name)
    return bytes(data)


def _too_large(name: Path | str) -> UserError:
    return UserError(f"the file is over {MAX_FILE_BYTES // 2**20} MiB", mend="Split it.", file=name)


def decode_text(
    data: bytes,
    name: str,
    encoding: str | None = None,
    *,
    declared: str | None = None,
    languages: Sequence[str | None] = (),
    mend: str = _NAME_THE_ENCODING,
) -> str:
    """The text without its byte-order mark, and with its line ends as they are. `mend` is the advice if it is none.

    The user's `encoding` comes first, then the one that the file has `declared`. With neither, the detector chooses
    among Unicode and the encodings of the job's `languages`.
    """
    used = encoding or declared or _detect_encoding(data, languages)
    if not (encoding or declared) and used and codecs.lookup(used).name == "mac-roman":
        raise UserError("it is not certain whether the text is in mac-roman or in cp1252", mend=mend, file=name)
    text = _decode_as(data, name, used, mend) if used else None
    if used is None and b"\0" not in data and (control := _CONTROL.search(data)):
        cause = f"this is a binary file, or text with control characters such as U+{control[0][0]:04X}"
        raise UserError(cause, mend=mend, file=name, line=data.count(b"\n", 0, control.start()) + 1)
    if used is None or text is None or "\0" in text:
        raise binary_error(name, mend)
    if not encoding and not text.isascii() and not used.lower().startswith("utf"):
        _refuse_garbled(text, name, used, mend)
    return text.removeprefix("\ufeff")


def read_text(
    path: Path | str,
    encoding: str | None = None,
    *,
    languages: Sequence[str | None] = (),
    mend: str = "Save it as UTF-8 text.",
) -> str:
    """For profiles, bags and the like, to which --encoding does not apply."""
    return decode_text(read_bytes(path), str(path), encoding, languages=languages, mend=mend)


def byte_order_mark(data: bytes) -> bytes:
    """UTF-8's, if the file has it. A translation keeps it."""
    return codecs.BOM_UTF8 if data.startswith(codecs.BOM_UTF8) else b""


def binary_error(name: str, mend: str = _NAME_THE_ENCODING) -> UserError:
    return UserError("this is a binary file, or text in an encoding that was not recognised", mend=mend, file=name)


def _detect_encoding(data: bytes, languages: Sequence[str | None]) -> str | None:
    from chardet import EncodingEra, detect

    legacy = _encodings_of(languages)
    return detect(
        data,
        encoding_era=EncodingEra.ALL if legacy else EncodingEra.MODERN_WEB,
        max_bytes=len(data) + 1,
        prefer_superset=True,
        include_encodings=[*_UNICODE, *legacy] if legacy else None,
        no_match_encoding=legacy[0] if legacy else "cp1252",
    )["encoding"]


def _encodings_of(languages: Sequence[str | None]) -> list[str]:
    """The legacy encodings in which these languages are written, or none if one of them is not known."""
    from chardet import EncodingEra
    from chardet.registry import get_candidates

    codes = {re.split("[-_]", lang or "")[0].lower() for lang in languages}
    # Every encoding holds English, so beside another language it rules nothing in.
    codes = codes - {"en"} or codes
    # Excel for the Mac still saves text in Mac Roman. It is a candidate only so that the user can be asked, since
    # Windows text may look the same. In English alone, every dash would raise the question.
    mac = [each for each in get_candidates(EncodingEra.LEGACY_MAC) if each.name == "mac-roman" and codes != {"en"}]
    found = [each for each in (*get_candidates(EncodingEra.MODERN_WEB), *mac) if not codes.isdisjoint(each.languages)]
    return [each.name for each in found] if codes <= {code for each in found for code in each.languages} else []


def _decode_as(data: bytes, name: str, encoding: str, mend: str) -> str:
    try:
        return data.decode(encoding)
    except LookupError:
        raise UserError(f"unknown encoding {encoding!r}", mend="Use a name such as utf-8, utf-16 or cp1252.") from None
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise UserError(f"the text is not valid {encoding}", mend=mend, file=name, line=line) from error


def _refuse_garbled(text: str, name: str, encoding: str, mend: str) -> None:
    from ftfy import fix_encoding

    for number, line in enumerate(text.splitlines(), 1):
        if not line.isascii() and fix_encoding(line) != line:
            cause = f"the file mixes two encodings: this line is UTF-8, but the file as a whole reads as {encoding}"
            raise UserError(cause, mend=mend, file=name, line=number)


def read_lines(path: Path) -> list[str]:
    """Unlike `str.splitlines`, a form feed or U+2028 ends no line."""
    return re.split(r"\r\n|\r|\n", read_text(path).rstrip())


def read_json_lines(path: Path, mend: str) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each object with its line number."""
    for number, line in enumerate(read_lines(path), 1):
        try:
            parsed = json.loads(line) if line.strip() else None
        except (ValueError, RecursionError):
            raise UserError("the line is not valid JSON", mend=mend, file=path, line=number) from None
        if isinstance(parsed, dict):
            yield number, parsed
        elif line.strip():
            raise UserError("the line is not a JSON object", mend=mend, file=path, line=number)
