"""What it costs to depart from a draft. Capitals begin words."""

import pytest

from ppnmt_cli.decoding.revision import Leeway, Revision

DRAFT = "Haben-Sie-Den-Hund."


def tokens(text):
    return tuple(map(ord, text.replace("-", "")))


@pytest.mark.parametrize(
    ("text", "departures"),
    [
        (DRAFT, 0),
        ("Hast-Du-Den-Hund.", 0),
        ("Hab-Den-Hund.", 0),
        ("Willst-Du-Den-Hund.", 1),
        ("Hast-Du-Den-Tisch.", 1),
        ("Hast-Du-Den-Hunde.", 1),
        ("Hast-Du-Hund.", 1),
        ("Hast-Du-Nie-Den-Tisch.", 2),
    ],
)
def test_only_the_leeway_is_free(text, departures):
    draft = tokens(DRAFT)
    leeway = Leeway(frozenset(range(8)), {0: ()}, lambda place, token: token == draft[place])
    guide = Revision(draft, leeway, 1.0, frozenset(range(ord("A"), ord("Z") + 1)))
    state, total = guide.start, 0.0
    for token in tokens(text):
        ((bonus, state),) = guide.advance(state, token, None)
        total -= bonus
    assert total == departures
