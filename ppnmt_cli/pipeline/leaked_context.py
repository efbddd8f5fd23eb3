"""Whether a language model translated its context, the sentences before or a note, instead of or with its sentence.

No check of a single pair can tell. The answer is compared with translations of the context. Those that the run has
made anyway clear most answers. For the rest, the sentence and its context are each translated alone.
"""

from collections.abc import Iterator
from dataclasses import replace
from statistics import fmean

from ppnmt_cli.checks.coverage import excess_length, is_clearly_odd, recall
from ppnmt_cli.checks.wording import weighted_length
from ppnmt_cli.formats.inline import plain_text
from ppnmt_cli.languages.words import WORD, skeleton
from ppnmt_cli.models.model import Brief
from ppnmt_cli.pipeline.prompting import chatter
from ppnmt_cli.pipeline.writer import Writer
from ppnmt_cli.protect.sentences import split_sentences
from ppnmt_cli.runtime.tasks import Task, together
from ppnmt_cli.segments import Pair
from ppnmt_cli.thresholds import CONTEXT

_REMEMBERED_ANSWERS = 2000
_ROOT = 4
"""The letters at its start that a word shares with its cognates."""
_PHRASE = 3
"""A text of so few words may be translated altogether differently in its context."""


class LeakDetector:
    def __init__(self) -> None:
        self._sound: dict[str, str] = {}
        """The latest answers that are known to translate their own sentence, by that sentence."""

    def leaks(self, writer: Writer, text: str) -> Task[bool]:
        if not (writer.model.is_prompted and text) or any(writer.setup.typed):
            return False
        is_in_doubt = _shown(writer.brief) and not (yield from self._is_cleared(writer, text))
        if is_in_doubt and (yield from _is_more_like_context(writer, text)):
            return True
        if not chatter(writer, text):
            self._sound[plain_text(writer.sentence.segment.parts(writer.sentence.original))] = text
        if len(self._sound) > _REMEMBERED_ANSWERS:
            del self._sound[next(iter(self._sound))]
        return False

    def _is_cleared(self, writer: Writer, text: str) -> Task[bool]:
        """By what costs no second translation."""
        source, shown = writer.sentence.text, _shown(writer.brief)
        known = [Pair(before, target or self._sound.get(before, "")) for before, target in shown]
        if any(pair.target and _repeats(pair, source, text) for pair in known):
            return False
        if all(pair.target for pair in known):
            return not _borrows(source, text, writer.brief)
        if _is_misshapen(source, text, writer.brief) or _borrows(source, text, writer.brief):
            return False
        if _fits_only_its_source(source, text, writer.brief):
            return True
        if not writer.can_read(source, text):
            return False
        return fmean((yield from writer.align(source, text)).looks((0, len(source)))) > CONTEXT.looked_at


def _shown(brief: Brief) -> list[Pair]:
    return [*brief.context, *[Pair(brief.note, "")] * bool(brief.note)]


def _repeats(before: Pair, source: str, text: str) -> bool:
    allowed = min(recall(before.source, source) + CONTEXT.by_chance, CONTEXT.most_shared)
    return recall(before.target, text) > max(allowed, CONTEXT.same_sentence)


def _borrows(source: str, text: str, brief: Brief) -> bool:
    """Whether it has a name, a number or a cognate that only the context explains."""
    return bool(set(_roots(text)) & _roots_of_context(brief) - set(_roots(source)))


def _is_misshapen(source: str, text: str, brief: Brief) -> bool:
    langs = brief.source_lang, brief.target_lang
    has_more_sentences = len([*split_sentences(text, langs[1])]) > len([*split_sentences(source, langs[0])])
    return has_more_sentences or is_clearly_odd(excess_length(source, text, *langs))


def _fits_only_its_source(source: str, text: str, brief: Brief) -> bool:
    """By its length, or by a name, a number or a cognate. A term that the prompt names may turn up in any answer."""
    excesses = (excess_length(pair.source, text, brief.source_lang, brief.target_lang) for pair in _shown(brief))
    own = set(_roots(source)).difference(_roots_of_context(brief), *(_roots(term.target) for term in brief.terms))
    return all(abs(excess) > CONTEXT.never_so_odd for excess in excesses) or not own.isdisjoint(_roots(text))


def _is_more_like_context(writer: Writer, text: str) -> Task[bool]:
    source = writer.sentence.text
    if (own := (yield from _alone(writer, source))) == text:
        return False
    others = yield from together(_alone(writer, pair.source) for pair in _shown(writer.brief))
    least = CONTEXT.same_sentence if len(WORD.findall(source)) > _PHRASE else 0.0
    likeness, growth = _likeness(own, text), weighted_length(text) - weighted_length(own)
    return likeness < least or any(
        _likeness(other, text) > likeness
        or (2 * growth > weighted_length(other) and recall(other, text) - recall(other, own) > CONTEXT.taken_in)
        for other in others
    )


def _alone(writer: Writer, source: str) -> Task[str]:
    """The request is the same whichever sentence makes it, so it is answered once."""
    plain = replace(writer, brief=replace(writer.setup.brief, context=()), examples=None, steering=())
    return "".join(draft.text for draft in (yield from plain.write(source))[:1])


def _likeness(one: str, other: str) -> float:
    return (recall(one, other) + recall(other, one)) / 2


def _roots_of_context(brief: Brief) -> set[str]:
    return {root for pair in _shown(brief) for root in _roots(pair.source)}


def _roots(text: str) -> Iterator[str]:
    return (word[:_ROOT] for word in WORD.findall(skeleton(text)) if len(word) >= _ROOT or word.isdigit())
