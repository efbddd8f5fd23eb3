"""A German order as a label words it: "Fügen Sie Dateien hinzu" becomes "Dateien hinzufügen"."""

import re

from ppnmt_cli.languages.conjugation import verb_table
from ppnmt_cli.languages.de.clauses import bracket_end, clause_around
from ppnmt_cli.languages.de.verbs import whole_infinitive
from ppnmt_cli.languages.tagging import tag
from ppnmt_cli.languages.words import capitalised

_NEXT_ORDER = re.compile(r"(,? (?:und|oder) |, )(?=[a-zäöü]+n Sie\b)")
_ADDRESS = re.compile(r"(?: Sie)?(?: es(?= \w))?(?: sich| dich)?(?: bitte)?\b")


def as_label(order: str) -> str | None:
    parts = _NEXT_ORDER.split(order.removeprefix("Bitte "))
    orders = [_infinitive(capitalised(part)) for part in parts[::2]]
    if None in orders:
        return None
    parts[::2] = filter(None, orders)
    return capitalised("".join(parts))


def _infinitive(order: str) -> str | None:
    words = tag(order, "de")
    if not words:
        return None
    first, clause = words[0], clause_around(words, 0)
    is_polite = order[first.end :].startswith(" Sie ") or [word.text for word in words[1:2]] == ["Sie"]
    if not is_polite:
        last = next((word for word in reversed(words) if word.text.isalpha()), first)
        if verb_table(first.text.lower(), "de") or (last.text.islower() and verb_table(last.text, "de")):
            return order
        if not first.tag.startswith(("VV(FIN)", "VV(IMP)")):
            return None
    verb = whole_infinitive(words, 0, clause)
    if not verb_table(verb, "de"):
        return None
    last = words[bracket_end(words, clause)]
    has_particle = (
        last is not first and last.text.islower() and verb == last.text + whole_infinitive(words[:1], 0, range(1))
    )
    end = (
        last.end
        if has_particle
        else next(word.end for word in reversed(words[: clause.stop]) if word.text[0] not in ".…:,")
    )
    middle = order[first.end : last.start if has_particle else end]
    return f"{_ADDRESS.sub('', middle, count=1).strip()} {verb}{order[end:]}".lstrip()
