"""Nothing that was typed is lost: to a kill, a failed write, or another program."""

import errno
import os

import pytest

from ppnmt_cli.errors import UserError
from ppnmt_cli.formats.editable.rows import State
from ppnmt_cli.workbench.delivery import merge
from ppnmt_cli.workbench.editing.opening import clients_file, open_session
from ppnmt_cli.workbench.editing.session import TagError
from tests.editor.desks import PROFILE, document, kill, targets


@pytest.fixture
def notices():
    return []


@pytest.fixture
def start(tmp_path, notices):
    path = document(tmp_path)
    return lambda: open_session(path, PROFILE, notify=notices.append)


def confirm(session, number, target):
    session.type(session.rows[number], target)
    return session.confirm(session.rows[number])


def fail_writes(monkeypatch, unless=lambda size: False):
    def fsync(descriptor):
        if not unless(os.fstat(descriptor).st_size):
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fsync)


def test_a_document_becomes_a_job_of_sentences_and_then_the_clients_file(tmp_path):
    session = open_session(document(tmp_path, "# Title\n\nOne is **big**. Two is small.\n", "a.md"), PROFILE)
    assert [row.state for row in session.rows] == [State.EMPTY] * 3
    opening, closing = session.rows[1].lost_tags()
    for number, target in enumerate(["Titel", f"{opening}Groß{closing} ist eins.", "Zwei ist klein."]):
        confirm(session, number, target)
    assert merge(session.path, clients_file(session)).unreviewed == 0
    assert (tmp_path / "a.de.md").read_text() == "# Titel\n\n**Groß** ist eins. Zwei ist klein.\n"


@pytest.mark.parametrize("tags", ["", "0", "10", "0101"])
def test_a_lost_or_misplaced_tag_stops_the_confirmation_and_the_typing_is_kept(tmp_path, tags):
    path = document(tmp_path, "One is **big**.\n", "a.md")
    session = open_session(path, PROFILE)
    target = "Eins" + "".join(session.rows[0].lost_tags()[int(at)] for at in tags)
    with pytest.raises(TagError):
        confirm(session, 0, target)
    session.close()
    (row,) = open_session(path, PROFILE).rows
    assert (row.target, row.state) == (target, State.EDITED)


def test_a_confirmation_fills_repetitions_but_not_typed_ones(tmp_path):
    session = open_session(document(tmp_path, "Yes.\nYes.\nYes.\n"), PROFILE)
    session.type(session.rows[2], "Doch.")
    assert confirm(session, 0, "Ja.") == [session.rows[1]]
    assert [row.state for row in session.rows] == [State.CONFIRMED, State.MATCH, State.EDITED]
    assert targets(session) == ["Ja.", "Ja.", "Doch."]


def test_after_a_kill_the_next_start_goes_on_where_it_was(start):
    session = start()
    confirm(session, 0, "Eins.")
    session.position = 3
    session.type(session.rows[3], "Halb getipp")
    session.tick()
    kill(session)
    again = start()
    assert (again.position, targets(again)) == (3, ["Eins.", "", "Eins.", "Halb getipp"])
    assert again.rows[0].state is State.CONFIRMED
    assert list(again.owed()) == [again.rows[0]]


def test_a_clean_end_leaves_no_journal(start, tmp_path):
    session = start()
    session.type(session.rows[1], "Getippt")
    session.close()
    assert sorted(path.name for path in tmp_path.glob("*doc*")) == ["doc.txt", "doc.txt.de.xlf"]
    assert (start().rows[1].target, session.rows[1].state) == ("Getippt", State.EDITED)


def test_undoing_a_slip_leaves_a_segment_confirmed(start):
    session = start()
    confirm(session, 1, "Zwei.")
    for target in ("Zwei.x", "Zwei."):
        session.type(session.rows[1], target)
        session.save()
    kill(session)
    assert start().rows[1].state is State.CONFIRMED


def test_with_no_room_for_the_file_the_journal_keeps_the_work(start, monkeypatch):
    session = start()
    before = session.path.read_bytes()
    with monkeypatch.context() as patched:
        fail_writes(patched, unless=lambda size: size < 500)
        confirm(session, 1, "Zwei.")
        assert "No space" in session.trouble and session.path.read_bytes() == before
        session.close()
    again = start()
    assert (again.rows[1].target, again.rows[1].state) == ("Zwei.", State.CONFIRMED)


def test_a_full_disk_is_told_and_the_work_is_saved_once_there_is_room(start, monkeypatch):
    session = start()
    with monkeypatch.context() as patched:
        fail_writes(patched)
        confirm(session, 1, "Zwei.")
        assert session.trouble and session.journal is None and session.unsaved == [session.rows[1]]
    session.tick()
    assert not session.trouble and b"Zwei." in session.path.read_bytes()


def test_a_read_only_file_stays_as_it_is(start, monkeypatch):
    session = start()
    before = session.path.read_bytes()
    with monkeypatch.context() as patched:
        patched.setattr(os, "access", lambda path, mode: False)  # Root may write any file.
        confirm(session, 1, "Zwei.")
        session.close()
    assert "read-only" in session.trouble and session.path.read_bytes() == before
    assert start().rows[1].target == "Zwei."


def test_another_programs_change_is_taken_in_and_both_versions_are_kept(start, tmp_path):
    session = start()
    confirm(session, 0, "Eins.")
    confirm(session, 1, "Zwei.")
    session.type(session.rows[1], "Zwei, meine.")
    theirs = session.path.read_bytes().replace(b"Zwei.", b"Zwei, ihre.").replace(b"Eins.", b"Eins!", 1)
    theirs = theirs.replace(b"is new.</source>", b"is new.</source><target>Vier.</target>")
    session.path.write_bytes(theirs)
    session.tick()
    assert targets(session) == ["Eins.", "Zwei, meine.", "Eins.", "Vier."]
    assert list(session.rivals.values()) == ["Eins!", "Zwei, ihre."]
    assert (tmp_path / "doc.txt.de.backup-1.xlf").read_bytes() == theirs
    assert b"Zwei, meine." in session.path.read_bytes()


def test_an_old_copy_that_is_saved_over_the_file_undoes_no_confirmation(start):
    session = start()
    old = session.path.read_bytes()
    confirm(session, 1, "Zwei.")
    session.path.write_bytes(old)
    session.tick()
    kill(session)
    assert (start().rows[1].target, session.rows[1].state, session.rivals) == ("Zwei.", State.CONFIRMED, {})


def test_work_on_a_segment_that_has_gone_is_put_into_a_table(start, tmp_path):
    session = start()
    session.type(session.rows[1], "Zwei.")
    session.tick()
    kill(session)
    session.path.write_bytes(session.path.read_bytes().replace(b"valve", b"door"))
    assert start().rows[1].target == ""
    assert "The valve is old.\tZwei." in (tmp_path / "doc.txt.de.unplaced-1.tsv").read_text()


def test_a_half_written_file_is_not_replaced_and_a_deleted_one_is_written_again(start):
    session = start()
    session.path.write_bytes(b"<xliff")
    confirm(session, 1, "Zwei.")
    assert "another program" in session.trouble and session.path.read_bytes() == b"<xliff"
    session.path.unlink()
    session.tick()
    assert not session.trouble and b"Zwei." in session.path.read_bytes()


def test_a_second_editor_is_refused(start):
    first = start()
    with pytest.raises(UserError, match="has it open"):
        start()
    first.close()


def test_a_damaged_journal_is_kept_and_told(start, notices):
    session = start()
    session.tick()
    kill(session)
    session.journal.write_text('{"changes": [["Zwei')
    start()
    assert "damaged" in notices[-1]


def test_drafts_outlast_a_kill(start):
    session = start()
    session.draft(session.rows[1], "Das Ventil ist alt.")
    for _ in range(10):
        session.tick()
    kill(session)
    assert targets(start())[1] == "Das Ventil ist alt."
