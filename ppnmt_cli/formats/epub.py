"""EPUB 2 and 3: the pages go through the HTML reader, and the contents and metadata follow their wording."""

import posixpath
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple
from urllib.parse import unquote

from ppnmt_cli.errors import UserError
from ppnmt_cli.files.xml import XML_LANG, Element
from ppnmt_cli.formats.document import Document, ReadOptions
from ppnmt_cli.formats.html import Html
from ppnmt_cli.formats.office.package import Package
from ppnmt_cli.formats.office.places import Label, attribute_labels, text_labels, without_copies
from ppnmt_cli.languages.codes import is_right_to_left
from ppnmt_cli.segments import Segment, Translation

_PAGES = ("application/xhtml+xml", "text/html")
_NCX = "application/x-dtbncx+xml"
_METADATA = ("{*}title", "{*}description", "{*}subject", "{*}rights")
_PROPERTIES = ("belongs-to-collection", "schema:accessibilitySummary")


class _PageText(NamedTuple):
    segment: Segment
    is_copy: bool


class _Book:
    """The archive's members, by what they are."""

    def __init__(self, data: bytes, name: str) -> None:
        self.package = package = Package(data, name)
        container = package.member("META-INF/container.xml")
        listed = package.root(container).iter("{*}rootfile") if container else ()
        path = next(filter(None, (package.member(unquote(each.get("full-path", ""))) for each in listed)), None)
        if path is None:
            raise UserError("not an EPUB: it has no package document", mend="Export it again.", file=name)
        self.root = package.root(path)
        items = {each.get("id"): each for each in self.root.iterfind("{*}manifest/{*}item")}
        spine = [items[each] for ref in self.root.iter("{*}itemref") if (each := ref.get("idref")) in items]
        # The contents come last, since they repeat the headings.
        ordered = sorted([*spine, *items.values()], key=_is_contents)
        self.members: dict[str, Element] = {}
        for item in ordered:
            if member := package.member(posixpath.join(posixpath.dirname(path), unquote(item.get("href", "")))):
                self.members.setdefault(member, item)
        self._refuse_drm()

    def of_type(self, *types: str) -> list[str]:
        return [member for member, item in self.members.items() if item.get("media-type") in types]

    def labels(self) -> Iterator[Label]:
        for member in self.of_type(_NCX):
            texts = self.package.root(member).iter("{*}text")
            shown = (each for each in texts if next(each.iterancestors("{*}pageList", "{*}docAuthor"), None) is None)
            yield from text_labels(shown, "contents", is_copy=True)
        for metadata in self.root.iterchildren("{*}metadata"):
            # A subject with an authority is a code of that scheme.
            coded = {each.get("refines") for each in metadata.iterfind("{*}meta[@property='authority']")}
            fields = [each for each in metadata.iter(*_METADATA) if f"#{each.get('id')}" not in coded]
            fields += (each for each in metadata.iter("{*}meta") if each.get("property") in _PROPERTIES)
            yield from text_labels(fields, "metadata", is_copy=True)
        for reference in self.root.iterfind("{*}guide/{*}reference"):
            yield from (replace(label, is_copy=True) for label in attribute_labels(reference, ["title"], "contents"))

    def drop_sort_titles(self) -> None:
        """A library would file the translation under the original's title."""
        titles = {f"#{each.get('id')}" for each in self.root.iter("{*}title")}
        for meta in list(self.root.iter("{*}meta")):
            is_filed_as = meta.get("property") == "file-as" and meta.get("refines") in titles
            if is_filed_as or meta.get("name") == "calibre:title_sort":
                next(meta.iterancestors()).remove(meta)

    def set_language(self, lang: str) -> None:
        for stated in self.root.findall("{*}metadata//{*}language")[:1]:
            stated.text = lang
        for root in self.root, *map(self.package.root, self.of_type(_NCX)):
            for element in root, *root.iter(*_METADATA):
                if XML_LANG in element.attrib:
                    element.set(XML_LANG, lang)
        direction = "rtl" if is_right_to_left(lang) else "ltr"
        for spine in self.root.iterchildren("{*}spine"):
            may_state = not self.root.get("version", "").startswith("2")
            if "page-progression-direction" in spine.attrib or (direction == "rtl" and may_state):
                spine.set("page-progression-direction", direction)

    def _refuse_drm(self) -> None:
        """Fonts are often listed there too, and do no harm."""
        listing = self.package.member("META-INF/encryption.xml")
        references = self.package.root(listing).iter("{*}CipherReference") if listing else ()
        if {self.package.member(unquote(each.get("URI", ""))) for each in references} & set(self.of_type(*_PAGES)):
            mend = "Ask the publisher for a copy without it."
            raise UserError("its pages are encrypted (DRM)", mend=mend, file=self.package.name)


class Epub(Document):
    def __init__(self, data: bytes, name: str, options: ReadOptions) -> None:
        self._data, self._name = data, name
        book = _Book(data, name)
        self._pages = {
            member: Html(book.package.read(member), f"{name} ({member})", options) for member in book.of_type(*_PAGES)
        }
        texts = []
        for member, page in self._pages.items():
            located = (
                replace(each, location=f"{posixpath.basename(member)}, {each.location}") for each in page.segments
            )
            texts += [_PageText(each, each.is_label or _is_contents(book.members[member])) for each in located]
        self.segments, self._numbers = without_copies([*texts, *book.labels()])
        self.hints = [f"{member}: {hint}" for member, page in self._pages.items() for hint in page.hints]

    def write(self, translations: Sequence[Translation], target_lang: str) -> bytes:
        if [translation.text for translation in translations] == [segment.text for segment in self.segments]:
            return self._data
        book, texts = _Book(self._data, self._name), (translations[number].text for number in self._numbers)
        for member, page in self._pages.items():
            own = [Translation(segment, next(texts)) for segment in page.segments]
            book.package.replace(member, page.write(own, target_lang))
        for label, text in zip(list(book.labels()), texts, strict=True):
            label.store(label.segment.display(text))
        book.drop_sort_titles()
        book.set_language(target_lang)
        return book.package.pack()


def _is_contents(item: Element) -> bool:
    return "nav" in item.get("properties", "").split()
