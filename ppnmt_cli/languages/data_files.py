"""Reading the data files in a language's folder."""

import gzip
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parent


@cache
def read_data(folder: str, name: str) -> dict[str, Any]:
    """The file `languages/FOLDER/NAME.toml`. Empty if the language has no such file."""
    path = FOLDER / folder / f"{name}.toml"
    return tomllib.loads(path.read_text(encoding="utf-8")) if path.is_file() else {}


@cache
def word_list(folder: str, key: str) -> frozenset[str]:
    """The words under `key` in `grammar.toml`. Empty if the language has no such words."""
    return frozenset(entries(read_data(folder, "grammar").get(key, "")))


def entries(value: str | list[str]) -> list[str]:
    return value.split() if isinstance(value, str) else value


@cache
def word_table(folder: str, name: str) -> dict[str, list[list[str]]]:
    """The file `languages/FOLDER/NAME.tsv.gz`: each word with the other cells of its rows, the commonest reading first.

    The file NOTICE names the sources of these tables.
    """
    text = gzip.decompress((FOLDER / folder / f"{name}.tsv.gz").read_bytes()).decode()
    table: dict[str, list[list[str]]] = {}
    for line in text.splitlines():
        word, *cells = line.split("\t")
        table.setdefault(word, []).append(cells)
    return table
