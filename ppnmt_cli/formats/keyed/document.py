"""What all files of keyed strings share: their text, their plural forms, and writing values in place."""

import codecs
import re
from abc import abstractmethod
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from ppnmt_cli.errors import UserError
from ppnmt_cli.files.text import byte_order_mark, decode_text
from ppnmt_cli.formats.document import Document, ReadOptions, left_alone
from ppnmt_cli.formats.inline import has_words, join_texts
from ppnmt_cli.formats.keyed.entries import Entry, plural_categories, plural_source
from ppnmt_cli.languages.codes import language_code, same_language
from ppnmt_cli.protect.counts import CATEGORIES
from ppnmt_cli.replacements import Replacement, replaced
from ppnmt_cli.segments import Translation

MAX_DEPTH = 200
_UTF16 = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
_XML_ENCODING = re.compile(r"""\A(<\?xml[^>]*encoding\s*=\s*["'])([\w.-]+)""")


class KeyedFile(Document):
    """The text of a file, and places in it."""

    def __init__(self, data: bytes, name: str, options: ReadOptions) -> None:
        self._data, self._name, self._options = data, name, options
        declared = _XML_ENCODING.match(data[:200].decode("latin-1"))
        self.source = decode_text(
            data, name, options.encoding, declared=declared[2] if declared else None, languages=[options.source_lang]
        )
        self._newline = "\r\n" if "\r\n" in self.source else "\n"

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(found.end() for found in re.finditer(r"\r\n|\r|\n", self.source))]

    def _line(self, position: int) -> int:
        return bisect_right(self._line_starts, position)

    def _break_before(self, position: int) -> str:
        """The line end and the indentation of what starts its line at `position`. Otherwise nothing."""
        indent = self.source[max(self._line_starts[self._line(position) - 1], position - 1000) : position]
        return "" if indent.strip() else self._newline + indent

    def _error(self, cause: str, mend: str, position: int | None = None) -> UserError:
        return UserError(cause, mend=mend, file=self._name, line=None if position is None else self._line(position))

    def _encoded(self, text: str) -> bytes:
        """UTF-16 stays, and all else becomes UTF-8."""
        if encoding := _UTF16.get(self._data[:2]):
            return self._data[:2] + text.encode(encoding)
        text = _XML_ENCODING.sub(lambda found: found[0] if found[2].lower() == "utf-8" else f"{found[1]}UTF-8", text)
        return byte_order_mark(self._data) + text.encode()


class KeyedStrings(KeyedFile):
    """A file in one language. A format says where its entries stand and how they are spelled."""

    honours_zero = True
    """Whether a form "zero" serves 0 in any language."""
    declared_lang: str | None = None

    def __init__(self, data: bytes, name: str, options: ReadOptions) -> None:
        super().__init__(data, name, options)
        self._entries = list(self._read())
        self._plurals: defaultdict[str, dict[str, Entry]] = defaultdict(dict)
        for entry in self._entries:
            if entry.form:
                self._plurals[entry.stem][entry.form.category] = entry
        self.entries = list(self._entries_for(options.target_lang))
        """With the plural forms of the target language, if that is known."""
        fixed = sum(has_words(entry.parts) and not entry.is_translatable for entry in self._entries)
        self.hints = left_alone(fixed, "value", "names, notes, or marked as not to be translated")
        self.keep({})

    @abstractmethod
    def _read(self) -> Iterable[Entry]: ...

    def _language_marks(self, lang: str) -> Iterable[Replacement]:
        """The edits that make the file state its new language."""
        return ()

    def spelling(self, entry: Entry) -> str:
        return self.source[slice(*entry.span)]

    def adopted(self, entry: Entry, old: Entry, spelling: str) -> str:
        """How a value that another file has as `old` is written in the place of `entry`."""
        return spelling

    def keep(self, kept: Mapping[str, str]) -> None:
        """Take these spellings, by key, in place of a translation."""
        self._kept = kept
        self._pending = [entry for entry in self.entries if entry.is_translatable and entry.key not in kept]
        self.segments = [segment for entry in self._pending for segment in entry.segments()]

    def write(self, translations: Sequence[Translation], target_lang: str) -> bytes:
        remaining = iter(translations)
        # A key may stand twice, so an entry is known by its place too.
        new = {}
        for entry in self._pending:
            parts = entry.translated(remaining)
            is_same = parts == join_texts(entry.parts) and not entry.form
            new[entry.key, entry.span] = self.spelling(entry) if is_same else entry.spell(parts)
        forms = {key: spelling for (key, _), spelling in new.items()} | dict(self._kept)
        edits: list[Replacement] = []
        for entry in self._entries:
            if not self._is_plural(entry):
                spelling = self._kept.get(entry.key, new.get((entry.key, entry.span), self.spelling(entry)))
                edits.append((*entry.span, spelling))
            elif entry is self._plurals[entry.stem]["other"]:
                edits += self._plural_edits(entry.stem, forms, target_lang)
        if replaced(self.source, edits) == self.source:
            return self._data
        return self._encoded(replaced(self.source, [*edits, *self._language_marks(target_lang)]))

    def _is_plural(self, entry: Entry) -> bool:
        other = self._plurals[entry.stem].get("other") if entry.form else None
        return other is not None and not other.is_fixed

    def _categories(self, stem: str, lang: str | None) -> list[str]:
        forms = self._plurals[stem]
        if not lang:
            return list(forms)
        wanted = plural_categories(lang)
        return [
            each for each in CATEGORIES if each in wanted or (each == "zero" and self.honours_zero and each in forms)
        ]

    def _entries_for(self, lang: str | None) -> Iterator[Entry]:
        for entry in self._entries:
            if not self._is_plural(entry):
                yield entry
            elif entry is (forms := self._plurals[entry.stem])["other"]:
                for category in self._categories(entry.stem, lang):
                    source = plural_source(forms, category, lang)
                    assert source.form
                    yield replace(source, key=entry.stem + category, form=source.form._replace(category=category))

    def _plural_edits(self, stem: str, spellings: Mapping[str, str], lang: str) -> Iterator[Replacement]:
        """The form "other" always stays. New forms are copies of it, and go where CLDR's order has them."""
        forms, needed = self._plurals[stem], self._categories(stem, lang)
        wanted = [each for each in CATEGORIES if each in needed or stem + each in self._kept]
        other = forms["other"]
        assert other.form
        (start, end), name_at, separator = other.form.item, other.form.name_at, other.form.separator
        added = ""
        for category in wanted:
            if present := forms.get(category):
                assert present.form
                yield present.form.item[0], present.form.item[0], added
                added = ""
                continue
            value = spellings.get(stem + category, spellings.get(other.key, self.spelling(other)))
            edits = [(name_at, name_at + len("other"), category), (*other.span, value)]
            added += replaced(self.source[start:end], [(a - start, b - start, new) for a, b, new in edits]) + separator
        between = " \t\r\n" + separator
        for category, entry in forms.items():
            assert entry.form
            first, last = entry.form.item
            if category in wanted:
                yield *entry.span, spellings.get(entry.key, self.spelling(entry))
                continue
            # The separator goes on the side that faces "other", where there is always one.
            while first < start and self.source[last] in between:
                last += 1
            while first > start and self.source[first - 1] in between:
                first -= 1
            yield first, last, ""

    def _root_language(self, roots: Sequence[str]) -> str | None:
        """Some files hold everything under their language's code, which is then no part of a key."""
        if len(roots) != 1 or not (code := language_code(roots[0])):
            return None
        asked = self._options.source_lang
        is_usual = re.fullmatch(r"[a-z]{2}(?:[-_][A-Za-z0-9]{2,4}){0,2}", roots[0])
        return code if is_usual or (asked and same_language(code, asked)) else None

    @property
    def _names_source_lang(self) -> bool:
        """A lone root key such as "id" or "to" need not be a language."""
        declared, asked = self.declared_lang, self._options.source_lang
        return declared is not None and (not asked or same_language(declared, asked))
