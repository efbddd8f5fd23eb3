"""The bundled catalogue, `stock.toml`: which models translate a pair, with which prefix and under which licence."""

import re
import tomllib
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from ppnmt_cli.errors import UserError
from ppnmt_cli.languages.codes import base_language, language_name, same_language
from ppnmt_cli.models.language_tags import closest_tag

M2M100 = "facebook/m2m100_418M"


@dataclass(frozen=True)
class Offer:
    """A model for one language pair."""

    name: str
    licence: str
    prefix: str = ""
    """The tag that tells it the target language."""
    is_default: bool = True
    note: str = ""


def offers(source: str, target: str) -> list[Offer]:
    """Best first."""
    general = _offers(source, target, multilingual=True)
    if own := _offers(source, target, multilingual=False):
        # A model on disk beats a download, and one that was fetched for another pair must not displace a better one.
        return own + [replace(offer, is_default=False) for offer in general]
    is_ruled_out = f"{base_language(source)}-{base_language(target)}" in _catalogue()["no_opus"]
    if not general or is_ruled_out or same_language(source, target):
        return general
    return [
        Offer(usual_opus_name(source, target), "see its card", note="not in the catalogue: may not exist"),
        *general,
    ]


def default_names(source: str, target: str) -> tuple[str, ...]:
    """Those that are used unasked, best first."""
    own = _offers(source, target, multilingual=False)
    return tuple(offer.name for offer in own or offers(source, target) if offer.is_default)


def no_default(source: str, target: str) -> UserError:
    pair = f"{language_name(source)} ({source}) to {language_name(target)} ({target})"
    if named := [f"{offer.name} ({offer.note})" for offer in offers(source, target)]:
        return UserError(f"no model is used unasked for {pair}", mend=f"Name one with --model: {' or '.join(named)}.")
    mend = "If you know of one, name its Hugging Face id or its folder with --model."
    return UserError(f"no model in the catalogue translates {pair}", mend=mend)


def language_models(source: str, target: str) -> list[Offer]:
    """Those that translate the pair, or may. Best first."""
    found = []
    for row in _catalogue()["language_model"]:
        if "languages" not in row or _lists(row, source, target):
            languages = f"{row['language_count']} languages, see its card" if "language_count" in row else ""
            for name, size in row["sizes"].items():
                note = "; ".join(filter(None, (f"about {size} GB", languages, row.get("note"))))
                found.append(Offer(name, row["licence"], is_default=False, note=note))
    return found


def check_listed_languages(name: str, source: str, target: str) -> None:
    """Refuse a pair in which a language model of this name is known to write rubbish."""
    for row in _catalogue()["language_model"]:
        if "strict" in row and re.search(row["strict"], name.lower()) and not _lists(row, source, target):
            cause = f"this model does not translate {language_name(source)} to {language_name(target)}"
            raise UserError(cause, mend=f"See which do: ppnmt model list -s {source} -t {target}")


def licence_trap(name: str) -> str | None:
    """What forbids a translator to use a model of this name, as the rest of a sentence that begins with the name."""
    traps = _catalogue()["licence_traps"]
    return next((warning for pattern, warning in traps.items() if re.search(pattern, name.lower())), None)


def _lists(row: dict[str, Any], *languages: str) -> bool:
    return all(closest_tag(each, row["languages"].split(), any_script=True) for each in languages)


def usual_opus_name(source: str, target: str) -> str:
    return f"Helsinki-NLP/opus-mt-{base_language(source)}-{base_language(target)}"


def is_known_as_aligned(name: str) -> bool:
    rows = [row for row in _catalogue()["model"] if row.get("aligned")]
    return any(row["id"].format(target=target) == name for row in rows for target in row["to"].split())


def m2m100_languages() -> list[str]:
    """In the order of their ids."""
    return next(row["languages"].split() for row in _catalogue()["model"] if row["id"] == M2M100)


def _offers(source: str, target: str, multilingual: bool) -> list[Offer]:
    found = []
    for row in _catalogue()["model"]:
        if ("languages" in row) != multilingual:
            continue
        read = closest_tag(source, row.get("languages", row.get("from")).split(), any_script=True)
        written = read and closest_tag(target, row.get("languages", row.get("to")).split())
        if written and read != written:
            name, prefix = row["id"].format(source=read, target=written), row.get("prefix", "").format(written)
            found.append(Offer(name, row["licence"], prefix, row.get("default", True), row.get("note", "")))
    return found


@cache
def _catalogue() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
