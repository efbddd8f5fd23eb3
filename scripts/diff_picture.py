"""Draw docs/diff.svg from a real run: `python scripts/diff_picture.py [MODEL]`."""

import io
import re
import sys
from dataclasses import replace
from pathlib import Path

from rich.console import Console

from ppnmt_cli.formats.plain import PlainText
from ppnmt_cli.profiles import load_profile
from ppnmt_cli.report.summary import Summary
from ppnmt_cli.report.terminal import show_translation
from ppnmt_cli.settings import LexiconRef
from ppnmt_cli.translator import Translator

ROOT = Path(__file__).parent.parent
COMMAND = "ppnmt translate doc.txt -p formal-de --memory past-work.tmx -g glossary.tsv"


def draw(model: str | None) -> str:
    glossary, memory = LexiconRef(ROOT / "examples/glossary.tsv"), ROOT / "examples/past-work.tmx"
    profile = replace(load_profile("formal-de"), glossaries=(glossary,), memories=(memory,))
    translator = Translator(profile, model=model)
    document = PlainText((ROOT / "examples/doc.txt").read_bytes(), "doc.txt")
    console, summary = Console(record=True, width=110, file=io.StringIO(), highlight=False), Summary()
    console.print(f"$ {COMMAND} --model {translator.model_name}\n", style="bold")
    for translation in translator.translate(document.segments, unadapted=True):
        show_translation(console, translation)
        summary.add("doc.txt", translation)
    console.print(summary.totals(), summary.verdict())
    # Without its web font the picture fetches nothing.
    return re.sub(r"@font-face \{.*?\}", "", console.export_svg(title="ppnmt"), flags=re.DOTALL)


if __name__ == "__main__":
    (ROOT / "docs/diff.svg").write_text(draw(sys.argv[1] if sys.argv[1:] else None), encoding="utf-8")
