"""A German order as a label words it: "Fügen Sie Dateien hinzu" becomes "Dateien hinzufügen"."""

import re

from ppnmt_cli.languages.de.clauses import bracket_end, clause_around
from ppnmt_cli.languages.de.forms import word_classes
from ppnmt_cli.languages.de.verbs import whole_infinitive
from ppnmt_cli.languages.tagging import tag
from ppnmt_cli.languages.words import capitalised

_JOINT = re.compile(r",? (?:und|oder) (?=[a-zäöü])|, (?=[a-zäöü]+n Sie\b)")
_GENITIVE = re.compile(r" (?:de[sr]|eine[sr]|von|Ihre[sr]) ")
"""It makes a noun of the infinitive before it: "Löschen des Kontos"."""
_ARTICLE = re.compile(r"^D(?:er|ie|as|en) (?=[A-ZÄÖÜ][\w-]+ [a-zäöüß]+n\W*$)")
"""A label has none before a noun by itself: "Link kopieren"."""
_ADDRESS = re.compile(r"^(?: Sie)?(?: es(?= \w))?(?: sich| dich)?(?: bitte)?\b")


def as_label(order: str) -> str | None:
    order = order.removeprefix("Bitte ")
    for joint in _JOINT.finditer(order):
        first, rest = order[: joint.start()], order[joint.end() :]
        if (one := _infinitive(first)) and (other := as_label(rest)):
            is_moved = other.split()[0] not in rest.split()
            return capitalised(one) + joint[0] + (other[0].lower() + other[1:] if is_moved else other)
    return _ARTICLE.sub("", capitalised(_infinitive(order) or "")) or None


def _infinitive(order: str) -> str | None:
    if not (words := tag(order, "de")):
        return None
    first, clause = words[0], clause_around(words, 0)
    if [word.text for word in words[1:2]] != ["Sie"]:
        last = next((word.text for word in reversed(words) if word.text.isalpha()), "")
        if last.islower() and "verb" in word_classes(last):
            return order
        if "verb" in word_classes(first.text.lower()):
            return None if _GENITIVE.match(order, first.end) else order
        if not first.tag.startswith(("VV(FIN)", "VV(IMP)")) or len(words) == 1:
            return None
    verb, last_word = whole_infinitive(words, 0, clause), words[bracket_end(words, clause)]
    if "verb" not in word_classes(verb):
        return None
    end = len(order[: words[clause.stop - 1].end].rstrip(".…:, "))
    middle = order[first.end : end]
    if verb != whole_infinitive(words[:1], 0, range(1)):
        middle, end = order[first.end : last_word.start], last_word.end
    return f"{_ADDRESS.sub('', middle).strip()} {verb}{order[end:]}".lstrip()
