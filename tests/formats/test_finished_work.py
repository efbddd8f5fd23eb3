import random

import openpyxl
import pytest

from ppnmt_cli.errors import UserError
from ppnmt_cli.formats.inline import plain_text
from ppnmt_cli.formats.pairing import read_finished_work, sentence_units
from ppnmt_cli.formats.sentence_alignment import pair_sentences

PAIRS = [
    ("Delivery", "Lieferung"),
    ("The carrier collects the pallets in Leeds on 4 May.", "Der Spediteur holt die Paletten am 4. Mai in Leeds ab."),
    ("Is anything damaged?", "Ist etwas beschädigt?"),
    (
        "Tell the driver at once, and write what you saw on both copies of the delivery note.",
        "Sagen Sie es sofort dem Fahrer, und schreiben Sie auf beide Lieferscheine, was Sie gesehen haben.",
    ),
    ("We pay within 30 days.", "Wir zahlen innerhalb von 30 Tagen."),
]
ENGLISH, GERMAN = zip(*PAIRS, strict=True)


@pytest.fixture
def aligned(tmp_path):
    def align(source, target):
        (tmp_path / "en.txt").write_text(source, "utf-8")
        (tmp_path / "de.txt").write_text(target, "utf-8")
        units = read_finished_work(tmp_path / "en.txt", tmp_path / "de.txt", "en", "de").units
        return texts(each for unit in units for each in sentence_units(unit, "en", "de"))

    return align


def texts(units):
    return [(plain_text(unit.source), plain_text(unit.target)) for unit in units]


@pytest.mark.parametrize("source_gap", ["\n", " "])
@pytest.mark.parametrize("target_gap", ["\n\n", " "])
def test_sentences_are_paired_however_the_paragraphs_fall(aligned, source_gap, target_gap):
    assert aligned(source_gap.join(ENGLISH[1:]), target_gap.join(GERMAN[1:])) == PAIRS[1:]


@pytest.mark.parametrize("lost", range(len(PAIRS)))
def test_a_line_without_a_translation_shifts_no_other(aligned, lost):
    found = aligned("\n".join(ENGLISH), "\n".join(GERMAN[:lost] + GERMAN[lost + 1 :]))
    assert found == [(source, "" if index == lost else target) for index, (source, target) in enumerate(PAIRS)]


def test_a_split_sentence_stays_one_unit(aligned):
    split = "Sagen Sie es sofort dem Fahrer. Schreiben Sie auf beide Lieferscheine, was Sie gesehen haben."
    found = aligned(" ".join(ENGLISH[2:]), f"{GERMAN[2]} {split} {GERMAN[4]}")
    assert found == [PAIRS[2], (ENGLISH[3], split), PAIRS[4]]


@pytest.mark.parametrize("seed", range(20))
def test_pairing_takes_each_sentence_once_and_in_order(seed):
    rng = random.Random(seed)
    sides = [
        [rng.choices(texts, k=rng.randint(1, 4)) for _ in range(rng.randint(0, 30))] for texts in (ENGLISH, GERMAN)
    ]
    beads = pair_sentences(*sides)
    for side, paragraphs in enumerate(sides):
        assert [index for bead in beads for index in bead[side]] == list(range(sum(map(len, paragraphs))))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("ids.csv", 'ID,Context,English,German\n1,Menu,"Hello, Kim.","Hallo, Kim."\n'),
        ("three.csv", "en;fr;de\nHello, Kim.;Salut, Kim.;Hallo, Kim.\n"),
        ("excel.tsv", 'en\tde\r\n"Hello, Kim."\t"Hallo, Kim."\r\n'),
        ("wrapped.tsv", 'de\ten\n"Hallo,\nKim."\t"Hello, Kim."\n'),
        ("test-set.tsv", "Source\tReference\nHello, Kim.\tHallo, Kim.\n"),
    ],
)
def test_columns_are_found_by_their_headings(tmp_path, name, text):
    (tmp_path / name).write_text(text, "utf-8")
    assert texts(read_finished_work(tmp_path / name, None, "en", "de").units) == [("Hello, Kim.", "Hallo, Kim.")]


def test_quoted_speech_keeps_its_marks(tmp_path):
    rows = [('"Hello, Kim."', "„Hallo Kim.“"), ('"Go."', '"Geh."'), ('"No," he said.', '"Nein", sagte er.')]
    (tmp_path / "a.tsv").write_text("".join(f"{source}\t{target}\n" for source, target in rows), "utf-8")
    assert texts(read_finished_work(tmp_path / "a.tsv", None, "en", "de").units) == rows


def test_a_workbook_is_a_table(tmp_path):
    book = openpyxl.Workbook()
    for row in ("Key", "German", "English"), ("door", "Zu", "Shut"):
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    [unit] = read_finished_work(tmp_path / "a.xlsx", None, "en", "de").units
    assert (unit.source, unit.target, unit.context) == (["Shut"], ["Zu"], "door")


def test_a_document_alone_asks_for_its_translation(tmp_path):
    (tmp_path / "a.txt").write_text("Hello.\n")
    with pytest.raises(UserError, match="--translation"):
        read_finished_work(tmp_path / "a.txt")
