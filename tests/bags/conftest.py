from collections.abc import Callable
from functools import cache
from itertools import product
from pathlib import Path

import pytest

from ppnmt_cli.bags.matching import match_bag
from ppnmt_cli.bags.revision import edits_of
from ppnmt_cli.bags.syntax import Bag, read_bag
from ppnmt_cli.paths import bundled_dir
from ppnmt_cli.replacements import replaced


@pytest.fixture
def bag_of(tmp_path: Path) -> Callable[[str], Bag]:
    def write_and_read(text: str) -> Bag:
        (tmp_path / "own.txt").write_text(text, encoding="utf-8")
        return read_bag(tmp_path / "own.txt")

    return write_and_read


@pytest.fixture(scope="session")
def bundled_bag() -> Callable[[str], Bag]:
    return cache(lambda name: read_bag(bundled_dir("bags") / f"{name}.txt"))


@pytest.fixture(scope="session")
def revisions() -> Callable[..., list[str]]:
    """Every wording of a draft that a bag lets the model choose from."""

    def of(bag: Bag, draft: str, source: str = "", lang: str = "de") -> list[str]:
        reading = match_bag(bag, source, draft, lang)
        edits = edits_of(draft, reading.words, reading.choices)
        options = ([(edit.start, edit.end, each.text) for each in edit.wordings] for edit in edits)
        return [replaced(draft, path) for path in product(*options)]

    return of
