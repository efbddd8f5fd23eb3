"""The profile that holds for one speaker's lines."""

from collections.abc import Iterable
from dataclasses import replace

from ppnmt_cli.errors import UserError
from ppnmt_cli.languages.codes import same_language
from ppnmt_cli.profiles.combine import load_profile
from ppnmt_cli.segments import Segment
from ppnmt_cli.settings import Profile


def speaker_key(label: str) -> str:
    """A label matches whatever its case, and with or without its colon."""
    return " ".join(label.strip().rstrip(":").split()).casefold()


def unheard_speakers(profile: Profile, segments: Iterable[Segment]) -> str | None:
    """A note on the labels that a file with speakers lacks, which may be misspelt."""
    heard = {speaker_key(segment.speaker): segment.speaker for segment in segments if segment.speaker}
    if heard and (missing := [label for label, _ in profile.speakers if speaker_key(label) not in heard]):
        return f"No line is spoken by {', '.join(missing)}. The file's speakers are {', '.join(heard.values())}."
    return None


def speaker_profiles(profile: Profile) -> dict[str, Profile]:
    """Each is `profile` with the speaker's styles, bags and glossaries over its own."""
    found = {}
    for label, paths in profile.speakers:
        own = load_profile(*paths, source=profile.source, target=profile.target)
        if not same_language(own.target, profile.target):
            cause = f"the profile of the speaker {label} is for {own.target}, not for {profile.target}"
            file = profile.files[-1] if profile.files else None
            raise UserError(cause, mend="Name a profile for the same language.", file=file)
        found[speaker_key(label)] = replace(
            profile,
            styles=tuple({style.path.resolve(): style for style in (*profile.styles, *own.styles)}.values()),
            bags=tuple({bag.path.resolve(): bag for bag in (*profile.bags, *own.bags)}.values()),
            glossaries=(*own.glossaries, *profile.glossaries),
            register=own.register or profile.register,
            brief=f"{profile.brief} {own.brief}".strip(),
            strength=profile.strength * own.strength,
            speakers=(),
            files=own.files,
        )
    return found
