"""Finding a table's header, and what each column holds."""

import re
from dataclasses import dataclass, field

from ppnmt_cli.errors import UserError
from ppnmt_cli.languages.codes import language_code, language_name, same_language
from ppnmt_cli.tables.cells import Row
from ppnmt_cli.tables.direction import choose_languages, looks_reversed
from ppnmt_cli.tables.headings import heading_language, heading_role
from ppnmt_cli.tables.status import Flag, flags_in

HEADER_ROWS = 30
_SHORT_CODE = re.compile(r"[A-Za-z]{2}(?:[-_][A-Za-z]{2,4})?")
_MEND = "Head two columns with their languages, such as en and de, or name them with --columns (columns: in a profile)."


@dataclass
class Layout:
    """Columns are counted from 0."""

    sources: list[int]
    targets: list[int]
    first_row: int = 0
    source_lang: str | None = None
    target_lang: str | None = None
    statuses: dict[int, list[int]] = field(default_factory=dict)
    """For each target column, the columns that may hold its status."""
    switches: dict[int, list[tuple[int, Flag]]] = field(default_factory=dict)
    """For each target column, the columns that are headed by a flag, such as "Forbidden"."""
    notes: list[int] = field(default_factory=list)
    word_classes: list[int] = field(default_factory=list)
    genders: list[int] = field(default_factory=list)
    row_languages: tuple[int | None, int] | None = None
    """The columns in which each row states its own languages. Some exports state only the target."""


@dataclass(frozen=True)
class Wanted:
    name: str
    source_lang: str | None = None
    target_lang: str | None = None
    columns: tuple[str, str] | None = None


def header_index(rows: list[Row], wanted: Wanted) -> int | None:
    """The first row that names a source and a target column."""
    if _states_languages(rows):
        return None
    for index, row in enumerate(rows[:HEADER_ROWS]):
        cells = _headings(row)
        if wanted.columns and all(column.casefold() in map(str.casefold, cells) for column in wanted.columns):
            return index
        languages = set(_languages(cells, wanted).values())
        roles = {heading_role(cell) for cell in cells}
        has_two_sides = len(languages) + len(roles & {"source", "target"}) >= 2
        if not has_two_sides and not {"source language", "target language"} <= roles:
            continue
        # Further down, "source, Quelle" or "it, es" is an entry, unless the rows above it are plainly a title.
        ours = sum(_is_wanted(tag, wanted) for tag in languages)
        if ours > 1 or {"source", "target"} <= roles or not any(_is_entry(above) for above in rows[:index]):
            return index
    return None


def find_layout(rows: list[Row], wanted: Wanted) -> Layout:
    index = header_index(rows, wanted)
    cells = [] if index is None else _headings(rows[index])
    if wanted.columns:
        source, target = (_named_column(column, cells, rows, wanted) for column in wanted.columns)
        layout = Layout([source], [target], 0, wanted.source_lang, wanted.target_lang)
    elif index is None:
        layout = _headless(rows, wanted)
    else:
        layout = _headed(cells, rows[index].line, wanted)
    if index is None and not layout.row_languages:
        # OmegaT's third column is a comment, and the only place for a status.
        layout.notes = [max(layout.sources + layout.targets) + 1]
        layout.statuses = {layout.targets[0]: layout.notes}
    elif index is not None:
        layout.first_row = index + 1
        _add_other_columns(layout, cells, wanted)
    return layout


def _headings(row: Row) -> list[str]:
    return [cell.strip().lstrip("#").strip() for cell in row.cells]


def _is_entry(row: Row) -> bool:
    filled = [cell.strip() for cell in row.cells if cell.strip()]
    return len(filled) > 1 and not filled[0].startswith("#") and not filled[0].endswith(":")


def _is_wanted(tag: str, wanted: Wanted) -> bool:
    return any(same_language(tag, lang) for lang in (wanted.source_lang, wanted.target_lang) if lang)


def _languages(cells: list[str], wanted: Wanted) -> dict[int, str]:
    found = {column: heading_language(cell) for column, cell in enumerate(cells)}
    return {
        column: named.tag for column, named in found.items() if named and (named.sure or _is_wanted(named.tag, wanted))
    }


def _headed(cells: list[str], line: int, wanted: Wanted) -> Layout:
    languages = _languages(cells, wanted)
    source, target = wanted.source_lang, wanted.target_lang

    def headed(tag: str | None) -> list[int]:
        return [column for column, found in languages.items() if tag and same_language(found, tag)]

    def with_role(role: str) -> list[int]:
        columns = [column for column, cell in enumerate(cells) if heading_role(cell) == role]
        return columns or [column for column, cell in enumerate(cells) if heading_role(cell) == f"{role} language"]

    if len(set(languages.values())) > 1:
        if source and not headed(source) and len(plain := with_role("source")) == 1:
            languages = {plain[0]: source, **languages}  # "Term", then a column for each target language
        elif not source:
            stated = (tag for column, tag in languages.items() if re.match("(?i)source|ausgangs|quell", cells[column]))
            source = next((tag for tag in stated if not (target and same_language(tag, target))), None)
        tags = choose_languages(list(languages.values()), source, target, wanted.name)
        sources = [column for column, tag in languages.items() if tag in tags.sources]
        targets = [column for column, tag in languages.items() if tag == tags.targets[0]]
        return Layout(sources, targets, 0, source or tags.sources[0], target or tags.targets[0])
    sources, targets = with_role("source"), with_role("target")
    if languages and not (sources and targets):
        # One column is named by its language, and the other only as "Term" or "Translation".
        (tag,), named = set(languages.values()), list(languages)
        if headed(source) or (targets and not source and not headed(target)):
            sources, targets, source = named, targets or sources, source or tag
        elif headed(target) or not target:
            sources, targets, target = sources or targets, named, target or tag
    if len(sources) != 1 or not targets:
        cause = f"cannot tell the source and target columns among {', '.join(filter(None, cells))}"
        raise UserError(cause, mend=_MEND, file=wanted.name, line=line)
    return Layout(sources, targets, 0, source, target)


def _states_languages(rows: list[Row]) -> bool:
    """DeepL's glossaries have no header, and each row ends in two language codes."""
    ends = [row.cells[2:] for row in rows[:HEADER_ROWS]]
    return bool(ends) and all(len(cells) == 2 and all(map(_is_short_code, cells)) for cells in ends)


def _is_short_code(cell: str) -> bool:
    return bool(_SHORT_CODE.fullmatch(cell.strip()) and language_code(cell.strip()))


def _headless(rows: list[Row], wanted: Wanted) -> Layout:
    if _states_languages(rows):
        return Layout([0], [1], 0, wanted.source_lang, wanted.target_lang, row_languages=(2, 3))
    entries = [row for row in rows[:200] if _is_entry(row)]
    if not entries:
        return Layout([0], [1], 0, wanted.source_lang, wanted.target_lang)
    first = min(next(column for column, cell in enumerate(row.cells) if cell.strip()) for row in entries)
    headings = _headings(entries[0])
    named = [tag for tag in _languages(headings[first : first + 2], wanted).values() if _is_wanted(tag, wanted)]
    if len(named) == 1 or all(row.cells[first].strip().isdigit() for row in entries[1:] or entries):
        cause = f"cannot tell the source and target columns from {', '.join(filter(None, headings))}"
        raise UserError(cause, mend=_MEND, file=wanted.name, line=entries[0].line)
    pairs = [(row.cells[first], row.cells[first + 1]) for row in entries]
    if wanted.source_lang and wanted.target_lang and looks_reversed(pairs, wanted.source_lang, wanted.target_lang):
        cause = f"there is no header, and the first column looks like {language_name(wanted.target_lang)}"
        raise UserError(cause, mend=_MEND, file=wanted.name, line=entries[0].line)
    return Layout([first], [first + 1], 0, wanted.source_lang, wanted.target_lang)


def _named_column(column: str, cells: list[str], rows: list[Row], wanted: Wanted) -> int:
    found = [index for index, cell in enumerate(cells) if cell.casefold() == column.casefold()]
    if len(found) == 1:
        return found[0]
    if column.isdecimal() and 0 < int(column) <= max((len(row.cells) for row in rows), default=0):
        return int(column) - 1
    cause = f"{'more than one column is' if found else 'no column is'} called {column!r}"
    raise UserError(cause, mend="Give a column's heading, or its number counted from 1.", file=wanted.name)


def _add_other_columns(layout: Layout, cells: list[str], wanted: Wanted) -> None:
    terms = sorted({*layout.sources, *layout.targets, *_languages(cells, wanted)})
    others = {column: cell for column, cell in enumerate(cells) if column not in terms}
    roles = {column: heading_role(cell) for column, cell in others.items()}
    layout.notes = [column for column, role in roles.items() if role == "note"]
    bare = {column: _without_language(cell, layout.source_lang) for column, cell in others.items()}
    layout.word_classes = [column for column, cell in bare.items() if heading_role(cell) == "word class"][:1]
    # A gender column speaks of the term before it.
    own = (column for column in others if [term for term in terms if term < column][-1:] == layout.targets[:1])
    layout.genders = [
        column for column in own if heading_role(_without_language(cells[column], layout.target_lang)) == "gender"
    ][:1]
    stated = {role: column for column, role in roles.items()}
    if "target language" in stated:
        layout.row_languages = stated.get("source language"), stated["target language"]
    for column, cell in others.items():
        # A heading that recurs after each term, as in memoQ's and Phrase's exports, speaks of the term before it.
        recurs = cells.count(cell) > 1
        owners = [term for term in terms if term < column][-1:] if recurs else layout.targets
        heading = _without_language(cell, layout.target_lang)
        for owner in owners:
            if heading_role(heading) in ("status", "note"):
                layout.statuses.setdefault(owner, []).append(column)
            layout.switches.setdefault(owner, []).extend((column, flag) for flag in flags_in(heading))


def _without_language(heading: str, lang: str | None) -> str:
    """ "Status (de)" and "German forbidden" are the target's "Status" and "forbidden"."""
    words = re.findall(r"[^\W_]+", heading)
    return " ".join(word for word in words if not (lang and same_language(word, lang)))
