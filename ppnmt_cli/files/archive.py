"""Opening ZIP containers (.docx, .xlsx) safely."""

import io
import zipfile
import zlib

from ppnmt_cli.errors import UserError

MAX_UNPACKED_BYTES = 512 * 2**20
_CHUNK = 2**20
_OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)


def open_zip(data: bytes, name: str) -> zipfile.ZipFile:
    """An archive whose members are all readable and together unpack to at most `MAX_UNPACKED_BYTES`."""
    if data.startswith(_OLE_SIGNATURE):
        cause = "the file has a password or is in an old Office format"
        raise UserError(cause, mend="Save it as .docx or .xlsx, without a password.", file=name)
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            cause = f"the archive unpacks to more than {MAX_UNPACKED_BYTES // 2**20} MiB"
            raise UserError(cause, mend="Split it or shrink its images.", file=name)
        for member in archive.infolist():
            _read_through(archive, member)
    except _DAMAGE as error:
        raise UserError(f"not a readable Office file: {error}", mend="Save it again.", file=name) from None
    return archive


def _read_through(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> None:
    # A member that understates its size fails its checksum here, a chunk at a time.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile(f"{member.filename} uses a compression that Office files do not")
    with archive.open(member) as stream:
        while stream.read(_CHUNK):
            pass
