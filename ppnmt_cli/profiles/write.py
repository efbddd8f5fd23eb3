"""Profiles as YAML text."""

import os
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import yaml

from ppnmt_cli.profiles.read import FORMAT
from ppnmt_cli.settings import Profile

STARTER_HINTS = """
# Remove the # from what you need. Paths are relative to this file.

# description: Who or what this profile is for
# glossaries:
#   - terms.xlsx                  # binding: every term is enforced and checked
#   - path: dictionary.tsv
#     binding: false              # advisory: suggestions for rare words
# styles:
#   - house.tsv                   # examples to learn from, in the columns source, wanted and unwanted
# bags:
#   - house-style.txt             # write one, or see `ppnmt bag build --help`
#   - path: jargon.txt
#     weight: -1                  # steer away from these words
# memories:
#   - past-work.tmx               # exact matches are reused, and similar units steer
# protect:
#   - 'ACME-\\d+'                  # text to carry over untouched
# models:
#   - http://localhost:8080       # a language model on a local server; see `ppnmt model list -s en -t de`
# brief: A manual for nurses. Keep sentences short.   # for a language model
# strength: 1.0
# decoding:
#   beam: 4
"""


def profile_yaml(profile: Profile) -> str:
    """One file, with absolute paths, that loads as `profile` from anywhere."""
    fields = {key: value for key, value in asdict(profile).items() if key not in ("name", "files")}
    fields["speakers"] = dict(profile.speakers) or None
    return dump({"format": FORMAT} | plain(fields))


def starter_yaml(source: str, target: str, extends: Sequence[str]) -> str:
    bases = {"extends": list(extends)} if extends else {}
    return dump({"format": FORMAT, **bases, "source": source, "target": target}) + STARTER_HINTS


def client_yaml(source: str, target: str, extends: Sequence[str], memories: Sequence[str], glossary: str | None) -> str:
    bases = {"extends": list(extends)} if extends else {}
    text = dump({"format": FORMAT, **bases, "source": source, "target": target, "memories": list(memories)})
    if glossary:
        text += "\n# Proposed by statistics, so only advice. Delete the wrong rows, and then write `binding: true`.\n"
        text += dump({"glossaries": [{"path": glossary, "binding": False}]})
    return text


def model_yaml(model: str) -> str:
    """Lines to add to a new profile."""
    return "\n" + dump({"models": [os.path.abspath(model) if os.path.isdir(model) else model]})


def dump(fields: dict[str, Any]) -> str:
    return yaml.safe_dump(fields, sort_keys=False, allow_unicode=True, width=120)


def plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: plain(member) for key, member in value.items() if member not in (None, "", ())}
    if isinstance(value, tuple):
        return [plain(member) for member in value]
    return os.path.abspath(value) if isinstance(value, Path) else value
