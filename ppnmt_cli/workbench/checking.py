"""Checking finished work: a bilingual file, or a document beside its translation."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from ppnmt_cli.bags.bag import Bags
from ppnmt_cli.checks.consistency import Consistency
from ppnmt_cli.checks.review import Reviewer
from ppnmt_cli.errors import Notify, UserError
from ppnmt_cli.formats.document import ReadOptions
from ppnmt_cli.formats.inline import plain_text
from ppnmt_cli.formats.pairing import read_finished_work
from ppnmt_cli.glossary.termbase import Glossary
from ppnmt_cli.pipeline.proofreading import Proofreader
from ppnmt_cli.profiles.speakers import speaker_profiles
from ppnmt_cli.runtime.engine import Engine
from ppnmt_cli.segments import Translation
from ppnmt_cli.settings import Profile
from ppnmt_cli.workbench.inspection import report_bags
from ppnmt_cli.workbench.overrides import asked_languages, profile_for_file
from ppnmt_cli.workbench.styles import StyleLibrary


@dataclass(frozen=True)
class CheckedWork:
    profile: Profile
    """With the languages that the file declares."""
    model_name: str | None
    total: int
    translations: Iterator[Translation]
    """One for each segment, in order. They are checked as they are asked for."""


def check_work(
    file: Path,
    translation: Path | None,
    profile: Profile,
    reading: ReadOptions,
    glossaries: Callable[[Profile], Glossary],
    engines: Callable[[Profile], Engine | None],
    styles: StyleLibrary,
    notify: Notify,
) -> CheckedWork:
    source, target = asked_languages(profile)
    work = read_finished_work(file, translation, source, target, reading)
    if not any(plain_text(unit.target) for unit in work.units):
        raise UserError(
            "there is no translation to check", mend="Give a file that has been translated.", file=translation or file
        )
    profile = profile_for_file(profile, str(file), work.source_lang, work.target_lang)
    report_bags(profile, notify)
    glossaries(profile)  # A broken one is reported before a model is fetched.
    if engine := engines(profile):
        engine.model.check_languages(profile.source, profile.target)
    proofreader = replace(proofreader_for(profile, glossaries, engine, styles), shares_codes=translation is None)
    consistency = Consistency()
    if not (engine and engine.model.can_score) and styles.read(profile):
        notify("The styles are not checked: that needs a model that runs in this process.")
    reviewed = proofreader.review(work.units)
    return CheckedWork(
        profile, engine.model.name if engine else None, len(work.units), map(consistency.review, reviewed)
    )


def proofreader_for(
    profile: Profile, glossaries: Callable[[Profile], Glossary], engine: Engine | None, styles: StyleLibrary
) -> Proofreader:
    def reviewer(own: Profile) -> Reviewer:
        return Reviewer(glossaries(own), Bags(own.bags, own.strength, own.target, own.source))

    speakers, scoring = speaker_profiles(profile), engine if engine and engine.model.can_score else None
    learned = {key: styles.load(scoring, own) for key, own in {"": profile, **speakers}.items()} if scoring else {}
    reviewers = {key: reviewer(own) for key, own in speakers.items()}
    return Proofreader(profile, reviewer(profile), engine, True, reviewers, learned)
