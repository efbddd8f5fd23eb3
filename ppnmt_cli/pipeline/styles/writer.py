"""Writing under styles: as usual until a style objects to a draft, and from then on under its perturbation."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any

from ppnmt_cli.languages.clauses import clause_at
from ppnmt_cli.models.model import Banned, Revised, Steering, Style
from ppnmt_cli.pipeline.edits import changed_words, changes, judge
from ppnmt_cli.pipeline.styles.objections import LearnedStyle, Objection, objections
from ppnmt_cli.pipeline.styles.proofreading import Proofreader
from ppnmt_cli.pipeline.thresholds import THRESHOLDS
from ppnmt_cli.pipeline.writer import Draft, Writer
from ppnmt_cli.runtime.tasks import Task
from ppnmt_cli.segments import Cause, Check, Finding
from ppnmt_cli.styles.replacements import invents_words, vanished


def styled(writer: Writer, styles: Sequence[LearnedStyle]) -> Writer:
    return StyledWriter(**_fields(writer), styles=styles) if styles else writer


def _fields(writer: Writer) -> dict[str, Any]:
    return {each.name: getattr(writer, each.name) for each in fields(Writer)}


@dataclass(frozen=True)
class StyledWriter(Writer):
    """Every pass writes through its sentence's writer, so terms, memories, bags and repairs all keep the styles."""

    styles: Sequence[LearnedStyle] = ()
    in_force: dict[Style, Cause] = field(default_factory=dict)
    """The styles that have changed this sentence. Copies of the writer share them."""

    def write(self, source: str, *steering: Steering, **options: Any) -> Task[list[Draft]]:
        drafts = yield from self._under().write(source, *steering, **options)
        earlier = {style.key for style in self.in_force}
        for style in self.styles if drafts else ():
            reader = self._proofreader(style, options.get("opening", ""))
            if style.style.key in earlier:
                drafts = [(yield from reader.written_anew(drafts[0])), *map(_unread, drafts[1:])]
            drafts = (yield from self._restyle(reader, drafts[0], steering, options)) or drafts
        return [replace(draft, causes=tuple(self.in_force.values())) for draft in drafts]

    def _under(self, new: Style | None = None) -> Writer:
        """A plain writer, under the styles that are in force and a `new` one."""
        styles = {style.key: style for style in (*self.in_force, new) if style}
        return replace(Writer(**_fields(self)), brief=replace(self.brief, styles=tuple(styles.values())))

    def _proofreader(self, style: LearnedStyle, opening: str) -> Proofreader:
        """An opening that was given or typed stays as it is."""
        settled = max(len(opening), len(self.setup.typed.opening))
        return Proofreader(self, self._under(style.style), style, settled)

    def _objections(self, reader: Proofreader, draft: Draft) -> Task[list[Objection]]:
        found = yield from objections(self, reader.style.style, draft.source, draft.text)
        return [each for each in found if each.span[1] > reader.settled]

    def _restyle(
        self, reader: Proofreader, old: Draft, steering: Sequence[Steering], options: dict[str, Any]
    ) -> Task[list[Draft]]:
        """The drafts under the style, best first. None if it has no objection, or no sound wording that it prefers."""
        style, best, drafts = reader.style, old, list[Draft]()
        found = at_first = yield from self._objections(reader, old)
        is_gentle = style.style.weight < 1  # Then only what the perturbation itself turns is taken.
        for boost, count, cost in THRESHOLDS.style_tries[: 1 if is_gentle else None]:
            if not _excess(style, found):
                break
            writer = self._under(replace(style.style, weight=boost * style.style.weight))
            held = self._held_to(style, best, found, cost, options)
            held["count"] = max(count, options.get("count", 1))
            if count > 1 and not options.get("banned", Banned()).words:
                held["banned"] = _ban(style, best, found)
            written = yield from writer.write(old.source, *steering, **options | held)
            suspect, before = _suspect(style, found), best
            for place, new in enumerate(written[: 1 if is_gentle else count + 1]):
                new = reader.with_own_words(old, new)
                if _excess(style, found) and _changes_any(before, new, suspect) and self._keeps_words(style, old, new):
                    left = yield from self._objections(reader, new)
                    if _mends(style, found, left) and (yield from self._is_sound(old, new)):
                        best, found, drafts = new, left, written[place:]
        if drafts:
            best = yield from reader.revised(old, at_first, replace(best, findings=old.findings))
            drafts = [best, *map(_unread, drafts[1:])]
            earlier = self.in_force[style.style].words if style.style in self.in_force else ()
            self.in_force[style.style] = Cause("style", style.name, (*earlier, *changed_words(old, best)))
        return drafts

    def _keeps_words(self, style: LearnedStyle, old: Draft, new: Draft) -> bool:
        """A perturbation also favours the verbs of its examples, and would turn "Sie verstehen" into "du weißt"."""
        lang = self.brief.target_lang
        exchanged = vanished(old.text, new.text, lang) | vanished(new.text, old.text, lang)
        return exchanged <= style.replaceable and not invents_words(old.text, new.text, lang)

    def _is_sound(self, old: Draft, new: Draft) -> Task[bool]:
        """Most words stay, so the model without the style can say whether they still fit."""
        verdict = yield from judge(self, old, new, anew=True)
        return verdict.is_accepted and not verdict.is_doubtful

    def _held_to(
        self, style: LearnedStyle, draft: Draft, found: Sequence[Objection], cost: float, options: dict[str, Any]
    ) -> dict[str, Any]:
        """The options of a search that keeps what the style does not object to. It begins at the first such clause."""
        spans = [each.span for each in _suspect(style, found)]
        loose = tuple(span for span in spans if draft.text[slice(*span)].lower() in style.irregular)
        inflected = tuple(span for span in spans if span not in loose)
        held: dict[str, Any] = {"revised": Revised(draft.text, loose, inflected, cost)}
        if options.get("count", 1) == 1 and not options.get("required"):
            start = clause_at(draft.text, *spans[0], self.brief.target_lang)[0]
            held["opening"] = max(options.get("opening", ""), draft.text[:start], key=len)
        return held


def _unread(draft: Draft) -> Draft:
    """Runners-up are seldom taken, and are not worth proofreading."""
    return replace(draft, findings=(Finding(Check.AGREEMENT, "check the endings of the words that the style changed"),))


def _excess(style: LearnedStyle, found: Sequence[Objection]) -> float:
    return sum(max(each.odds - style.acts_from, 0.0) for each in found)


def _mends(style: LearnedStyle, old: Sequence[Objection], new: Sequence[Objection]) -> bool:
    """Whether an objection is gone. Any new wording moves all of them a little."""
    before, after = (sum(each.odds > style.acts_from for each in own) for own in (old, new))
    return after < before and _excess(style, new) < _excess(style, old)


def _suspect(style: LearnedStyle, found: Sequence[Objection]) -> list[Objection]:
    return [each for each in found if each.odds > style.acts_from - THRESHOLDS.suspicion]


def _ban(style: LearnedStyle, draft: Draft, found: Sequence[Objection]) -> Banned:
    """The replaceable words that the style objects to wherever they stand."""
    words = [(draft.text[slice(*each.span)], each.odds > style.acts_from) for each in found]
    wanted = {word for word, is_unwanted in words if not is_unwanted}
    return Banned(tuple(sorted({word for word, _ in words if word.lower() in style.replaceable} - wanted)))


def _changes_any(old: Draft, new: Draft, words: Sequence[Objection]) -> bool:
    stretches = [change.old for change in changes(old.text, new.text)]
    return any(start <= word.span[1] and word.span[0] <= end for start, end in stretches for word in words)
