"""What `ppnmt edit` saves a simulated translator who types the reference, and how fast it answers.

    python benchmarks/editing.py keystrokes DATA [--sets contract law medical postgres] [--rows 20] [--skip 0]
    python benchmarks/editing.py size [--segments 10000] [--po]

Waits are on the clock, so the machine must be idle. The times of a large job are CPU seconds.
"""

import argparse
import asyncio
import csv
import gc
import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections import deque
from pathlib import Path

from rapidfuzz.distance import Prefix

from ppnmt_cli.formats.editable.rows import State
from ppnmt_cli.languages.words import WORD_OR_SIGN
from ppnmt_cli.settings import LexiconRef, Profile
from ppnmt_cli.workbench import Workbench
from ppnmt_cli.workbench.editing.assistant import Assistant
from ppnmt_cli.workbench.editing.background import Background
from ppnmt_cli.workbench.editing.desk import Desk
from ppnmt_cli.workbench.editing.opening import open_session


def words(text):
    """The stretches that one key moves over, deletes or takes: a word or a sign, with the space after it."""
    starts = [0, *(word.start() for word in WORD_OR_SIGN.finditer(text) if word.start())]
    return [text[start:end] for start, end in zip(starts, [*starts[1:], len(text)], strict=True) if start < end]


def fixed_draft_keys(draft, reference):
    """The fewest keys that turn the draft into the reference from left to right, and confirm it.

    One key passes a word or deletes it, one deletes all the rest, and a right rest needs none. A word may also be
    passed and its ending deleted and typed again.
    """
    old, new = words(draft), words(reference)
    cost = {}
    for i in range(len(old), -1, -1):
        for j in range(len(new), -1, -1):
            ways = [0] if old[i:] == new[j:] else [1] if j == len(new) else [len(new[j]) + cost[i, j + 1]]
            if i < len(old):
                ways.append(1 + cost[i + 1, j])
            if i < len(old) and j < len(new):
                shared = Prefix.similarity(old[i], new[j])
                ways.append(1 + len(old[i]) + len(new[j]) - 2 * shared + cost[i + 1, j + 1])
            cost[i, j] = min(ways)
    return cost[0, 0] + 1


def type_reference(desk, background, reference, waits):
    """Takes the whole offer if it is right, else its next word if that is, else types one letter. Returns the keys."""
    keys = 0
    while desk.row.target != reference:
        keys += 1
        target, at = desk.row.target, desk.cursor
        if at == len(reference):
            desk.type(reference, at)
            break
        began, was_empty = time.perf_counter(), desk.is_offer_due and not desk.offer()
        while desk.is_offer_due and not desk.offer():
            background.next_step()()()
        if was_empty:
            waits["first"].append(time.perf_counter() - began)
        # Next words that are wrong are typed over at once. If they are right, the rest is worth waiting for.
        if desk.is_offer_due and reference.startswith(desk.offer().rstrip(", "), at):
            background.next_step()()()
        if desk.notes(desk.row).asked == target[:at]:
            waits["rest"].append(time.perf_counter() - began)
        offer = desk.offer()
        word = "".join(words(offer)[: 2 if offer.startswith(" ") else 1])
        if offer == reference[at:] and not desk.is_offer_due:
            desk.take_all()
        elif word and reference.startswith(word, at):
            desk.take_word()
        elif word and reference.startswith(word[:-1], at) and len(word) > 3:
            # Only the space after the word, or its last letter, is wrong: it is taken, and then Backspace.
            target, at = desk.take_word()
            desk.type(target[: at - 1] + target[at:], at - 1)
            desk.type(reference[:at] + target[at:], min(at, len(reference)))
            keys += 1 + (at <= len(reference))
        else:
            desk.type(target[:at] + reference[at] + target[at:], at + 1)
        assert reference.startswith(desk.row.target[: desk.cursor]), (desk.row.target, desk.cursor, reference)
    return keys + 1


def rows_of(data, name, options):
    if name == "contract":
        with (data / "contract/corrections.tsv").open(encoding="utf-8") as file:
            pairs = list(csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE))[1:]
        profile = Profile("en", "de", glossaries=(LexiconRef(data / "contract/terms.xlsx"),))
    else:
        lines = (data / f"memory/{name}.test.en-de.jsonl").read_text(encoding="utf-8").splitlines()
        pairs = [(row["source"], row["reference"]) for row in map(json.loads, lines)]
        profile = Profile("en", "de", memories=(data / f"memory/{name}.memory.en-de.jsonl",))
    short = [(source.strip(), target.strip()) for source, target in pairs if len(source.split()) <= options.longest]
    return short[options.skip :][: options.rows], profile


def keystrokes(options):
    workbench = Workbench()
    totals, all_waits = [0, 0, 0], {"first": [], "rest": []}
    print(
        "set\trows\tletters\tfixed draft\teditor\tsaved\toffers\tmedian ms\t90% ms\twhole rests\tmedian ms\t90% ms",
        flush=True,
    )

    def report(name, rows, counts, waits):
        timing = []
        for own in (sorted(each) or [0] for each in waits.values()):
            timing += len(own), round(statistics.median(own) * 1000), round(own[len(own) * 9 // 10] * 1000)
        print(name, rows, *counts, f"{1 - counts[2] / counts[1]:.0%}", *timing, sep="\t", flush=True)

    for name in options.sets:
        pairs, profile = rows_of(options.data, name, options)
        with (path := Path(tempfile.mkdtemp()) / "job.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([("en", "de"), *((source, "") for source, _ in pairs)])
        session = open_session(path, profile, notify=lambda message: print(message, file=sys.stderr))
        assistant = Assistant(workbench, session.profile, options.model)
        desk = Desk(session)
        background = Background(desk, assistant)
        while background.model_state == "loading":
            background.next_step()()()
        # The fixed drafts have the same memory and glossary, and learn nothing.
        drafts = [each.target for each in assistant.draft([row.segment for row in session.rows])]
        counts, waits = [0, 0, 0], {"first": [], "rest": []}
        for row, draft, (_, reference) in zip(session.rows, drafts, pairs, strict=True):
            desk.go(row)
            while row.state is State.EMPTY or (desk.notes(row).drafted_at < 0 and row.state is State.DRAFT):
                background.next_step()()()
            # A draft that changes under the cursor is only offered, and costs a key to take.
            keys = (row.target != draft) + type_reference(desk, background, reference, waits)
            own = len(reference) + 1, fixed_draft_keys(draft, reference), keys
            counts = [total + each for total, each in zip(counts, own, strict=True)]
            if options.verbose:
                print(f"  {own} {draft}\n      {reference}", flush=True)
            desk.confirm()
        session.close()
        report(name, len(pairs), counts, waits)
        totals, all_waits = (
            [total + each for total, each in zip(totals, counts, strict=True)],
            {kind: all_waits[kind] + own for kind, own in waits.items()},
        )
    report("all", "", totals, all_waits)


def size(options):
    """The job is opened by a new process, so that Python's start and the imports count."""
    folder = Path(tempfile.mkdtemp())
    lines = (
        f"Before step {number}, open the **main valve** and wait for the pump.\n\n"
        for number in range(options.segments)
    )
    if options.po:
        entry = '#, fuzzy, c-format\nmsgid "{0} %s"\nmsgstr "Nun {0} %s"\n\n'
        entries = "".join(entry.format(line.strip()) for line in lines)
        (folder / "de.po").write_text(f'msgid ""\nmsgstr "Language: de\\n"\n\n{entries}', encoding="utf-8")
        subprocess.run([sys.executable, __file__, "screen", folder / "de.po"], check=True)
        return
    (folder / "manual.md").write_text("".join(lines), encoding="utf-8")
    began = time.process_time()
    session = open_session(folder / "manual.md", Profile("en", "de"))
    print(f"making the job from a document\t{time.process_time() - began:.2f} s", flush=True)
    for row in session.rows:
        session.draft(row, row.segment.text.replace("Before step", "Vor Schritt"))
    session.close()
    subprocess.run([sys.executable, __file__, "screen", session.path], check=True)


async def screen(path):
    from ppnmt_cli.editor.app import Editor

    session = open_session(path, Profile("en", "de"))
    desk = Desk(session)
    background = Background(desk, Assistant(Workbench(), session.profile), uses_model=False)
    background.next_step = lambda: None  # The background's CPU time would be counted as the screen's.
    app = Editor(desk, background, deque())
    async with app.run_test(size=(160, 48)) as pilot:
        print(f"opening {len(session.rows):,} segments\t{time.process_time():.2f} s")
        while session.read_on():
            pass
        print(f"all rows read, behind the open screen\t{time.process_time():.2f} s")
        for key in ("ctrl+n", "pagedown", "x", "enter"):
            times = []
            for _ in range(15):
                began = time.process_time()
                await pilot.press(key)
                times.append(time.process_time() - began)
            print(f"{key}\t{statistics.median(times) * 1000:.0f} ms")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    commands = parser.add_subparsers(required=True)
    typing = commands.add_parser("keystrokes")
    typing.add_argument("data", type=Path)
    typing.add_argument("--sets", nargs="+", default=["contract", "postgres", "medical", "law"])
    typing.add_argument("--rows", type=int, default=20)
    typing.add_argument("--skip", type=int, default=0)
    typing.add_argument("--longest", type=int, default=1000, help="leave out sources of more words")
    typing.add_argument("--model", default="google-t5/t5-small")
    typing.add_argument("--verbose", action="store_true")
    typing.set_defaults(run=keystrokes)
    large = commands.add_parser("size")
    large.add_argument("--segments", type=int, default=10_000)
    large.add_argument("--po", action="store_true", help="a PO file, and not an XLIFF job")
    large.set_defaults(run=size)
    opened = commands.add_parser("screen")
    opened.add_argument("job", type=Path)
    opened.set_defaults(run=lambda options: asyncio.run(screen(options.job)))
    gc.set_threshold(50_000)  # As the command does.
    arguments = parser.parse_args()
    arguments.run(arguments)
