"""Trying one bag on one sentence."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import regex

from ppnmt_cli.bags.completion import completed
from ppnmt_cli.bags.explaining import Step, explain
from ppnmt_cli.bags.syntax import Bag, read_bag
from ppnmt_cli.bags.word_counts import guess_language
from ppnmt_cli.errors import UserError
from ppnmt_cli.languages.codes import DEFAULT_SOURCE
from ppnmt_cli.languages.frequencies import word_frequencies
from ppnmt_cli.languages.tokens import tokenize
from ppnmt_cli.models.model import Listener, Model, Request, Written
from ppnmt_cli.pipeline.edits import changes
from ppnmt_cli.profiles import load_profile
from ppnmt_cli.profiles.catalogue import catalogue
from ppnmt_cli.segments import Check, SentenceResult
from ppnmt_cli.settings import BagRef, Profile
from ppnmt_cli.workbench.bench import Workbench

_NO_SOURCE = "Xyz"
"""A run needs some source. No condition looks for this one."""


@dataclass(frozen=True)
class Trial:
    source: str
    draft: str
    steps: list[Step]
    result: SentenceResult | None = None
    """What a run makes of the offers."""


class _GivenDraft(Model):
    """Stands for a model that wrote this draft. It cannot choose, so a pair's first wording is taken."""

    name = identity = "the given draft"

    def __init__(self, draft: str) -> None:
        self._draft = draft

    def answer(self, requests: Sequence[Request], listener: Listener) -> None:
        for request in requests:
            listener.answered(request, [Written(self._draft)])


def profile_around(path: Path, source: str | None, target: str | None) -> Profile:
    """A profile of this bag alone. It has the languages and models of the profile of the same name, if that uses it."""
    if path.stem in catalogue("profiles"):
        named = load_profile(path.stem, source="und", target="und")
        if any(path.samefile(each.path) for each in named.bags) and "und" not in (named.source, named.target):
            source, target = source or named.source, target or named.target
            models = named.models if (source, target) == (named.source, named.target) else ()
            return Profile(source, target, path.stem, models=models, bags=(BagRef(path),))
    bag = read_bag(path)
    source = source or next((each.language for each in bag.conditions if each.language), DEFAULT_SOURCE)
    return Profile(source, target or _language_of(bag, path, source), path.stem, bags=(BagRef(path),))


def _language_of(bag: Bag, path: Path, source: str) -> str:
    texts = [*(entry.text for entry in bag.entries), *(rule.line.text for rule in bag.rules)]
    if (lang := guess_language(texts, but_not=source)) is None:
        raise UserError("cannot tell the bag's language", mend="Name it with -t, as in -t de.", file=path)
    return lang


def is_translation(sentence: str, profile: Profile) -> bool:
    """Whether most of its words are commoner in the target language than in the source's."""
    source, target = word_frequencies(profile.source), word_frequencies(profile.target)
    words = [word.text.casefold() for word in tokenize(sentence) if word.text[0].isalpha()]
    return sum(target.get(word, 0) > source.get(word, 0) for word in words) > sum(
        target.get(word, 0) < source.get(word, 0) for word in words
    )


def try_on_draft(profile: Profile, source: str, draft: str) -> Trial:
    """A run on a draft that is given. A source of several sentences has no result, since the draft cannot be cut up."""
    workbench = Workbench(cache=False)
    workbench.add_model(_GivenDraft(draft))
    final_mark = draft[len(draft.rstrip(".!?")) :]
    (translation,) = workbench.pipeline(profile, _GivenDraft.name).translate(source or _NO_SOURCE + final_mark)
    if len(translation.sentences) != 1:
        return _trial(profile, source, draft, None)
    (result,) = translation.sentences
    own = tuple(finding for finding in result.findings if finding.check in (Check.REGISTER, Check.AGREEMENT))
    return _trial(profile, source, draft, replace(result, findings=own))


def try_with_model(workbench: Workbench, profile: Profile, source: str, model: str | None) -> list[Trial]:
    """One trial for each sentence of `source`."""
    (translation,) = workbench.pipeline(profile, model).translate(source, unadapted=True)
    return [_trial(profile, each.source, each.unadapted or each.target, each) for each in translation.sentences]


def _trial(profile: Profile, source: str, draft: str, result: SentenceResult | None) -> Trial:
    bag = completed(read_bag(profile.bags[0].path), profile.source, profile.target)
    steps = explain(bag, source, draft, profile.target)
    return Trial(source, draft, [_as_run(step, draft, result.target) if result else step for step in steps], result)


def _as_run(step: Step, draft: str, target: str) -> Step:
    """A run inflects the word that a pair offers, or may refuse it."""
    if not (edit := step.edit):
        return step
    made = [change for change in changes(draft, target) if change.old[0] <= edit.end and edit.start <= change.old[1]]
    if not made:
        return step._replace(kind="refused", detail=f"the run keeps the draft in place of {step.detail}")
    if any(regex.search(rf"(?<!\w){regex.escape(each.text)}(?!\w)", target) for each in edit.wordings):
        return step
    old, new = draft[made[0].old[0] : made[-1].old[1]], target[made[0].new[0] : made[-1].new[1]]
    return step._replace(detail=f"“{old}” → “{new}”")
