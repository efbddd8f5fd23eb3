"""A memory's units as the model must see them: masked as a new sentence is, and set against that sentence."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ppnmt_cli.formats.inline import Part, is_mark
from ppnmt_cli.languages.words import WORD_OR_SIGN, fold
from ppnmt_cli.memory.likeness import stems_of, word_likeness
from ppnmt_cli.memory.numbering import without_marker
from ppnmt_cli.memory.stored_units import Entry
from ppnmt_cli.models.model import Example
from ppnmt_cli.pipeline.writer import Setup
from ppnmt_cli.protect.masked_text import mask_items
from ppnmt_cli.protect.placeholders import AS_WORD
from ppnmt_cli.segments import Range, Segment

_NUMBER = re.compile(r"\d+")


@dataclass(frozen=True)
class PastUnit:
    entry: Entry
    source: str
    target: str
    """Both with their masks."""

    def holds(self, word: str) -> bool:
        """Whether its source has a word in some form."""
        return set(stems_of(self.source)).issuperset(stems_of(word))


def past_unit(entry: Entry, setup: Setup, like: Segment) -> PastUnit | None:
    """None for a unit that is too long for the model, or has no words for it. It is masked as `like` would be."""
    segment, model = Segment.build(entry.unit.source), setup.model
    segment = replace(segment, is_software=like.is_software, flags=like.flags)
    prepared = setup.preparer.prepare(segment)
    sentences = prepared.sentences
    source = " ".join(sentence.text for sentence in sentences)
    masks = [(segment.display(mask.original), mask.name) for sentence in sentences for mask in sentence.masks]
    words = _without_markup(entry.unit.target)
    target = _masked(without_marker(words) if prepared.lead.strip() else words, masks)
    is_short = model.vocabulary.count_tokens(source) < model.vocabulary.max_source_tokens
    return PastUnit(entry, source, target) if is_short and model.fits(source, target) else None


def example(unit: PastUnit, source: str, precedence: int) -> Example:
    """`source` is the new sentence."""
    likeness = round(word_likeness(unit.source, source), 3)
    return Example(unit.source, unit.target, likeness, precedence, tuple(_stale_spans(unit, source)))


def _stale_spans(unit: PastUnit, source: str) -> list[Range]:
    """The numbers, masks and names of the unit's target for which `source` gives no ground."""
    present = {fold(word) for word in WORD_OR_SIGN.findall(source)}
    digits = {number.lstrip("0") for number in _NUMBER.findall(source)}
    names = {word for word in WORD_OR_SIGN.findall(unit.entry.source) if word[0].isupper() and len(word) > 1}

    def is_stale(word: str) -> bool:
        if fold(word) in present:
            return False
        if word.isdigit():
            return word.lstrip("0") not in digits
        return word in names or any(map(str.isdigit, word))

    return [word.span() for word in WORD_OR_SIGN.finditer(unit.target) if is_stale(word[0])]


def _without_markup(parts: Sequence[Part]) -> str:
    """The words, with the placeholders that stand for words."""
    kept = (part if isinstance(part, str) or part.kind != "standalone" or not is_mark(part) else " " for part in parts)
    segment = Segment.build(kept)
    outlined = mask_items(segment.text, segment)
    pieces = list(outlined.text)
    for at, item in outlined.items.items():
        pieces[at] = segment.display(item) if pieces[at] == AS_WORD else ""
    return " ".join("".join(pieces).split())


def _masked(target: str, masks: Sequence[tuple[str, str]]) -> str:
    """Each mask takes the first free place where its original stands, also with a number as in %2$s."""
    for index, (original, name) in sorted(enumerate(masks), key=lambda each: -len(each[1][0])):
        forms = [re.escape(original)]
        if original.startswith("%"):
            forms.insert(0, re.escape(f"%{index + 1}${original[1:]}"))
        if found := next(filter(None, (re.search(form, target) for form in forms)), None):
            before, after = target[: found.start()], target[found.end() :]
            target = f"{before}{' ' * before[-1:].isalnum()}{name}{' ' * after[:1].isalnum()}{after}"
    return target
