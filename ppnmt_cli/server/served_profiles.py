"""The profiles on offer, and which of them a request gets."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

from ppnmt_cli.errors import Notify, UserError
from ppnmt_cli.languages.codes import base_language, language_code, same_language, with_region
from ppnmt_cli.models.checkpoint import Checkpoint, read_json
from ppnmt_cli.models.store import choose_model, default_models, find_local, is_url
from ppnmt_cli.profiles.catalogue import catalogue, find
from ppnmt_cli.profiles.combine import load_profile, profile_files
from ppnmt_cli.server.errors import RequestError
from ppnmt_cli.server.last_good import LastGood, ReloadErrors
from ppnmt_cli.server.selection import Selection, in_region, styled
from ppnmt_cli.settings import Profile
from ppnmt_cli.workbench.overrides import NAME_THE_LANGUAGES, UNDETERMINED, Overrides, requested_profile

Register = Literal["formal", "informal"]


class Pair(NamedTuple):
    source: str
    target: str


@dataclass(frozen=True)
class ProfileQuery:
    """What a request asks for. Whatever is empty is left to the server."""

    source: str = ""
    target: str = ""
    profile: str = ""
    register: Register | None = None
    needs_register: bool = True
    """Whether to refuse the request where the language has no profile for the register."""


class ServedProfiles:
    """The profiles of a running server, read again when their files change."""

    def __init__(self, references: Sequence[str], pairs: Sequence[Pair], flags: Overrides, notify: Notify) -> None:
        """Serves the profiles in `references`, and `pairs` unadapted. The flags' files belong to the first pair."""
        self._notify, self._reload_errors = notify, ReloadErrors(notify)
        self._flags = replace(flags, glossaries=(), memories=())
        self._flagged_files = requested_profile([], flags, notify)
        self._profiles: dict[Path, LastGood[Profile]] = {}
        self._served = _by_name(references)
        self._unadapted = [self._plain(pair) for pair in pairs]
        self._first_pair = self.pairs()[0]

    def served(self) -> list[Profile]:
        return [*map(self._profile_at, self._served.values()), *self._unadapted]

    def selections(self) -> list[Selection]:
        """One for each profile that is served."""
        return [self.select(ProfileQuery(profile.source, profile.target, profile.name)) for profile in self.served()]

    def learned_registers(self) -> list[Selection]:
        """The forms of address that a request may ask for, and that take too long to learn while it waits."""
        registers: tuple[Register, ...] = "formal", "informal"
        queries = (ProfileQuery(*pair, "", register, False) for pair in self.pairs() for register in registers)
        return [each for each in map(self.select, queries) if each.register and each.register.styles]

    def pairs(self, name: str = "") -> list[Pair]:
        """All that are served, or that of one profile."""
        profiles = [self.select(ProfileQuery(profile=name)).profile] if name else self.served()
        return list(dict.fromkeys(Pair(profile.source, profile.target) for profile in profiles))

    def names(self, query: ProfileQuery) -> list[str]:
        """The profiles that a request for this pair can name."""
        return [profile.name for profile in self._known() if _suits(profile, query.source, query.target)]

    def has_registers(self, pair: Pair) -> bool:
        return bool(self._register("formal", pair) and self._register("informal", pair))

    def select(self, query: ProfileQuery) -> Selection:
        named = self._named(query.profile) if query.profile else None
        if named and not _suits(named, query.source, query.target):
            asked = f"{query.source or named.source} → {query.target or named.target}"
            raise RequestError(f"The profile {named.name} is for {named.source} → {named.target}, not {asked}.")
        if named:
            query = replace(query, source=_or(named.source, query.source), target=_or(named.target, query.target))
        default = self._default(query)
        profile = self._with_flagged_files(styled(default, named) if named else default)
        profile = in_region(profile, query.target)
        if not query.register:
            return Selection(profile)
        pair = Pair(profile.source, profile.target)
        register = self._register(query.register, pair)
        if not register and query.needs_register:
            raise RequestError(
                f"There is no profile {query.register}-{base_language(pair.target)} to set the formality."
            )
        return Selection(profile, register)

    def _default(self, query: ProfileQuery) -> Profile:
        suitable = [profile for profile in self.served() if _suits(profile, query.source, query.target)]
        if not suitable:
            served = ", ".join(f"{pair.source} → {pair.target}" for pair in self.pairs())
            asked = f"{query.source or 'any'} → {query.target or 'any'}"
            raise RequestError(
                f"{asked} is not served, only {served}. Start ppnmt serve with a --profile for the pair."
            )
        # Of pt-BR and pt-PT, the one that is asked for. zh-Hant asks for zh-TW.
        region = language_code(query.target) if query.target else None
        if not region or region == base_language(region):
            return suitable[0]
        regional = (profile for profile in suitable if profile.target != base_language(profile.target))
        return next((each for each in regional if with_region(each.target) == with_region(region)), suitable[0])

    def _named(self, name: str) -> Profile:
        """Only ever looked up among names, so that no request can name a file."""
        if path := self._served.get(name) or catalogue("profiles").get(name):
            return self._profile_at(path)
        offered = [known.name for known in self._known() if any(_suits(known, *pair) for pair in self.pairs())]
        raise RequestError(f"There is no profile of that name. Choose one of: {', '.join(offered)}.")

    def _register(self, register: Register, pair: Pair) -> Profile | None:
        names = [name for name in self._served if name.split("-")[0] == register]
        if (usual := f"{register}-{base_language(pair.target)}") in catalogue("profiles"):
            names.append(usual)
        return next((profile for profile in map(self._named, names) if _suits(profile, *pair)), None)

    def _known(self) -> Iterator[Profile]:
        for name in self._served | catalogue("profiles"):
            # A broken profile that nobody has asked for is no reason to refuse a list of the others.
            with suppress(UserError):
                yield self._named(name)

    def _profile_at(self, path: Path) -> Profile:
        kept = self._profiles.setdefault(path, LastGood(self._reload_errors))
        return kept.get(partial(self._read, path), partial(profile_files, path))

    def _read(self, path: Path) -> Profile:
        if path not in self._served.values():
            return requested_profile([str(path)], replace(self._flags, source=None, target=None), self._notify)
        profile = requested_profile([str(path)], self._flags, self._notify)
        if UNDETERMINED in (profile.source, profile.target):
            raise UserError("the profile does not name its languages", mend="Add `source:` and `target:`.", file=path)
        return _checked(profile)

    def _plain(self, pair: Pair) -> Profile:
        flags = replace(self._flags, source=pair.source, target=pair.target)
        return _checked(requested_profile([], flags, self._notify))

    def _with_flagged_files(self, profile: Profile) -> Profile:
        if not _suits(profile, *self._first_pair):
            return profile
        glossaries = dict.fromkeys((*self._flagged_files.glossaries, *profile.glossaries))
        memories = dict.fromkeys((*self._flagged_files.memories, *profile.memories))
        return replace(profile, glossaries=tuple(glossaries), memories=tuple(memories))


def _by_name(references: Sequence[str]) -> dict[str, Path]:
    paths: dict[str, Path] = {}
    for path in (find("profiles", reference) for reference in references):
        if not paths.setdefault(path.stem, path).samefile(path):
            cause = f"{paths[path.stem]} has the same name"
            raise UserError(cause, mend="Rename one, since requests choose a profile by its name.", file=path)
    return paths


def _checked(profile: Profile) -> Profile:
    if profile.source == profile.target:
        raise UserError(f"the source and the target language are both {profile.source}", mend=NAME_THE_LANGUAGES)
    return profile


def _suits(profile: Profile, source: str, target: str) -> bool:
    sides = (profile.source, source), (profile.target, target)
    return all(not asked or own == UNDETERMINED or same_language(own, asked) for own, asked in sides)


def _or(language: str, fallback: str) -> str:
    return fallback if language == UNDETERMINED else language


def local_pairs(model: str | None, notify: Notify) -> list[Pair]:
    """Those of the known profiles' pairs that `model` translates, or else that have their model on disk."""
    known = set()
    for path in catalogue("profiles").values():
        with suppress(UserError):
            profile = load_profile(path)
            known.add(Pair(profile.source, profile.target))
    if model and is_url(model):
        pairs = []  # A server does not say which languages its model knows.
    elif model:
        checkpoint = choose_model([model], notify)
        pairs = [pair for pair in sorted(known) if _translates(checkpoint, pair)]
    else:
        pairs = [pair for pair in sorted(known) if any(map(find_local, default_models(*pair)))]
    if not pairs:
        raise UserError("which languages should be served?", mend=NAME_THE_LANGUAGES)
    return pairs


def _translates(checkpoint: Checkpoint, pair: Pair) -> bool:
    """Only what the model's own files state counts."""
    if checkpoint.family != "marian":
        return f"translation_{pair.source}_to_{pair.target}" in (checkpoint.config.get("task_specific_params") or {})
    file = checkpoint.path / "tokenizer_config.json"
    stated = read_json(file) if file.is_file() else {}
    return all(map(same_language, (str(stated.get("source_lang")), str(stated.get("target_lang"))), pair))
