"""What a job says about the file that it was made from, so that `merge` can read that file in the same way."""

import base64
import json
from dataclasses import asdict, dataclass
from typing import Any

from ppnmt_cli.errors import UserError
from ppnmt_cli.files.xml import Element, legal_xml, line_of
from ppnmt_cli.formats.document import ReadOptions
from ppnmt_cli.formats.jobs.elements import add
from ppnmt_cli.formats.xliff.notes import READING_NOTE, notes_by


@dataclass(frozen=True)
class Provenance:
    path: str
    """From the job's folder, with forward slashes."""
    format: str | None
    reading: ReadOptions
    data: bytes | None = None
    """The file itself, where it has no path to be found under."""


def write_provenance(file: Element, provenance: Provenance, is_version_2: bool) -> None:
    """In the standard's own elements, which tools keep."""
    file.set("original", legal_xml(provenance.path))
    defaults = asdict(ReadOptions())
    options = {name: value for name, value in asdict(provenance.reading).items() if value != defaults[name]}
    note = json.dumps({"format": provenance.format, **options, "edition": provenance.reading.edition})
    embedded = None if provenance.data is None else base64.b64encode(provenance.data).decode()
    if is_version_2:
        if embedded is not None:
            add(file, "skeleton", text=embedded)
        add(add(file, "notes"), "note", {"category": READING_NOTE}, note)
    else:
        header = add(file, "header")
        if embedded is not None:
            add(add(header, "skl"), "internal-file", {"form": "base64"}, embedded)
        add(header, "note", {"from": READING_NOTE}, note)


def read_provenance(file: Element, name: str) -> Provenance:
    note = next(iter(notes_by(file, READING_NOTE)), None)
    skeleton = None if note is None else next(file.iter("{*}internal-file", "{*}skeleton"), None)
    try:
        stored = dict(json.loads("{}" if note is None else note.text or ""))
        data = None if skeleton is None else base64.b64decode(skeleton.text or "")
        defaults = {"format": None, **asdict(ReadOptions())}
        options = {key: _like(defaults[key], value) for key, value in stored.items() if key in defaults}
    except (ValueError, TypeError, RecursionError):
        mend = "Restore the file's header from the job as ppnmt wrote it."
        raise UserError("the note on the original is damaged", mend=mend, file=name, line=line_of(file)) from None
    if note is not None:
        options.setdefault("edition", 1)
    return Provenance(file.get("original", ""), options.pop("format", None), ReadOptions(**options), data)


def _like(default: object, value: Any) -> Any:
    if not isinstance(value, str | None if default is None else int | float):
        raise TypeError(value)
    return value
