"""The one rule that scores and accepts a change to a draft, whether a term, a bag, a memory or a repair wants it.

`choose` lets the model word a list of edits. `judge` says whether the result, or a draft that was written anew, may
take the draft's place. On a model that can only write, every score is 0, and the checks decide alone.
"""

import math
from collections.abc import Container, Iterable, Mapping, Sequence
from difflib import SequenceMatcher
from itertools import accumulate, islice, product, takewhile
from typing import NamedTuple

from ppnmt_cli.checks.review import check_sentence
from ppnmt_cli.checks.wording import check_repetition
from ppnmt_cli.edits import Edit, Wording, apply_cheapest
from ppnmt_cli.languages.frequencies import frequency, is_foreign, is_function_word
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.tokens import tokenize
from ppnmt_cli.languages.words import WORD, Token
from ppnmt_cli.models.model import Scores
from ppnmt_cli.pipeline.writer import Draft, Writer
from ppnmt_cli.replacements import replaced
from ppnmt_cli.runtime.tasks import Task, together
from ppnmt_cli.segments import Check, Finding, Range, SentenceResult
from ppnmt_cli.thresholds import EDITS, MEMORY

_MOST_COMBINATIONS = 16
_BY_OWN_WORDS = {Check.LENGTH, Check.OPPOSITE, Check.MODALITY}
"""The findings that a client's own wording may bring. They are reported, and refuse no edit."""


class Change(NamedTuple):
    """A stretch in which two wordings of a sentence differ."""

    old: Range
    new: Range
    price: float = 0.0
    """How much less likely the new words are than the old, in nats. A rare word is dear, and may still be right."""
    harm: float = 0.0
    """How much less likely the unchanged words after them have become."""

    @property
    def is_swap(self) -> bool:
        return self.old[0] < self.old[1] and self.new[0] < self.new[1]


class Verdict(NamedTuple):
    refusal: str = ""
    """Why the draft stays, in words that follow "because it would". Empty if the new wording is accepted."""
    changes: Sequence[Change] = ()
    """Empty where the checks refused it unscored."""

    @property
    def is_accepted(self) -> bool:
        return not self.refusal

    @property
    def harm(self) -> float:
        return max((change.harm for change in self.changes), default=0.0)

    @property
    def cost(self) -> float:
        """In nats, to rank wordings by."""
        return sum(change.price + change.harm for change in self.changes)

    @property
    def is_doubtful(self) -> bool:
        """Accepted, and worth a finding."""
        return self.is_accepted and self.harm > EDITS.doubts


def judge(writer: Writer, old: Draft, new: Draft, worth: float = math.inf, *, anew: bool = False) -> Task[Verdict]:
    """Whether `new` may replace `old`. Each is read under its own source.

    It must pass the checks that `old` passes, leave the other words about as likely, and cost no more than its cause
    is `worth` in nats: a binding cause is worth any price. One that was written `anew` shares too few words for harm
    to show, and must instead translate every word that `old` translates.
    """
    if new.text == old.text or writer.masks_missing(new.text) < writer.masks_missing(old.text):
        return Verdict()
    if refusal := damage(writer, old, new, anew):
        return Verdict(refusal)
    verdict = Verdict("", (yield from weigh(writer, old, new)))
    if anew and (lost := (yield from lost_words(writer, old, new))):
        return verdict._replace(refusal=f"lose “{lost[0]}”")
    if not anew and verdict.harm > EDITS.breaks:
        return verdict._replace(refusal="break the sentence")
    return verdict._replace(refusal="read much worse") if verdict.cost > worth else verdict


def judge_steered(
    writer: Writer, old: Draft, new: Draft, wanted: Container[str], worth: float = math.inf
) -> Task[Verdict]:
    """`judge` for words that a steered search chose. Unlike a client's own, only the `wanted` ones are above doubt."""
    langs = writer.brief.source_lang, writer.brief.target_lang
    before, after = (tokenize(each.text, langs[1]) for each in (old, new))
    given = {word.text.casefold() for word in tokenize(writer.sentence.text)}
    if not is_of_like_length(new, old) or any(check_repetition(old.text, new.text)):
        return Verdict("drop or double words")
    if len(language(langs[1]).pronouns_without_verb(after)) > len(language(langs[1]).pronouns_without_verb(before)):
        return Verdict("leave a pronoun without its verb")
    # A model that may not write its own word copies the source's.
    for word in {word.text for word in after} - {word.text for word in before}:
        is_copy = word.casefold() in given and not frequency(word, langs[1])
        if word.isalpha() and word not in wanted and (is_copy or is_foreign(word, *langs)):
            return Verdict("leave words untranslated")
    return (yield from judge(writer, old, new, worth))


def judge_repair(writer: Writer, old: SentenceResult, new: SentenceResult) -> Task[bool]:
    """Whether a second try may replace a finished result: it has fewer findings, and has not lost a word for that."""
    if not mends(old.findings, new.findings):
        return False
    if not all(writer.can_read(each.source, each.target) for each in (old, new)):
        return True
    return not (yield from lost_words(writer, *(Draft(each.target, each.source, 0.0) for each in (old, new))))


def mends(old: Sequence[Finding], new: Sequence[Finding]) -> bool:
    """The rule for two results that have been through all passes, where the checks outrank any score."""
    before, after = (sum(finding.check is not Check.SPELLING for finding in each) for each in (old, new))
    return after < before


def damage(writer: Writer, old: Draft, new: Draft, anew: bool) -> str:
    """What needs no model to be seen."""
    langs = writer.brief.source_lang, writer.brief.target_lang
    if old.text.startswith(typed := writer.setup.typed.opening) and not new.text.startswith(typed):
        return "change what was typed"
    if old.is_finished and not new.is_finished:
        return "leave the sentence unfinished"
    if writer.masks_missing(new.text) > writer.masks_missing(old.text):
        return "lose a placeholder"
    known = {finding.check for finding in check_sentence(old.source, old.text, *langs)}
    fresh = [finding for finding in check_sentence(new.source, new.text, *langs) if finding.check not in known]
    if fresh and not anew:
        # An edit's own words may be long for a label, or hold a figure: "AGB §5".
        given = " ".join([*(new.text[slice(*change.new)] for change in changes(old.text, new.text)), new.source])
        unexplained = {finding.check for finding in check_sentence(given, new.text, *langs)} - _BY_OWN_WORDS
        fresh = [finding for finding in fresh if finding.check in unexplained or finding.check is Check.NEGATION]
    if fresh:
        return f"fail the {fresh[0].check} check"
    foreign = {word for word in WORD.findall(new.source) if word.islower() and is_foreign(word, *langs)}
    before, after = (sum(word in foreign for word in WORD.findall(each.text)) for each in (old, new))
    return "leave words untranslated" if after - before >= EDITS.copied else ""


def is_of_like_length(new: Draft, old: Draft) -> bool:
    """Another wording of a sentence that is much shorter or longer has dropped or doubled something."""
    length, slack = len(old.text), EDITS.slack
    return EDITS.shorter * (length - slack) <= len(new.text) <= EDITS.longer * (length + slack)


def lost_words(writer: Writer, old: Draft, new: Draft) -> Task[list[str]]:
    """The content words of both sources that `old` translates and `new` does not."""
    before, after = yield from together(writer.align(each.source, each.text) for each in (old, new))
    kept: dict[str, float] = {}
    for span in after.source_words:
        word = new.source[slice(*span)]
        kept[word] = max(kept.get(word, 0.0), after.coverage(span))
    had = ((old.source[slice(*span)], before.coverage(span)) for span in before.source_words)
    return [
        word
        for word, coverage in had
        if coverage >= EDITS.translated
        and kept.get(word, math.inf) < EDITS.lost * coverage
        and not is_function_word(word, writer.brief.source_lang)
    ]


def swallowed(writer: Writer, old: Draft, new: Draft, spans: Iterable[Range]) -> Task[list[Range]]:
    """Those words of the old source that `old` needs and `new` does without, since they went with the replaced word."""
    moved = {}
    for start, end in spans if writer.model.can_score else ():
        copies = (word.span() for word in WORD.finditer(new.source) if word[0] == old.source[start:end])
        if nearest := min(copies, key=lambda span: abs(span[0] - start), default=None):
            moved[nearest] = start, end
    if not moved:
        return []
    gone = [moved[span] for span in (yield from untranslated_by(writer, new, dict.fromkeys(moved, MEMORY.needs_word)))]
    idle = (yield from untranslated_by(writer, old, dict.fromkeys(gone, MEMORY.needs_new_word))) if gone else []
    return [span for span in gone if span not in idle]


def untranslated_by(writer: Writer, draft: Draft, least: Mapping[Range, float]) -> Task[list[Range]]:
    """Those spans of its source without which a draft is hardly less likely, by less than their `least` in nats.

    This is surer than attention, and costs a pass for each span (Vamvas and Sennrich 2022).
    """
    sources = (" ".join(replaced(draft.source, [(*span, "")]).split()) for span in least)
    whole, *others = yield from together(writer.score(source, draft.text) for source in (draft.source, *sources))
    return [span for span, other in zip(least, others, strict=True) if whole.total - other.total < least[span]]


def weigh(writer: Writer, old: Draft, new: Draft) -> Task[list[Change]]:
    """The changes that make `old` into `new`, each with its price and its harm."""
    if not (found := changes(old.text, new.text)):
        return []
    before, after = yield from together(writer.score(each.source, each.text) for each in (old, new))
    following = [*found[1:], Change((len(old.text) + 1,) * 2, (len(new.text) + 1,) * 2)]
    return [
        change._replace(
            price=before.within(*change.old) - after.within(*change.new),
            harm=_within(before, old.text, change.old[1], then.old[0])
            - _within(after, new.text, change.new[1], then.new[0]),
        )
        for change, then in zip(found, following, strict=True)
    ]


def _within(scores: Scores, text: str, start: int, end: int) -> float:
    """A stretch that goes beyond the text takes in its end."""
    return scores.within(start, end) + scores.end * (start <= len(text) < end)


def changes(old: str, new: str) -> list[Change]:
    """The stretches that differ, in whole words."""
    before, after = tokenize(old), tokenize(new)
    matcher = SequenceMatcher(None, [word.text for word in before], [word.text for word in after], autojunk=False)
    stretches: list[tuple[int, int, int, int]] = []
    for kind, first, last, start, end in matcher.get_opcodes():
        if kind == "equal":
            continue
        # After "Assure" the model expects a "z". That is the price of "Assure-toi", and no harm to the hyphen.
        if stretches and [word.text for word in before[stretches[-1][1] : first]] == ["-"]:
            first, _, start, _ = stretches.pop()
        stretches.append((first, last, start, end))
    return [
        Change(_span(before, first, last, len(old)), _span(after, start, end, len(new)))
        for first, last, start, end in stretches
    ]


def changed_words(old: Draft, new: Draft) -> tuple[str, ...]:
    pairs = ((old.text[slice(*each.old)], new.text[slice(*each.new)]) for each in changes(old.text, new.text))
    return tuple(dict.fromkeys(word for pair in pairs for text in pair for word in text.split()))


def _span(words: Sequence[Token], first: int, end: int, length: int) -> Range:
    start = words[first].start if first < len(words) else length
    return start, words[end - 1].end if end > first else start


def with_only(kept: Iterable[Change], old: str, new: str) -> str:
    """`old` with some of the changes that make it `new`, each with the spaces around it."""

    def spaced(text: str, span: Range) -> Range:
        return len(text[: span[0]].rstrip()), len(text) - len(text[span[1] :].lstrip())

    return replaced(old, ((*spaced(old, each.old), new[slice(*spaced(new, each.new))]) for each in kept))


def choose(writer: Writer, source: str, text: str, edits: Iterable[Edit]) -> Task[str]:
    """`text` with the likeliest wording of each edit."""
    return apply_cheapest(text, (yield from pick(writer, source, text, edits)))


def pick(writer: Writer, source: str, text: str, edits: Iterable[Edit]) -> Task[list[Edit]]:
    """Each edit with only its likeliest wording, its cost counted. Of two that overlap, the earlier holds."""
    slots = [_joined(text, group) for group in _by_whole_words(text, _without_overlaps(edits))]
    if all(len(slot.wordings) == 1 for slot in slots):
        return [_trimmed(text, slot) for slot in slots]
    # Scoring is far quicker than searching. Pass n holds wording n of every slot, which hardly sway each other.
    passes = range(min(max(len(slot.wordings) for slot in slots), EDITS.wordings))
    scores = yield from together(_scores(writer, source, text, slots, turn) for turn in passes)
    picks = [max(passes, key=lambda turn: scores[turn][index]) for index in range(len(slots))]
    return [_trimmed(text, _only(slot, index)) for slot, index in zip(slots, picks, strict=True)]


def _trimmed(text: str, edit: Edit) -> Edit:
    """Without the letters at either end that it leaves as they are, so that another edit may have them."""
    old, new = text[edit.start : edit.end], edit.wordings[0].text
    head = _shared_start(old, new)
    tail = _shared_start(old[head:][::-1], new[head:][::-1])
    return Edit.fixed(edit.start + head, edit.end - tail, new[head : len(new) - tail])


def _shared_start(one: str, other: str) -> int:
    return sum(1 for _ in takewhile(bool, map(str.__eq__, one, other)))


def _scores(writer: Writer, source: str, text: str, slots: Sequence[Edit], turn: int) -> Task[list[float]]:
    """For each slot, the log-probability of its wording number `turn` and of the next words, less its cost."""
    worded = [_only(slot, turn if turn < len(slot.wordings) else 0) for slot in slots]
    growth = [0, *accumulate(len(each.wordings[0].text) - (each.end - each.start) for each in worded)]
    limits = [*(slot.start for slot in slots[1:]), len(text)]
    spans = [
        (slot.start + growth[index], min(_look_ahead(text, slot.end), limit) + growth[index + 1])
        for index, (slot, limit) in enumerate(zip(slots, limits, strict=True))
    ]
    last = max(index for index, slot in enumerate(slots) if len(slot.wordings) > max(turn, 1))
    scores = yield from writer.score(source, apply_cheapest(text, worded)[: spans[last][1]].rstrip())
    return [
        scores.within(start, end) - slot.wordings[turn].cost if turn < len(slot.wordings) else -math.inf
        for slot, (start, end) in zip(slots, spans, strict=True)
    ]


def _look_ahead(text: str, end: int) -> int:
    return end + len(" ".join(text[end:].split(" ")[: EDITS.look_ahead + 1]))


def _only(slot: Edit, index: int) -> Edit:
    return slot._replace(wordings=(slot.wordings[index],))


def _without_overlaps(edits: Iterable[Edit]) -> list[Edit]:
    kept: list[Edit] = []
    for each in edits:
        if not any(map(each.overlaps, kept)):
            kept.append(each)
    return sorted(kept, key=lambda each: (each.start, each.end))


def _by_whole_words(text: str, edits: Sequence[Edit]) -> list[list[Edit]]:
    """The model is asked about whole words, so edits that touch one word are asked together."""
    groups: list[list[Edit]] = []
    for each in edits:
        if groups and _whole_words(text, [each])[0] < _whole_words(text, groups[-1])[1]:
            groups[-1].append(each)
        else:
            groups.append([each])
    return groups


def _whole_words(text: str, group: Sequence[Edit]) -> Range:
    return text.rfind(" ", 0, group[0].start) + 1, (text + " ").find(" ", group[-1].end)


def _joined(text: str, group: Sequence[Edit]) -> Edit:
    start, end = _whole_words(text, group)
    wordings = []
    for own in islice(product(*(each.wordings for each in group)), _MOST_COMBINATIONS):
        picked = [each._replace(wordings=(wording,)) for each, wording in zip(group, own, strict=True)]
        wordings.append(Wording(apply_cheapest(text[:end], picked)[start:], sum(each.cost for each in own)))
    return Edit.of(start, end, wordings)


def choose_by_search(writer: Writer, source: str, text: str, edits: Sequence[Edit]) -> Task[str]:
    """`choose` for edits that sway each other, or have many wordings. Each must reach from space to space."""
    slots: list[Sequence[Wording]] = []
    done = 0
    for edit in edits:
        slots += [[Wording(text[done : edit.start].strip())], edit.wordings]
        done = edit.end
    slots = [slot for slot in (*slots, [Wording(text[done:].strip())]) if len(slot) > 1 or slot[0].text]
    shown = [[Wording(each.judged_as or each.text, each.cost) for each in slot] for slot in slots]
    picks = yield from writer.choose(source, shown)
    return " ".join(filter(None, (slot[pick].text for slot, pick in zip(slots, picks, strict=True))))
