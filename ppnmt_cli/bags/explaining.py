"""What each line of a bag does to one translation, in words."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal, NamedTuple

from ppnmt_cli.bags.conditions import Line, holds
from ppnmt_cli.bags.matching import Matches, Rewording, match_bag
from ppnmt_cli.bags.patterns import Matcher, Rule
from ppnmt_cli.bags.revision import edits_of
from ppnmt_cli.bags.syntax import Bag
from ppnmt_cli.edits import Edit


class Step(NamedTuple):
    line: Line
    kind: Literal["fires", "keeps", "wanted", "unwanted", "refused"]
    detail: str
    edit: Edit | None = None
    """What a line that fires offers."""


def explain(bag: Bag, source: str, draft: str, lang: str) -> list[Step]:
    """A line whose words are not in the draft has no step."""
    matches = match_bag(bag, source, draft, lang)
    steps = [
        _offered(rule, draft, matches, choice) for rule, choice in zip(matches.offered_by, matches.choices, strict=True)
    ]
    for rule in dict.fromkeys(matches.spared.values()):
        kept = " ".join(matches.words[at].text for at, by in sorted(matches.spared.items()) if by is rule)
        steps.append(Step(rule.line, "keeps", f"“{kept}”"))
    for entry in bag.entries:
        for hit in match_bag(replace(bag, entries=(entry,)), source, draft, lang, use_pairs=False).hits:
            steps.append(
                Step(entry.rule.line, "wanted" if hit.weight > 0 else "unwanted", f"“{draft[hit.start : hit.end]}”")
            )
    acted = {step.line for step in steps}
    for rule, place, by in matches.refusals:
        if rule.line not in acted:
            deed = "changes" if by.options else "keeps"
            steps.append(Step(rule.line, "refused", f"{by.line.place} {deed} “{matches.words[place].text}” first"))
    return list(dict.fromkeys([*steps, *_unmet(bag, source, matches, lang)]))


def _offered(rule: Rule, draft: str, matches: Matches, choice: list[Rewording]) -> Step:
    (edit,) = edits_of(draft, matches.words, [choice])
    old, offered = draft[edit.start : edit.end], [wording.text for wording in edit.wordings]
    return Step(rule.line, "fires", f"“{old}” → " + " or ".join(f"“{text}”" for text in offered), edit)


def _unmet(bag: Bag, source: str, matches: Matches, lang: str) -> Iterator[Step]:
    """Lines that match the draft, but for their condition or for a capital letter."""
    matcher = Matcher(matches.words, lang, bag.ignore_case, source, bag.source_lang)
    any_case = Matcher(
        [word._replace(text=word.text.swapcase()[0] + word.text[1:]) for word in matches.words],
        lang,
        False,
        source,
        bag.source_lang,
    )
    for rule in (*(rule for rule in bag.rules if rule.options), *(entry.rule for entry in bag.entries)):
        if rule.condition and not holds(rule.condition, source) and _occurs(rule, matcher):
            verdict = "lacks what {} asks for" if rule.condition.present else "has what {} rules out"
            yield Step(rule.line, "refused", "the source " + verdict.format(rule.condition.line.place))
        elif rule.is_plain and not _occurs(rule, matcher) and _occurs(rule, any_case):
            yield Step(rule.line, "refused", "the draft has the word with another first letter, and capitals count")


def _occurs(rule: Rule, matcher: Matcher) -> bool:
    return matcher.may_match(rule) and any(any(matcher.of(rule, place)) for place in range(len(matcher.words)))
