"""Each kind of bilingual file takes one changed segment, with its state, and stays as it was elsewhere."""

import io
import json
import zipfile

import openpyxl
import pytest

from ppnmt_cli.formats.bitext import read_bitext
from ppnmt_cli.formats.editable.rows import State
from ppnmt_cli.formats.inline import plain_text
from ppnmt_cli.settings import Profile
from ppnmt_cli.workbench.editing.opening import clients_file, open_session
from ppnmt_cli.workbench.overrides import UNDETERMINED
from tests.editor.desks import PROFILE, document, targets
from tests.formats.packages import trados_package

SOURCES = "Open", "Close", "Save", "Print"
XLIFF_1 = '<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2" {}><file source-language="en" target-language="de"><body>{}</body></file></xliff>'  # noqa: E501
PO_HEADER = 'msgid ""\nmsgstr "Language: de\\nPlural-Forms: nplurals=2; plural=(n != 1);\\n"\n\n'


def each(pattern):
    return "".join(pattern.format(number=number, text=text) for number, text in enumerate(SOURCES, 1))


UNIT = '<trans-unit id="{number}"><source>{text}</source></trans-unit>'
FILES = {
    "a.xlf": XLIFF_1.format("", each(UNIT)),
    "two.xlf": '<xliff version="2.0" xmlns="urn:oasis:names:tc:xliff:document:2.0" srcLang="en" trgLang="de"><file>'
    + each('<unit id="u{number}"><segment><source>{text}</source></segment></unit>')
    + "</file></xliff>",
    "a.mqxliff": XLIFF_1.format('xmlns:mq="MQXliff"', each(UNIT.replace(" id", ' mq:status="NotStarted" id'))),
    "a.mxliff": XLIFF_1.format('xmlns:m="http://www.memsource.com/mxlf/2.0"', each(UNIT)),
    "a.sdlxliff": XLIFF_1.format(
        'xmlns:sdl="http://sdl.com/FileTypes/SdlXliff/1.0"',
        '<trans-unit id="1"><source/><seg-source>'
        + each('<mrk mtype="seg" mid="{number}">{text}</mrk>')
        + "</seg-source><sdl:seg-defs>"
        + each('<sdl:seg id="{number}"/>')
        + "</sdl:seg-defs></trans-unit>",
    ),
    "a.po": PO_HEADER + each('msgid "{text}"\nmsgstr ""\n\n'),
    "a.ts": '<TS language="de"><context><name>A</name>'
    + each('<message><source>{text}</source><translation type="unfinished"/></message>')
    + "</context></TS>",
    "a.xcstrings": json.dumps({"sourceLanguage": "en", "strings": {text: {} for text in SOURCES}}, indent=2),
    "a.tmx": '<tmx version="1.4"><header srclang="en"/><body>'
    + each('<tu><tuv xml:lang="en"><seg>{text}</seg></tuv><tuv xml:lang="de"><seg/></tuv></tu>')
    + "</body></tmx>",
    "a.tsv": "en\tde\n" + each("{text}\t\n"),
    "a.csv": "id;en;de;note\r\n" + each("{number};{text};;x\r\n"),
}
AWKWARD = '=Ö; "a" <b> & 日本\\'


@pytest.mark.parametrize("name", [*FILES, "a.xlsx"])
def test_confirmed_typed_and_drafted_targets_come_back(tmp_path, name):
    path = tmp_path / name
    if name in FILES:
        path.write_bytes(FILES[name].encode())
    else:
        workbook = openpyxl.Workbook()
        for cells in [("en", "de", "note"), *((text, None, "x") for text in SOURCES)]:
            workbook.active.append(cells)
        workbook.save(path)
    session = open_session(path, PROFILE)
    assert session.path == path and clients_file(session) is None
    first, second, third, _ = session.rows
    session.draft(first, "Auf")
    session.save()
    session.type(first, AWKWARD)
    session.confirm(first)
    session.type(second, "Schließ")
    session.draft(third, "Speichern")
    session.close()

    again = open_session(path, PROFILE)
    has_states = again.file.has_states
    assert not session.trouble and targets(again) == [AWKWARD, "Schließ", "Speichern" * has_states, ""]
    assert again.rows[0].state is State.CONFIRMED
    assert again.rows[1].state in (State.EDITED, State.PREFILLED)
    assert (again.rows[2].state is State.DRAFT) == (has_states and name != "a.xcstrings")
    reviewed = [plain_text(unit.target) for unit in read_bitext(path, "en", "de").units if not unit.is_machine]
    assert AWKWARD in reviewed and "Speichern" not in reviewed


def test_a_trados_package_is_edited_in_each_of_its_files(tmp_path):
    path = tmp_path / "a.sdlppx"
    path.write_bytes(trados_package("Yes", "de-DE"))
    session = open_session(path, PROFILE)
    session.type(session.rows[1], "Ja")
    assert session.confirm(session.rows[1]) == session.rows[:1]
    session.close()
    again = open_session(path, PROFILE)
    assert (targets(again), again.done) == (["Ja", "Ja"], 1)
    assert [row.state for row in again.rows] == [State.MATCH, State.CONFIRMED]
    returned = zipfile.ZipFile(io.BytesIO(session.file.return_package("de-DE")))
    assert clients_file(session) == tmp_path / "a.sdlrpx"
    assert b"ReturnPackage" in returned.read("p.sdlproj") and b">Ja<" in returned.read("de-DE/b.sdlxliff")


def test_a_repetition_is_filled_before_a_long_job_has_been_read(tmp_path):
    session = open_session(document(tmp_path, "".join(f"Step {number % 150}.\n" for number in range(300))), PROFILE)
    session.type(session.rows[149], "Schritt 149.")
    assert session.confirm(session.rows[149]) == [session.rows[299]]
    session.close()
    again = open_session(session.path, PROFILE)
    assert (again.done, again.rows[299].target) == (1, "Schritt 149.")


def test_a_table_changes_only_in_the_cell(tmp_path):
    path = tmp_path / "a.csv"
    path.write_bytes(b'en,de,note\r\n"Two\nlines","Zwei\nZeilen",a\r\n\r\n"Open, now",Auf,"b"\r\n')
    session = open_session(path, PROFILE)
    session.type(session.rows[1], "Auf, jetzt")
    session.close()
    assert path.read_bytes() == b'en,de,note\r\n"Two\nlines","Zwei\nZeilen",a\r\n\r\n"Open, now","Auf, jetzt","b"\r\n'


def test_a_workbook_changes_only_in_the_cell_and_keeps_a_formula(tmp_path):
    workbook, path = openpyxl.Workbook(), tmp_path / "a.xlsx"
    for cells in ("en", "de", "note"), ("Open", None, "x"), (), ("Close", "Zu"), ("Save", "=B4"):
        workbook.active.append(cells)
    workbook.active.add_chart(openpyxl.chart.BarChart(), "E1")
    workbook.save(path)
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("xl/media/logo.png", b"a picture")
        chart = archive.read("xl/charts/chart1.xml")
    session = open_session(path, PROFILE)
    for row in session.rows:
        session.type(row, "Neu ")
    session.close()
    assert zipfile.ZipFile(path).read("xl/media/logo.png") == b"a picture"
    assert zipfile.ZipFile(path).read("xl/charts/chart1.xml") == chart
    assert b"<drawing " in zipfile.ZipFile(path).read("xl/worksheets/sheet1.xml")
    values = list(openpyxl.load_workbook(path).active.values)
    assert [values[1], values[3][1], values[4][1]] == [("Open", "Neu ", "x"), "Neu ", "=B4"]


def test_a_comment_on_a_changed_segment_is_kept_in_a_backup(tmp_path):
    unit = '<trans-unit id="1"><source>Open</source><target><mrk mtype="x-comment">Auf</mrk></target></trans-unit>'
    session = open_session(document(tmp_path, XLIFF_1.format("", unit), "a.xlf"), PROFILE)
    session.type(session.rows[0], "Öffnen")
    session.close()
    assert "x-comment" in (tmp_path / "a.backup-1.xlf").read_text()


def test_a_plural_is_fuzzy_until_all_its_forms_are_confirmed(tmp_path):
    text = PO_HEADER + 'msgid "%d file"\nmsgid_plural "%d files"\nmsgstr[0] ""\nmsgstr[1] ""\n'
    path = document(tmp_path, text, "a.po")
    for number, target in enumerate(["%d Datei", "%d Dateien"]):
        session = open_session(path, PROFILE)
        session.type(session.rows[number], target)
        session.confirm(session.rows[number])
        session.close()
        assert ("fuzzy" in path.read_text()) == (number == 0)
    assert path.read_text().endswith('msgstr[0] "%d Datei"\nmsgstr[1] "%d Dateien"\n')


def test_directives_that_change_places_are_numbered(tmp_path):
    path = document(tmp_path, PO_HEADER + '#, c-format\nmsgid "%s has %d"\nmsgstr ""\n', "a.po")
    session = open_session(path, PROFILE)
    name, count = session.rows[0].lost_tags()
    session.type(session.rows[0], f"{count} hat {name}")
    session.confirm(session.rows[0])
    assert 'msgstr "%2$d hat %1$s"' in path.read_text()


def test_a_template_gets_a_job_and_a_catalogue_of_its_own(tmp_path):
    session = open_session(document(tmp_path, 'msgid "Open"\nmsgstr ""\n', "app.pot"), PROFILE)
    assert (session.path.name, clients_file(session).name) == ("app.pot.de.xlf", "app.de.po")


def test_a_job_keeps_what_its_document_says_about_a_segment(tmp_path):
    heading, text = open_session(document(tmp_path, "# Add files\n\nAdd files\n", "a.md"), PROFILE).rows
    assert (heading.segment.is_label, heading.segment.is_software, text.segment.is_label) == (True, False, False)
    (button,) = open_session(document(tmp_path, '#. A button\nmsgid "Share"\nmsgstr ""\n', "a.pot"), PROFILE).rows
    assert button.segment.note == "A button"


def test_locked_segments_and_other_peoples_drafts_stay(tmp_path):
    units = (
        '<trans-unit id="1" translate="no"><source>A</source></trans-unit>'
        '<trans-unit id="2"><source>B</source><target state-qualifier="leveraged-mt">Be</target></trans-unit>'
    )
    session = open_session(document(tmp_path, XLIFF_1.format("", units), "a.xlf"), PROFILE)
    session.type(session.rows[0], "X")
    assert not any(session.draft(row, "Y") for row in session.rows)
    assert targets(session) == ["", "Be"]


def test_one_target_for_several_segments_cannot_be_typed_over(tmp_path):
    marks = each('<mrk mtype="seg" mid="{number}">{text}</mrk>')
    unit = f'<trans-unit id="1"><source/><seg-source>{marks}</seg-source><target>Alles in einem</target></trans-unit>'
    session = open_session(document(tmp_path, XLIFF_1.format("", unit), "a.xlf"), PROFILE)
    assert {row.state for row in session.rows} == {State.LOCKED}


def test_a_catalogue_that_names_only_its_target_is_from_english(tmp_path):
    path = tmp_path / "de.po"
    path.write_text('msgid ""\nmsgstr "Language: de\\n"\n\nmsgid "Open"\nmsgstr "Öffnen"\n', encoding="utf-8")
    session = open_session(path, Profile(UNDETERMINED, UNDETERMINED))
    assert (session.profile.source, session.profile.target) == ("en", "de")
