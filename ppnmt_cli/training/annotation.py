"""A lexicon as training material, in the two ways of Alabi and Bawden (2024): inline, and as more pairs."""

import random
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from ppnmt_cli.glossary.inject import append_terms
from ppnmt_cli.glossary.lexicon import Lexicon
from ppnmt_cli.glossary.matches import TermMatch
from ppnmt_cli.glossary.termbase import Glossary
from ppnmt_cli.languages.tokens import word_parts
from ppnmt_cli.languages.words import fold
from ppnmt_cli.training.examples import Pair

ENTRY_MARK = "define: "
"""Follows the model's own prefix before a lexicon entry, in the -diff modes."""


class Annotator:
    """Finds the words that are rare in the training sources, and writes all their candidates after them."""

    def __init__(self, glossary: Glossary, sources: Iterable[str], rare_below: int) -> None:
        lang = glossary.source_lang
        counts = Counter(token.key for source in sources for token in word_parts(source, lang))
        # A binding lexicon would match common words too.
        advisory = [replace(lexicon, binding=False) for lexicon in glossary.lexicons]
        self._glossary = Glossary(
            advisory, lang, glossary.target_lang, is_rare=lambda word: counts[fold(word)] < rare_below
        )

    def matches(self, sentence: str) -> list[TermMatch]:
        return [match for match in self._glossary.match(sentence) if match.targets and not match.withheld]

    def __call__(self, sentence: str) -> str:
        return append_terms(sentence, self.matches(sentence))


def entry_pairs(lexicons: Sequence[Lexicon], most: int, seed: int) -> list[Pair]:
    """A pair for each translation of each headword, or a seeded sample of `most` of them."""
    keys = [(lexicon, key) for lexicon in lexicons for key in lexicon.keys if key]
    random.Random(seed).shuffle(keys)
    pairs: dict[Pair, None] = {}
    for lexicon, key in keys:
        pairs |= {(entry.source, target): None for entry in lexicon.entries(key) for target in entry.targets}
        if len(pairs) >= most:
            break
    return list(pairs)[:most]
