"""Whether a translation says the opposite of its source, or turns "must" into "may"."""

from collections.abc import Iterator

from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.negators import negators
from ppnmt_cli.languages.opposites import poles
from ppnmt_cli.segments import Check, Finding

_REACH = 50
"""How many characters from its expected place a word's opposite may stand."""
# For what a text says: the name of its plain words, and of all others that may say so.
_DUTY, _LEAVE = ("must", "implied_must"), ("may", "implied_may")
_BAN, _EXEMPTION = ("must_not", "implied_must_not"), ("need_not", "implied_need_not")
_MODALS = "must", "may", "must_not", "need_not"


def check_opposites(source: str, target: str, source_lang: str, target_lang: str) -> Iterator[Finding]:
    """Each side must name one pole alone. With one more negator, "not safe" may well be "gefährlich"."""
    if not (before := poles(source, source_lang)):
        return
    after = poles(target, target_lang)
    for (key, side), word in before.items():
        if not (new := after.get((key, not side))) or (key, not side) in before or (key, side) in after:
            continue
        # The new word may answer to another one, as "höher" does to "higher" where the source has "lower" too.
        is_explained = any(after.get(pole) == new for pole in before)
        is_near = abs(source.find(word.split()[0]) - target.find(new.split()[0]) * len(source) / len(target)) <= _REACH
        if (
            is_near
            and not is_explained
            and _plain_negators(source, source_lang) == _plain_negators(target, target_lang)
        ):
            yield Finding(Check.OPPOSITE, f"“{word}” has become its opposite, “{new}”")
            return


def _plain_negators(text: str, lang: str) -> int:
    return sum(negator.is_plain for negator in negators(text, lang) or ())


def check_modality(source: str, target: str, source_lang: str, target_lang: str) -> Iterator[Finding]:
    """Under a negation or an "only", languages share the work out differently: "must not" is "darf nicht"."""
    if not _find(source, source_lang, *_MODALS) or not _find(target, target_lang, *_MODALS):
        return
    sides = (source, source_lang), (target, target_lang)
    is_limited = any(_plain_negators(*side) or _find(*side, "only") for side in sides)
    one, other = (_BAN, _EXEMPTION) if is_limited else (_DUTY, _LEAVE)
    for said, unsaid in (one, other), (other, one):
        old, new = _find(source, source_lang, said[0]), _find(target, target_lang, unsaid[0])
        if old and new and not _find(source, source_lang, *unsaid) and not _find(target, target_lang, *said):
            yield Finding(Check.MODALITY, f"“{old}” has become “{new}”")


def _find(text: str, lang: str, *names: str) -> str:
    found = language(lang).pattern(rf"(?i)\b(?:{'|'.join(f'(?&{name})' for name in names)})\b").search(text)
    return found[0] if found else ""
