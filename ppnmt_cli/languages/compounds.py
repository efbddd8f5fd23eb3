"""Words that are built of other words."""

from functools import lru_cache

from ppnmt_cli.languages.frequencies import word_frequencies
from ppnmt_cli.languages.inflection import is_ending, is_form_of, regular_forms
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.lemmas import is_known, lemma, word_forms
from ppnmt_cli.languages.words import capitalised, fold, skeleton

_SELF_EVIDENT = 6
"""From this many letters, a term does not turn up inside another word by chance."""
_SHORTEST_HEAD = 4
_COMMON = 1e-6


def holds_term(before: str, term: str, after: str, lang: str, *, strict: bool = False) -> bool:
    """Whether the word `before + term + after` is built on the term: "Dateiart" on "Art", but not "Start".

    `strict` wants the other parts to be known words even beside a long term.
    """
    evident = len(term) >= _SELF_EVIDENT and not strict
    shortest = 4 if strict or len(term) < 4 else 3
    compounds = len(term) > 2 and language(lang).forms_compounds

    def is_part(text: str, unlinked: list[str]) -> bool:
        return compounds and any(len(part) >= shortest and _is_word_or_two(part, lang) for part in [text, *unlinked])

    left, right, links = fold(before), fold(after), language(lang).compound_links
    is_derived = term[:1].isupper() and after.startswith(language(lang).derivations)
    if is_derived or left in language(lang).word_prefixes:
        return False
    starts = not left or is_seam(before, term) or (evident and len(left) > 3)
    ends = is_ending(after, term, lang) or is_seam(term, after) or evident
    return (starts or is_part(left, [left.removesuffix(link) for link in links])) and (
        ends or is_part(right, [right.removeprefix(link) for link in links])
    )


def _is_word_or_two(text: str, lang: str) -> bool:
    halves = splits(text, _SHORTEST_HEAD + 1, _SHORTEST_HEAD + 1) if len(text) < 60 else []
    return is_known(text, lang) or any(is_known(first, lang) and is_known(last, lang) for first, last in halves)


def compound_part(word: str, term: str, lang: str, *, strict: bool = False) -> tuple[int, int] | None:
    """Where a changed form of the term stands in a compound: "Mietverträge" for "Vertrag", "Schulbus" for "Schule"."""
    if not language(lang).forms_compounds or len(term) < 4 or len(word) > 80:
        return None
    stem = term.removesuffix("e")
    if stem != term and len(stem) > 4 and fold(word).startswith(fold(stem)):
        rest = word[len(stem) :]
        if len(rest) > 2 and is_known(rest.lower(), lang) and not is_ending(rest, term, lang):
            return 0, len(stem)
    for start, head in splits(word, 3, _SHORTEST_HEAD):
        if skeleton(head[:3]) == skeleton(term[:3]):
            form = head.capitalize() if term[0].isupper() else head
            if is_form_of(form, term, lang) and holds_term(start, head, "", lang, strict=strict):
                return len(start), len(word)
    return None


def is_seam(left: str, right: str) -> bool:
    return (left[-1].islower() and right[0].isupper()) or left[-1].isdigit() != right[0].isdigit()


def splits(word: str, shortest_start: int, shortest_head: int) -> list[tuple[str, str]]:
    """Each way to cut a word in two. The head, which inflects, is the last part."""
    return [(word[:cut], word[cut:]) for cut in range(shortest_start, len(word) - shortest_head + 1)]


def is_real_form(old: str, new: str, lang: str) -> bool:
    """Whether `new`, which is `old` with another ending, is a known word or a compound with a known head."""
    forms = word_forms(lang)
    if new in forms or not forms:
        return True

    def known(word: str) -> bool:
        return word.lower() in forms or capitalised(word) in forms

    recase = capitalised if old[0].isupper() else str
    return any(
        recase(new[len(start) :]) in forms and recase(head) in forms and (known(start) or known(start[:-1]))
        for start, head in splits(old, 3, _SHORTEST_HEAD + 1)
    )


def compound_frequency(word: str, lang: str, parts: int = 3) -> float:
    """The product of the frequencies of its likeliest parts; 0 if it has none."""
    shares, best = word_frequencies(lang, "best"), 0.0
    for start, head in splits(word, 2, 3):
        is_long = len(start) > 4
        share = max(shares.get(start, 0.0), shares.get(start.removesuffix("s"), 0.0) if is_long else 0)
        if share > (0 if is_long else _COMMON):
            rest = shares.get(head) or (compound_frequency(head, lang, parts - 1) if parts > 2 else 0)
            best = max(best, share * rest)
    return best


@lru_cache(maxsize=4096)
def common_forms(term: str, lang: str) -> tuple[str, ...]:
    """A one-word term's inflected forms, commonest first. An unknown compound inflects like its head."""
    if " " in term:
        return ()
    shares = word_frequencies(lang, "best")
    for start, head in [("", term), *(splits(term, 1, _SHORTEST_HEAD) if term[0].isupper() else ())]:
        head = head.capitalize() if start else head
        forms = {form for stem in language(lang).stems(head) for form in regular_forms(stem, lang)} - {head}
        counts = {form: shares.get(form.casefold(), 0.0) for form in forms if lemma(form, lang) == head}
        # Dictionaries list archaic forms too.
        if used := [form for form, count in counts.items() if count > max(counts.values()) / 10]:
            used.sort(key=lambda form: (-counts[form], form))
            return tuple(term[: len(start) + 1] + form[1:] for form in used)
    return ()
