from itertools import cycle, product

import pytest

from ppnmt_cli.settings import Profile, StyleRef
from ppnmt_cli.workbench.bench import Workbench
from ppnmt_cli.workbench.runs import Options
from tests.toy_grammar import ADJECTIVES, NOUNS, SENTENCES

HEADER = "source\twanted\tunwanted\n"
UNSEEN = "Do you have the printer?", "Where is your printer?", "I give you the printer.", "We need the printer."


@pytest.fixture(scope="session")
def informal_rows():
    """Source, informal and formal. The tests keep some sentences with a printer for themselves."""
    rows = []
    for ((english, formal, informal), noun), adjective in zip(
        product(SENTENCES, NOUNS.items()), cycle(ADJECTIVES.items())
    ):
        sides = (english, 0), (informal, 1), (formal, 1)
        rows.append(tuple(text.format(n=noun[side], a=adjective[side]) for text, side in sides))
    return [row for row in dict.fromkeys(rows) if row[0] not in UNSEEN]


@pytest.fixture(scope="session")
def informal(informal_rows, tmp_path_factory):
    path = tmp_path_factory.mktemp("styles") / "house.tsv"
    path.write_text(HEADER + "".join("\t".join(row) + "\n" for row in informal_rows), encoding="utf-8")
    return path


@pytest.fixture(scope="session")
def bench():
    """Shared, so that each model learns a style once."""
    return Workbench(cache=False, threads=1)


@pytest.fixture
def translate(bench, informal, toy_marian):
    def run(*texts, model=toy_marian, alternatives=0, **fields):
        profile = Profile("en", "de", **{"styles": (StyleRef(informal),), "context": 0} | fields)
        return list(bench.translate(texts, profile, Options(str(model), True, alternatives)))

    return run
