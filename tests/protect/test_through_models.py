"""Protection from end to end, on both model families."""

import re

import pytest

from ppnmt_cli.segments import Check
from ppnmt_cli.settings import Profile
from ppnmt_cli.translator import Translator


@pytest.fixture(scope="module")
def t5(t5_small):
    return Translator(Profile("en", "de"), model=t5_small, cache=False)


@pytest.fixture(scope="module")
def marian(toy_marian):
    return Translator(Profile("en", "de"), model=str(toy_marian), cache=False)


@pytest.mark.parametrize("family", ["t5", "marian"])
def test_items_and_line_ends_come_back(request, family):
    items = ["{{owner}}", "%1$d", "🎁", "Łomża", "</s>", "<b>", "</b>", "\r\n"]
    source = "{{owner}} has %1$d <b>keys</b> 🎁.\r\nYou see </s> in Łomża."
    (translation,) = request.getfixturevalue(family).translate(source)
    assert [translation.target.count(item) for item in items] == [1] * len(items)


def test_letters_and_capitals_are_restored(t5):
    door, shouted, calm = t5.translate(["Open the door.", "OPEN THE DOOR.", "***"])
    assert door.target.startswith("Öffne")
    assert (shouted.target, calm.target, calm.origin) == (door.target.upper(), "***", "copy")


def test_every_number_of_a_list_comes_back(t5):
    (translation,) = t5.translate(", ".join(f"open gate {number}" for number in range(8)))
    assert re.findall(r"\d+", translation.target) == list(map(str, range(8)))
    assert Check.NUMBER not in [finding.check for finding in translation.findings]
