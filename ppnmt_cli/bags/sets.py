"""A bag's named sets: words or endings, each with or without a counterpart."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from fnmatch import translate
from functools import cached_property

import regex

from ppnmt_cli.languages.compounds import is_real_form
from ppnmt_cli.languages.lemmas import word_forms
from ppnmt_cli.languages.persons import in_other_form
from ppnmt_cli.languages.words import capitalised

_SHORTEST_WITNESS = 4


@dataclass(eq=False)
class WordSet:
    members: list[str] = field(default_factory=list)
    """Words and wildcards that stand for themselves."""
    pairs: dict[str, list[str]] = field(default_factory=dict)
    """Whole words, and endings written `*en`."""
    exclusions: list[str] = field(default_factory=list)
    prefixes: list[str] = field(default_factory=list)
    """Clitics that may be glued to the front of any word of the set."""
    witnesses: dict[tuple[str, str], tuple[str, ...]] = field(default_factory=dict)
    """For a pair of endings, those to look up in the dictionary in place of the new word's. Empty skips the check."""
    conjugations: list[tuple[str, str]] = field(default_factory=list)
    """Forms of any verb, each with the form that is its counterpart."""

    def add_pair(self, word: str, counterpart: str, witnesses: tuple[str, ...] | None = None) -> None:
        self.pairs.setdefault(word, []).append(counterpart)
        if witnesses is not None:
            self.witnesses[word, counterpart] = witnesses

    def include(self, other: "WordSet") -> None:
        self.members += other.members
        self.exclusions += other.exclusions
        self.prefixes += other.prefixes
        self.conjugations += other.conjugations
        self.witnesses |= other.witnesses
        for word, counterparts in other.pairs.items():
            self.pairs[word] = self.pairs.get(word, []) + counterparts

    def exclude(self, other: "WordSet") -> None:
        self.exclusions += [*other.members, *other.pairs]

    @cached_property
    def has_endings(self) -> bool:
        return bool(self.conjugations) or any(word.startswith("*") for word in self.pairs)

    def reversed(self) -> "WordSet":
        pairs: dict[str, list[str]] = {}
        for word, counterparts in self.pairs.items():
            for counterpart in counterparts:
                pairs.setdefault(counterpart, []).append(word)
        witnesses = {(new, old): endings for (old, new), endings in self.witnesses.items()}
        conjugations = [(new, old) for old, new in self.conjugations]
        return replace(self, pairs=pairs, witnesses=witnesses, conjugations=conjugations)

    def counterpart(self, word: str, lang: str) -> str | None:
        """None if `word` is not in the set. The longest ending that yields a real word wins."""
        if word not in self.pairs and self._excluded(word):
            return None
        for prefix in ("", *self.prefixes):
            if word.startswith(prefix) and (listed := self._listed(word.removeprefix(prefix))):
                return prefix + listed
        if not self.has_endings or self._excluded(word.lower()):
            return None
        conjugated = (new for old, form in self.conjugations if (new := in_other_form(word, old, form, lang)))
        return next(conjugated, None) or next(self._with_new_ending(word, lang), None)

    def _listed(self, word: str) -> str | None:
        if word in self.pairs and not word.startswith("*"):
            return self.pairs[word][0].replace("_", " ")
        return word if self._is_member(word) and not self._excluded(word) else None

    def _with_new_ending(self, word: str, lang: str) -> Iterator[str]:
        for cut in range(len(word) + 1):
            old_ending = "*" + word[cut:].lower()
            for ending in self.pairs.get(old_ending, ()):
                new = word[:cut] + ending[1:]
                new = capitalised(new) if word[0].isupper() else new
                witnesses = self.witnesses.get((old_ending, ending))
                if new and (
                    is_real_form(word, new, lang) if witnesses is None else _is_stem(word[:cut], witnesses, lang)
                ):
                    yield new

    @cached_property
    def _is_member(self) -> "_Wildcards":
        return _Wildcards(self.members)

    @cached_property
    def _excluded(self) -> "_Wildcards":
        return _Wildcards(self.exclusions)


class _Wildcards:
    """`*drucker` covers Drucker as well as Laserdrucker."""

    def __init__(self, patterns: list[str]) -> None:
        self._words = frozenset(patterns)
        # Nearly all are plain endings, and compiling a bag's thousands would slow every start.
        endings = {each for each in patterns if each.startswith("*") and each[1:].isalpha()}
        others = [translate(each) for each in patterns if "*" in each and each not in endings]
        self._endings, self._pattern = tuple(each[1:] for each in endings), regex.compile("|".join(others) or "(?!)")

    def __call__(self, word: str) -> bool:
        return word in self._words or self._covers(word) or self._covers(word.lower())

    def _covers(self, word: str) -> bool:
        return word.endswith(self._endings) or bool(self._pattern.match(word))


def _is_stem(stem: str, witnesses: tuple[str, ...], lang: str) -> bool:
    if not witnesses or not (forms := word_forms(lang)):
        return True
    return any(len(word) >= _SHORTEST_WITNESS and word in forms for word in (stem + ending for ending in witnesses))
