"""The editor's keys. None needs Alt, or a modifier that terminals do not pass on, and none is tmux's or screen's."""

from typing import NamedTuple

from rich.text import Text

from ppnmt_cli.editor.notes import STYLES
from ppnmt_cli.editor.table import SIGNS


class Key(NamedTuple):
    keys: str
    """As Textual names them."""
    action: str
    shown: str
    label: str
    """For the foot of the screen. Empty if only the help has it."""
    meaning: str


KEYS = (
    Key("enter", "confirm", "Enter", "confirm", "Confirm the segment, and go to the next open one"),
    Key("tab", "take_word", "Tab", "word", "Take the offer's next word"),
    Key("shift+tab,ctrl+l", "take_all", "^L", "all", "Take all of the offer (also Shift+Tab)"),
    Key("ctrl+o", "other_words", "^O", "other word", "Other wordings of the word at the cursor"),
    Key("ctrl+r", "other_sentences", "^R", "reword", "Other wordings of the segment"),
    Key("ctrl+g", "add_term", "^G", "term", "Add the selected words to the glossary"),
    Key("ctrl+t", "insert_tag", "^T", "tag", "Put in the next missing tag. To move one, delete it first"),
    Key("", "", "^Z", "undo", "Undo. ^Y does it again"),
    Key("ctrl+n", "step(1)", "^N", "next", "The next segment (also ↓ in the last line)"),
    Key("ctrl+p", "step(-1)", "^P", "back", "The segment before (also ↑ in the first line)"),
    Key("pagedown", "page(1)", "PgDn", "", "A page down"),
    Key("pageup", "page(-1)", "PgUp", "", "A page up"),
    Key("ctrl+f", "find", "^F", "find", "Find words on either side, or go to #NUMBER"),
    Key("f3", "find_next", "F3", "", "Find them again"),
    Key("f2", "sort", "F2", "by risk", "Go through by risk, or in order again"),
    Key("f4", "confirm_range", "F4", "range", "Confirm a range of segments unchanged"),
    Key("f8", "copy_source", "F8", "", "Copy the source into the target"),
    Key("ctrl+j", "break_line", "^J", "", "Break the line"),
    Key("ctrl+k", "delete_rest", "^K", "", "Delete to the end. ^W deletes a word; Shift+arrows select"),
    Key("ctrl+s", "save", "^S", "", "Write the file now"),
    Key("f1", "help", "F1", "keys", "This list"),
    Key("ctrl+q,f10", "quit", "^Q", "leave", "Leave (also F10)"),
)
ACTIONS = {key: each.action for each in KEYS if each.action for key in each.keys.split(",")}


def footer(width: int) -> Text:
    """A key stays on one line with its label."""
    lines = [Text()]
    for item in (Text.assemble(" ", (key.shown, "bold"), f" {key.label} ") for key in KEYS if key.label):
        if lines[-1].cell_len + item.cell_len > width:
            lines.append(Text())
        lines[-1].append_text(item)
    return Text("\n").join(lines)


def help_text() -> Text:
    lines = [Text.assemble((f"{key.shown:>5}  ", "bold"), key.meaning) for key in KEYS]
    signs = [Text.assemble(sign, f" {state}") for state, sign in SIGNS.items() if sign[0].strip()]
    words = {"term": "a term", "flag": "a finding's subject", "doubt": "a doubtful word"}
    marks = [Text(text, STYLES[name]) for name, text in words.items()]
    return Text("\n").join(
        [
            Text("^ is Ctrl. ↓ shows more, and Esc goes back.", "dim"),
            *lines,
            Text("  ").join(signs),
            Text("  ").join(marks),
        ]
    )
