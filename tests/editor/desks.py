"""Jobs and desks on a scripted model."""

from collections import deque
from dataclasses import replace

from ppnmt_cli.settings import Profile
from ppnmt_cli.workbench import Workbench
from ppnmt_cli.workbench.editing.assistant import Assistant, Interruption
from ppnmt_cli.workbench.editing.background import Background
from ppnmt_cli.workbench.editing.desk import Desk
from ppnmt_cli.workbench.editing.opening import open_session
from tests.scripted_model import ScriptedModel, word_by_word

PROFILE = Profile("en", "de")
TEXT = "The pump is red.\nThe valve is old.\nThe pump is red.\nThe pump is new.\n"
WORDS = {"The pump": "Die Pumpe", "The valve": "Das Ventil", " is ": " ist ", "red": "rot", "old": "alt", "new": "neu"}


def script(request):
    """It keeps to an opening, and takes over "Förderer" from any example that has it."""
    text = word_by_word(WORDS)(request)
    if any("Förderer" in example.target for example in request.examples):
        text = text.replace("Die Pumpe", "Der Förderer")
    if "rot" in request.banned.words:
        text = text.replace("rot", "rötlich")
    if (request.opening + request.stem).startswith("Der"):
        text = text.replace("Die Pumpe", "Der Förderer")
    return text


def document(folder, text=TEXT, name="doc.txt"):
    (folder / name).write_text(text, encoding="utf-8")
    return folder / name


def open_desk(path, model=script, uses_model=True, **settings):
    """The desk has its background, and the list that its notices go into, as attributes."""
    notices = deque()
    session = open_session(path, replace(PROFILE, **settings), notify=notices.append)
    interruption = Interruption()
    workbench = Workbench(cache=False, notify=notices.append, progress=interruption)
    workbench.add_model(ScriptedModel(model))
    desk = Desk(session)
    desk.background = Background(desk, Assistant(workbench, session.profile, "scripted", interruption), uses_model)
    desk.notices = notices
    return desk


def kill(session):
    """All that the system does for a killed process is to let go of its lock."""
    session._journal.close()


def targets(session):
    return [row.segment.display(row.target) for row in session.rows]
