from pathlib import Path

import pytest

from ppnmt_cli.server.served_profiles import ProfileQuery, ServedProfiles
from ppnmt_cli.workbench.overrides import Overrides

PAIR = "source: en\ntarget: de\n"


@pytest.fixture
def files_used(tmp_path, monkeypatch):
    """The glossaries and memories that a request for a profile gets, where Acme is the default."""
    monkeypatch.chdir(tmp_path)
    for name in ("terms.tsv", "past.tsv", "own.tsv"):
        Path(name).write_text("tenant\tMieter\n")
    Path("acme.yaml").write_text(PAIR + "glossaries: [terms.tsv]\nmemories: [past.tsv]\n")
    Path("style.yaml").write_text(PAIR + "borrow: true\n")

    def used(gamma, name="gamma", **query):
        Path("gamma.yaml").write_text(gamma)
        served_profiles = ServedProfiles(["acme.yaml", "gamma.yaml"], [], Overrides(), print)
        profile = served_profiles.select(ProfileQuery(profile=name, **query)).resolved()
        return [path.name for path in (*(each.path for each in profile.glossaries), *profile.memories)]

    return used


@pytest.mark.parametrize("gamma", [PAIR, PAIR + "borrow: false\n", "extends: formal-de\n", "extends: style.yaml\n"])
@pytest.mark.parametrize("register", [None, "informal"])
def test_another_profile_gets_nothing_of_the_defaults(files_used, gamma, register):
    assert files_used(gamma, register=register) == []


def test_a_bundled_style_borrows(files_used):
    assert files_used(PAIR, "informal-de") == ["terms.tsv", "past.tsv"]


def test_a_profile_that_says_so_borrows_and_keeps_its_own(files_used):
    assert files_used(PAIR + "borrow: true\nmemories: [own.tsv]\n") == ["terms.tsv", "own.tsv", "past.tsv"]


def test_a_users_profile_under_a_bundled_name_does_not_borrow(files_used, home):
    (home / "profiles").mkdir(parents=True)
    (home / "profiles" / "medical-de.yaml").write_text(PAIR)
    assert files_used(PAIR, "medical-de") == []
