"""Inflected forms of a term, for the model to choose from."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import product

from ppnmt_cli.languages.compounds import common_forms
from ppnmt_cli.languages.facts import language
from ppnmt_cli.languages.inflection import regular_forms
from ppnmt_cli.languages.words import skeleton
from ppnmt_cli.pipeline.choice import choose
from ppnmt_cli.pipeline.writer import Draft, Writer
from ppnmt_cli.rules.revision import Variant
from ppnmt_cli.runtime.tasks import Task
from ppnmt_cli.terms.verify import Found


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
        if language(lang).capitalises_nouns and found.text[0].isupper():
            if not before and (left := re.search(r"(?<=\w )[A-ZÄÖÜ]\w{3,} $", text[done:start])):
                start, lefts = start - len(left[0]), [left[0], left[0][:-1] + "-"]
            if not after and (right := re.match(r" [A-ZÄÖÜ]\S+", text[end:])):
                end, rights = end + len(right[0]), [right[0], "-" + right[0][1:]]
        forms = [found.text, *(language(lang).adjective_forms(found.text) or common_forms(found.text, lang))]
        slots += [[text[done:start].strip()], ["".join(parts) for parts in product(lefts, forms, rights)]]
        done = end
    variants = [[Variant(each, each) for each in slot] for slot in [*slots, [text[done:].strip()]] if slot[0]]
    return replace(draft, text=(yield from choose(writer, writer.sentence.text, variants)))
