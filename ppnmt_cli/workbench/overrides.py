"""The profile that applies to a file: the named profiles, the flags over them, and the file's own languages."""

import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from ppnmt_cli.bags.syntax import read_bag
from ppnmt_cli.errors import Notify, UserError
from ppnmt_cli.glossary.glossary_files import files_of
from ppnmt_cli.languages.codes import same_language
from ppnmt_cli.profiles import load_profile
from ppnmt_cli.profiles.catalogue import find
from ppnmt_cli.profiles.speakers import speaker_profiles
from ppnmt_cli.settings import PRESETS, LexiconRef, Profile

UNDETERMINED = "und"
NAME_THE_LANGUAGES = "Give a profile (--profile formal-de) or both languages (-s en -t de)."


@dataclass(frozen=True)
class Overrides:
    source: str | None = None
    target: str | None = None
    glossaries: tuple[str, ...] = ()
    memories: tuple[Path, ...] = ()
    preset: str | None = None
    beam: int | None = None
    strength: float | None = None
    memory_strength: float | None = None
    brief: str | None = None
    context: int | None = None


def requested_profile(names: list[str], flags: Overrides, notify: Notify) -> Profile:
    """A language that nothing has named yet is UNDETERMINED, for a bilingual file to fill in."""
    profile = load_profile(*names, source=flags.source or UNDETERMINED, target=flags.target or UNDETERMINED)
    profile = with_languages(profile, flags.source or profile.source, flags.target or profile.target, notify)
    decoding = PRESETS[flags.preset] if flags.preset else profile.decoding
    return replace(
        profile,
        glossaries=(*(LexiconRef(find("lexicons", name)) for name in flags.glossaries), *profile.glossaries),
        memories=(*flags.memories, *profile.memories),
        strength=profile.strength if flags.strength is None else flags.strength,
        memory_strength=profile.memory_strength if flags.memory_strength is None else flags.memory_strength,
        brief=" ".join(f"{profile.brief} {flags.brief or ''}".split()),
        context=profile.context if flags.context is None else flags.context,
        decoding=replace(decoding, beam=flags.beam or decoding.beam),
    )


def with_languages(profile: Profile, source: str, target: str, notify: Notify) -> Profile:
    """What belongs to the profile's own pair would write the wrong language, so another pair leaves it out."""
    lost = [] if same_language(target, profile.target) else ["bags", "speakers"]
    if lost or not same_language(source, profile.source):
        lost += ["models", "adapter", "styles", "glossaries", "memories"]
    if lost := [key for key in lost if getattr(profile, key)]:
        notify(f"{profile.name} is for {profile.source} → {profile.target}, so these are left out: {', '.join(lost)}.")
    empty = Profile(source, target)
    return replace(profile, source=source, target=target, **{key: getattr(empty, key) for key in lost})


def profile_for_file(profile: Profile, name: str, source: str | None, target: str | None) -> Profile:
    """Fill in, or check against, the languages that the file declares."""
    pair = []
    for side, asked, declared in (("source", profile.source, source), ("target", profile.target, target)):
        if declared and asked != UNDETERMINED and not same_language(asked, declared):
            cause = f"the file's {side} language is {declared}, but {asked} was asked for"
            raise UserError(cause, mend="Use a profile for the file's language pair.", file=name)
        if not declared and asked == UNDETERMINED:
            raise UserError(f"the file does not name its {side} language", mend=NAME_THE_LANGUAGES, file=name)
        # A file for de-CH says more than a profile for de.
        pair.append(declared if declared and (asked == UNDETERMINED or declared.startswith(f"{asked}-")) else asked)
    if pair[0] == pair[1]:
        raise UserError(f"the source and the target language are both {pair[0]}", mend=NAME_THE_LANGUAGES, file=name)
    return replace(profile, source=pair[0], target=pair[1])


def asked_languages(profile: Profile) -> tuple[str | None, str | None]:
    """None for a language that is left to a file to name."""
    source, target = (None if lang == UNDETERMINED else lang for lang in (profile.source, profile.target))
    return source, target


def with_languages_of_memory(profile: Profile) -> Profile:
    """Fill in the languages that nothing else has named from the first memory."""
    from ppnmt_cli.formats.bitext import declared_languages

    if UNDETERMINED not in (profile.source, profile.target):
        return profile
    source, target = declared_languages(profile.memories[0], *asked_languages(profile))
    return replace(profile, source=source or profile.source, target=target or profile.target)


def files_behind(profile: Profile, model: str | None) -> list[Path]:
    """Every file besides the documents that a run reads, and the folder of each model that is named by its path."""
    folders = [Path(name).expanduser() for name in (model, *profile.models) if name]
    files = [
        *profile.files,
        *(file for bag in profile.bags for file in _with_its_parts(bag.path, lambda path: read_bag(path).files)),
        *(style.path for style in profile.styles),
        *glossary_files(profile),
        *profile.memories,
        *(path for own in speaker_profiles(profile).values() for path in files_behind(own, None)),
        *filter(None, [profile.adapter]),
        *filter(os.path.isdir, folders),
    ]
    return list(dict.fromkeys(files))


def glossary_files(profile: Profile) -> list[Path]:
    return [file for glossary in profile.glossaries for file in _with_its_parts(glossary.path, files_of)]


def _with_its_parts(path: Path, parts: Callable[[Path], Iterable[Path]]) -> list[Path]:
    """A bag includes others, and a dictionary is several files. A fault in them is left for their reader to report."""
    with suppress(UserError):
        if path.is_file():  # A pipe can be read only once.
            return [path, *parts(path)]
    return [path]
