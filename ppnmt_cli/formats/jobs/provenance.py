"""What a job says about the file that it was made from, so that `merge` can read that file in the same way."""

import base64
import json
from dataclasses import asdict, dataclass
from typing import Any

from lxml import etree

from ppnmt_cli.errors import UserError
from ppnmt_cli.files.xml import Element, legal_xml, line_of, sibling_tag
from ppnmt_cli.formats.document import ReadOptions

_NOTE = "ppnmt-reading"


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

    def add(parent: Element, name: str, attributes: dict[str, str] | None = None) -> Element:
        return etree.SubElement(parent, sibling_tag(file, name), attributes)

    file.set("original", legal_xml(provenance.path))
    header = file if is_version_2 else add(file, "header")
    if provenance.data is not None:
        skeleton = (
            add(file, "skeleton") if is_version_2 else add(add(header, "skl"), "internal-file", {"form": "base64"})
        )
        skeleton.text = base64.b64encode(provenance.data).decode()
    note = (
        add(add(file, "notes"), "note", {"category": _NOTE}) if is_version_2 else add(header, "note", {"from": _NOTE})
    )
    defaults = asdict(ReadOptions())
    options = {name: value for name, value in asdict(provenance.reading).items() if value != defaults[name]}
    note.text = json.dumps({"format": provenance.format, **options})


def read_provenance(file: Element, name: str) -> Provenance:
    note = next((each for each in file.iter("{*}note") if _NOTE in (each.get("from"), each.get("category"))), None)
    skeleton = None if note is None else next(file.iter("{*}internal-file", "{*}skeleton"), None)
    try:
        stored = dict(json.loads("{}" if note is None else note.text or ""))
        data = None if skeleton is None else base64.b64decode(skeleton.text or "")
        defaults = {"format": None, **asdict(ReadOptions())}
        options = {key: _like(defaults[key], value) for key, value in stored.items() if key in defaults}
    except (ValueError, TypeError, RecursionError):
        mend = "Restore the file's header from the job as ppnmt wrote it."
        raise UserError("the note on the original is damaged", mend=mend, file=name, line=line_of(file)) from None
    return Provenance(file.get("original", ""), options.pop("format", None), ReadOptions(**options), data)


def _like(default: object, value: Any) -> Any:
    if not isinstance(value, str | None if default is None else int | float):
        raise TypeError(value)
    return value
