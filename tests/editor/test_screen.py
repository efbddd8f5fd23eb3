"""The editor as a user drives it, through Textual's pilot."""

import asyncio
import functools
import threading

from rich.cells import cell_len
from textual.events import Key

from ppnmt_cli.cli.edit import deliver
from ppnmt_cli.editor.app import Editor
from ppnmt_cli.formats.editable.rows import State
from ppnmt_cli.workbench.editing.opening import clients_file
from tests.editor.desks import document, open_desk, script, targets


def piloted(test):
    return functools.wraps(test)(lambda **fixtures: asyncio.run(test(**fixtures)))


def editor(path, **settings):
    desk = open_desk(path, **settings)
    return Editor(desk, desk.background, desk.notices, clients_file(desk.session))


async def press(pilot, *keys):
    """And wait until the background has nothing left to do."""
    await pilot.press(*keys)
    await pilot.pause()
    while pilot.app.busy:
        await pilot.pause(0.01)


def lines(app):
    return [strip.text for strip in app.screen._compositor.render_strips()]


@piloted
async def test_a_whole_job(tmp_path):
    app = editor(document(tmp_path))
    async with app.run_test() as pilot:
        await press(pilot)
        await press(pilot, *"Der ")
        assert any("» Förderer ist rot." in line for line in lines(app))
        await press(pilot, "ctrl+l", "ctrl+z")
        assert app.target.text == "Der Die Pumpe ist rot."
        await press(pilot, "ctrl+y", "enter")
        await press(pilot, "f4", *"2-4", "enter")
        await press(pilot, "ctrl+q", "enter")
    assert app.return_value is True
    assert targets(app.session)[2:] == ["Der Förderer ist rot.", "Der Förderer ist neu."]
    assert app.session.path.read_text().count('state="translated"') == 4


@piloted
async def test_typing_goes_on_while_the_model_is_stuck_and_outlasts_its_answer(tmp_path):
    answers = threading.Event()
    app = editor(document(tmp_path), model=lambda request: answers.wait() and script(request))
    async with app.run_test() as pilot:
        await pilot.press(*"Ja", "enter", *"Ne")
        assert b">Ja<" in app.session.path.read_bytes()
        answers.set()
        await press(pilot)
        assert app.target.text == "Ne" and targets(app.session)[:2] == ["Ja", "Ne"]


@piloted
async def test_typing_goes_on_in_its_place_when_another_program_changes_the_file(tmp_path):
    app = editor(document(tmp_path), uses_model=False)
    async with app.run_test() as pilot:
        await press(pilot, *"Ei")
        path = app.session.path
        path.write_bytes(path.read_bytes().replace(b"new.</source>", b"new.</source><target>Vier.</target>"))
        await press(pilot, "ctrl+s", *"ns")
    assert targets(app.session) == ["Eins", "", "", "Vier."]


@piloted
async def test_a_tag_is_deleted_whole_stops_the_confirmation_and_is_put_elsewhere(tmp_path):
    app = editor(document(tmp_path, "The pump is **red**\n", "a.md"), uses_model=False)
    async with app.run_test() as pilot:
        await press(pilot, "f8", "end", "backspace", "enter")
        assert app.target.text == "The pump is ‹1›red" and app.desk.row.state is State.EDITED
        assert any("Not confirmed" in line and "‹/1›" in line for line in lines(app))
        await press(pilot, "left", "ctrl+t", "enter")
        assert app.target.text == "The pump is ‹1›re‹/1›d" and app.desk.row.state is State.CONFIRMED


@piloted
async def test_another_word_is_picked_a_term_added_and_a_segment_found(tmp_path):
    app = editor(document(tmp_path))
    async with app.run_test() as pilot:
        await press(pilot)
        await press(pilot, "end", "left", "ctrl+o")
        await press(pilot, "1")
        assert app.target.text == "Die Pumpe ist rötlich."
        await press(pilot, "ctrl+g", *"red", "enter")
        assert "red\trötlich" in (tmp_path / "doc.txt.de.terms.tsv").read_text()
        await press(pilot, "ctrl+f", *"NEW", "enter")
        assert app.session.position == 3


@piloted
async def test_keys_that_come_in_one_burst_go_where_they_would_one_by_one(tmp_path):
    app = editor(document(tmp_path), uses_model=False)
    keys = [*"Ja", "ctrl+g", *"pump", "tab", *"Rad", "enter", *"!", "ctrl+f", *"new", "enter", *"Neu", "f1", "escape"]
    async with app.run_test() as pilot:
        for key in [*keys, "backspace"]:
            app.post_message(Key(key, key if len(key) == 1 else None))
        await press(pilot)
    assert "pump\tRad" in (tmp_path / "doc.txt.de.terms.tsv").read_text()
    assert targets(app.session) == ["Ja!", "", "", "Ne"]


@piloted
async def test_deleting_the_rest_goes_past_a_wrapped_line(tmp_path):
    app = editor(document(tmp_path, "A long line " * 9), uses_model=False)
    async with app.run_test() as pilot:
        await press(pilot, "f8", "right", "ctrl+k")
    assert targets(app.session) == ["A"]


@piloted
async def test_any_text_stays_text_and_in_its_column(tmp_path):
    texts = ["[bold]a[/] [@click=app.quit]b", "日本語の長い文章" * 9, "مرحبا بالعالم", "a\x1b[2Jb\u202ec\u2028d"]
    table = "en\tde\n" + "".join(f"{text}\t{text}\n" for text in texts)
    path = document(tmp_path, table, "[red]a.tsv")
    app = editor(path, uses_model=False)
    async with app.run_test(size=(80, 24)) as pilot:
        for _ in texts:
            await press(pilot, "x", "backspace", "enter")
            shown = lines(app)
            assert {cell_len(line) for line in shown} == {80} and not set("\x1b\u202e\u2028") & set("".join(shown))
        assert "[red]a.tsv" in shown[0] and shown[1].count(texts[0]) == 2
        assert len({cell_len(line[: line.index("✓")]) for line in shown[1:5]}) == 1
    assert path.read_text() == table


@piloted
async def test_a_half_typed_target_has_no_findings_yet(tmp_path):
    app = editor(document(tmp_path, "The pump is red since 1999.\n"))
    async with app.run_test() as pilot:
        await press(pilot)
        await press(pilot, "ctrl+k", *"Der ")
        assert not any("! number" in line for line in lines(app))
        await press(pilot, "enter")
        assert any("1999" in line and "confirmed, but" in line for line in lines(app))


@piloted
async def test_leaving_says_what_becomes_of_empty_segments(tmp_path, capsys):
    app = editor(document(tmp_path, "One.\n\nTwo.\n"), uses_model=False)
    async with app.run_test(size=(200, 24)) as pilot:
        await press(pilot, *"Eins.", "enter", "ctrl+q")
        assert "1 empty segment" in " ".join(" ".join(lines(app)).replace("│", "").split())
    app.background.close()
    deliver(app.session.path, tmp_path / "out.txt")
    assert (tmp_path / "out.txt").read_text().split() == ["Eins.", "Two."]
    assert "1 empty segment" in capsys.readouterr().err
