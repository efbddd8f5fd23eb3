"""Reading files, and turning their bytes into text."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ppnmt_cli.errors import UserError

MAX_FILE_BYTES = 512 * 2**20
_NAME_THE_ENCODING = "Save it as UTF-8 text, or name its encoding with --encoding."


def read_bytes(path: Path | str) -> bytes:
    too_large = UserError(f"the file is over {MAX_FILE_BYTES // 2**20} MiB", mend="Split it.", file=path)
    try:
        if Path(path).stat().st_size > MAX_FILE_BYTES:
            raise too_large
        with open(path, "rb") as file:
            # Pipes and devices state no size, so the read is bounded too.
            data = bytearray()
            while chunk := file.read(2**20):
                data += chunk
                if len(data) > MAX_FILE_BYTES:
                    raise too_large
            return bytes(data)
    except OSError as error:
        raise UserError(f"cannot read it: {error.strerror or error}", mend="Check the path.", file=path) from error


def decode_text(data: bytes, name: str, encoding: str | None = None, *, mend: str = _NAME_THE_ENCODING) -> str:
    """The text without its byte-order mark, and with its line ends as they are. `mend` is the advice if it is none."""
    encoding = encoding or _detect_encoding(data)
    text = _decode_as(data, name, encoding, mend) if encoding else None
    if text is None or "\0" in text:
        raise binary_error(name, mend)
    return text.removeprefix("\ufeff")


def read_text(path: Path | str, encoding: str | None = None, *, mend: str = "Save it as UTF-8 text.") -> str:
    """For profiles, bags and the like, to which --encoding does not apply."""
    return decode_text(read_bytes(path), str(path), encoding, mend=mend)


def binary_error(name: str, mend: str = _NAME_THE_ENCODING) -> UserError:
    return UserError("this is a binary file, or text in an encoding that was not recognised", mend=mend, file=name)


def _detect_encoding(data: bytes) -> str | None:
    from chardet import EncodingEra, detect

    return detect(data, encoding_era=EncodingEra.MODERN_WEB, max_bytes=len(data) + 1, prefer_superset=True)["encoding"]


def _decode_as(data: bytes, name: str, encoding: str, mend: str) -> str:
    try:
        return data.decode(encoding)
    except LookupError:
        raise UserError(f"unknown encoding {encoding!r}", mend="Use a name such as utf-8, utf-16 or cp1252.") from None
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise UserError(f"the text is not valid {encoding}", mend=mend, file=name, line=line) from error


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
