"""A style's file as people save it, and what they are told when it cannot be learned from."""

import csv
import io

import openpyxl
import pytest

from ppnmt_cli.errors import UserError
from ppnmt_cli.models.model import Contrast
from ppnmt_cli.profiles import load_profile
from ppnmt_cli.profiles.catalogue import catalogue
from ppnmt_cli.profiles.write import profile_yaml
from ppnmt_cli.settings import Profile, StyleRef
from ppnmt_cli.styles.examples import sample, split
from ppnmt_cli.workbench.styles import read_style

ROWS = [
    (f'Yes, you "can" buy {n}.', f"Ja, du darfst {n} Äpfel kaufen.", f"Ja, Sie dürfen {n} Äpfel kaufen.")
    for n in range(9)
]
HEADER = "source", "wanted", "unwanted"


def table(rows, separator="\t", ending="\n"):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=ending).writerows(rows)
    return text.getvalue()


def read(tmp_path, content, name="house.tsv", weight=1.0):
    (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return read_style(StyleRef(tmp_path / name, weight), Profile("en", "de"))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.tsv", table([HEADER, *ROWS])),
        ("a.tsv", "\n".join(map("\t".join, [("# A comment",), HEADER, (), *ROWS, ("# Another",)]))),
        ("a.tsv", table([(" Source", "WANTED ", "Unwanted:"), *ROWS], ending="\r\n").encode("utf-8-sig")),
        ("a.txt", table([("English", "target", "unwanted"), *ROWS]).encode("utf-16")),
        ("a.csv", table([HEADER, *ROWS], ";").encode("cp1252")),
        ("a.csv", table([("note", *HEADER[::-1]), *(("x", *row[::-1]) for row in ROWS)], ",")),
        ("a.tsv", table([HEADER, *ROWS], ";")),
    ],
)
def test_a_table_is_read_however_it_was_saved(tmp_path, name, content):
    assert read(tmp_path, content, name) == ROWS


def test_a_workbook_is_read(tmp_path):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for row in [("House style",), HEADER, *ROWS]:
        book.active.append(row)
    book.save(data)
    assert read(tmp_path, data.getvalue(), "house.xlsx") == ROWS


def test_a_negative_weight_swaps_the_translations(tmp_path):
    assert read(tmp_path, table([HEADER, *ROWS]), weight=-1) == [(a, c, b) for a, b, c in ROWS]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([], "no column 'wanted'"),
        ([HEADER], "0 examples"),
        ([("en", "de"), *(row[:2] for row in ROWS)], "belong in a memory"),
        ([HEADER, *ROWS[:3]], "3 examples .* at least 8"),
        ([HEADER, *ROWS[:1] * 20], "1 example "),
        ([HEADER, *((a, b, b) for a, b, _ in ROWS)], "no wanted translation differs"),
        (ROWS, "Head the columns source, wanted and unwanted"),
        ([("source", "informal", "formal"), *ROWS], "Head the columns"),
        ([("source", "wanted", "unwnated"), *ROWS], ":1: there is no column 'unwanted'"),
        ([("sentence", "wanted", "unwanted"), *ROWS], ":1: there is no column 'source'"),
        ([HEADER, *ROWS, ("Hello.", "", "Hallo.")], ":11: the cell 'wanted' is empty"),
        ([HEADER, *ROWS, ("Yes", "please.", "Ja", "bitte.")], ":11: the row has more cells"),
    ],
)
def test_a_file_that_cannot_teach_says_why(tmp_path, rows, message):
    with pytest.raises(UserError, match=f"house.tsv.*{message}"):
        read(tmp_path, table(rows))


def test_no_example_is_both_learned_from_and_held_back():
    rows = [Contrast(f"{a} Thanks, {n}.", f"{b} Danke, {n}.", f"{c} Danke, {n}.") for n, (a, b, c) in enumerate(ROWS)]
    learned, held_back = split(sample(rows), "en", "de")
    assert len(held_back) == 2 and {*learned, *held_back} >= set(ROWS) and not set(learned) & set(held_back)
    assert sample(rows) == sample(rows[::-1])


def test_a_profile_names_styles_by_path_or_with_a_weight(tmp_path):
    for name in "a.tsv", "b.tsv":
        (tmp_path / name).touch()
    (tmp_path / "p.yaml").write_text("source: en\ntarget: de\nstyles:\n- a.tsv\n- path: b.tsv\n  weight: -0.5\n")
    profile = load_profile(tmp_path / "p.yaml")
    assert profile.styles == (StyleRef(tmp_path / "a.tsv"), StyleRef(tmp_path / "b.tsv", -0.5))
    (tmp_path / "again.yaml").write_text(profile_yaml(profile))
    assert load_profile(tmp_path / "again.yaml").styles == profile.styles


@pytest.mark.parametrize("name", catalogue("styles"))
def test_a_bundled_style_is_labelled_and_has_enough_contrasts(name):
    path = catalogue("styles")[name]
    assert path.read_text(encoding="utf-8").startswith("# Model-written")
    rows = read_style(StyleRef(path), Profile("en", name.rpartition("-")[2]))
    assert sum(row.wanted != row.unwanted for row in rows) >= 80
