"""A memory holds only what a person approved, rightly paired, and a job keeps every edit."""

import json
import re
import shutil
import unicodedata
import zipfile
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from ppnmt_cli.cli.app import app
from ppnmt_cli.errors import UserError
from ppnmt_cli.files.text import read_text
from ppnmt_cli.formats.bitext import read_pairs
from ppnmt_cli.formats.document import ReadOptions, Unit
from ppnmt_cli.formats.registry import open_document
from ppnmt_cli.formats.sentence_alignment import pair_sentences
from ppnmt_cli.formats.tmx.writer import export_tmx
from ppnmt_cli.memory.recall import Memory
from ppnmt_cli.memory.rivals import Place, Winners, ranked
from ppnmt_cli.memory.stored_units import Entry
from ppnmt_cli.segments import Segment
from ppnmt_cli.settings import Profile
from ppnmt_cli.workbench import Options, Workbench
from tests.scripted_model import ScriptedModel, word_by_word

PAIR = "-s", "en", "-t", "de"
PUMP = "The pump is broken."


@pytest.fixture(autouse=True)
def copies(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(Path(__file__).with_name("work"), tmp_path / "work"))


def ppnmt(*arguments, code=0):
    result = CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result.output


def add(work, *more, memory="m.tmx", code=0):
    return ppnmt("memory", "add", memory, "--from", work, *PAIR, *more, code=code)


def stored():
    return read_pairs("m.tmx").pairs


def remembered(source, memory="m.tmx"):
    return Memory.load([memory], "en", "de").exact(Segment(source)).target


def translate(name, output, words=None, memories=(), redo=False, xliff=None):
    bench = Workbench(cache=False)
    bench.add_model(ScriptedModel(word_by_word(words or {})))
    options = Options("scripted", reading=ReadOptions(redo=redo), xliff=xliff)
    (result,) = bench.translate_files([name], Profile("en", "de", memories=tuple(map(Path, memories))), output, options)
    assert not result.error
    return Path(output).read_text("utf-8")


def save(name, text):
    Path(name).write_text(text, "utf-8")


def edit(name, old, new):
    head, found, tail = Path(name).read_text("utf-8").rpartition(old)
    assert found
    save(name, head + new + tail)


def test_strings_are_paired_by_key():
    add("en.json", "--translation", "de.json")
    assert {("Yes", "Ja"), ("No", "Nein"), ("Save file", "Datei speichern")} < set(stored())


def test_a_key_with_no_partner_is_named():
    assert "(delete): Delete file → (nothing)" in add("en.json", "--translation", "de-missing-key.json")
    assert len(stored()) == 4
    told = ppnmt("check", "en.json", "--translation", "de-missing-key.json", *PAIR, "--no-model", "--json")
    flagged = [row["source"] for row in map(json.loads, re.findall(r"(?m)^\{.*", told)) if "omission" in str(row)]
    assert flagged == ["Delete file"]


def test_a_language_at_the_root_is_no_part_of_a_key():
    save("a.json", '{"en": {"yes": "Yes", "no": "No"}}')
    save("b.json", '{"de": {"no": "Nein", "yes": "Ja"}}')
    add("a.json", "--translation", "b.json")
    assert stored() == [("Yes", "Ja"), ("No", "Nein")]


def test_cells_are_paired_by_their_address_in_a_renamed_sheet():
    for name, title, cells in (
        ("en.xlsx", "Prices", ["Open", "Close", "Open", "Save", "Print"]),
        ("de.xlsx", "Preise", ["Öffnen", None, "Offen", "Sichern", "Sichern"]),
    ):
        book = openpyxl.Workbook()
        book.active.title = title
        book.active.append(cells)
        book.save(name)
    assert "Prices!B1: Close → (nothing)" in add("en.xlsx", "--translation", "de.xlsx")
    assert set(stored()) == {("Open", "Öffnen"), ("Open", "Offen"), ("Save", "Sichern"), ("Print", "Sichern")}


def test_merge_follows_keys_that_have_moved():
    ppnmt("merge", "k.xlf", "-o", "out.json")
    assert json.loads(Path("out.json").read_bytes()) == {"status": "Geöffnet", "button": "Öffnen"}
    edit("k.json", "status", "verb")
    assert "unit 2 (status)" in ppnmt("merge", "k.xlf", "-o", "other.json", code=1)


def test_tracked_changes_are_accepted_and_rejected_work_is_left_out():
    assert "Left out as rejected, segment 3" in add("reviewed.sdlxliff")
    assert "Left out as rejected, unit 1" in add("rejected.mqxliff")
    assert stored() == [("Close the door.", "Schließen Sie die Tür.")]
    assert remembered("Close the door.") == "Schließen Sie die Tür."


def test_a_trados_package_is_finished_work():
    with zipfile.ZipFile("order.sdlppx", "w") as package:
        direction = '<LanguageDirection SourceLanguageCode="en-US" TargetLanguageCode="de-DE"/>'
        package.writestr("order.sdlproj", f"<PackageProject>{direction}</PackageProject>")
        package.write("reviewed.sdlxliff", "de-DE/a.sdlxliff")
    assert "a.sdlxliff, segment 1" in add("order.sdlppx")
    assert remembered("Close the door.") == "Schließen Sie die Tür."
    assert "4 segments" in ppnmt("check", "order.sdlppx", "--no-model")


def test_an_old_archive_keeps_its_details_and_does_not_win():
    assert "older than the memory's own" in add("archive-2012.tmx", memory="current-2025.tmx")
    assert remembered(PUMP, "current-2025.tmx") == "Die Pumpe ist defekt."
    details = 'changeid="anna" usagecount="4"><prop type="x-client">Acme</prop><note>approved by legal</note><tuv'
    assert f'<tu changedate="20120101T000000Z" {details}' in Path("current-2025.tmx").read_text()
    assert "added 0, replaced 0, already there 1" in add("archive-2012.tmx", memory="current-2025.tmx")


def test_a_newer_archive_wins():
    assert "replaced 1" in add("current-2025.tmx", memory="archive-2012.tmx")
    assert remembered(PUMP, "archive-2012.tmx") == "Die Pumpe ist defekt."


@pytest.mark.parametrize("version", ["1.2", "2.0"])
def test_a_match_counts_once_it_is_confirmed(version):
    save("doc.txt", f"{PUMP}\nCall the office.\nShut the door.\n")
    translate("doc.txt", "job.xlf", {"Call": "Ruf"}, ["archive-2012.tmx"], xliff=version)
    add("current-2025.tmx")
    assert "unconfirmed matches: 1" in add("job.xlf")
    assert remembered(PUMP) == "Die Pumpe ist defekt."
    assert "machine output: 1" in add("job.xlf", "--confirm", "1-2")
    assert (remembered(PUMP), remembered("Call the office.")) == ("Die Pumpe ist kaputt.", "Ruf the office.")
    assert "machine output: 1" in ppnmt("merge", "job.xlf", "-o", "out.txt")


def test_confirming_leaves_rejected_work_and_refuses_a_wrong_range():
    assert "there is no segment 9" in add("reviewed.sdlxliff", "--confirm", "2-9", code=1)
    assert "1-40,52" in add("reviewed.sdlxliff", "--confirm", "4-2", code=2)
    add("reviewed.sdlxliff", "--confirm", "all")
    assert [source for source, _ in stored()] == ["Close the door.", "Wait a moment."]


def test_a_typed_target_stays_whatever_its_state():
    assert "Die Pumpe ist leider defekt." in translate("typed-state-unchanged.xlf", "new.xlf", redo=True)


@pytest.mark.parametrize("version", ["1.2", "2.0"])
@pytest.mark.parametrize(("old", "new"), [("25 kg", "25\xa0kg"), ("kg,", "kg ,"), ("</TAG> Knopf", " Knopf</TAG>")])
def test_any_edit_is_a_persons_work(version, old, new):
    save("p.html", "<p>Press the <b>red</b> button at 25 kg, now.</p>")
    translate("p.html", "job.xlf", {"button": "Knopf"}, xliff=version)
    tag = "g" if version == "1.2" else "pc"
    old, new = old.replace("TAG", tag), new.replace("TAG", tag)
    assert "Taste" in translate("job.xlf", "unedited.xlf", {"button": "Taste"}, redo=True)
    edit("job.xlf", old, new)
    assert new in translate("job.xlf", "new.xlf", {"button": "Taste"}, redo=True)


def test_the_same_words_do_not_replace_a_target_whose_checksum_is_of_words_alone():
    words = {"It weighs": "Es wiegt", "and is heavy": "und ist schwer"}
    assert "25\xa0kg" in translate("tag-fix.xlf", "new.xlf", words, redo=True)


def test_other_words_do_not_replace_a_tag_or_a_space_that_such_a_checksum_misses():
    written = translate("tag-fix.xlf", "new.xlf", {"button": "Taste", "weighs": "wog"}, redo=True)
    assert all(each in written for each in (">roten Knopf</g>", "25\xa0kg"))


def test_a_typed_line_break_stays_in_a_subtitle():
    save("a.srt", "1\n00:00:01,000 --> 00:00:05,000\nThe pump\nis broken again today.\n")
    translate("a.srt", "job.xlf")
    edit("job.xlf", "The pump is broken again today.</t", "Die Pumpe ist heute wieder\nkaputt.</t")
    ppnmt("merge", "job.xlf", "-o", "b.srt")
    assert Path("b.srt").read_text().splitlines()[2:] == ["Die Pumpe ist heute wieder", "kaputt."]


def test_an_exact_match_in_a_catalogue_says_so():
    save("a.pot", f'msgid "{PUMP}"\nmsgstr ""\n\n#: a.c:1\nmsgid "Shut the door."\nmsgstr ""\n')
    written = translate("a.pot", "a.po", memories=["current-2025.tmx"])
    (entry,) = (block.splitlines() for block in written.split("\n\n") if f'msgid "{PUMP}"' in block)
    assert {"# ppnmt: exact match", "#, fuzzy"} <= set(entry)
    assert written.count("ppnmt: exact match") == 1
    assert "exact match" not in translate("a.po", "b.po", redo=True)


def test_tables_as_excel_saves_them():
    assert ("Name: your name", "Name: Ihr Name") in read_pairs("excel-tab.tsv").pairs
    assert "Größe" in read_text("macroman.tsv", "mac-roman")


@pytest.mark.parametrize(("word", "encoding"), [("Größe", "mac-roman"), ("É", "cp1252"), ("a–b", "cp1252")])
def test_text_that_may_be_mac_roman_is_not_guessed_at(word, encoding):
    Path("a.tsv").write_text(f"en\tde\nsize\t{word}\n", encoding)
    with pytest.raises(UserError, match="mac-roman or in cp1252"):
        read_text("a.tsv", languages=["en", "de"])


def test_a_control_character_is_named_with_its_line():
    assert "control character, which TMX cannot hold, line 6" in add("control-codes.po")
    assert stored() == [("Close the lid.", "Klappe zu.")]
    assert len(open_document(Path("control-codes.po").read_bytes(), "a.po").bitext().units) == 2


def test_a_decomposed_accent_is_counted_once():
    save("a.txt", "Un café noir.\n" + unicodedata.normalize("NFD", "Un café noir.\n"))
    bands = json.loads(ppnmt("count", "a.txt", "--json"))["bands"]
    assert bands["new"] == bands["repetitions"] == {"segments": 1, "words": 3, "characters": 11}


def test_one_changed_key_among_many_is_one_correction():
    save("a.tsv", "en\tde\tkey\n" + "".join(f"Name\tName\tform{number}.name\n" for number in range(50)))
    add("a.tsv")
    edit("a.tsv", "Name\tform7.", "Titel\tform7.")
    assert "added 0, replaced 1, already there 49" in add("a.tsv")
    assert len(stored()) == 51


@pytest.mark.parametrize("gap", [1, 40])
def test_a_long_text_is_aligned_across_a_gap(gap):
    paragraphs = [["a" * (20 + number * number * 37 % 151) + "."] for number in range(450)]
    beads = pair_sentences(paragraphs, paragraphs[:200] + paragraphs[200 + gap :])
    shifts = {bead.sources[0] - bead.targets[0] for bead in beads if bead.sources and bead.targets}
    assert shifts == {0, gap}


PLACES = st.builds(Place, st.sampled_from(["", "7", "a", "b"]), st.sampled_from(["", "x"]), st.sampled_from(["", "y"]))


@given(st.lists(st.tuples(PLACES, st.sampled_from("123"), st.sampled_from(["de", "de-ch"]), st.booleans())), PLACES)
def test_the_winner_is_the_first_of_the_ranking(units, place):
    entries = [
        Entry(Unit(["a"], ["b"], "", *own, changed=date, target_lang=lang, is_correction=corrects), position)
        for position, (own, date, lang, corrects) in enumerate(units)
    ]
    assert Winners(entries, "de-DE").at(place) == next(iter(ranked([entries], "de-DE", place)), None)


def test_an_exported_match_is_no_correction():
    bench = Workbench(cache=False)
    bench.add_model(ScriptedModel({}))
    matches = bench.translate(PUMP, Profile("en", "de", memories=(Path("archive-2012.tmx"),)), Options("scripted"))
    Path("run.tmx").write_bytes(export_tmx(matches, "en", "de"))
    assert "unconfirmed matches: 1" in add("run.tmx", memory="current-2025.tmx")
    edit("run.tmx", "kaputt", "hin")
    assert "replaced 1" in add("run.tmx", memory="current-2025.tmx")
    assert remembered(PUMP, "current-2025.tmx") == "Die Pumpe ist hin."


def test_a_typed_line_break_stays_where_a_sentence_spans_two_cues():
    times = "00:00:01,000 --> 00:00:04,000", "00:00:04,000 --> 00:00:07,000"
    save("a.srt", f"1\n{times[0]}\nThe <i>old pump</i> in the cellar\n\n2\n{times[1]}\nis broken again today.\n")
    job = translate("a.srt", "job.xlf")
    save("job.xlf", re.sub(r"(<target.*old) (pump)", r"\1\n\2", job))
    ppnmt("merge", "job.xlf", "-o", "b.srt")
    assert Path("b.srt").read_text() == Path("a.srt").read_text().replace("old pump", "old\npump")


@pytest.mark.parametrize("cells", [["Ja", "Neu", "Nein", "Auf"], ["Ja", None, "Nein", "Auf"], ["Ja", "Auf"]])
def test_an_inserted_or_deleted_row_stops_the_pairing_of_workbooks(cells):
    for name, column in ("en.xlsx", ["Yes", "No", "Open"]), ("de.xlsx", cells):
        book = openpyxl.Workbook()
        for cell in column:
            book.active.append([cell])
        book.save(name)
    assert f"reaches to A{len(cells)}" in add("en.xlsx", "--translation", "de.xlsx", code=1)
    assert not Path("m.tmx").exists()
