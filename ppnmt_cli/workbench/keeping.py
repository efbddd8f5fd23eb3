"""What a finished translation depends on, so that the cache never serves one after any of it has changed."""

from collections.abc import Iterable

from ppnmt_cli.files.cache import Cache
from ppnmt_cli.pipeline.kept_results import KeptResults
from ppnmt_cli.profiles.speakers import speaker_profiles
from ppnmt_cli.runtime.engine import Engine
from ppnmt_cli.settings import Profile
from ppnmt_cli.workbench.overrides import files_behind


def kept_results(cache: Cache, profile: Profile, engines: Iterable[Engine]) -> KeptResults | None:
    """None where an input is a pipe, which can be read only once."""
    profiles = [profile, *speaker_profiles(profile).values()]
    files = [file for file in files_behind(profile, None) if not file.is_dir()]
    if not all(file.is_file() for file in files):
        return None
    identities = []
    for engine in engines:
        identities.append((engine.model.identity, engine.model.name))
        files += engine.model.files
    return KeptResults(cache, (profiles, identities), dict.fromkeys(files), has_memory=bool(profile.memories))
