""".NET's .resx and .resw."""

import re
from collections.abc import Iterator
from functools import partial

from ppnmt_cli.formats.keyed.document import KeyedStrings
from ppnmt_cli.formats.keyed.entries import Entry
from ppnmt_cli.formats.keyed.xml import read_root, spelled_xml, text_parts

_DESIGNER_NAME = re.compile(
    r"^>>|\.(?:Name|FieldName|ImageKey|Mask|DataPropertyName|DefaultExt|FontFamily|FontWeight|Visibility"
    r"|(?:Horizontal|Vertical|Text)\w*Alignment|TextWrapping|Orientation|Width|Height|Key|Modifiers)$|FlowDirection$"
)
"""Properties of a control whose value a program parses."""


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
                        parts,
                        value.inner,
                        partial(spelled_xml, newline=self._newline),
                        note=note,
                        flags=frozenset(["csharp-format"]),
                        is_fixed=not is_text or bool(_DESIGNER_NAME.search(key)),
                    )
