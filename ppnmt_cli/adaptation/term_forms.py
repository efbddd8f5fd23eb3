"""Inflected forms of a term, for the model to choose from."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import product

from ppnmt_cli.adaptation.choice import choose
from ppnmt_cli.adaptation.tasks import Task
from ppnmt_cli.adaptation.writer import Draft, Writer
from ppnmt_cli.bags.revision import Variant
from ppnmt_cli.glossary.inflection import regular_forms, skeleton
from ppnmt_cli.glossary.verify import Found
from ppnmt_cli.text.frequencies import word_frequencies
from ppnmt_cli.text.lemmas import base_language, lemma

_SHORTEST_HEAD = 4
_LAST_BACK_VOWEL = re.compile(r"(au|[aou])(?=[^aeiouäöü]*(?:e[lnr])?$)")
_UMLAUTS = {"a": "ä", "o": "ö", "u": "ü", "au": "äu"}


@lru_cache(maxsize=4096)
def common_forms(term: str, lang: str) -> tuple[str, ...]:
    """A one-word term's inflected forms, commonest first. An unknown compound inflects like its last part."""
    if " " in term:
        return ()
    lang = base_language(lang)
    frequencies = word_frequencies(lang, "best")
    for cut in range(len(term) - _SHORTEST_HEAD + 1 if term[0].isupper() and len(term) > _SHORTEST_HEAD else 1):
        head = term[cut:].capitalize() if cut else term
        stems = {head, _LAST_BACK_VOWEL.sub(lambda vowel: _UMLAUTS[vowel[0]], head)} if lang == "de" else {head}
        forms = {form for stem in stems for form in regular_forms(stem, lang)} - {head}
        counts = {form: frequencies.get(form.casefold(), 0.0) for form in forms if lemma(form, lang) == head}
        # Dictionaries list archaic forms too.
        if used := [form for form, count in counts.items() if count > max(counts.values()) / 10]:
            return tuple(term[: cut + 1] + form[1:] for form in sorted(used, key=lambda form: (-counts[form], form)))
    return ()


def mend_stems(text: str, terms: Iterable[str], lang: str) -> str:
    """A model that is made to write "Zeitraum" may go on to a plural that needs an umlaut."""
    for term in terms:
        forms = common_forms(term, lang)
        for plain in set(regular_forms(term, lang)[1:]).difference(forms):
            if mended := next((form for form in forms if skeleton(form) == skeleton(plain)), None):
                text = re.sub(rf"\b{re.escape(plain)}\b", mended.replace("\\", "\\\\"), text)
    return text


def fit_forms(writer: Writer, draft: Draft, injected: Iterable[tuple[Found, Sequence[str]]], lang: str) -> Task[Draft]:
    """A model copies an injected term as it stands. Going by the original source, it can still tell which ending
    the term needs, and whether it forms a compound with its neighbour."""
    text, slots, done = draft.text, [], 0
    for found, targets in sorted(injected, key=lambda pair: pair[0].start):
        start, end = text.rfind(" ", 0, found.start) + 1, (text + " ").find(" ", found.end)
        if start < done or found.text not in targets:
            continue
        before, after = text[start : found.start], text[found.end : end]
        lefts, rights = [before], [after]
        if base_language(lang) == "de" and found.text[0].isupper():
            if not before and (left := re.search(r"(?<=\w )[A-ZÄÖÜ]\w{3,} $", text[done:start])):
                start, lefts = start - len(left[0]), [left[0], left[0][:-1] + "-"]
            if not after and (right := re.match(r" [A-ZÄÖÜ]\S+", text[end:])):
                end, rights = end + len(right[0]), [right[0], "-" + right[0][1:]]
        forms = [found.text, *_inflections(found.text, lang)]
        slots += [[text[done:start].strip()], ["".join(parts) for parts in product(lefts, forms, rights)]]
        done = end
    variants = [[Variant(each, each) for each in slot] for slot in [*slots, [text[done:].strip()]] if slot[0]]
    return replace(draft, text=(yield from choose(writer, writer.sentence.text, text, variants)))


def _inflections(term: str, lang: str) -> Sequence[str]:
    """A German adjective that no dictionary knows still takes the regular endings."""
    is_adjective = base_language(lang) == "de" and term.islower() and term.isalpha() and not term.endswith(("n", "e"))
    return [term + ending for ending in ("e", "en", "er", "es", "em")] if is_adjective else common_forms(term, lang)
