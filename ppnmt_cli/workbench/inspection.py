"""Read every file that a profile names, and collect what is wrong with them."""

from collections.abc import Callable, Iterator
from functools import partial

from ppnmt_cli.bags.lint import BagWarning, declared_mismatch, lint
from ppnmt_cli.bags.syntax import read_bag
from ppnmt_cli.errors import Notify, UserError
from ppnmt_cli.formats.bitext import read_bitext
from ppnmt_cli.glossary.termbase import Glossary
from ppnmt_cli.models.adapter import Adapter
from ppnmt_cli.models.store import choose_model, find_local, model_choices, served_choice
from ppnmt_cli.profiles.speakers import speaker_profiles
from ppnmt_cli.settings import Profile
from ppnmt_cli.workbench.styles import read_style


def problems(profile: Profile, notify: Notify) -> Iterator[UserError]:
    pair = profile.source, profile.target
    readings: list[Callable[[], object]] = [
        *(partial(read_style, style, profile) for style in profile.styles),
        *(partial(read_bag, bag.path) for bag in profile.bags),
        *(partial(Glossary.load, [lexicon], *pair, notify) for lexicon in profile.glossaries),
        *(partial(read_bitext, memory, *pair) for memory in profile.memories),
        partial(open_speakers, profile, notify),
        partial(open_model, profile),
    ]
    for read in readings:
        try:
            read()
        except UserError as error:
            yield error


def open_speakers(profile: Profile, notify: Notify) -> None:
    for own in speaker_profiles(profile).values():
        for style in set(own.styles) - set(profile.styles):
            read_style(style, own)
        for bag in set(own.bags) - set(profile.bags):
            read_bag(bag.path)
        for lexicon in set(own.glossaries) - set(profile.glossaries):
            Glossary.load([lexicon], own.source, own.target, notify)


def bag_warnings(profile: Profile) -> list[str]:
    """The lines that do not do what they seem to, in the profile's bags and in its speakers'."""
    refs = (ref for each in (profile, *speaker_profiles(profile).values()) for ref in each.bags)
    found: list[BagWarning | None] = []
    for ref in dict.fromkeys(refs):
        bag = read_bag(ref.path)
        found += [declared_mismatch(bag, profile.source), *lint(bag, profile.source, profile.target, ref.weight)]
    return list(dict.fromkeys(f"warning: {warning}" for warning in found if warning))


def report_bags(profile: Profile, notify: Notify) -> None:
    for warning in bag_warnings(profile) if profile.strength else ():
        notify(warning)


def open_model(profile: Profile) -> None:
    """Without a download, so a model that is not on disk passes."""
    if served_choice(model_choices(profile)):
        return
    if on_disk := list(filter(find_local, model_choices(profile))):
        checkpoint = choose_model(on_disk)
        if not checkpoint.is_causal:
            checkpoint.prefix(profile.source, profile.target)
        if profile.adapter:
            Adapter.open(profile.adapter, checkpoint)


def model_outlook(profile: Profile) -> str:
    models = model_choices(profile)
    if url := served_choice(models):
        return f"It will use the server at {url}, which was not asked now."
    if not (used := next(filter(find_local, models), None)):
        return f"No model is on disk; the first run downloads {models[0]}."
    return f"It will use {used}." if used == models[0] else f"It will use {used}, because {models[0]} is not on disk."
