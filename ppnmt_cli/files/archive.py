"""Opening ZIP containers (Office files, OpenDocument, EPUB) safely."""

import io
import zipfile
import zlib
from collections.abc import Mapping
from copy import copy

from ppnmt_cli.errors import UserError

MAX_UNPACKED_BYTES = 512 * 2**20
_CHUNK = 2**20
_OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)


class TooLarge(UserError):
    """An archive, with those inside it, unpacks to more than `MAX_UNPACKED_BYTES`."""


def open_zip(data: bytes, name: str, outer_size: int = 0) -> zipfile.ZipFile:
    """An archive whose members are all readable. `outer_size` is what the archives around it have unpacked."""
    if not data:
        raise UserError("the file is empty", mend="Save or download it again.", file=name)
    if data.startswith(_OLE_SIGNATURE):
        cause = "the file has a password or is in an old Office format"
        raise UserError(cause, mend="Save it as .docx, .pptx or .xlsx, without a password.", file=name)
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        if outer_size + unpacked_size(archive) > MAX_UNPACKED_BYTES:
            cause = f"the archive unpacks to more than {MAX_UNPACKED_BYTES // 2**20} MiB"
            raise TooLarge(cause, mend="Split it or shrink its images.", file=name)
        for member in archive.infolist():
            _read_through(archive, member)
    except _DAMAGE as error:
        raise UserError(f"not a readable archive: {error}", mend="Save it again.", file=name) from None
    return archive


def repacked(archive: zipfile.ZipFile, changed: Mapping[str, bytes]) -> bytes:
    """The archive with new contents for some members. All keep their order, dates and compression."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as new:
        for member in dict.fromkeys(archive.namelist()):
            new.writestr(copy(archive.getinfo(member)), changed.get(member) or archive.read(member))
    return packed.getvalue()


def unpacked_size(archive: zipfile.ZipFile) -> int:
    return sum(member.file_size for member in archive.infolist())


def _read_through(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> None:
    # A member that understates its size fails its checksum here, a chunk at a time.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile(f"{member.filename} uses a compression that documents do not")
    with archive.open(member) as stream:
        while stream.read(_CHUNK):
            pass
