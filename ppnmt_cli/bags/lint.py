"""Lines of a bag that can be read, but hardly mean what their writer meant."""

from collections.abc import Iterator
from typing import NamedTuple

import regex

from ppnmt_cli.bags.conditions import Line
from ppnmt_cli.bags.patterns import Rule
from ppnmt_cli.bags.syntax import DIRECTIVES, Bag, with_plain_arrows
from ppnmt_cli.languages.codes import DEFAULT_SOURCE, base_language, language_name
from ppnmt_cli.languages.frequencies import frequency, is_foreign, word_frequencies
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.lemmas import word_forms

_ONE_PAIR = "Write one pair on each line: unwanted -> wanted"
_A_WEIGHT = "Put a tab or two spaces before the weight, and nothing else."
_LIKE_WORDS = {
    rf"(?i)^({'|'.join(DIRECTIVES)}) .*[\\|*]": ("this is read as a phrase", "A directive starts with @."),
    r"^(//|;|--|%|/\*)": ("this is read as a phrase", "A comment starts with #."),
    r"\w\s*(<-+|<=|←|↔|>+|=+|»|\s[-–—]\s)\s*\w": ("this is read as a phrase, not a pair", _ONE_PAIR),
    r"\w\s*[-–—=] +>\s*\w|\w: +\p{L}": ("this is read as a phrase, not a pair", _ONE_PAIR),
    r"^[-!–−]\s*\w": ("the sign is read as part of the word", "An unwanted word has -1 after it."),
    r"^[+•]\s*\w|^\* \w|^\d+[.)] ": ("the list mark is read as part of the word", "Delete it."),
    r"[(\[]\s*[-+]?[\d.,]+\s*[)\]]$|\w[:=]\s*[-+]?[\d.,]*$|\D 0,\d+$|\s[–−]\d": ("no weight is read here", _A_WEIGHT),
    r"\w\s*[;|]\s*\D|\w, \w+, \w|^\w+, ?\p{L}+$": ("this is read as one phrase", "Write one word on each line."),
    r"^[\"„“«'].*[\"“”»']$": ("the quotation marks are read as part of the word", "Delete them."),
}
_LIKE_PAIRS = {
    r"->.*->": ("everything after the first arrow is written into the translation", _ONE_PAIR),
    r"<->": ("a pair works in one direction", _ONE_PAIR),
    r"->.*(\t|  |;| [-+])\s*[-+]?[\d.,]+$": ("the number is written into the translation", "A pair has no weight."),
    r"->.*\w(\s*;\s*|, | / )\w": ("the whole right side is written into the translation", "Put | between choices."),
    r"^[^>]*\w\s*(\||;|, ).*->": ("the whole left side must occur in the translation", _ONE_PAIR),
    r"^[\"„“«].*[\"“”»]\s*->": ("the quotation marks must occur in the translation", "Delete them."),
    r"^-\w+\s*->": ("this can never fire, since pairs match whole words", "Write an ending as *ung -> *ion."),
}
_COMMON_LETTER = 3e-4
_FOREIGN = 30
"""How many times commoner a condition's words must be in another language."""


class BagWarning(NamedTuple):
    line: Line
    cause: str
    mend: str

    def __str__(self) -> str:
        return str(self.line.error(self.cause, self.mend))


def lint(bag: Bag, source_lang: str, target_lang: str, weight: float = 1.0) -> list[BagWarning]:
    """One for each line at most."""
    pairs = [rule for rule in bag.rules if rule.options]
    found = [
        *(warning for entry in bag.entries for warning in _near_miss(entry.rule.line, entry.text, _LIKE_WORDS)),
        *(
            warning
            for rule in pairs
            if rule.is_plain
            for warning in _near_miss(rule.line, with_plain_arrows(rule.line.text), _LIKE_PAIRS)
        ),
        *_idle_pairs(pairs, target_lang),
        *_guessed_mismatches(bag, source_lang, target_lang),
    ]
    if pairs and weight < 0 and not bag.entries:
        found.append(
            BagWarning(pairs[0].line, "pairs do nothing in a bag of negative weight", "Give the bag weight 1.")
        )
    firsts = {warning.line: warning for warning in reversed(found)}
    return sorted(firsts.values())


def declared_mismatch(bag: Bag, source_lang: str) -> BagWarning | None:
    if not (foreign := bag.foreign_conditions(source_lang)):
        return None
    own, given = language_name(foreign[0].language), language_name(source_lang)
    cause = f"the conditions of {bag.name} are for a source in {own}, not in {given}"
    return BagWarning(
        next((each.line for each in foreign if each.line.file == bag.files[0]), foreign[0].line),
        cause,
        "The lines under them are left out, so read the result closely.",
    )


def _near_miss(line: Line, text: str, kinds: dict[str, tuple[str, str]]) -> list[BagWarning]:
    return [BagWarning(line, *kind) for pattern, kind in kinds.items() if regex.search(pattern, text[:200])]


def _idle_pairs(pairs: list[Rule], lang: str) -> Iterator[BagWarning]:
    earlier: dict[tuple[str, object], Line] = {}
    for rule in (rule for rule in pairs if rule.is_plain):
        left, _, right = (side.strip() for side in with_plain_arrows(rule.line.text).partition("->"))
        if first := earlier.get((left, None)) or earlier.get((left, rule.condition)):
            yield BagWarning(
                rule.line, f"this can never fire, since {first.place} takes “{left}” first", "Join them with |."
            )
        elif first := next(filter(None, (earlier.get((word, None)) for word in left.split())), None):
            yield BagWarning(
                rule.line, f"{first.place} changes one of these words first", "Move this line above that one."
            )
        elif left == right:
            yield BagWarning(rule.line, "both sides are the same", f"To leave a word alone, write @keep {left}")
        elif _is_only_letters(left, lang):
            mend = "Write a pair for each word. For a country's spelling, add its code to the target language."
            yield BagWarning(rule.line, f"this can never fire: “{left}” is no word, and pairs match whole words", mend)
        elif language(lang).capitalises_nouns and left.islower() and right[0].isupper() and _is_only_noun(left, lang):
            yield BagWarning(rule.line, "this can never fire, since capitals count", f"Write {left.capitalize()}.")
        earlier.setdefault((left, rule.condition), rule.line)


def _is_only_letters(word: str, lang: str) -> bool:
    if len(word) > 2 or not word.islower() or not word.isalpha() or not word_forms(lang):
        return False
    is_rare = frequency(word, lang) < _COMMON_LETTER
    return is_rare and (len(word) == 1 or word not in word_forms(lang))


def _is_only_noun(word: str, lang: str) -> bool:
    return word not in word_forms(lang) and word.capitalize() in word_forms(lang)


def _guessed_mismatches(bag: Bag, source_lang: str, target_lang: str) -> Iterator[BagWarning]:
    """People write a condition in the bag's own language, or take a bag over from another pair of languages."""
    for condition in bag.conditions:
        if condition.language or not condition.pattern or not word_frequencies(source_lang):
            continue
        words = regex.findall(
            r"\p{L}{3,}", regex.sub(r"\\[pP]\{\w+\}|\\.|\[.*?\]", " ", condition.pattern.pattern).casefold()
        )
        for lang in dict.fromkeys((base_language(target_lang), DEFAULT_SOURCE)):
            foreign = [word for word in words if is_foreign(word, lang, source_lang, _FOREIGN)]
            if 2 * len(foreign) > len(words):
                seems, given = language_name(lang), language_name(source_lang)
                cause = f"this condition looks {seems}, but it is looked for in the {given} source"
                yield BagWarning(condition.line, cause, f"If it is right, add the line @source {source_lang} above it.")
                break
