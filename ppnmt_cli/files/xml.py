"""Reading and writing XML safely."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, cast

from lxml import etree

from ppnmt_cli.errors import UserError

Element = etree._Element
Tree = etree._ElementTree
XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
_ILLEGAL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# Trados embeds whole files as one text node, which needs huge_tree. Before 2.11 that also lifted the entity limit.
_SAFELY: dict[str, Any] = {
    "resolve_entities": "internal",
    "no_network": True,
    "load_dtd": False,
    "strip_cdata": False,
    "huge_tree": etree.LIBXML_VERSION >= (2, 11),
}


def parse_xml(data: bytes, name: str) -> Tree:
    """Parse without fetching anything. The file's own entities expand, within libxml2's limit on amplification."""
    with _naming_faults(name):
        return etree.fromstring(data, etree.XMLParser(**_SAFELY)).getroottree()


def stream_xml(data: bytes, name: str, tag: str) -> Iterator[Element]:
    """Each such element as it ends. It is then dropped from the tree, so that a large file takes little memory."""
    with _naming_faults(name):
        for _, element in etree.iterparse(io.BytesIO(data), tag=tag, **_SAFELY):
            yield element
            while element.getprevious() is not None and element.getparent() is not None:
                del element.getparent()[0]


@contextmanager
def _naming_faults(name: str) -> Iterator[None]:
    try:
        yield
    except etree.XMLSyntaxError as error:
        cause = re.sub(r",? line \d+, column \d+$", "", error.msg or "the file is empty").strip()
        raise UserError(
            f"not well-formed XML: {cause}", mend="Mend it or export it again.", file=name, line=error.lineno
        ) from None


def serialize_xml(tree: Tree) -> bytes:
    """The tree as UTF-8, with its declaration, doctype and comments."""
    standalone = ' standalone="yes"' if tree.docinfo.standalone else ""
    declaration = f'<?xml version="1.0" encoding="UTF-8"{standalone}?>\n'
    return declaration.encode() + etree.tostring(tree, encoding="UTF-8", xml_declaration=False) + b"\n"


def local_name(element: Element) -> str:
    """The tag without its namespace; empty for comments and processing instructions."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def sibling_tag(element: Element, name: str) -> str:
    """`name` in the element's own namespace."""
    return element.tag[: element.tag.rfind("}") + 1] + name


def line_of(element: Element) -> int | None:
    return cast(int | None, element.sourceline)


def legal_xml(text: str) -> str:
    """`text` with a space for each character that XML 1.0 cannot hold."""
    return _ILLEGAL.sub(" ", text)
