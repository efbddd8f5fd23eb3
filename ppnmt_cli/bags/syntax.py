"""Reading a bag file: its words, its directives and the files that it includes. docs/bags.md describes the syntax."""

import math
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

import regex

from ppnmt_cli.bags.conditions import FINDERS, Condition, Line
from ppnmt_cli.bags.notation import Notation, has_pattern_signs, phrase
from ppnmt_cli.bags.patterns import Counterpart, Rule
from ppnmt_cli.bags.sets import WordSet
from ppnmt_cli.edits import Wording
from ppnmt_cli.errors import UserError
from ppnmt_cli.files.text import read_text
from ppnmt_cli.languages.codes import DEFAULT_SOURCE, language_code, same_language
from ppnmt_cli.paths import bundled_dir

_COMMENT = regex.compile(r"(^|\s)#(\s.*|$)|^#.*")
# After a single space only a signed or decimal number is a weight, so that "Windows 10" stays a phrase.
_WEIGHTED = regex.compile(r"(.*?)(?:\s*\t\s*(.+)|(?: {2,}|\s*;\s*|(?<=\D),)([-+]?[\d.,]+)| ([-+][\d.,]+|\d*\.\d+))")
_QUOTED_CELLS = regex.compile(r'^"([^"]+)"[\t;,]"?([^"]+)"?$')
# Word processors and keyboards make many things of "->".
_ARROW = regex.compile(r"[-‐‑–—−]+>|(?<!\S)={1,2}>|(?<=\w)=>|[→⟶⇒⟹➔➜➝➞➡⇨↦\uf0e0\uf0e8]\ufe0f?")
_REACH = regex.compile(r"(?:(\d{1,2})\s+)?(.+)")
_USUAL_REACH = 4
_BARE_DIRECTIVES = ("end", "always", "ignore-case", "advisory")
DIRECTIVES = ("include", "set", "source", "when", "unless", "near", "keep", "hold", "resume", *_BARE_DIRECTIVES)


@dataclass(frozen=True)
class Entry:
    text: str
    weight: float
    rule: Rule
    """Finds it, and offers nothing."""
    is_advisory: bool = False

    @property
    def line(self) -> int:
        return self.rule.line.number

    @property
    def condition(self) -> Condition | None:
        return self.rule.condition


@dataclass(frozen=True, eq=False)
class Bag:
    name: str
    entries: tuple[Entry, ...]
    rules: tuple[Rule, ...] = ()
    holds: tuple[Rule, ...] = ()
    """From a match of one of these to the next of `resumes`, the bag does not apply."""
    resumes: tuple[Rule, ...] = ()
    ignore_case: bool = False
    files: tuple[Path, ...] = ()
    """Its own, and those that it includes."""
    source_lang: str = DEFAULT_SOURCE

    @cached_property
    def words(self) -> set[str]:
        """Those that it lists, wanted or not."""
        return {entry.text for entry in self.entries}

    @cached_property
    def pattern_words(self) -> set[str]:
        """Those whose grammar it writes out in patterns."""
        patterns = (rule.pattern for rule in self.rules if rule.options and not rule.is_plain)
        return {word for pattern in patterns for each in pattern if each.words for word in each.words.members}

    @cached_property
    def replacements(self) -> list[tuple[WordSet, Wording | Counterpart, Condition | None]]:
        """What its patterns write in place of what."""
        return list(
            dict.fromkeys(
                (element.words, replacement, rule.condition)
                for rule in self.rules
                if not rule.is_plain
                for option in rule.options
                for element, replacement in zip(rule.pattern, option, strict=True)
                if element.words and replacement
            )
        )

    @property
    def conditions(self) -> list[Condition]:
        rules = (*(entry.rule for entry in self.entries), *self.rules, *self.holds, *self.resumes)
        return list(dict.fromkeys(rule.condition for rule in rules if rule.condition))

    def foreign_conditions(self, source_lang: str) -> list[Condition]:
        """Those that are declared to be for a source in another language."""
        return [each for each in self.conditions if each.language and not same_language(each.language, source_lang)]

    def for_source(self, lang: str) -> "Bag":
        """Without the lines whose condition cannot be tested on a source in `lang`."""
        foreign = set(self.foreign_conditions(lang))
        rules, holds, resumes = (
            tuple(rule for rule in rules if rule.condition not in foreign)
            for rules in (self.rules, self.holds, self.resumes)
        )
        entries = tuple(entry for entry in self.entries if entry.condition not in foreign)
        return replace(self, entries=entries, rules=rules, holds=holds, resumes=resumes, source_lang=lang)


class _Parsed(NamedTuple):
    bag: Bag
    texts: dict[Path, str | None]
    """Every file that was looked for, with what it held."""


_parsed: dict[tuple[Path, Path], _Parsed] = {}


def read_bag(path: Path) -> Bag:
    """Parsed again only if one of its files has changed. The text tells, since a quick edit may keep a file's time."""
    key = path, path.resolve()
    known = _parsed.get(key)
    if known is None or any(_text_of(file) != text for file, text in known.texts.items()):
        known = _parsed[key] = _parse(path)
    return known.bag


def _text_of(file: Path) -> str | None:
    try:
        return read_text(file)
    except UserError:
        return None


def _parse(path: Path) -> _Parsed:
    parser = _Parser()
    parser.read(path)
    if not parser.entries and not parser.rules:
        raise UserError("the bag has no words", mend="Write one word or phrase on each line.", file=path)
    rules = (tuple(parser.rules), tuple(parser.holds), tuple(parser.resumes))
    bag = Bag(path.stem, tuple(parser.entries), *rules, parser.ignore_case, files=tuple(parser.files_read))
    return _Parsed(bag, parser.texts)


@dataclass
class _Parser:
    entries: list[Entry] = field(default_factory=list)
    rules: list[Rule] = field(default_factory=list)
    holds: list[Rule] = field(default_factory=list)
    resumes: list[Rule] = field(default_factory=list)
    ignore_case: bool = False
    files_read: list[Path] = field(default_factory=list)
    texts: dict[Path, str | None] = field(default_factory=dict)
    _notation: Notation = field(default_factory=Notation)
    _open_set: WordSet | None = None
    _condition: Condition | None = None
    _source_lang: str = ""
    _is_advisory: bool = False
    _files: list[Path] = field(default_factory=list)

    def read(self, path: Path) -> None:
        if path.resolve() in self._files:
            raise UserError(f"{path.name} includes itself", mend="Remove this @include.")
        self._files.append(path.resolve())
        self.files_read.append(path)
        outer = self._source_lang, self._is_advisory
        text = self.texts[path] = read_text(path)
        for number, raw in enumerate(normalize("NFC", text).splitlines(), start=1):
            if line := _COMMENT.sub("", raw.strip()).strip():
                try:
                    self._take(Line(path, number, line))
                except UserError as error:
                    if error.line:
                        raise
                    raise UserError(str(error), file=path, line=number) from None
        if self._open_set:
            raise UserError("a @set is still open at the end of the file", mend="Close it with @end.", file=path)
        self._files.pop()
        self._source_lang, self._is_advisory = outer

    def _take(self, line: Line) -> None:
        text = with_plain_arrows(line.text)
        if line.text.startswith("@"):
            name, *argument = line.text[1:].split(maxsplit=1) or [""]
            self._directive(name, with_plain_arrows("".join(argument)) if name == "set" else "".join(argument), line)
        elif self._open_set:
            self._notation.add_to_set(self._open_set, text)
        elif "->" in text:
            left, right = text.split("->", 1)
            is_plain = not has_pattern_signs(text)
            listed_word = left.strip() if is_plain and left.strip().isalpha() else ""
            self.rules.append(Rule(*self._notation.pair(left, right), line, self._condition, is_plain, listed_word))
        else:
            text, weight = _split_weight(_QUOTED_CELLS.sub(r"\1\t\2", text))
            self.entries.append(Entry(text, weight, Rule(phrase(text), (), line, self._condition), self._is_advisory))

    def _directive(self, name: str, argument: str, line: Line) -> None:
        if name not in DIRECTIVES:
            nearest = get_close_matches(name, DIRECTIVES, 1, 0)[0]
            raise UserError(f"there is no directive @{name}", mend=f"Did you mean @{nearest}?")
        if not argument and name not in _BARE_DIRECTIVES:
            raise UserError(f"@{name} needs something after it", mend="See docs/bags.md.")
        match name:
            case "include":
                self.read(self._included(argument))
            case "set":
                set_name, colon, members = argument.partition(":")
                words = self._notation.open_set(set_name.strip())
                self._notation.add_to_set(words, members)
                self._open_set = None if colon else words
            case "end":
                self._open_set = None
            case "source":
                if not (code := language_code(argument)):
                    raise UserError(f"unknown language '{argument}'", mend="Use a code such as en, de or pt-BR.")
                self._source_lang = code
            case "when" | "unless" | "near" | "always":
                self._condition = self._read_condition(name, argument, line) if argument else None
            case "advisory":
                self._is_advisory = True
            case "ignore-case":
                self.ignore_case = True
            case _:
                rules = {"keep": self.rules, "hold": self.holds, "resume": self.resumes}[name]
                rules.append(Rule(tuple(map(self._notation.element, argument.split())), (), line, self._condition))

    def _included(self, name: str) -> Path:
        beside, bundled = self._files[-1].parent / name, bundled_dir("bags") / name
        if beside.exists() or not bundled.exists():
            return beside
        self.texts[beside] = None
        return bundled

    def _read_condition(self, name: str, argument: str, line: Line) -> Condition:
        reach = None
        if name == "near" and (found := _REACH.fullmatch(argument)):
            reach, argument = int(found[1] or _USUAL_REACH), found[2]
        if argument in FINDERS:
            return Condition(line, None, name != "unless", reach, self._source_lang or DEFAULT_SOURCE)
        return Condition(line, _compile(argument), name in ("when", "near"), reach, self._source_lang)


def with_plain_arrows(text: str) -> str:
    """Beside a plain arrow, another kind is text to be matched or written."""
    return text if "->" in text and "-->" not in text else _ARROW.sub("->", text)


def _split_weight(line: str) -> tuple[str, float]:
    if not (found := _WEIGHTED.fullmatch(line)):
        return line, 1.0
    number = found[2] or found[3] or found[4]
    try:
        weight = float(number.replace(",", ".").replace("−", "-"))
    except ValueError:
        weight = math.nan
    if not math.isfinite(weight) or not found[1]:
        mend = "Write a word, a tab, and a number such as 0.5 or -1."
        if found[1] and number[0].isalpha():
            mend += f" For a pair, write: {found[1]} -> {number}"
        raise UserError(f"'{number}' is not a weight", mend=mend)
    return found[1], weight


def _compile(pattern: str) -> regex.Pattern[str]:
    try:
        return regex.compile(pattern, regex.IGNORECASE)
    except regex.error as error:
        raise UserError(f"this is not a regular expression ({error})", mend="Escape special characters.") from None
