"""One glossary or dictionary, filed for look-up."""

import json
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from ppnmt_cli.errors import Notify
from ppnmt_cli.files.cache import CacheEntry
from ppnmt_cli.glossary.entries import Entry, Problem, TermList
from ppnmt_cli.glossary.glossary_files import files_of, read_terms
from ppnmt_cli.languages.inflection import is_ending
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.tokens import key_of
from ppnmt_cli.settings import LexiconRef

if TYPE_CHECKING:
    from ppnmt_cli.glossary.fuzzy import FuzzyIndex

CACHED_FROM = 2000
"""Smaller lexicons are read afresh, which is quick and leaves no copy of a client's terms."""
_SLOW_BYTES = 5 * 2**20
_GLOSS = re.compile(r"(?<=.)(?: \([^()]*\)|\(e?s\))$")
_OPTIONAL_START = re.compile(r"^\((\w+)\)( ?)(?=\w)")
_OPTIONAL_ENDING = re.compile(r"(\w+)\(-?(\w{1,3})\)")


@dataclass
class Lexicon:
    name: str
    binding: bool
    keys: list[str]
    """Sorted, so that one search finds both a term and the longer terms that begin with it."""
    records: list[str]
    """Each key's entries as JSON. Few are ever needed, and strings load far faster than objects."""
    skipped: list[Problem]
    source_lang: str | None = None
    target_lang: str | None = None
    cache_name: str = ""
    """Empty if no index of it may be stored."""

    @classmethod
    def of(cls, terms: TermList, name: str = "", binding: bool = True) -> "Lexicon":
        filed = defaultdict(list)
        for entry in terms.entries:
            for spelling in spellings(entry, terms.source_lang or "en", terms.target_lang or ""):
                # "Anlage(n)" is written so only where the source leaves the number open too.
                is_open = spelling.endswith(")") or entry.is_protected or not any("(" in each for each in entry.targets)
                targets = (
                    entry.targets
                    if is_open
                    else [_spelled_out(each, terms.target_lang or "") for each in entry.targets]
                )
                filed[key_of(spelling, terms.source_lang or "en")].append(
                    (spelling, targets, *entry[2:5], entry.word_class, entry.gender, entry.is_protected)
                )
        keys = sorted(filed)
        encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
        return cls(
            name,
            binding,
            keys,
            [encode(filed[key]) for key in keys],
            terms.skipped,
            terms.source_lang,
            terms.target_lang,
        )

    @classmethod
    def load(
        cls, ref: LexiconRef, source_lang: str | None, target_lang: str | None, notify: Notify, cache: bool = True
    ) -> "Lexicon":
        def read() -> "Lexicon":
            return cls.of(read_terms(ref.path, source_lang, target_lang, ref.columns), ref.path.name, ref.binding)

        if not cache or not ref.path.is_file():  # a pipe can be read only once
            return read()
        cache_name = repr((str(ref.path.absolute()), ref.columns, source_lang, target_lang))
        files = files_of(ref.path)
        entry = CacheEntry("glossaries", cache_name, files=files, enabled=True)
        if saved := entry.read():
            keys, records, skipped, *languages = json.loads(saved)
            lexicon = cls(ref.path.name, ref.binding, keys, records, [Problem(*row) for row in skipped], *languages)
        else:
            if sum(path.stat().st_size for path in files) > _SLOW_BYTES:
                notify(f"Indexing {ref.path.name}. This is done once, and can take a minute.")
            lexicon = read()
            if len(lexicon.keys) >= CACHED_FROM:
                parts = [lexicon.keys, lexicon.records, lexicon.skipped, lexicon.source_lang, lexicon.target_lang]
                entry.write(json.dumps(parts).encode())
        lexicon.cache_name = cache_name
        return lexicon

    def entries(self, key: str) -> list[Entry]:
        index = bisect_left(self.keys, key)
        if index == len(self.keys) or self.keys[index] != key:
            return []
        return [
            Entry(source, tuple(targets), tuple(forbidden), case_sensitive, line, "", *grammar)
            for source, targets, forbidden, case_sensitive, line, *grammar in json.loads(self.records[index])
        ]

    def probe(self, key: str) -> tuple[bool, bool]:
        """Whether `key` is a term, and whether a longer term begins with it."""
        keys, index = self.keys, bisect_left(self.keys, key)
        present = index < len(keys) and keys[index] == key
        return present, index + present < len(keys) and keys[index + present].startswith(key + " ")

    @cached_property
    def forbidden_everywhere(self) -> tuple[str, ...]:
        return tuple(term for entry in self.entries("") for term in entry.forbidden)

    @cached_property
    def fuzzy(self) -> "FuzzyIndex":
        from ppnmt_cli.glossary.fuzzy import FuzzyIndex

        return FuzzyIndex(self.keys, self.cache_name, self.source_lang or "en")


def spellings(entry: Entry, source_lang: str, target_lang: str) -> Iterator[str]:
    """A headword as it may stand in a sentence: "drive (motor)" as "drive", and the verb "to delete" as "delete"."""
    is_verb = entry.word_class == "verb" or (entry.targets and language(target_lang).is_infinitive(entry.targets[0]))
    source = entry.source.removeprefix(language(source_lang).infinitive_mark if is_verb else "")
    yield source
    if source.endswith(")") and (bare := _GLOSS.sub("", source)) != source:
        yield bare
    if source.startswith("(") and _OPTIONAL_START.match(source):
        yield from (_OPTIONAL_START.sub(kept, source) for kept in (r"\1\2", ""))


def _spelled_out(term: str, lang: str) -> str:
    """A translation without its optional ending, which grammar supplies, and with its optional first part."""

    def stem(found: re.Match[str]) -> str:
        return found[1] if is_ending(found[2], found[1], lang) else found[0]

    return _OPTIONAL_ENDING.sub(stem, _OPTIONAL_START.sub(r"\1\2", term))
