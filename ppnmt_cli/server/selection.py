"""The profile that a request is translated under: its style, register and region, and what it may borrow."""

from dataclasses import dataclass, replace

from ppnmt_cli.bags.syntax import read_bag
from ppnmt_cli.languages.codes import base_language, language_code, with_region
from ppnmt_cli.languages.conventions import conventions
from ppnmt_cli.profiles.catalogue import is_bundled
from ppnmt_cli.settings import BagRef, Profile
from ppnmt_cli.workbench.overrides import UNDETERMINED


@dataclass(frozen=True)
class Selection:
    """What one request is translated under."""

    profile: Profile
    register: Profile | None = None
    """The profile whose form of address replaces that of `profile`."""

    @property
    def key(self) -> tuple[str, ...]:
        """Stays the same when the profiles' files are edited."""
        return self.profile.name, self.profile.source, self.profile.target, self.register.name if self.register else ""

    def resolved(self) -> Profile:
        """A bag that lists any of the register's words would pull against it, so it is left out."""
        if not self.register:
            return self.profile
        contested = {word for bag in self.register.bags for word in _words(bag)}
        replaced = {bag.path.resolve() for bag in self.register.bags}
        kept = [bag for bag in self.profile.bags if bag.path.resolve() not in replaced and not contested & _words(bag)]
        styles = {style.path.resolve(): style for style in (*self.profile.styles, *self.register.styles)}
        return replace(
            self.profile,
            styles=tuple(styles.values()),
            bags=(*kept, *self.register.bags),
            register=self.register.register,
        )


def styled(default: Profile, chosen: Profile) -> Profile:
    """`chosen`, with the glossaries and memories of `default`, if it is bundled or says `borrow: true`."""
    if chosen == default:
        return default
    if UNDETERMINED in (chosen.source, chosen.target) or _is_bundled(chosen):
        chosen = replace(chosen, source=default.source, target=default.target)
    if not (_is_bundled(chosen) or chosen.borrow):
        return chosen
    if _is_bundled(chosen) or not (chosen.models or chosen.adapter):
        chosen = replace(chosen, models=default.models, adapter=default.adapter, injection=default.injection)
    return replace(
        chosen,
        glossaries=tuple(dict.fromkeys((*default.glossaries, *chosen.glossaries))),
        memories=tuple(dict.fromkeys((*chosen.memories, *default.memories))),
        brief=chosen.brief or ("" if _is_bundled(default) else default.brief),
        protect=tuple(dict.fromkeys((*default.protect, *chosen.protect))),
    )


def in_region(profile: Profile, asked: str) -> Profile:
    """A request for de-CH says more than a profile for de. One for de-DE does not, and would only load it twice."""
    code = language_code(asked) if asked else None
    if not code or profile.target != base_language(profile.target):
        return profile
    target = profile.target + code.removeprefix(base_language(code))
    # Plain "pt" is worded as in Portugal, but its numbers and quotations are written as in Brazil.
    is_same = with_region(target) == with_region(profile.target) and conventions(target) == conventions(profile.target)
    return profile if is_same else replace(profile, target=target)


def _is_bundled(profile: Profile) -> bool:
    return all(is_bundled("profiles", path) for path in profile.files)


def _words(bag: BagRef) -> set[str]:
    return {entry.text for entry in read_bag(bag.path).entries}
