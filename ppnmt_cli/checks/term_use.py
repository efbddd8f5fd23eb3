"""What became of a sentence's terms in a translation, whether the model or a memory gave it."""

from collections.abc import Sequence

import regex

from ppnmt_cli.glossary.matches import TermMatch
from ppnmt_cli.glossary.standing import placings_in
from ppnmt_cli.glossary.termbase import Glossary
from ppnmt_cli.glossary.verify import Found, find_terms
from ppnmt_cli.languages.language import language
from ppnmt_cli.segments import Check, Finding, TermUse

_FIGURE = regex.compile(r"[\p{N}\p{S}%§&]")


def term_uses(glossary: Glossary, matches: Sequence[TermMatch], text: str) -> list[TermUse]:
    matches = [match for match in matches if match.targets]
    return [
        TermUse(match.source, _target_of(match, found), found.text if found else None, match.binding, match.lexicon)
        for match, found in zip(matches, find_terms(matches, text, glossary.target_lang), strict=True)
        if found or match.binding
    ]


def term_findings(glossary: Glossary, matches: Sequence[TermMatch], text: str) -> list[Finding]:
    missing = [use for use in term_uses(glossary, matches, text) if not use.found]
    return [
        *(Finding(Check.TERM, f"“{use.source}” should be “{use.target}”") for use in missing),
        *_grammar_findings(matches, text, glossary.target_lang),
        *(Finding(Check.FORBIDDEN, f"“{term}” is forbidden") for term in glossary.forbidden_in(text, matches)),
    ]


def _grammar_findings(matches: Sequence[TermMatch], text: str, lang: str) -> list[Finding]:
    messages = []
    for match, placing in placings_in(text, matches, lang):
        if match.word_class == "verb" and language(lang).lacks_passive(text, placing):
            messages.append(f"“{placing.term}” takes the dative, in the passive too")
        elif match.word_class != "verb" and (span := language(lang).discord(text, placing)):
            messages.append(f"the words of “{text[span[0] : span[1]]}” do not agree")
    return [Finding(Check.AGREEMENT, message) for message in dict.fromkeys(messages)]


def stand_in_finding(stand_in: str, noun: str) -> Finding:
    return Finding(Check.AGREEMENT, f"if “{stand_in}” stands for “{noun}”, check the gender of its translation")


def with_figures(source: str, matches: Sequence[TermMatch], target: str) -> str:
    """The source to check a translation against. The "5" of a term "AGB §5" is the glossary's, and no addition."""
    for match in matches:
        for term in match.targets:
            if _FIGURE.search(match.source + term) and " ".join(term.split()) in " ".join(target.split()):
                source = source.replace(match.source, term, 1)
    return source


def _target_of(match: TermMatch, found: Found | None) -> str:
    text = found.text.lower() if found else ""
    return next((target for target in match.targets if target.lower() in text), match.targets[0])
