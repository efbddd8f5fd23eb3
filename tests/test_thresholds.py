"""The numbers that decide stand in one place."""

import ast
import re
from dataclasses import fields
from pathlib import Path

import ppnmt_cli
from ppnmt_cli import thresholds

PACKAGE = Path(ppnmt_cli.__file__).parent


def sources(*folders):
    return {file: file.read_text(encoding="utf-8") for folder in folders for file in (PACKAGE / folder).rglob("*.py")}


def is_fraction(node):
    return isinstance(node, ast.Constant) and isinstance(node.value, float) and node.value != 0


def test_no_pass_or_check_has_a_threshold_of_its_own():
    strays = []
    for file, source in sources("pipeline", "checks", "glossary").items():
        module = ast.parse(source)
        constants = [each for node in module.body if isinstance(node, ast.Assign) for each in ast.walk(node)]
        compared = [each for node in ast.walk(module) if isinstance(node, ast.Compare) for each in node.comparators]
        strays += [f"{file}:{node.lineno}" for node in constants + compared if is_fraction(node)]
    assert not strays


def test_every_threshold_is_in_use():
    code = "".join(sources(".").values())
    groups = {name: group for name, group in vars(thresholds).items() if name.isupper()}
    names = [f"{name}.{each.name}" for name, group in groups.items() for each in fields(group)]
    assert names
    assert [name for name in names if not re.search(rf"\b{name}\b", code)] == []
