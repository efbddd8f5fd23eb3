"""The notation of a bag's pairs, patterns and sets. docs/bags.md describes it."""

from dataclasses import dataclass, field, replace

import regex

from ppnmt_cli.bags.patterns import GAP, LONGEST_RUN, Counterpart, Element, Replacement
from ppnmt_cli.bags.sets import WordSet
from ppnmt_cli.bags.word_classes import WORD_CLASSES
from ppnmt_cli.edits import Wording
from ppnmt_cli.errors import UserError
from ppnmt_cli.languages.persons import FORMS
from ppnmt_cli.languages.tokens import plain_spelling, tokenize

_SET = regex.compile(r"\{(~?)([\w-]+)\}([*?]?)")
_CHECKED_ENDING = regex.compile(r"(?P<ending>\*\w*)(?:!|\s*\((?:\s*\*(?P<witness>\w*))+\s*\))")
_ELIDED = regex.compile(r"\w+'")
_ANCHORS = ("^^^", "^^", "^", "$")
_REPEATS = {"": (1, 1), "?": (0, 1), "*": (0, LONGEST_RUN)}
_PATTERN_SIGNS = regex.compile(r"[{/^$*]|<\w+>|\.\.\.|(^|\s)=(\s|$)")
_GENDER_STAR = regex.compile(r"(?<=->.*\p{L})\*(?=\p{Ll})")
_CLASS = regex.compile(r"(.*)<(\w+)>")


@dataclass
class Notation:
    """Reads patterns with the sets that a bag has defined so far."""

    _sets: dict[str, WordSet] = field(default_factory=dict)
    _alternatives: dict[str, WordSet] = field(default_factory=dict)
    """Shared between rules, so that a sentence is searched for each only once."""

    def open_set(self, name: str) -> WordSet:
        return self._sets.setdefault(name, WordSet())

    def pair(self, left: str, right: str) -> tuple[tuple[Element, ...], tuple[tuple[Replacement, ...], ...]]:
        parts, options = left.split(), [option.split() for option in right.split("|")]
        if not parts or not all(options):
            raise UserError("a pair needs words on both sides of ->", mend="Write it as: unwanted -> wanted")
        if not has_pattern_signs(f"{left} -> {right}"):
            pattern = phrase(left)
            if any(len(option) != len(pattern) for option in options) or len(parts) != len(pattern):
                rest = [Wording("")] * (len(pattern) - 1)
                return pattern, tuple((_wording("_".join(each)), *rest) for each in options)
        if len(parts) == 1 and parts[0].startswith("*") and "<" not in left and not _SET.search(right):
            endings = WordSet()
            _add_pairs(endings, f"{left}->{right}")
            return (Element(endings),), ((Counterpart(endings),),)
        pattern = tuple(map(self.element, parts))
        return pattern, tuple(self._option(pattern, option) for option in options)

    def element(self, part: str) -> Element:
        if part in _ANCHORS:
            return Element(anchor=part)
        if part == "...":
            return GAP
        if found := _CLASS.fullmatch(part):
            if found[2] not in WORD_CLASSES:
                raise UserError(f"there is no word class <{found[2]}>", mend=f"Use {', '.join(WORD_CLASSES)}.")
            return replace(self.element(found[1] or "*"), word_class=found[2])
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

    def add_to_set(self, words: WordSet, line: str) -> None:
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


def has_pattern_signs(text: str) -> bool:
    """The star of a gender-inclusive spelling is a letter of the new word."""
    return bool(_PATTERN_SIGNS.search(_GENDER_STAR.sub("", text)))


def phrase(text: str) -> tuple[Element, ...]:
    parts = []
    for chunk in plain_spelling(text).split():
        parts += [chunk] if "*" in chunk or _ELIDED.fullmatch(chunk) else [word.text for word in tokenize(chunk)]
    return tuple(Element(WordSet([part])) for part in parts)


def _wording(part: str) -> Wording:
    text, _, judged_as = part.replace("_", " ").removesuffix(")").partition("(")
    return Wording(text.strip(), judged_as=judged_as.strip())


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
