"""Draw docs/editor.svg from a real session: `python scripts/editor_picture.py [MODEL]`."""

import asyncio
import re
import shutil
import sys
import tempfile
from collections import deque
from dataclasses import replace
from pathlib import Path

from textual.pilot import Pilot

from ppnmt_cli.editor.app import Editor
from ppnmt_cli.profiles import load_profile
from ppnmt_cli.settings import LexiconRef
from ppnmt_cli.workbench import Workbench
from ppnmt_cli.workbench.editing.assistant import Assistant
from ppnmt_cli.workbench.editing.background import Background
from ppnmt_cli.workbench.editing.desk import Desk
from ppnmt_cli.workbench.editing.opening import open_session

ROOT = Path(__file__).parent.parent
CONFIRMED, TYPED = 3, "Nebenan wo"


async def press(pilot: Pilot, *keys: str) -> None:
    await pilot.press(*keys)
    await pilot.pause()
    while pilot.app.busy:
        await pilot.pause(0.2)


async def draw(folder: Path, model: str | None) -> str:
    glossary, memory = LexiconRef(folder / "glossary.tsv"), folder / "past-work.tmx"
    profile = replace(load_profile("formal-de"), glossaries=(glossary,), memories=(memory,))
    desk = Desk(open_session(folder / "doc.txt", profile))
    editor = Editor(desk, Background(desk, Assistant(Workbench(), desk.session.profile, model)), deque())
    async with editor.run_test(size=(110, 24)) as pilot:
        await press(pilot)
        await press(pilot, *["enter"] * CONFIRMED)
        await press(pilot, "ctrl+k", *TYPED)
        picture = editor.export_screenshot(
            title="ppnmt edit doc.txt -p formal-de -g glossary.tsv --memory past-work.tmx"
        )
    picture = picture.replace("<svg ", '<svg xml:space="preserve" ', 1)
    # Without its web font the picture fetches nothing.
    return re.sub(r"@font-face \{.*?\}", "", picture, flags=re.DOTALL)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        examples = Path(shutil.copytree(ROOT / "examples", Path(scratch) / "examples"))
        drawn = asyncio.run(draw(examples, sys.argv[1] if sys.argv[1:] else None))
    (ROOT / "docs/editor.svg").write_text(drawn, encoding="utf-8")
