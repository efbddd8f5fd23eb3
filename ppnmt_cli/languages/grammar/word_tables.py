"""The bundled tables of nouns and adjectives. data/NOTICE names their sources."""

import gzip
from functools import cache
from importlib.resources import files


@cache
def word_table(name: str) -> dict[str, list[list[str]]]:
    """Each word with the other cells of its rows, the commonest reading first."""
    text = gzip.decompress(files(__package__).joinpath("data", f"{name}.tsv.gz").read_bytes()).decode()
    table: dict[str, list[list[str]]] = {}
    for line in text.splitlines():
        word, *cells = line.split("\t")
        table.setdefault(word, []).append(cells)
    return table
