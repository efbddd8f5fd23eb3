from dataclasses import replace
from pathlib import Path

import pytest

from ppnmt_cli.errors import UserError
from ppnmt_cli.profiles import load_profile
from ppnmt_cli.profiles.write import STARTER_HINTS, starter_yaml
from ppnmt_cli.settings import PRESETS

PAIR = "source: en\ntarget: de\n"


@pytest.fixture
def write(tmp_path):
    def write(name, text=""):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


def test_paths_are_relative_to_the_file_that_names_them(write):
    bag, terms = write("base/words.txt"), write("client/terms.tsv")
    write("base/base.yaml", PAIR + "bags:\n  - {path: words.txt, weight: -2, binding: false}\n")
    profile = load_profile(write("client/client.yaml", "extends: ../base/base.yaml\nglossaries: terms.tsv\n"))
    assert [(each.path.resolve(), each.weight, each.binding) for each in profile.bags] == [(bag, -2, False)]
    assert [each.path for each in profile.glossaries] == [terms]
    assert (profile.name, profile.source, profile.target) == ("client", "en", "de")


def test_an_heir_overrides_its_base_and_its_terms_come_first(write):
    write("a.tsv"), write("b.tsv"), write("bag.txt")
    write("a.yaml", PAIR + "strength: 2\nmodels: [x/a]\nglossaries: [a.tsv]\nbags: [bag.txt]\ndecoding: {beam: 2}")
    heir = "extends: a\nstrength: 3\nmodels: [x/b]\nglossaries: [b.tsv]\nbags: [{path: bag.txt, weight: 5}]\n"
    profile = load_profile(write("b.yaml", heir + "decoding: {perturbation: {window: 9}}"))
    assert (profile.strength, profile.models) == (3, ("x/b", "x/a"))
    assert [each.path.name for each in profile.glossaries] == ["b.tsv", "a.tsv"]
    assert [each.weight for each in profile.bags] == [5]
    assert (profile.decoding.beam, profile.decoding.perturbation.window) == (2, 9)


def test_a_shared_base_does_not_undo_an_heir(write):
    write("base.yaml", PAIR + "strength: 2")
    profile = load_profile(write("a.yaml", "extends: base\nstrength: 3"), write("b.yaml", "extends: base"))
    assert (profile.name, profile.strength) == ("a+b", 3)


def test_a_preset_can_be_changed_in_part(write):
    profile = load_profile(write("p.yaml", PAIR + "decoding: {preset: thesis, beam: 3}"))
    assert profile.decoding == replace(PRESETS["thesis"], beam=3)


def test_a_users_profile_hides_and_can_extend_the_bundled_one(write, home):
    bundled = load_profile("formal-de")
    write(home / "profiles" / "formal-de.yaml", "extends: formal-de\nstrength: 2")
    assert (load_profile("formal-de").strength, load_profile("formal-de").bags) == (2, bundled.bags)


def test_no_is_norwegian(write):
    assert load_profile(write("p.yaml", "source: English\ntarget: no")).target == "no"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_profile_saved_on_windows(tmp_path, encoding):
    (tmp_path / "p.yaml").write_text(PAIR + "description: Müller", encoding=encoding, newline="\r\n")
    assert load_profile(tmp_path / "p.yaml").description == "Müller"


def test_the_starter_is_valid_with_every_hint_switched_on(write):
    for name in ("terms.xlsx", "dictionary.tsv", "house.tsv", "house-style.txt", "jargon.txt", "past-work.tmx"):
        write(name)
    hints = "\n".join(line.removeprefix("# ") for line in STARTER_HINTS.split("\n\n")[1].splitlines())
    profile = load_profile(write("p.yaml", starter_yaml("en", "de", []) + hints))
    assert (len(profile.bags), len(profile.glossaries), profile.protect) == (2, 2, (r"ACME-\d+",))


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("strenght: 1", "unknown key 'strenght'. Did you mean 'strength'?"),
        ("decoding: {perturbation: {windw: 1}}", "decoding.perturbation: unknown key 'windw'. Did you mean 'window'?"),
        ("decoding: {preset: thesys}", "decoding.preset: unknown value 'thesys'. Did you mean 'thesis'?"),
        ("decoding: {beam: 0}", "decoding.beam: 0 is out of range. The nearest valid value is 1."),
        ("decoding: {beam: 2.4}", "decoding.beam: 2.4 is not a whole number"),
        ("beam: 2", "unknown key 'beam'. It is a decoding setting"),
        ("decoding: {verify: ture}", "Did you mean 'true'?"),
        ("strength: 1,5", "strength: '1,5' is not a number"),
        ("strength: .nan", "is not a number"),
        ("strength: [1]", "expected a single value"),
        ("format: 2", "cannot read format '2'"),
        ("target: fr", "the key 'target' is given twice"),
        ("bags: [informel-de]", "bags: there is no bag 'informel-de'. Did you mean 'informal-de'?"),
        ("bags: [{weight: 1}]", "has no 'path'"),
        ("memories: [gone.tmx]", "there is no file"),
        ("protect: ['(']", "not a regular expression"),
        ("protect: ['x*']", "matches empty text"),
        ("extends: p.yaml", "in a circle: p → p"),
        ("description: a: b", "not valid YAML"),
    ],
)
def test_an_error_names_the_file_the_line_and_the_mend(write, line, expected):
    with pytest.raises(UserError) as caught:
        load_profile(path := write("p.yaml", PAIR + line))
    assert (Path(caught.value.file), caught.value.line) == (path, 3)
    assert expected in str(caught.value)


@pytest.mark.parametrize(
    ("text", "expected"),
    [("", "is empty"), ("- a", "expected `key: value`"), ("source: en", "no 'target'"), ("- " * 2000, "too deeply")],
    ids=["empty", "list", "no target", "deep"],
)
def test_files_that_are_no_profile(write, text, expected):
    with pytest.raises(UserError, match=expected):
        load_profile(write("p.yaml", text))


def test_profiles_of_two_language_pairs_do_not_combine(write):
    with pytest.raises(UserError, match="'fr' clashes with 'de'"):
        load_profile("formal-de", write("fr.yaml", "target: fr"))
