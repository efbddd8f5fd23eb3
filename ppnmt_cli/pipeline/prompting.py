"""What only a language model needs: a brief for each sentence, and to be asked again with its fault named."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from ppnmt_cli.checks.chatter import check_chatter
from ppnmt_cli.checks.review import Reviewer
from ppnmt_cli.checks.term_use import term_uses, with_figures
from ppnmt_cli.glossary.matches import TermMatch
from ppnmt_cli.languages.codes import full_language_name
from ppnmt_cli.pipeline.writer import Draft, Writer
from ppnmt_cli.runtime.tasks import Task
from ppnmt_cli.segments import Cause, Check, Finding, Pair

_RETRIES = 2
_LONGEST_NOTE = 500

_NO_TRANSLATION, _DAMAGE, _WISH = range(3)
_ORDERS = {
    **dict.fromkeys((Check.NUMBER, Check.UNIT), "Keep every number and unit."),
    Check.NEGATION: "Say no exactly where the text does.",
    **dict.fromkeys((Check.OPPOSITE, Check.MODALITY), "Keep the exact meaning of every word."),
}
_COMPLETE = "Translate all of the text, once, and add nothing."


class _Fault(NamedTuple):
    gravity: int
    """Lower is worse."""
    order: str


def briefed(writer: Writer, matches: Sequence[TermMatch]) -> Writer:
    """The writer with what is particular to its sentence in its brief."""
    if not writer.model.is_prompted:
        return writer
    sentence, segment = writer.sentence, writer.sentence.segment
    is_telling = segment.is_software and any(map(str.isalpha, segment.context)) and segment.context != sentence.source
    brief = replace(
        writer.brief,
        terms=tuple(
            dict.fromkeys(
                Pair(match.source, match.targets[0]) for match in matches if match.targets and not match.withheld
            )
        ),
        key=segment.context if is_telling else "",
        note=segment.note[:_LONGEST_NOTE],
        # Each sentence has its share of the segment's limit.
        max_length=segment.max_length * len(sentence.original) // max(len(segment.text), 1),
    )
    return replace(writer, brief=brief)


def chatter(writer: Writer, text: str, taught: Sequence[str] = ()) -> list[Finding]:
    """`taught` are the memory's targets."""
    if not writer.model.is_prompted:
        return []
    brief, source = writer.brief, writer.sentence.text
    units = (Pair(unit.source, unit.target) for unit in (writer.examples(source) if writer.examples else ()))
    shown = *brief.context, *brief.style_examples, *units
    return check_chatter(source, text, brief.source_lang, brief.target_lang, shown, (*writer.known_words, *taught))


@dataclass(frozen=True)
class Prompter:
    """Holds a language model's first draft to its brief. A model that conjugates by itself does better than an edit."""

    writer: Writer
    reviewer: Reviewer
    matches: Sequence[TermMatch]

    def ask_again(self, draft: Draft) -> Task[Draft]:
        if not self.writer.model.is_prompted:
            return draft
        writer, orders = self.writer, dict[str, None]()
        latest = draft
        for _ in range(_RETRIES):
            if not (faults := [fault for fault in self._faults(latest) if fault.order not in orders]):
                break
            orders |= dict.fromkeys(fault.order for fault in faults)
            if any(fault.gravity == _NO_TRANSLATION for fault in faults):
                writer = _without_examples(writer)
            latest = yield from self._write(replace(writer, brief=replace(writer.brief, faults=tuple(orders))), draft)
            draft = min(draft, latest, key=self._rank)
            if not any(self._rank(draft)):
                break
        return draft

    def causes(self, draft: Draft) -> list[Cause]:
        """The terms and the bags' words that the prompt alone has brought in."""
        if not self.writer.model.is_prompted:
            return []
        bags, uses = self.reviewer.bags, term_uses(self.reviewer.glossary, self.matches, draft.text)
        causes = [Cause("term", f"{use.source} → {use.target}", (use.found,)) for use in uses if use.found]
        for each in bags.all if self.writer.brief.register or self.writer.brief.instructions else ():
            hits = (hit for _, hit in bags.hits([each], self.writer.sentence.text, draft.text) if hit.weight > 0)
            if words := tuple(draft.text[hit.start : hit.end] for hit in hits):
                causes.append(Cause("bag", each.bag.name, words))
        return causes

    def _write(self, writer: Writer, old: Draft) -> Task[Draft]:
        return next(iter((yield from writer.write(old.source))), old)

    def _rank(self, draft: Draft) -> list[int]:
        gravities = [fault.gravity for fault in self._faults(draft)]
        return [gravities.count(gravity) for gravity in (_NO_TRANSLATION, _DAMAGE, _WISH)]

    def _faults(self, draft: Draft) -> Iterator[_Fault]:
        writer, text = self.writer, draft.text
        source = with_figures(writer.sentence.text, self.matches, text)
        checks = dict.fromkeys(each.check for each in (*chatter(writer, text), *self.reviewer.compare(source, text)))
        for check in checks:
            if check in (Check.CHATTER, Check.UNTRANSLATED):
                name = full_language_name(writer.brief.target_lang)
                yield _Fault(_NO_TRANSLATION, f"Write only the text's {name} translation, and do not reply to it.")
            else:
                yield _Fault(_DAMAGE if text else _NO_TRANSLATION, _ORDERS.get(check, _COMPLETE))
        if not draft.is_finished:
            yield _Fault(_DAMAGE, _COMPLETE)
        if 0 < writer.brief.max_length < len(writer.sentence.segment.display(writer.sentence.restore(text).text)):
            yield _Fault(_WISH, "Be brief: an earlier translation was too long.")
        if not writer.model.can_steer:
            yield from self._unsteered(text)

    def _unsteered(self, text: str) -> Iterator[_Fault]:
        """What a search would have enforced."""
        sentence, glossary = self.writer.sentence, self.reviewer.glossary
        if self.writer.masks_missing(text):
            yield _Fault(_DAMAGE, f"Copy these exactly as they are: {' '.join(sentence.required)}")
        for use in term_uses(glossary, self.matches, text):
            if not use.found:
                yield _Fault(_WISH, f'Translate "{use.source}" as "{use.target}".')
        unwanted = (text[hit.start : hit.end] for _, hit in self.reviewer.bags.unwanted(sentence.text, text))
        for words in dict.fromkeys((*glossary.forbidden_in(text, self.matches), *unwanted)):
            yield _Fault(_WISH, f'Do not write "{words}".')


def _without_examples(writer: Writer) -> Writer:
    """With no other sentence in its prompt that the model could mistake for its own."""
    return replace(writer, brief=replace(writer.brief, context=()), examples=None)
