"""Scripted translations, and small documents to try them on."""

import io
import zipfile

from hypothesis import strategies as st

from ppnmt_cli.formats.document import ReadOptions
from ppnmt_cli.formats.registry import open_document
from ppnmt_cli.segments import FIRST_MARKER, Translation

W = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
_NAMESPACES = f'xmlns:w="{W}" xmlns:r="urn:r" xmlns:mc="urn:mc" xmlns:wp="urn:wp" xmlns:v="urn:v"'
_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.{}+xml"

awkward_words = st.text("ab1 *_[]()<>&;\"'`~\\|#!-+.=$:ä", min_size=1, max_size=8).map(lambda text: f"x{text}y")


def opened(source, name, **options):
    return open_document(source.encode() if isinstance(source, str) else source, name, None, ReadOptions(**options))


def sources(source, name):
    return [segment.display() for segment in opened(source, name).segments]


def marked(segment, target):
    """`target`, in which codes are written as they are displayed, with the segment's markers in their place."""
    for index, code in sorted(enumerate(segment.codes), key=lambda item: -len(item[1].display)):
        assert code.display in target
        target = target.replace(code.display, chr(FIRST_MARKER + index), 1)
    return target


def translated(source, name, targets, lang="de", origin="model", **options):
    """The file with `targets`, one for each segment, or with a function of each segment's text."""
    document = opened(source, name, **options)
    if callable(targets):
        texts = [targets(segment.text) for segment in document.segments]
    else:
        texts = [marked(*pair) for pair in zip(document.segments, targets, strict=True)]
    pairs = zip(document.segments, texts, strict=True)
    data = document.write([Translation(segment, text, origin=origin) for segment, text in pairs], lang)
    return data if name.endswith((".docx", ".pptx", ".xlsx", ".odt", ".ods", ".odp", ".epub")) else data.decode()


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*content):
    return f"<w:p>{''.join(content)}</w:p>"


def field(instruction, *result):
    begin, separate, end = (f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>' for kind in ("begin", "separate", "end"))
    return f"{begin}<w:r><w:instrText>{instruction}</w:instrText></w:r>{separate}{''.join(result)}{end}"


def docx(body, **others):
    """A Word file. `others` are further parts by kind, such as header and footnotes."""
    parts = {"document": ("document.main", f"<w:document {_NAMESPACES}><w:body>{body}</w:body></w:document>")}
    for kind, content in others.items():
        root = {"header": "hdr", "footer": "ftr"}.get(kind, kind)
        parts[kind] = kind, f"<w:{root} {_NAMESPACES}>{content}</w:{root}>"
    overrides = "".join(
        f'<Override PartName="/word/{name}.xml" ContentType="{_TYPE.format(kind)}"/>'
        for name, (kind, _) in parts.items()
    )
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("[Content_Types].xml", f"<Types>{overrides}</Types>")
        archive.writestr("word/media/image1.png", bytes(range(256)))
        for name, (_, xml) in parts.items():
            archive.writestr(f"word/{name}.xml", xml)
    return packed.getvalue()
