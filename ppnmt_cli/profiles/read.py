"""Read and check one profile file."""

import math
import os
from collections.abc import Callable
from dataclasses import dataclass, is_dataclass
from pathlib import Path
from typing import Any, Literal, get_args, get_origin, get_type_hints

import regex

from ppnmt_cli.errors import UserError
from ppnmt_cli.languages.codes import language_code
from ppnmt_cli.paths import DataKind
from ppnmt_cli.profiles.catalogue import did_you_mean, files_in, find, is_file
from ppnmt_cli.profiles.values import Value
from ppnmt_cli.settings import MAX_CONTEXT, PRESETS, BagRef, Decoding, LexiconRef, Profile, StyleRef

FORMAT = 1
MAX_BEAM = 64
DECODING_KEYS = ("preset", *get_type_hints(Decoding))
# Any other number may be zero or more.
RANGES = {
    "beam": (1, MAX_BEAM),
    "context": (0, MAX_CONTEXT),
    "length_penalty": (-10, 10),
    "weight": (-100, 100),
    "strength": (0, 100),
    "memory_strength": (0, 100),
    "fusion": (0, 1),
    "depth": (0, 1),
}


@dataclass(frozen=True)
class ProfileFile:
    """One YAML file's settings, before they are combined with those that it extends."""

    path: Path
    settings: dict[str, Any]
    """The keys that this file sets, with checked values and resolved paths."""
    places: dict[str, Value]
    """Where it sets them."""


def read_profile_file(path: Path) -> ProfileFile:
    root = Value.read(path)
    # A newer format explains unknown keys, so it is looked at first.
    for key_node, node in root.node.value if root.is_mapping else ():
        if key_node.value == "format":
            read_format(Value(node, path, "format"))
    for key_node, _ in root.node.value if root.is_mapping else ():
        if key_node.value in DECODING_KEYS:
            mend = f"It is a decoding setting: write `decoding:`, and `{key_node.value}` indented below it."
            raise Value(key_node, path).error(f"unknown key '{key_node.value}'", mend)
    places = root.fields(READERS)
    return ProfileFile(path, {key: READERS[key](value) for key, value in places.items()}, places)


def read_format(value: Value) -> int:
    if value.text() != str(FORMAT):
        mend = f"Write `format: {FORMAT}`, or upgrade ppnmt if the profile was made for a newer version."
        raise value.error(f"this ppnmt cannot read format '{value.text()}'", mend)
    return FORMAT


def read_language(value: Value) -> str:
    if not (code := language_code(value.text())):
        raise value.error(f"unknown language '{value.text()}'", "Use a code such as en, de or pt-BR.")
    return code


def read_named(kind: DataKind, value: Value) -> Path:
    reference = value.text()
    try:
        return find(kind, reference, beside=value.file)
    except UserError as error:
        raise value.error(error.cause, error.mend) from error


def relative_path(value: Value) -> Path:
    return value.file.parent / os.path.expanduser(value.text())


def read_file(value: Value) -> Path:
    if not is_file(path := relative_path(value)):
        nearest = did_you_mean(path.name, files_in(path.parent))
        raise value.error(f"there is no file '{path}'", nearest or "Paths are relative to the profile.")
    return path


def read_model(value: Value) -> str:
    if not (name := value.text()):
        raise value.error("a model has no name", "Give a hub id or a folder.")
    path = relative_path(value)
    return os.path.abspath(path) if os.path.isdir(path) or name.startswith((".", "/", "~")) else name


def read_pattern(value: Value) -> str:
    try:
        matches_nothing = regex.fullmatch(value.text(), "")
    except (regex.error, RecursionError) as error:
        raise value.error(f"'{value.text()}' is not a regular expression: {error}") from error
    if matches_nothing:
        raise value.error(f"'{value.text()}' matches empty text", "Make it need at least one character.")
    return value.text()


def reference_fields(value: Value, record: type) -> dict[str, Value]:
    fields = value.fields(get_type_hints(record)) if value.is_mapping else {"path": value}
    if "path" not in fields:
        raise value.error("an entry has no 'path'", "Add `path:` with a file or a name.")
    return fields


def read_bag_reference(value: Value) -> BagRef:
    fields = reference_fields(value, BagRef)
    return BagRef(read_named("bags", fields.pop("path")), **read_fields(fields, BagRef))


def read_style_reference(value: Value) -> StyleRef:
    fields = reference_fields(value, StyleRef)
    return StyleRef(read_named("styles", fields.pop("path")), **read_fields(fields, StyleRef))


def read_lexicon_reference(value: Value) -> LexiconRef:
    fields = reference_fields(value, LexiconRef)
    path = read_named("lexicons", fields.pop("path"))
    columns = read_columns(fields.pop("columns")) if "columns" in fields else None
    return LexiconRef(path, columns=columns, **read_fields(fields, LexiconRef))


def read_columns(value: Value) -> tuple[str, str]:
    if len(columns := value.items()) != 2:
        raise value.error("expected the source and the target column", "Write [English, German] or [1, 2].")
    return columns[0].text(), columns[1].text()


def read_speakers(value: Value) -> tuple[tuple[str, tuple[Path, ...]], ...]:
    if not value.is_mapping:
        raise value.error("expected `LABEL: profile` lines", "Write one for each speaker, as in `JACK: informal-de`.")
    labels = [Value(key, value.file, value.key).text() for key, _ in value.node.value]
    return tuple((label, READERS["extends"](named)) for label, named in value.fields(labels).items())


def read_people(value: Value) -> tuple[tuple[str, str], ...]:
    if not value.is_mapping:
        raise value.error("expected `NAME: gender` lines", "Write one for each person, as in `Kim Berg: female`.")
    entries = ([Value(node, value.file, value.key) for node in entry] for entry in value.node.value)
    return tuple((who.text(), gender.choice(("female", "male"))) for who, gender in entries)


def read_decoding(value: Value) -> dict[str, Any]:
    fields = value.fields(DECODING_KEYS)
    preset = {"preset": fields.pop("preset").choice(PRESETS)} if "preset" in fields else {}
    return preset | read_fields(fields, Decoding)


def read_fields(fields: dict[str, Value], record: type) -> dict[str, Any]:
    """Read each value as the type that the dataclass `record` declares for its key."""
    types = get_type_hints(record)
    return {key: read_typed(value, types[key], RANGES.get(key, (0, math.inf))) for key, value in fields.items()}


def read_typed(value: Value, kind: Any, limits: tuple[float, float]) -> Any:
    if isinstance(kind, type) and is_dataclass(kind):
        return read_fields(value.fields(get_type_hints(kind)), kind)
    if get_origin(kind) is Literal:
        return value.choice(get_args(kind))
    if kind is bool:
        return value.flag()
    if kind in (int, int | None):
        return value.whole_number(*limits)
    return value.number(*limits) if kind is float else value.text()


def read_profile_field(value: Value) -> Any:
    return read_fields({value.key: value}, Profile)[value.key]


def list_of(read: Callable[[Value], Any]) -> Callable[[Value], tuple[Any, ...]]:
    return lambda value: tuple(read(item) for item in value.items())


READERS: dict[str, Callable[[Value], Any]] = {
    "format": read_format,
    "description": Value.text,
    "extends": list_of(lambda value: read_named("profiles", value)),
    "source": read_language,
    "target": read_language,
    "models": list_of(read_model),
    "adapter": read_file,
    "styles": list_of(read_style_reference),
    "bags": list_of(read_bag_reference),
    "glossaries": list_of(read_lexicon_reference),
    "injection": read_profile_field,
    "memories": list_of(read_file),
    "memory_strength": read_profile_field,
    "protect": list_of(read_pattern),
    "typography": read_profile_field,
    "register": lambda value: value.choice(("formal", "informal")),
    "brief": lambda value: " ".join(value.text().split()),
    "context": read_profile_field,
    "strength": read_profile_field,
    "decoding": read_decoding,
    "people": read_people,
    "speakers": read_speakers,
    "borrow": read_profile_field,
}
