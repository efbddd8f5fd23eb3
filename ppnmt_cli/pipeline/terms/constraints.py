"""What a search is told about the terms that it must write."""

from collections.abc import Sequence

from ppnmt_cli.glossary.inject import places_in
from ppnmt_cli.glossary.matches import TermMatch
from ppnmt_cli.languages.compounds import common_forms
from ppnmt_cli.languages.words import capitalised
from ppnmt_cli.models.model import Required


def term_requirements(plain: str, source: str, matches: Sequence[TermMatch], lang: str) -> dict[TermMatch, Required]:
    """Each term is tied to its translation where that was injected into `source`, and else to its `plain` words."""
    requirements = {}
    for match, span in zip(matches, places_in(source, plain, matches), strict=True):
        forms = [form for target in match.targets for form in (target, *common_forms(target, lang))]
        requirements[match] = Required(tuple(dict.fromkeys([*forms, *map(capitalised, forms)])), span)
    return requirements
