"""With a real model. Each fault is mended or flagged, whatever the model's wording."""

import re

import pytest

from ppnmt_cli.settings import Profile
from ppnmt_cli.workbench import Options, Workbench

VALUES = {
    "The trip takes approx. two hours.": r"(zwei|2) Stunden",
    "The tower is 900 feet high.": r"900 Fuß",
    "The tenant shall pay seventy-six euros.": r"76|sechsundsiebzig",
    "The bar closes at 12:15 a.m.": r"\b0?0[:.]15",
}
LONG = (
    "If the supplier fails to deliver the machines by the agreed date, or delivers machines that do not match the "
    "approved drawings, the customer may, after written notice and a reasonable period of grace, withdraw from the "
    "order, demand the return of all advance payments together with interest at the statutory rate, buy comparable "
    "machines from another manufacturer at the expense of the supplier, and store the rejected machines, at the "
    "supplier's risk, in a warehouse in Rotterdam."
)


@pytest.fixture(scope="module")
def bench():
    return Workbench(cache=False)


@pytest.fixture(scope="module")
def translated(bench, t5_small):
    sources = [*VALUES, LONG]
    return dict(zip(sources, bench.translate(sources, Profile("en", "de"), Options(t5_small)), strict=True))


@pytest.mark.parametrize("source", VALUES)
def test_a_value_is_right_or_flagged(translated, source):
    translation = translated[source]
    names = {finding.check for finding in translation.findings}
    assert re.search(VALUES[source], " ".join(translation.target.split())) or names & {"number", "unit"}


def test_most_values_are_mended(translated):
    assert sum(not translated[source].findings for source in VALUES) >= 3


def test_a_long_sentence_comes_out_whole_and_as_one(translated):
    (sentence,) = translated[LONG].sentences
    assert "Rotterdam" in sentence.target
    assert len(sentence.target) > 0.9 * len(LONG)


@pytest.mark.parametrize("rest", ["", " Good morning."], ids=["segment", "sentence"])
def test_a_memorys_match_that_lacks_a_clause_is_flagged(bench, t5_small, tmp_path, rest):
    source = "The council approved the new budget, although several members criticised the cuts."
    (tmp_path / "past.tsv").write_text(f"en\tde\n{source}\tDer Stadtrat genehmigte den neuen Haushaltsplan.\n")
    profile = Profile("en", "de", memories=(tmp_path / "past.tsv",), memory_strength=0)
    (translation,) = bench.translate(source + rest, profile, Options(t5_small))
    assert translation.target.startswith("Der Stadtrat genehmigte den neuen Haushaltsplan.")
    assert "omission" in {finding.check for finding in translation.findings}
