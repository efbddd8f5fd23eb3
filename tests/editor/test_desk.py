"""Offers, lessons and the background, without a screen."""

import pytest

from ppnmt_cli.errors import ModelError
from ppnmt_cli.formats.bitext import read_pairs
from ppnmt_cli.formats.editable.rows import State
from ppnmt_cli.settings import LexiconRef
from ppnmt_cli.workbench import Workbench
from ppnmt_cli.workbench.editing.assistant import Assistant
from ppnmt_cli.workbench.editing.background import Background
from ppnmt_cli.workbench.editing.desk import Desk
from ppnmt_cli.workbench.editing.opening import open_session
from tests.editor.desks import PROFILE, document, open_desk, script, targets
from tests.models.chat_servers import ChatServer, Response


@pytest.fixture
def desk(tmp_path):
    desk = open_desk(document(tmp_path), memories=(tmp_path / "client.tmx",))
    desk.background.work()
    return desk


def until_the_model_is_ready(desk):
    while desk.background.model_state == "loading":
        desk.background.next_step()()()


def test_the_model_goes_on_from_a_changed_word_and_changes_nothing_unasked(desk):
    desk.type("Der Pumpe ist rot.", 4)
    desk.background.work()
    assert (desk.offer(), desk.row.target) == ("Förderer ist rot.", "Der Pumpe ist rot.")
    assert desk.take_word() == ("Der Förderer ist rot.", len("Der Förderer "))


def test_taking_a_word_keeps_what_was_typed_behind_it(desk):
    desk.type("Die Pumpe ist knallrot!", 23)
    desk.type("Der ist knallrot!", 4)
    desk.background.work()
    assert desk.take_word().target == "Der Förderer ist knallrot!"


def test_taking_all_leaves_the_later_sentences(tmp_path):
    path = document(tmp_path, "en\tde\nThe pump is red. The valve is old.\tDie Pumpe ist rot. Mein Satz.\n", "a.tsv")
    desk = open_desk(path)
    desk.type("Der Pumpe ist rot. Mein Satz.", 4)
    desk.background.work()
    assert desk.take_all().target == "Der Förderer ist rot. Mein Satz."
    desk.type("Der Förderer ist rot. Das ", 26)
    desk.background.work()
    assert desk.offer() == "Ventil ist alt."


def test_a_draft_that_comes_after_typing_is_not_put_in(tmp_path):
    desk = open_desk(document(tmp_path))
    until_the_model_is_ready(desk)
    late = desk.background.next_step()()
    desk.type("Mein", 4)
    late()
    assert (desk.row.target, desk.row.state) == ("Mein", State.EDITED)


def test_an_offer_that_comes_after_more_typing_is_not_shown(desk):
    desk.type("Der ", 4)
    desk.background.next_step()()()  # The next words, which this model cannot give.
    late = desk.background.next_step()()
    desk.type("Der Apparat ", 12)
    late()
    assert (desk.offer(), desk.row.target) == ("", "Der Apparat ")


def test_a_confirmation_goes_into_the_memory_and_the_later_drafts(desk, tmp_path):
    desk.type("Der Förderer ist rot.", 0)
    desk.confirm()
    desk.background.work()
    desk.background.work(desk.background.memory_step)
    assert targets(desk.session)[1:] == ["Das Ventil ist alt.", "Der Förderer ist rot.", "Der Förderer ist neu."]
    assert read_pairs(tmp_path / "client.tmx").pairs == [("The pump is red.", "Der Förderer ist rot.")]
    assert not desk.session.owed()


def test_a_new_draft_under_the_cursor_is_only_offered(desk):
    desk.type("Der Förderer ist rot.", 0)
    desk.confirm()
    desk.go(desk.session.rows[3])
    desk.background.work()
    assert (desk.row.target, desk.offer()) == ("Die Pumpe ist neu.", "Der Förderer ist neu.")


def test_drafts_from_a_profile_that_was_not_named_again_stay(desk):
    desk.session.draft(desk.session.rows[3], "Deine Pumpe ist neu.")
    desk.background.close()
    again = open_desk(desk.session.path)
    again.type("Der Förderer ist rot.", 0)
    again.confirm()
    again.background.work()
    assert again.session.rows[3].target == "Deine Pumpe ist neu."


def test_a_confirmation_is_checked(tmp_path):
    desk = open_desk(document(tmp_path, "It has 5 valves.\nYes.\n"), uses_model=False)
    desk.type("Es hat 6 Ventile.", 0)
    desk.confirm()
    desk.background.work()
    assert desk.notices[-1].startswith("Segment 1 is confirmed, but") and "5" in desk.notices[-1]


@pytest.mark.parametrize(("held", "taker"), [("valve;Ventil", "terms.csv"), ("pump;Pumpe", "own.tsv")])
def test_a_new_term_is_stored_and_counts_at_once(tmp_path, held, taker):
    glossary = document(tmp_path, f"en;de\n{held}", "terms.csv")
    desk = open_desk(document(tmp_path), glossaries=(LexiconRef(glossary),))
    desk.background.work()
    assert desk.add_term("pump", "Anlage", tmp_path / "own.tsv").name == taker
    desk.background.work()
    assert glossary.read_text().startswith(f"en;de\n{held}")
    assert "Anlage" in desk.session.rows[3].target


def test_the_riskiest_comes_first(tmp_path):
    path = document(tmp_path, "The pump is red.\nThe pump is not old.\n")
    desk = open_desk(path, lambda request: script(request).replace("not ", ""))
    desk.background.work()
    assert desk.sort(by_risk=True) == 0 and desk.session.position == 1


def test_with_no_model_the_memory_makes_the_offers(tmp_path):
    memory = document(tmp_path, "The pump is very red.\tDie Pumpe ist sehr rot.\n", "memory.tsv")
    desk = open_desk(document(tmp_path), uses_model=False, memories=(memory,))
    desk.type("Unsere Pu", 9)
    desk.background.work()
    assert desk.offer() == "mpe ist sehr rot."


def test_editing_goes_on_when_the_models_server_fails(tmp_path):
    def fail(request):
        raise ModelError("the server has gone")

    desk = open_desk(document(tmp_path), fail)
    desk.background.work()
    desk.type("Eins.", 5)
    desk.confirm()
    assert desk.background.model_state == "off" and "has gone" in desk.notices[-1]
    assert b"Eins." in desk.session.path.read_bytes()


def test_more_typing_stops_the_model_and_the_same_typing_does_not(desk):
    desk.type("Der ", 4)
    for offer in ("", "örderer ist rot."):
        desk.background.next_step()()()  # The next words, which this model cannot give.
        step = desk.background.next_step()
        desk.type("Der F", 5)
        desk.background.hurry()
        step()()
        assert desk.offer() == offer


def test_a_served_model_drafts_and_goes_on_and_its_failure_stops_nothing(tmp_path):
    server = ChatServer(lambda line: "Die Pumpe ist rot." if "pump" in line else "Das Ventil ist alt.")
    notices = []
    session = open_session(document(tmp_path, "The pump is red.\nThe valve is old.\n"), PROFILE, notify=notices.append)
    desk = Desk(session)
    background = Background(desk, Assistant(Workbench(cache=False), session.profile, server.url))
    background.work()
    assert targets(session) == ["Die Pumpe ist rot.", "Das Ventil ist alt."]
    desk.type("Unsere Pumpe ", len("Unsere Pumpe "))
    background.work()
    assert desk.take_all().target == "Unsere Pumpe ist rot."
    server.script = lambda line: Response(400)
    desk.confirm()
    desk.type("Der ", 4)
    background.work()
    server.stop()
    assert session.done == 1 and "without the model" in notices[-1]
