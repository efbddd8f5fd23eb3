"""Reading a bag file. docs/bags.md describes the syntax."""

import math
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import lru_cache
from pathlib import Path
from unicodedata import normalize

import regex

from ppnmt_cli.errors import UserError
from ppnmt_cli.files.text import read_text
from ppnmt_cli.languages.codes import language_code, same_language
from ppnmt_cli.paths import bundled_dir
from ppnmt_cli.rules.clauses import plain_spelling, split_words
from ppnmt_cli.rules.conditions import ORDER, Condition, Line
from ppnmt_cli.rules.patterns import GAP, LONGEST_RUN, Counterpart, Element, Replacement, Rule, Wording
from ppnmt_cli.rules.persons import FORMS
from ppnmt_cli.rules.sets import WordSet
from ppnmt_cli.rules.word_classes import WORD_CLASSES

_COMMENT = regex.compile(r"(^|\s)#(\s.*|$)|^#.*")
# After a single space only a signed or decimal number is a weight, so that "Windows 10" stays a phrase.
_WEIGHTED = regex.compile(r"(.*?)(?:\s*\t\s*(.+)|(?: {2,}|\s*;\s*|(?<=\D),)([-+]?[\d.,]+)| ([-+][\d.,]+|\d*\.\d+))")
_QUOTED_CELLS = regex.compile(r'^"([^"]+)"[\t;,]"?([^"]+)"?$')
_SET = regex.compile(r"\{(~?)([\w-]+)\}([*?]?)")
_CHECKED_ENDING = regex.compile(r"(?P<ending>\*\w*)(?:!|\s*\((?:\s*\*(?P<witness>\w*))+\s*\))")
_ELIDED = regex.compile(r"\w+'")
_ANCHORS = ("^^^", "^^", "^", "$")
_REPEATS = {"": (1, 1), "?": (0, 1), "*": (0, LONGEST_RUN)}
# Word processors and keyboards make many things of "->".
_ARROW = regex.compile(r"[-‐‑–—−]+>|(?<!\S)={1,2}>|(?<=\w)=>|[→⟶⇒⟹➔➜➝➞➡⇨↦\uf0e0\uf0e8]\ufe0f?")
_PATTERN_SIGNS = regex.compile(r"[{/^$*]|<\w+>|\.\.\.|(^|\s)=(\s|$)")
_CLASS = regex.compile(r"(.*)<(\w+)>")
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

    @property
    def conditions(self) -> list[Condition]:
        rules = (*(entry.rule for entry in self.entries), *self.rules, *self.holds, *self.resumes)
        return list(dict.fromkeys(rule.condition for rule in rules if rule.condition))

    def foreign_conditions(self, source_lang: str) -> list[Condition]:
        """Those that are declared to be for a source in another language."""
        return [each for each in self.conditions if each.language and not same_language(each.language, source_lang)]

    def for_source(self, lang: str) -> "Bag":
        """Without the lines whose condition cannot be tested on a source in `lang`."""
        if not (foreign := set(self.foreign_conditions(lang))):
            return self
        rules, holds, resumes = (
            tuple(rule for rule in rules if rule.condition not in foreign)
            for rules in (self.rules, self.holds, self.resumes)
        )
        entries = tuple(entry for entry in self.entries if entry.condition not in foreign)
        return replace(self, entries=entries, rules=rules, holds=holds, resumes=resumes)


def read_bag(path: Path) -> Bag:
    parser = _Parser()
    parser.read(path)
    if not parser.entries and not parser.rules:
        raise UserError("the bag has no words", mend="Write one word or phrase on each line.", file=path)
    rules = (tuple(parser.rules), tuple(parser.holds), tuple(parser.resumes))
    return Bag(path.stem, tuple(parser.entries), *rules, parser.ignore_case, files=tuple(parser.files_read))


@dataclass
class _Parser:
    entries: list[Entry] = field(default_factory=list)
    rules: list[Rule] = field(default_factory=list)
    holds: list[Rule] = field(default_factory=list)
    resumes: list[Rule] = field(default_factory=list)
    ignore_case: bool = False
    files_read: list[Path] = field(default_factory=list)
    _sets: dict[str, WordSet] = field(default_factory=dict)
    _alternatives: dict[str, WordSet] = field(default_factory=dict)
    """Shared between rules, so that a sentence is searched for each only once."""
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
        for number, raw in enumerate(normalize("NFC", read_text(path)).splitlines(), start=1):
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
            self._add_to_set(self._open_set, text)
        elif "->" in text:
            left, right = text.split("->", 1)
            is_plain = not _PATTERN_SIGNS.search(text) and not is_bundled(line.file)
            listed_word = left.strip() if is_plain and left.strip().isalpha() else ""
            self.rules.append(Rule(*self._pair(left, right), line, self._condition, is_plain, listed_word))
        else:
            text, weight = _split_weight(_QUOTED_CELLS.sub(r"\1\t\2", text))
            self.entries.append(Entry(text, weight, Rule(_phrase(text), (), line, self._condition), self._is_advisory))

    def _directive(self, name: str, argument: str, line: Line) -> None:
        if name not in DIRECTIVES:
            nearest = get_close_matches(name, DIRECTIVES, 1, 0)[0]
            raise UserError(f"there is no directive @{name}", mend=f"Did you mean @{nearest}?")
        if not argument and name not in _BARE_DIRECTIVES:
            raise UserError(f"@{name} needs something after it", mend="See docs/bags.md.")
        match name:
            case "include":
                beside = self._files[-1].parent / argument
                self.read(
                    beside if beside.exists() or not (bundled := bundled_dir("bags") / argument).exists() else bundled
                )
            case "set":
                set_name, colon, members = argument.partition(":")
                words = self._sets.setdefault(set_name.strip(), WordSet())
                self._add_to_set(words, members)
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
                rules.append(Rule(tuple(map(self._element, argument.split())), (), line, self._condition))

    def _read_condition(self, name: str, argument: str, line: Line) -> Condition:
        reach = None
        if name == "near" and (found := _REACH.fullmatch(argument)):
            reach, argument = int(found[1] or _USUAL_REACH), found[2]
        if argument == ORDER:
            return Condition(line, None, name != "unless", reach, "en")
        return Condition(line, _compile(argument), name in ("when", "near"), reach, self._source_lang)

    def _pair(self, left: str, right: str) -> tuple[tuple[Element, ...], tuple[tuple[Replacement, ...], ...]]:
        parts, options = left.split(), [option.split() for option in right.split("|")]
        if not parts or not all(options):
            raise UserError("a pair needs words on both sides of ->", mend="Write it as: unwanted -> wanted")
        if not _PATTERN_SIGNS.search(f"{left} {right}"):
            pattern = _phrase(left)
            if any(len(option) != len(pattern) for option in options) or len(parts) != len(pattern):
                rest = [Wording("", "")] * (len(pattern) - 1)
                return pattern, tuple((_wording("_".join(each)), *rest) for each in options)
        if len(parts) == 1 and parts[0].startswith("*") and "<" not in left and not _SET.search(right):
            endings = WordSet()
            _add_pairs(endings, f"{left}->{right}")
            return (Element(endings),), ((Counterpart(endings),),)
        pattern = tuple(map(self._element, parts))
        return pattern, tuple(self._option(pattern, option) for option in options)

    def _element(self, part: str) -> Element:
        if part in _ANCHORS:
            return Element(anchor=part)
        if part == "...":
            return GAP
        if found := _CLASS.fullmatch(part):
            if found[2] not in WORD_CLASSES:
                raise UserError(f"there is no word class <{found[2]}>", mend=f"Use {', '.join(WORD_CLASSES)}.")
            return replace(self._element(found[1] or "*"), word_class=found[2])
        if found := _SET.fullmatch(part):
            return Element(self._named_set(found), *_REPEATS[found[3]])
        if _SET.search(part):
            raise UserError(f"'{part}' joins a set to other text", mend="Put spaces around the set.")
        return Element(self._alternatives.setdefault(part, WordSet(part.split("/"))))

    def _option(self, pattern: tuple[Element, ...], parts: list[str]) -> tuple[Replacement, ...]:
        if len(parts) != (needed := sum(not element.anchor for element in pattern)):
            cause = f"'{' '.join(parts)}' has {len(parts)} parts, but the pattern has {needed}"
            raise UserError(cause, mend="Give one for each, with = for a part that stays.")
        replacements = map(self._replacement, parts)
        return tuple(None if element.anchor else next(replacements) for element in pattern)

    def _replacement(self, part: str) -> Replacement:
        if found := _SET.search(part):
            before, after = (side.replace("_", " ") for side in (part[: found.start()], part[found.end() :]))
            return Counterpart(self._named_set(found), before, after)
        return None if part == "=" else _wording(part)

    def _add_to_set(self, words: WordSet, line: str) -> None:
        if "->" in line:
            _add_pairs(words, line)
            return
        for part in line.split():
            excluded = part.startswith("!") and len(part) > 1
            word = part[1:] if excluded else part
            if found := _SET.fullmatch(word):
                (words.exclude if excluded else words.include)(self._named_set(found))
            elif part.endswith("+") and len(part) > 1:
                words.prefixes.append(part[:-1])
            else:
                (words.exclusions if excluded else words.members).append(word)

    def _named_set(self, found: regex.Match[str]) -> WordSet:
        if found[2] not in self._sets:
            raise UserError(f"there is no set '{found[2]}'", mend="Define it with @set above this line.")
        if (name := found[1] + found[2]) not in self._sets:
            self._sets[name] = self._sets[found[2]].reversed()
        return self._sets[name]


@lru_cache(maxsize=64)
def is_bundled(file: Path) -> bool:
    return bundled_dir("bags").resolve() in file.resolve().parents


def with_plain_arrows(text: str) -> str:
    """Beside a plain arrow, another kind is text to be matched or written."""
    return text if "->" in text and "-->" not in text else _ARROW.sub("->", text)


def _phrase(text: str) -> tuple[Element, ...]:
    parts = []
    for chunk in plain_spelling(text).split():
        parts += [chunk] if "*" in chunk or _ELIDED.fullmatch(chunk) else [word.text for word in split_words(chunk)]
    return tuple(Element(WordSet([part])) for part in parts)


def _wording(part: str) -> Wording:
    text, _, stand_in = part.replace("_", " ").removesuffix(")").partition("(")
    return Wording(text.strip(), (stand_in or text).strip())


def _add_pairs(words: WordSet, line: str) -> None:
    for pair in filter(str.strip, line.split(",")):
        left, _, right = (side.strip() for side in pair.partition("->"))
        counterparts = [counterpart.strip() for counterpart in right.split("|")]
        if not left or not all(each and each.startswith("*") == left.startswith("*") for each in counterparts):
            raise UserError(f"'{pair.strip()}' is not a pair", mend="Write word -> word, or *ending -> *ending.")
        for counterpart in counterparts:
            if left.startswith("<") and left.endswith(">"):
                words.conjugations.append((_verb_form(left), _verb_form(counterpart)))
            elif found := _CHECKED_ENDING.fullmatch(counterpart):
                words.add_pair(left, found["ending"], tuple(found.captures("witness")))
            else:
                words.add_pair(left, counterpart)


def _verb_form(text: str) -> str:
    if text[1:-1] not in FORMS:
        raise UserError(f"there is no verb form {text}", mend=f"Use {', '.join(f'<{form}>' for form in FORMS)}.")
    return text[1:-1]


def _split_weight(line: str) -> tuple[str, float]:
    if not (found := _WEIGHTED.fullmatch(line)):
        return line, 1.0
    number = found[2] or found[3] or found[4]
    try:
        weight = float(number.replace(",", ".").replace("−", "-"))
    except ValueError:
        weight = math.nan
    if not math.isfinite(weight) or not found[1]:
        raise UserError(f"'{number}' is not a weight", mend="Write a word, a tab, and a number such as 0.5 or -1.")
    return found[1], weight


def _compile(pattern: str) -> regex.Pattern[str]:
    try:
        return regex.compile(pattern, regex.IGNORECASE)
    except regex.error as error:
        raise UserError(f"this is not a regular expression ({error})", mend="Escape special characters.") from None
