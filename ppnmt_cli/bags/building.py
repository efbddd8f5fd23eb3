"""Build a bag from example text, by tf-idf or by contrast with other text (Kadikis 2023)."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence, Set
from itertools import permutations

from ppnmt_cli.bags.word_counts import count_words, general_frequency
from ppnmt_cli.errors import UserError
from ppnmt_cli.languages.language import language
from ppnmt_cli.thresholds import BAGS

# A word is a text's own if it is this many times more frequent there. The thesis drops a word that the other text
# has even once, but real files hold slips, and a single "Sie" among a thousand "du" would lose the key word.
OWN_RATIO = 20
MIN_SALIENCE = 5
MIN_LETTERS = 3


def tfidf(texts: Sequence[str], against: Sequence[Sequence[str]], lang: str, top: int) -> dict[str, float]:
    """The words that are most frequent here and rarest in general text, less those shared with `against`."""
    counts, *others = count_all([texts, *against], lang)
    general = general_frequency(lang)
    if general is None and not others:
        mend = "Give some general text in that language with --against."
        raise UserError(f"there are no general word frequencies for '{lang}'", mend=mend)
    total = counts.total()
    scores = {}
    for word, number in own_words(counts, others).items():
        share = max(general(word) if general else 0, BAGS.unlisted)
        salience = number / total / share
        if len(word) >= MIN_LETTERS and not word.isupper() and share < BAGS.too_common and salience >= MIN_SALIENCE:
            scores[word] = number * math.log(salience) * -math.log(share)
    return dict.fromkeys(best(scores, top), 1.0)


def contrastive(texts: Sequence[str], against: Sequence[Sequence[str]], lang: str, top: int) -> dict[str, float]:
    """The most frequent words of each side that the other lacks. Those of `against` have negative weights."""
    counts, *others = count_all([texts, *against], lang)
    wanted = dict.fromkeys(best(own_words(counts, others), top), 1.0)
    return wanted | {word: -1.0 for other in others for word in best(own_words(other, [counts]), top)}


def count_all(sides: Sequence[Sequence[str]], lang: str) -> list[Counter[str]]:
    if language(lang).is_unspaced:
        raise UserError(f"cannot tell words apart in '{lang}', which has no spaces", mend="Write the bag by hand.")
    return [count_words(texts, lang) for texts in sides]


def own_words(counts: Counter[str], others: Sequence[Counter[str]]) -> dict[str, int]:
    # The ratio must hold for the counts and for the rates, whichever text is the longer.
    limits = [(other, OWN_RATIO * max(1, counts.total() / max(other.total(), 1))) for other in others]
    return {word: n for word, n in counts.items() if all(n >= ratio * other[word] for other, ratio in limits)}


def best(scores: Mapping[str, float], top: int) -> list[str]:
    return sorted(scores, key=lambda word: (-scores[word], word))[:top]


def bag_text(weights: Mapping[str, float], comment: str, registers: Sequence[Set[str]] = ()) -> str:
    """The source may well call for the other text's words, so they only tip close choices. Forms of address are the
    exception, where the two texts are in different `registers`."""
    wanted = {word for word, weight in weights.items() if weight > 0}
    unwanted = weights.keys() - wanted
    is_contrast = any(wanted & one and unwanted & other for one, other in permutations(registers, 2))
    address = set().union(*registers) if is_contrast else set()
    binding = [word for word in weights if word in address or not unwanted]
    advisory = [word for word in weights if word not in binding]

    def line(word: str) -> str:
        return word if weights[word] == 1 else f"{word}\t{weights[word]:g}"

    lines = list(map(line, binding))
    if advisory:
        lines += ["# The words below only tip close choices. Move one above this line to insist on it.", "@advisory"]
        lines += map(line, advisory)
    return "\n".join([f"# {' '.join(comment.split())}", *lines, ""])
