"""A memory's recurring terms with a constant rendering, found by plain counting and so not by the method under test."""

import re
from collections import Counter, defaultdict
from itertools import pairwise

from ppnmt_cli.languages.frequencies import is_function_word
from ppnmt_cli.languages.words import skeleton

LEAST_UNITS, CONSTANT, TYPICAL = 4, 0.9, 0.5


def phrases(source):
    words = [word if not is_function_word(word, "en") else "" for word in re.findall(r"[a-z]{3,}|\S", source.lower())]
    words = [word if len(word) > 2 else "" for word in words]
    return {*filter(None, words), *(f"{one} {other}" for one, other in pairwise(words) if one and other)}


def stem(word):
    return re.sub(r"(?<=.{4})(en|es|er|e|n|s)$", "", skeleton(word))


def nouns(target):
    return {stem(word) for word in re.findall(r"(?<=\s)[A-ZÄÖÜ][\w-]{3,}", target)}


def term_cases(memory, rows):
    """Each row's number with the stem of a German noun that it needs: the memory keeps to it, and so does the row."""
    units = {row["source"]: row["reference"] for row in memory}
    holders, counts = defaultdict(list), Counter(noun for target in units.values() for noun in nouns(target))
    for source, target in units.items():
        for phrase in phrases(source):
            holders[phrase].append(target)
    cases = set()
    for number, row in enumerate(rows):
        for targets in (holders[phrase] for phrase in phrases(row["source"]) if len(holders[phrase]) >= LEAST_UNITS):
            letters = list(map(skeleton, targets))
            for noun in nouns(row["reference"]):
                together = sum(noun in each for each in letters)
                if together >= CONSTANT * len(targets) and together >= TYPICAL * counts[noun]:
                    cases.add((number, noun))
    return sorted(cases)


def missed_terms(cases, outputs):
    return [(number, noun) for number, noun in cases if noun not in skeleton(outputs[number])]
