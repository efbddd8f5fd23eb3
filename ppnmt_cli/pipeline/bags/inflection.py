"""A word that a bag has swapped in takes the form of the old one, and its article, adjectives and verb follow."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import regex

from ppnmt_cli.bags.completion import changes_number
from ppnmt_cli.glossary.matches import TermMatch
from ppnmt_cli.glossary.standing import placings_in
from ppnmt_cli.languages.codes import base_language
from ppnmt_cli.languages.de.compounds import linked
from ppnmt_cli.languages.frequencies import word_frequencies
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.placings import NO_ROLE, Choice, Mentions, Placing, Role, apply_cheapest, choice, fixed
from ppnmt_cli.languages.words import WordClass
from ppnmt_cli.pipeline.agreement import decide, overlap
from ppnmt_cli.pipeline.bags.swap_classes import class_of_swap
from ppnmt_cli.pipeline.edits import changes
from ppnmt_cli.pipeline.writer import Writer
from ppnmt_cli.runtime.tasks import Task
from ppnmt_cli.segments import Range

_RARE_PLURAL = 0.01
"""A plural that is this much rarer than its singular, as that of "Personal" is, is not written."""
_COUNTING = {
    lang: regex.compile(rf"(?i:\b(?:{words}|\d+)) (?:\p{{Ll}}+e[nr]? )?$")
    for lang, words in {
        "de": "(?:viel|all|beid|mehrer|einig|wenig|zahlreich|meist)e[nr]?|zwei|drei|vier|fünf|zehn|hundert|tausend",
        "fr": "plusieurs|quelques|nombreux|nombreuses|deux|trois|quatre|cinq|dix|cent|mille",
        "es": "(?:vari|algun|amb)[oa]s|dos|tres|cuatro|cinco|diez|cien|mil",
        "it": "alcun[ie]|divers[ie]|due|tre|quattro|cinque|dieci|cento|mille",
    }.items()
}
"""Matches up to the noun, over a German adjective."""
_UNSHOWN_CASE = 5.0
"""In nats."""


class Swap(NamedTuple):
    place: Range
    """Where the new words stand."""
    old: str
    listed: str
    """The old word in the form that the bag gives."""


class _Fitting(NamedTuple):
    placing: Placing
    listed: str
    word_class: WordClass | None


def fitted(writer: Writer, source: str, text: str, swaps: Sequence[Swap], langs: tuple[str, str]) -> Task[str]:
    """Nouns come last, since a noun's phrase may hold an adjective that is swapped too."""
    source_lang, lang = langs
    if not language(lang).has_grammar:
        return text
    role = language(source_lang).role_of_any_verb(source) if swaps else NO_ROLE
    text, fittings = _with_old_words(text, swaps, role, lang)
    nouns = [each for each in fittings if each.word_class == "noun"]
    edits: list[Choice] = []
    for own in (_choices(text, each, lang) for each in fittings if each not in nouns):
        # A verb that would change its object's case cannot, if that noun is swapped too.
        if not any(overlap(edit, _whole(noun.placing)) for edit in own for noun in nouns):
            edits += [edit for edit in own if not any(overlap(edit, other) for other in edits)]
    text = apply_cheapest(text, edits)
    choices = [edit for each in nouns for edit in _choices(text, _moved(each, edits), lang)]
    bare = [_whole(_moved(each, edits).placing) for each in nouns if _is_as_listed(each)]
    text = yield from decide(writer, source, text, [*choices, *bare])
    if not nouns:
        return text
    references = _references(
        text, [each.placing for each in nouns], language(source_lang).mentions_after(source, 0), lang
    )
    return (yield from decide(writer, source, text, references))


def _references(text: str, swapped: Sequence[Placing], mentions: Mentions, lang: str) -> list[Choice]:
    """A bag does not say which source word it answers to, so `mentions` are those of the whole source."""
    olds = {}
    for each in swapped:
        is_plural = None if True in language(lang).numbers_of(each.old) else False
        olds[TermMatch(each.start, each.end, "", "", (each.term,), word_class="noun", is_plural=is_plural)] = each.old
    standing = (replace(placing, old=olds[match]) for match, placing in placings_in(text, list(olds), lang))
    return [edit for placing in standing for edit in language(lang).referring(text, placing, mentions)]


def _with_old_words(text: str, swaps: Sequence[Swap], role: Role, lang: str) -> tuple[str, list[_Fitting]]:
    """Grammar reads the form off the old word, so each is put back for it to look at."""
    placings: dict[Placing, str] = {}
    restored, done = "", 0
    for (start, end), old, listed in sorted(swaps):
        if start >= done:
            restored += text[done:start] + old
            placings[Placing(len(restored) - len(old), len(restored), text[start:end], old=old, role=role)] = listed
            done = end
    restored += text[done:]
    return restored, [_Fitting(*each, class_of_swap(restored, *each, lang)) for each in placings.items()]


def _moved(fitting: _Fitting, edits: Sequence[Choice]) -> _Fitting:
    placing = fitting.placing
    shift = sum(len(each.options[0].text) - (each.end - each.start) for each in edits if each.end <= placing.start)
    return fitting._replace(placing=replace(placing, start=placing.start + shift, end=placing.end + shift))


def _whole(placing: Placing) -> Choice:
    return fixed(placing.start, placing.end, placing.term)


def _is_as_listed(fitting: _Fitting) -> bool:
    return fitting.placing.old.lower() == fitting.listed.lower()


def _choices(text: str, fitting: _Fitting, lang: str) -> list[Choice]:
    """Where grammar has nothing to say, only the very form that the bag names is replaced."""
    placing, listed, word_class = fitting
    begins_compound = base_language(lang) == "de" and text[placing.end :].startswith("-")
    if begins_compound and linked(placing.term).startswith(placing.term):
        placing = replace(placing, term=linked(placing.term))
    if word_class == "noun" and not changes_number(listed, placing.term, lang):
        placing = replace(placing, plural=_is_plural(text, placing, listed, lang) and _has_plural(placing.term, lang))
    found = language(lang).agreeing(text, placing, word_class) if word_class else []
    if found and word_class == "noun" and base_language(lang) == "de":
        found = [_leaning_to_listed(each, placing) if _is_as_listed(fitting) else each for each in found]
    is_refused = word_class == "adjective" and "adjective" in language(lang).word_classes(placing.term)
    return found or ([_whole(placing)] if _is_as_listed(fitting) and not is_refused else [])


def _leaning_to_listed(found: Choice, placing: Placing) -> Choice:
    """Where nothing shows the case, a model that does not know "Paradeiser" would as soon write "Paradeisern"."""
    listed = next((option for option in found.options if option.text == placing.term), None)
    if listed is None:
        return found
    others = (option for option in found.options if option is not listed)
    dearer = (option._replace(cost=option.cost + _UNSHOWN_CASE * (option.cost == listed.cost)) for option in others)
    return choice(found.start, found.end, [listed, *dearer])


def _is_plural(text: str, placing: Placing, listed: str, lang: str) -> bool:
    """The noun alone may not show it: "die Mitarbeiter" and "des Teams" each fit their sentence in one number."""
    tried = {
        plural: language(lang).agreeing(text, replace(placing, term=listed, plural=plural)) for plural in (False, True)
    }
    fitting = {plural for plural, choices in tried.items() if apply_cheapest(text, choices) == text}
    return True in (fitting if len(fitting) == 1 else language(lang).numbers_of(placing.old))


def _has_plural(noun: str, lang: str) -> bool:
    shares = word_frequencies(lang, "best")
    singular, plural = ((language(lang).in_number(noun, each) or "").casefold() for each in (False, True))
    return True in language(lang).numbers_of(noun) or shares.get(plural, 0.0) >= _RARE_PLURAL * shares.get(
        singular, 0.0
    )


def loses_plural(text: str, swap: Swap, new: str, lang: str) -> bool:
    """Whether `new` would be singular, though "viele" before it, or a "sie" in a later clause, asks for a plural."""
    (start, end), old, listed = swap
    lang = base_language(lang)
    is_counted = lang in _COUNTING and _COUNTING[lang].search(text[:start])
    is_referred_to = lang == "de" and regex.search(r",.*\bsie\b", text[end:])
    if not (is_counted or is_referred_to) or True not in language(lang).numbers_of(old):
        return False
    return language(lang).numbers_of(new) == {False} and (
        changes_number(listed, new, lang) or not _has_plural(new, lang)
    )


def regendered(old: str, new: str, lang: str) -> Iterator[str]:
    """The nouns of `new` that have another gender than those they replaced."""
    for change in (each for each in changes(old, new) if each.is_swap):
        was, now = old[slice(*change.old)].split()[-1], new[slice(*change.new)].split()[-1]
        before, after = (
            set(language(lang).genders(word) if "noun" in language(lang).word_classes(word) else "")
            for word in (was, now)
        )
        if before and after and before.isdisjoint(after):
            yield now
