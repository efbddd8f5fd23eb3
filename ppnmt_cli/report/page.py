"""`--report`: the review as one HTML page, with no script and nothing to fetch."""

import html
from collections.abc import Iterable
from importlib.resources import files
from itertools import groupby
from string import Template

from ppnmt_cli.languages.codes import is_right_to_left
from ppnmt_cli.report.changes import Piece, is_changed, pieces
from ppnmt_cli.report.harmless import harmless
from ppnmt_cli.report.notes import Entry, Note, entries
from ppnmt_cli.report.summary import Summary
from ppnmt_cli.segments import SentenceResult, Translation
from ppnmt_cli.settings import Profile

TAGS = {"same": "span", "old": "del", "new": "ins"}


class ReviewPage:
    def __init__(self) -> None:
        self.rows: list[str] = []
        self.names: list[str] = []

    def start_file(self, name: str, profile: Profile, model: str) -> None:
        self.names.append(name)
        setup = f"{profile.source} → {profile.target} · {profile.name or 'no profile'} · {model}"
        self.rows.append(f'<tr class="file"><th colspan="5">{escape(name)} <small>{escape(setup)}</small></th></tr>')

    def add(self, translation: Translation, profile: Profile) -> None:
        self.rows += (row(entry, profile) for entry in entries(translation))

    def render(self, summary: Summary, failures: Iterable[str] = ()) -> bytes:
        template = Template(files(__package__).joinpath("page.html").read_text(encoding="utf-8"))
        return template.substitute(
            title=escape(self.names[0] if len(self.names) == 1 else f"{len(self.names)} files"),
            summary=escape(f"{summary.totals()} {summary.verdict()}"),
            failures="".join(f'<p class="finding">Not translated: {escape(name)}</p>' for name in failures),
            rows="\n".join(self.rows),
        ).encode()


def escape(text: str) -> str:
    return html.escape(harmless(text))


def row(entry: Entry, profile: Profile) -> str:
    sentence = entry.sentence
    classes = ["entry", *["flagged"] * bool(sentence.findings), *["changed"] * is_changed(sentence)]
    return (
        f'<tr class="{" ".join(classes)}"><th scope="row">{escape(entry.location)}</th>'
        f"<td>{paragraph(escape(sentence.source), profile.source)}</td>"
        f"<td>{paragraph(diff(sentence), profile.target)}{notes(entry, 'change', 'alternative', 'memory')}</td>"
        f"<td>{notes(entry, 'term', 'missing')}</td><td>{notes(entry, 'finding')}</td></tr>"
    )


def paragraph(markup: str, lang: str) -> str:
    return f'<p lang="{escape(lang)}" dir="{"rtl" if is_right_to_left(lang) else "ltr"}">{markup}</p>'


def diff(sentence: SentenceResult) -> str:
    runs = groupby(pieces(sentence), lambda piece: TAGS[piece.kind])
    return "".join(f"<{tag}>{''.join(map(piece_markup, run))}</{tag}>" for tag, run in runs)


def piece_markup(piece: Piece) -> str:
    return f"<mark>{escape(piece.text)}</mark>" if piece.is_term else escape(piece.text)


def notes(entry: Entry, *kinds: str) -> str:
    items = "".join(note_item(note) for note in entry.notes if note.kind in kinds)
    return f"<ul>{items}</ul>" if items else ""


def note_item(note: Note) -> str:
    label = "" if note.label == "term" and note.kind == "term" else f"<b>{isolated(note.label)}</b> "
    return f'<li class="{note.kind}">{label}{isolated(note.text)}</li>'


def isolated(text: str) -> str:
    """Set each side of an arrow apart. Between right-to-left words the arrow would seem to point backwards."""
    return "; ".join(
        " → ".join(f"<bdi>{escape(side)}</bdi>" for side in pair.split(" → ")) for pair in text.split("; ")
    )
