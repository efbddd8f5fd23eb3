"""What became of a sentence's terms in a translation, whether the model or a memory gave it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import regex

from ppnmt_cli.glossary.matches import TermMatch
from ppnmt_cli.glossary.matching import add_longest_first
from ppnmt_cli.glossary.placings import nouns_in, target_in
from ppnmt_cli.glossary.termbase import Glossary
from ppnmt_cli.glossary.verify import Found, find_terms
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.words import fold
from ppnmt_cli.segments import MISSING_TERM, Check, Finding, TermUse

_CODE = regex.compile(r"[{%$@/_=]|<\w+>")
"""A variable, an address or a tag, whose name is no word."""
_INNER_DOT = regex.compile(r"(?<=\p{L})\.(?=\p{L})")
"""It makes one word of "Doc.Layout", in which no sentence finds a term."""
_FIGURE = regex.compile(r"[\p{N}\p{S}%§&]")


def term_uses(glossary: Glossary, matches: Sequence[TermMatch], text: str) -> list[TermUse]:
    """Every binding entry is there: found, or with the reason why not."""
    matches = [match for match in matches if match.targets]
    return [
        _use(match, found)
        for match, found in zip(matches, find_terms(matches, text, glossary.target_lang), strict=True)
        if found or match.binding
    ]


def _use(match: TermMatch, found: Found | None) -> TermUse:
    if not found:
        return TermUse(
            match.source, match.targets[0], None, match.binding, match.lexicon, match.withheld or MISSING_TERM
        )
    return TermUse(match.source, target_in(found, match), found.text, match.binding, match.lexicon)


def unseen_uses(glossary: Glossary, source: str, seen: Iterable[TermUse]) -> Iterator[TermUse]:
    """The binding entries in those parts of a source that are carried over untranslated."""
    counted = Counter(fold(use.source) for use in seen)
    matches = glossary.match(source) if glossary.lexicons else []
    if glossary.lexicons and _INNER_DOT.search(source):
        add_longest_first(matches, glossary.match(_INNER_DOT.sub(" ", source)))
    for match in matches:
        word = source[source.rfind(" ", 0, match.start) + 1 :].partition(" ")[0]
        if not (match.binding and match.targets) or (_CODE.search(word) and not counted[fold(match.source)]):
            continue
        if counted[fold(match.source)]:
            counted[fold(match.source)] -= 1
        elif match.is_protected or match.source in match.targets:
            yield TermUse(match.source, match.targets[0], match.source, True, match.lexicon)
        else:
            yield _use(replace(match, withheld="it stands in protected text"), None)


def term_findings(glossary: Glossary, matches: Sequence[TermMatch], text: str) -> list[Finding]:
    missing = [use for use in term_uses(glossary, matches, text) if use.reason == MISSING_TERM]
    phrases = discordant(text, matches, glossary.target_lang)
    return [
        *(Finding(Check.TERM, f"“{use.source}” should be “{use.target}”") for use in missing),
        *(Finding(Check.AGREEMENT, f"the words of “{phrase}” do not agree") for phrase in phrases),
        *(Finding(Check.FORBIDDEN, f"“{term}” is forbidden") for term in glossary.forbidden_in(text, matches)),
    ]


def discordant(text: str, matches: Sequence[TermMatch], lang: str) -> list[str]:
    """The terms' phrases whose words do not agree."""
    spans = (language(lang).discord(text, placing) for placing in nouns_in(text, matches, lang))
    return list(dict.fromkeys(text[slice(*span)] for span in spans if span))


def with_figures(source: str, matches: Sequence[TermMatch], target: str) -> str:
    """The source to check a translation against. The "5" of a term "AGB §5" is the glossary's, and no addition."""
    for match in matches:
        for term in match.targets:
            if _FIGURE.search(match.source + term) and " ".join(term.split()) in " ".join(target.split()):
                source = source.replace(match.source, term, 1)
    return source
