"""A profile's lexicons together: which terms a sentence holds, and which an output must not."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial

from ppnmt_cli.errors import Notify, ignore
from ppnmt_cli.glossary.glossary_files import is_dictionary
from ppnmt_cli.glossary.lexicon import Lexicon
from ppnmt_cli.glossary.matches import TermMatch
from ppnmt_cli.glossary.matching import (
    Tokenised,
    add_longest_first,
    closeness,
    distinct,
    match_of,
    occurrences,
    without,
)
from ppnmt_cli.glossary.sentence_terms import match_sentence_terms
from ppnmt_cli.glossary.verify import find_forbidden
from ppnmt_cli.languages.frequencies import word_frequencies
from ppnmt_cli.languages.inflection import base_forms
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.words import Word, fold, is_letters
from ppnmt_cli.settings import LexiconRef
from ppnmt_cli.thresholds import TERMS


class Glossary:
    def __init__(
        self,
        lexicons: Sequence[Lexicon] = (),
        source_lang: str = "en",
        target_lang: str = "de",
        *,
        is_rare: Callable[[str], bool] | None = None,
    ) -> None:
        """`is_rare` gets a word as it stands in the sentence. By default it goes by general word frequencies."""
        self.lexicons, self.source_lang, self.target_lang = tuple(lexicons), source_lang, target_lang
        self.forbidden_everywhere = distinct(term for lexicon in lexicons for term in lexicon.forbidden_everywhere)
        self._is_rare = is_rare or partial(is_rare_word, lang=source_lang)
        self._nearest = lru_cache(maxsize=16384)(self._find_nearest)

    @classmethod
    def load(
        cls,
        refs: Sequence[LexiconRef],
        source_lang: str | None,
        target_lang: str | None,
        notify: Notify = ignore,
        *,
        is_rare: Callable[[str], bool] | None = None,
        cache: bool = True,
    ) -> "Glossary":
        """A language that is not given is that of the first lexicon that names it. `cache` lets indexes be stored."""
        lexicons = []
        for ref in refs:
            lexicons.append(lexicon := Lexicon.load(ref, source_lang, target_lang, notify, cache))
            source_lang, target_lang = source_lang or lexicon.source_lang, target_lang or lexicon.target_lang
            if ref.binding and is_dictionary(ref.path):
                notify(f"{ref.path.name} is binding, even for common words. In a profile, give it `binding: false`.")
            if not lexicon.keys:
                notify(f"{ref.path}: the glossary is empty")
            if lexicon.skipped:
                first, more = lexicon.skipped[0], len(lexicon.skipped) - 1
                rest = f" (and {more:,} more; `ppnmt glossary check` lists them)" if more else ""
                notify(f"{ref.path}:{first.line}: skipped: {first.message}{rest}")
        return cls(lexicons, source_lang or "en", target_lang or "", is_rare=is_rare)

    def match(self, sentence: str, extra: Sequence[tuple[str, str]] = ()) -> list[TermMatch]:
        """The sentence's terms in order, none overlapping: `extra`, then binding, advisory and fuzzy ones."""
        parsed = Tokenised(sentence, self.source_lang, self.target_lang)
        chosen = match_sentence_terms(parsed, extra) if extra else []
        binding = list(self._matches(parsed, binding=True))
        add_longest_first(chosen, (match for match in binding if not match.withheld))
        add_longest_first(chosen, binding)
        if self.lexicons and (rare := [token for token in parsed.tokens if self._is_looked_up(parsed, token)]):
            advised = self._matches(parsed, binding=False)
            add_longest_first(chosen, (match for match in advised if _advice_fits(parsed, match, rare)))
            add_longest_first(chosen, self._fuzzy_matches(parsed, rare, chosen))
        return sorted(chosen, key=lambda match: match.start)

    def forbidden_in(self, output: str, matches: Sequence[TermMatch]) -> list[str]:
        """The forbidden terms that `output` holds in some form, as the glossary spells them."""
        forbidden = distinct([*(term for match in matches for term in match.forbidden), *self.forbidden_everywhere])
        wanted = distinct(target for match in matches if match.is_required for target in match.targets)
        return find_forbidden(forbidden, wanted, output, self.target_lang)

    def _matches(self, sentence: Tokenised, binding: bool) -> Iterator[TermMatch]:
        by_span = defaultdict(list)
        banned: tuple[str, ...] = ()
        for lexicon in self.lexicons:
            if lexicon.binding == binding:
                for match in sorted(occurrences(sentence, lexicon), key=closeness):
                    allowed = replace(match, targets=without(match.targets, banned)) if banned else match
                    by_span[match.start, match.end].append(allowed)
            banned += lexicon.forbidden_everywhere
        return (match for match in map(_combine, by_span.values()) if match.targets or match.forbidden)

    def _is_looked_up(self, sentence: Tokenised, token: Word) -> bool:
        return (
            is_letters(token.key) and self._is_rare(token.text) and not sentence.is_hyphenated(token.start, token.end)
        )

    def _fuzzy_matches(self, sentence: Tokenised, rare: list[Word], chosen: list[TermMatch]) -> Iterator[TermMatch]:
        taken = {index for match in chosen for index in range(match.start, match.end)}
        for token in rare:
            if token.start in taken or _is_name(sentence, token) or not (nearest := self._nearest(token.key)):
                continue
            lexicon, key = nearest
            # A near miss is no ground for a ban, and an entry that insists on its case insists on its spelling.
            entries = [entry for entry in lexicon.entries(key) if not entry.case_sensitive]
            if entries:
                match = match_of(sentence, token.start, token.end, [("fuzzy", entry) for entry in entries], lexicon)
                if targets := without(match.targets, self.forbidden_everywhere):
                    yield replace(match, targets=targets, forbidden=())

    def _find_nearest(self, word: str) -> tuple[Lexicon, str] | None:
        best, best_similarity = None, 0.0
        for lexicon in self.lexicons:
            if (found := lexicon.fuzzy.nearest(word)) and best_similarity < found[1] < 1:
                best, best_similarity = (lexicon, found[0]), found[1]
        return best


def _combine(matches: Iterable[TermMatch]) -> TermMatch:
    """One span's matches, earliest lexicon first: the first with a translation that no earlier one forbids."""
    winner, *others = sorted(matches, key=lambda match: bool(match.withheld))
    for other in others:
        forbidden = distinct(winner.forbidden + without(other.forbidden, winner.targets))
        if not winner.targets and (targets := without(other.targets, forbidden)):
            winner = replace(other, targets=targets)
        winner = replace(winner, forbidden=forbidden)
    return winner


def _advice_fits(sentence: Tokenised, match: TermMatch, rare: list[Word]) -> bool:
    inside = (token for token in rare if match.start <= token.start < match.end)
    return any(match.how == "exact" or not _is_name(sentence, token) for token in inside)


def _is_name(sentence: Tokenised, token: Word) -> bool:
    """A capital inside a sentence marks a name, unless every noun has one."""
    capitalised = token.text[0].isupper() and token is not sentence.tokens[0] and not sentence.text.isupper()
    return capitalised and not language(sentence.source_lang).capitalises_nouns


@lru_cache(maxsize=65536)
def is_rare_word(word: str, lang: str) -> bool:
    """An unusual form of a common word is not rare."""
    known = word_frequencies(lang)
    if len(word) < 4 or known.get(fold(word), 0) >= TERMS.rare:
        return False
    return all(known.get(form, 0) < TERMS.rare for form in base_forms(word, lang))
