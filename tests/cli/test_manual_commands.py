"""Every command in the README and the manual is run, page by page, on small files of the names that it gives."""

import io
import re
import shlex
import shutil
from functools import partialmethod
from pathlib import Path
from types import SimpleNamespace

import docx
import openpyxl
import pytest

from ppnmt_cli.editor.app import Editor
from ppnmt_cli.models import store
from ppnmt_cli.models.checkpoint import Checkpoint
from ppnmt_cli.runtime.engine import Engine
from ppnmt_cli.server import http_server
from ppnmt_cli.workbench import Workbench
from tests.formats.office_files import presentation
from tests.formats.packages import trados_package
from tests.scripted_model import ScriptedModel, word_by_word

ROOT = Path(__file__).parents[2]
SOURCES = ["The valve is open.", "The tenant has a key.", "Do you have the key?"]
TARGETS = ["Das Ventil ist offen.", "Die Mietpartei hat einen Schlüssel.", "Haben Sie den Schlüssel?"]
PAIRS = list(zip(SOURCES, TARGETS, strict=True))
WRITTEN_AFTER = ("-o", "--report", "--tmx", "--save", "init", "add")


def commands(page):
    """The arguments of each `ppnmt` in the page's shell blocks, also where it is one stage of a pipe."""
    found = []
    for kind, block in re.findall(r"^```(sh|console)\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL):
        for line in block.replace("\\\n", " ").splitlines():
            if kind == "console" and not line.startswith("$ "):
                continue
            lexer = shlex.shlex(line, posix=True, punctuation_chars="|<>")
            lexer.whitespace_split = True
            words = [*lexer, "|"]
            if "ppnmt" in words:
                arguments = words[words.index("ppnmt") + 1 :]
                found.append(arguments[: next(at for at, word in enumerate(arguments) if word in "|<>")])
    return found


def saved(file):
    stream = io.BytesIO()
    file.save(stream)
    return stream.getvalue()


def word_file(texts):
    document = docx.Document()
    for text in texts:
        document.add_paragraph(text)
    return saved(document)


def term_sheet():
    book = openpyxl.Workbook()
    for row in ("en", "de"), ("valve", "Ventil"), ("tenant", "Mietpartei"), ("flat", "Wohnung"):
        book.active.append(row)
    return saved(book)


def xliff():
    units = "".join(
        f'<trans-unit id="{number}"><source>{source}</source><target state="final">{target}</target></trans-unit>'
        for number, (source, target) in enumerate(PAIRS * 20)
    )
    file = f'<file original="a" source-language="en" target-language="de" datatype="x-a"><body>{units}</body></file>'
    return f'<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">{file}</xliff>'


def catalogue(targets):
    header = 'msgid ""\nmsgstr "Language: de\\nContent-Type: text/plain; charset=UTF-8\\n"\n'
    return header + "".join(f'\nmsgid "{a}"\nmsgstr "{b}"\n' for a, b in zip(SOURCES, targets, strict=True))


def termbase():
    sides = (("en", "valve"), ("de", "Ventil"))
    entry = "".join(f'<langSet xml:lang="{lang}"><tig><term>{term}</term></tig></langSet>' for lang, term in sides)
    return f"<martif><text><body><termEntry>{entry}</termEntry></body></text></martif>"


ROW = '{"source": "Do you have the key?", "reference": "Haben Sie den Schlüssel?", "terms": [["key", "Schlüssel"]], '
ROW += '"formal": "[F]Haben Sie[/F] den Schlüssel?", "informal": "[F]Hast du[/F] den Schlüssel?"}\n'
SAMPLES = {
    r"(.*\.de|leaflets)\.docx": lambda: word_file(TARGETS),
    r".*\.docx": lambda: word_file(SOURCES),
    r".*\.pptx": presentation,
    r".*\.xlsx": term_sheet,
    r".*\.(xlf|sdlxliff)": xliff,
    r".*\.tmx": (ROOT / "examples/past-work.tmx").read_bytes,
    r".*\.sdlppx": lambda: trados_package(SOURCES[0], "de-DE"),
    r".*\.srt": lambda: f"1\n00:00:01,000 --> 00:00:04,000\n{SOURCES[0]}\n",
    r".*\.tbx": termbase,
    r"terms\.csv": lambda: "en,de\nvalve,Ventil\n",
    r".*\.tsv": lambda: "en\tde\n" + "".join(f"{source}\t{target}\n" for source, target in PAIRS),
    r".*\.jsonl": lambda: ROW,
    r".*\.pot|ui\.po": lambda: catalogue([""] * 3),
    r".*\.po": lambda: catalogue(TARGETS),
    r".*\.yaml": lambda: "extends: [formal-de]\n",
    r"en\.yml": lambda: "en:\n  open: The valve is open.\n  key: The tenant has a key.\n",
    r"de\.yml": lambda: "de:\n  open: Das Ventil ist offen.\n",
    r"strings\.xml": lambda: '<resources><string name="open">The valve is open.</string></resources>',
    r"house\.txt": lambda: "Handy -> Mobiltelefon\n",
    r"casual\.txt": lambda: "Hast du deinen Schlüssel? Du hast ihn.\n",
    r".*\.de|polite\.txt": lambda: "\n".join(TARGETS),
    r".*\.(txt|en)": lambda: "\n".join(SOURCES),
}


def provide(name):
    path = Path(name)
    if name.endswith("/") and "://" not in name:
        path.mkdir(exist_ok=True)
        (path / "a.txt").write_text("\n".join(TARGETS if name == "german/" else SOURCES))
    elif path.parts[:1] == ("returned",):
        path.parent.mkdir(exist_ok=True)
        shutil.copy(path.name, path)
    elif not path.exists() and (make := next((SAMPLES[key] for key in SAMPLES if re.fullmatch(key, path.name)), None)):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data.encode() if isinstance(data := make(), str) else data)


@pytest.fixture
def offline(monkeypatch, toy_marian):
    """Every model is a table, a download gives the toy model, and what waits for a user ends once it has started."""

    async def leave(pilot):
        await pilot.pause()
        pilot.app.exit(False)

    engine = Engine(ScriptedModel(word_by_word(dict(PAIRS))))
    monkeypatch.setattr(Workbench, "engine", lambda *arguments, **options: engine)
    monkeypatch.setattr(Workbench, "checkpoint", lambda *arguments: Checkpoint.open(str(toy_marian), toy_marian))
    monkeypatch.setattr(store, "pull_working", lambda name, notify: Checkpoint.open(name, toy_marian))
    monkeypatch.setattr(http_server, "serve", lambda *arguments, ready: ready())
    terminal = SimpleNamespace(isatty=lambda: True)
    monkeypatch.setattr("ppnmt_cli.cli.edit.sys", SimpleNamespace(stdin=terminal, stdout=terminal))
    monkeypatch.setattr(Editor, "run", partialmethod(Editor.run, headless=True, auto_pilot=leave))
    return {"serve": ["--port", "0"], "adapt": ["--model", toy_marian, "--max-steps", "1"]}


PAGES = [page for page in (ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))) if commands(page)]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_the_commands_of_a_page_succeed(page, ppnmt, offline):
    for folder in ".", "examples":
        shutil.copytree(ROOT / "examples", folder, dirs_exist_ok=True)
    for arguments in commands(page):
        for before, word in zip(["", *arguments], arguments, strict=False):
            if before == "init":
                for old in Path().glob(f"{Path(word).stem}.*"):
                    old.unlink()
            elif before not in WRITTEN_AFTER:
                provide(word)
        result = ppnmt(*arguments, *offline.get(arguments[0], ()), stdin=SOURCES[0])
        assert result.exit_code in ((0, 3) if "--strict" in arguments else (0,)), f"{arguments}\n{result.output}"


def anchors(page):
    prose = re.sub(r"^```.*?^```", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in re.findall(r"(?m)^#+ (.*)", prose)}


def test_every_link_leads_somewhere():
    broken = []
    for page in ROOT / "README.md", ROOT / "CHANGELOG.md", *(ROOT / "docs").rglob("*.md"):
        prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
        for name, anchor in re.findall(r"\]\((?!https?:)([^()#\s]*)#?([^()\s]*)\)", prose):
            target = page.parent / name if name else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {name}#{anchor}")
    assert not broken
