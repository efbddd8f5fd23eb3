"""Trying one bag on one sentence."""

from dataclasses import dataclass, replace
from pathlib import Path

from ppnmt_cli.bags.completion import completed
from ppnmt_cli.bags.explaining import Step, explain
from ppnmt_cli.bags.syntax import Bag, read_bag
from ppnmt_cli.bags.word_counts import guess_language
from ppnmt_cli.errors import UserError
from ppnmt_cli.languages.clauses import clause_words
from ppnmt_cli.languages.codes import DEFAULT_SOURCE
from ppnmt_cli.languages.frequencies import word_frequencies
from ppnmt_cli.profiles import load_profile
from ppnmt_cli.profiles.catalogue import catalogue
from ppnmt_cli.segments import SentenceResult
from ppnmt_cli.settings import BagRef, Profile
from ppnmt_cli.workbench.bench import Workbench


@dataclass(frozen=True)
class Trial:
    source: str
    draft: str
    steps: list[Step]
    result: SentenceResult | None = None
    """What the model made of the offers, if it wrote the draft."""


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
    words = [word.text.casefold() for word in clause_words(sentence) if word.text[0].isalpha()]
    return sum(target.get(word, 0) > source.get(word, 0) for word in words) > sum(
        target.get(word, 0) < source.get(word, 0) for word in words
    )


def try_on_draft(profile: Profile, source: str, draft: str) -> Trial:
    bag = completed(read_bag(profile.bags[0].path), profile.source, profile.target)
    return Trial(source, draft, explain(bag, source, draft, profile.target))


def try_with_model(workbench: Workbench, profile: Profile, source: str, model: str | None) -> list[Trial]:
    """One trial for each sentence of `source`."""
    (translation,) = workbench.pipeline(profile, model).translate(source, unadapted=True)
    return [
        replace(try_on_draft(profile, each.source, each.unadapted or each.target), result=each)
        for each in translation.sentences
    ]
