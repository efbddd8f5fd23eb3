""".NET's .resx and .resw."""

import re
from collections.abc import Iterator
from functools import partial

from ppnmt_cli.formats.inline import Part
from ppnmt_cli.formats.keyed.document import KeyedStrings
from ppnmt_cli.formats.keyed.entries import Entry, with_codes
from ppnmt_cli.formats.keyed.xml import read_root, spelled_xml, text_parts

_DESIGNER_NAME = re.compile(r"^>>|\.(?:Name|FieldName|ImageKey|Mask|DataPropertyName|FontFamily)$")


class Resx(KeyedStrings):
    def _read(self) -> Iterator[Entry]:
        root = read_root(self.source, self._name, "root", "a .resx file")
        for data in root.all("data"):
            key, note, kind = data.get("name"), data.text_of("comment"), data.get("type")
            is_text = not data.get("mimetype") and kind.split(",")[0] in ("", "System.String")
            for value in data.all("value")[:1]:
                if parts := text_parts(value):
                    yield Entry(
                        key,
                        self._line(value.start),
                        _with_locked_words(parts, note),
                        value.inner,
                        partial(spelled_xml, newline=self._newline),
                        note=note,
                        flags=frozenset(["csharp-format"]),
                        is_fixed=not is_text or bool(_DESIGNER_NAME.search(key)),
                    )


def _with_locked_words(parts: list[Part], note: str) -> list[Part]:
    """Microsoft's comment {Locked="Word","Excel"} keeps those words."""
    words = [word for rule in re.findall(r"\{Locked=(.*?\")\}", note) for word in re.findall(r'"([^"]+)"', rule)]
    if not words:
        return parts
    locked = re.compile(f"({'|'.join(map(re.escape, sorted(words, key=len, reverse=True)))})")
    return [piece for part in parts for piece in (with_codes(part, locked) if isinstance(part, str) else [part])]
