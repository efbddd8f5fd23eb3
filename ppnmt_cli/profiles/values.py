"""YAML values that remember their file, line and key, so that every error can name them."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

import yaml

from ppnmt_cli.errors import UserError
from ppnmt_cli.files.text import read_text
from ppnmt_cli.profiles.catalogue import did_you_mean

TRUTH = {"true": True, "false": False, "yes": True, "no": False, "on": True, "off": False}


@dataclass(frozen=True)
class Value:
    """Scalars are read as the key's type, not as YAML guesses: `target: no` is Norwegian."""

    node: yaml.Node
    file: Path
    key: str = ""

    @classmethod
    def read(cls, path: Path) -> "Value":
        try:
            node = yaml.compose(read_text(path), Loader=yaml.SafeLoader)
        except yaml.MarkedYAMLError as error:
            mark = error.problem_mark or error.context_mark
            mend = "Indent with spaces, and put 'single quotes' around text with colons, brackets or backslashes."
            line = mark.line + 1 if mark else None
            raise UserError(f"not valid YAML: {error.problem}", mend=mend, file=path, line=line) from error
        except yaml.YAMLError as error:
            raise UserError(f"not valid YAML: {str(error).splitlines()[0]}", file=path) from error
        except RecursionError as error:
            raise UserError("nested too deeply to be a profile", file=path) from error
        if node is None:
            raise UserError("the profile is empty", mend="`ppnmt profile init` writes one to start from.", file=path)
        return cls(node, path)

    def error(self, cause: str, mend: str = "") -> UserError:
        cause = f"{self.key}: {cause}" if self.key else cause
        return UserError(cause, mend=mend, file=self.file, line=self.node.start_mark.line + 1)

    @property
    def is_mapping(self) -> bool:
        return isinstance(self.node, yaml.MappingNode)

    def fields(self, keys: Collection[str]) -> dict[str, "Value"]:
        """The keys that are set. A key with nothing after it is not."""
        if not self.is_mapping:
            raise self.error("expected `key: value` lines", f"The keys are {', '.join(keys)}.")
        found: dict[str, Value] = {}
        for key_node, node in self.node.value:
            place = Value(key_node, self.file, self.key)
            key = place.choice(keys, "key")
            if key in found:
                raise place.error(f"the key '{key}' is given twice", "Keep one.")
            found[key] = Value(node, self.file, f"{self.key}.{key}" if self.key else key)
        return {key: value for key, value in found.items() if value.node.tag != "tag:yaml.org,2002:null"}

    def items(self) -> list["Value"]:
        """A list's members. A single value counts as a list of one."""
        nodes = self.node.value if isinstance(self.node, yaml.SequenceNode) else [self.node]
        return [Value(node, self.file, self.key) for node in nodes]

    def text(self) -> str:
        if not isinstance(self.node, yaml.ScalarNode):
            found = "`key: value` lines" if self.is_mapping else "a list"
            raise self.error(f"expected a single value, not {found}", "Put quotes around text with colons or brackets.")
        return str(self.node.value)

    def choice(self, choices: Collection[str], noun: str = "value") -> str:
        if (text := self.text()) not in choices:
            mend = f"{did_you_mean(text, choices, cutoff=0.4)} The {noun}s are {', '.join(choices)}."
            raise self.error(f"unknown {noun} '{text}'", mend.strip())
        return text

    def flag(self) -> bool:
        if (text := self.text()).lower() not in TRUTH:
            nearest = did_you_mean(text, ("true", "false"))
            raise self.error(f"'{text}' is neither true nor false", nearest or "Write true or false.")
        return TRUTH[text.lower()]

    def number(self, low: float = -math.inf, high: float = math.inf) -> float:
        text = self.text()
        try:
            number = float(text)
        except ValueError:
            number = math.nan
        if not math.isfinite(number):
            raise self.error(f"'{text}' is not a number", "Write digits, with a point for decimals, as in 1.5.")
        if not low <= number <= high:
            raise self.error(f"{text} is out of range", f"The nearest valid value is {min(max(number, low), high):g}.")
        return number

    def whole_number(self, low: float = -math.inf, high: float = math.inf) -> int:
        if not (number := self.number(low, high)).is_integer():
            raise self.error(f"{number:g} is not a whole number", f"The nearest valid value is {round(number)}.")
        return int(number)
