"""`--report`: the review as one HTML page, with no script and nothing to fetch."""

import html
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from importlib.resources import files
from itertools import groupby
from string import Template

from ppnmt_cli.errors import counted
from ppnmt_cli.languages.codes import is_right_to_left
from ppnmt_cli.report.escaping import escape_controls
from ppnmt_cli.report.highlights import Piece, source_pieces, target_pieces
from ppnmt_cli.report.notes import Note, ReviewEntry, entries, excerpt
from ppnmt_cli.report.severity import is_risky, sentence_rank
from ppnmt_cli.report.summary import Summary
from ppnmt_cli.segments import Translation
from ppnmt_cli.settings import Profile

CHANGE_TAGS = {"same": "span", "old": "del", "new": "ins", "guess": 'ins class="guess"'}
ROLE_MARKUP = {
    "": "{}",
    "tag": "<small>{}</small>",
    "term": "<mark>{}</mark>",
    "doubt": '<mark class="doubt">{}</mark>',
    "flag": '<mark class="flag">{}</mark>',
}
MIN_RISKY, RISKY_SHARE, MAX_OPEN = 5, 0.2, 10


@dataclass(frozen=True)
class Row:
    """One entry of the review, as a row of the page's table."""

    anchor: str
    entry: ReviewEntry
    profile: Profile
    is_risky: bool = False
    """Whether it is among the riskiest of its run."""

    @property
    def is_flagged(self) -> bool:
        return bool(self.entry.sentence.findings)

    @property
    def is_listed(self) -> bool:
        return self.is_flagged or self.is_risky


@dataclass
class Section:
    """One file's rows."""

    name: str
    setup: str
    rows: list[Row] = field(default_factory=list)


class ReviewPage:
    """Collects a run's translations, and renders them."""

    def __init__(self) -> None:
        self._sections: list[Section] = []
        self._rows = 0

    def start_file(self, name: str, profile: Profile, model: str) -> None:
        setup = filter(None, (f"{profile.source} → {profile.target}", profile.name or "no profile", model))
        self._sections.append(Section(name, " · ".join(setup)))

    def add(self, translation: Translation, profile: Profile) -> None:
        for entry in entries(translation):
            self._rows += 1
            self._sections[-1].rows.append(Row(f"s{self._rows}", entry, profile))

    def render(self, summary: Summary, failures: Iterable[str] = ()) -> bytes:
        template = Template(files(__package__).joinpath("page.html").read_text(encoding="utf-8"))
        sections = with_riskiest(self._sections)
        return template.substitute(
            title=escape(sections[0].name if len(sections) == 1 else f"{len(sections)} files"),
            summary=escape(f"{summary.totals()} {summary.verdict()}"),
            scope="<br>".join(map(escape, summary.scope_lines())),
            failures="".join(f'<p class="finding">Not translated: {escape(name)}</p>' for name in failures),
            flagged=flagged_list(sections) + variant_list(summary),
            risky=risky_list(sections),
            sections="\n".join(section_markup(each, folds=bool(summary.findings)) for each in sections),
        ).encode()


def variant_list(summary: Summary) -> str:
    items = "".join(f"<li>{escape(str(each))}</li>" for each in summary.job_terms.variants)
    return items and f"<h2>Several translations: put the right one in the glossary</h2><ul>{items}</ul>"


def escape(text: str) -> str:
    return html.escape(escape_controls(text))


def with_riskiest(sections: Sequence[Section]) -> list[Section]:
    """A model doubts most of what a person wrote, so only a share of the rows is singled out."""
    rows = [row for section in sections for row in section.rows]
    risky = sorted((row for row in rows if is_risky(row.entry.sentence)), key=lambda row: -row.entry.sentence.risk)
    chosen = {row.anchor for row in risky[: max(MIN_RISKY, int(RISKY_SHARE * len(rows)))]}
    return [replace(each, rows=[replace(row, is_risky=row.anchor in chosen) for row in each.rows]) for each in sections]


def flagged_list(sections: Sequence[Section]) -> str:
    flagged = [(place, row) for place, row in placed_rows(sections) if row.is_flagged]
    flagged.sort(key=lambda found: sentence_rank(found[1].entry.sentence.findings))
    items = []
    for place, row in flagged:
        findings = note_list(note for note in row.entry.notes if note.kind == "finding")
        items.append(list_item(place, row, findings))
    return titled_list("Needs a look, worst first", "worst", items)


def risky_list(sections: Sequence[Section]) -> str:
    """The first few stand open, so that a long job's list does not push its text out of sight."""
    risky = [(place, row) for place, row in placed_rows(sections) if row.is_risky]
    risky.sort(key=lambda found: -found[1].entry.sentence.risk)
    items = []
    for place, row in risky:
        sentence = row.entry.sentence
        shown = paragraph((piece for piece in target_pieces(sentence) if piece.kind != "old"), row.profile.target)
        items.append(list_item(place, row, shown, f"<br><small>risk {sentence.risk:.2f}</small>"))
    rest = "\n".join(items[MAX_OPEN:])
    folded = f'<details><summary>{len(items) - MAX_OPEN:,} more</summary><ol class="risky">{rest}</ol></details>'
    return titled_list("Riskiest without a finding", "risky", items[:MAX_OPEN]) + (folded if rest else "")


def placed_rows(sections: Sequence[Section]) -> Iterator[tuple[str, Row]]:
    for section in sections:
        for row in section.rows:
            yield ", ".join(filter(None, (section.name if len(sections) > 1 else "", row.entry.location))), row


def list_item(place: str, row: Row, markup: str, aside: str = "") -> str:
    quoted = f"<small><bdi>{escape(excerpt(row.entry.sentence.source))}</bdi></small>"
    link = f'<a href="#{row.anchor}">{escape(place or "show")}</a>'
    return f'<li id="to-{row.anchor}"><div>{link}{aside}</div><div>{markup}{quoted}</div></li>'


def titled_list(title: str, name: str, items: Sequence[str]) -> str:
    return "\n".join((f'<h2>{title}</h2>\n<ol class="{name}">', *items, "</ol>")) if items else ""


def section_markup(section: Section, folds: bool) -> str:
    heading = f"<h2>{escape(section.name)} <small>{escape(section.setup)}</small></h2>"
    return "\n".join((heading, *tables(section.rows, folds)))


def tables(rows: Sequence[Row], folds: bool) -> Iterator[str]:
    """The text in its order. Between listed sentences, the rest is folded."""
    for is_listed, group in groupby(rows, lambda row: row.is_listed):
        run = list(group)
        table = "\n".join(("<table>", *map(row_markup, run), "</table>"))
        if is_listed or not folds:
            yield table
        else:
            span = " to ".join(dict.fromkeys(filter(None, (run[0].entry.location, run[-1].entry.location))))
            label = f"{counted(len(run), 'sentence')} without findings <small>{escape(span)}</small>"
            yield f'<details class="rest"><summary>{label}</summary>{table}</details>'


def row_markup(row: Row) -> str:
    entry, sentence = row.entry, row.entry.sentence
    place = escape(entry.location)
    if row.is_listed:
        place = f'<a href="#to-{row.anchor}" title="Back to the list">{place} ↑</a>'
    details = note_list(note for note in entry.notes if note.is_detail)
    return (
        f'<tr class="entry{" flagged" * row.is_flagged}" id="{row.anchor}"><th scope="row">{place}</th>'
        f"<td>{paragraph(source_pieces(sentence), row.profile.source)}</td>"
        f"<td>{paragraph(target_pieces(sentence), row.profile.target)}"
        f"{note_list(note for note in entry.notes if not note.is_detail)}"
        f"{details and f'<details><summary>details</summary>{details}</details>'}</td></tr>"
    )


def paragraph(pieces: Iterable[Piece], lang: str) -> str:
    runs = groupby(pieces, lambda piece: CHANGE_TAGS[piece.kind])
    markup = "".join(f"<{tag}>{''.join(map(piece_markup, run))}</{tag.split()[0]}>" for tag, run in runs)
    return f'<p lang="{escape(lang)}" dir="{"rtl" if is_right_to_left(lang) else "ltr"}">{markup}</p>'


def piece_markup(piece: Piece) -> str:
    return ROLE_MARKUP[piece.role].format(escape(piece.text))


def note_list(notes: Iterable[Note]) -> str:
    items = "".join(
        f'<li class="{note.kind}"><b>{isolated(note.label)}</b> {isolated(note.text)}</li>' for note in notes
    )
    return f"<ul>{items}</ul>" if items else ""


def isolated(text: str) -> str:
    """Set each side of an arrow apart. Between right-to-left words the arrow would seem to point backwards."""
    return "; ".join(
        " → ".join(f"<bdi>{escape(side)}</bdi>" for side in pair.split(" → ")) for pair in text.split("; ")
    )
