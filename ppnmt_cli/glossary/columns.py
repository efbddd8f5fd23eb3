"""Finding a table's header, and what each column holds."""

import re
from dataclasses import dataclass, field

from ppnmt_cli.errors import UserError
from ppnmt_cli.glossary.languages import choose_languages
from ppnmt_cli.glossary.rows import Row
from ppnmt_cli.glossary.status import Flag, flags_in, letters_of
from ppnmt_cli.text.languages import language_code, same_language

HEADER_ROWS = 30
_MEND = "Head two columns with their languages, such as en and de, or name them with --columns (columns: in a profile)."
_ROLES = {
    "source": "(?:source|src|original)(?:term|text|string|word)?s?|terms?|headword|begriff|benennung|terme|término"
    "|quelle|(?:ausgangs|quell)(?:text|begriff|term)",
    "target": "(?:target|tgt|trg|translated)(?:term|text|string|word)?s?|translations?|übersetzung|traduction"
    "|traducción|ziel(?:text|begriff|term)?",
    "source language": "(?:source|src)(?:lang|language|locale)|ausgangssprache|quellsprache",
    "target language": "(?:target|tgt|trg)(?:lang|language|locale)|zielsprache",
    "status": "(?:term|usage|administrative)?status|usage|flags?|terminfo|type|verwendung|statut",
    "note": "notes?|comments?|remarks?|description|definition|context|kommentar|anmerkung|bemerkung|commentaire",
}
_TERM_WORDS = re.compile(
    r"(?<![^\W_])(?:terms?|source|target|translation|text|preferred|synonyms?|begriff|benennung|terme)(?![^\W_])", re.I
)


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
    row_languages: tuple[int, int] | None = None
    """The columns in which each row states its own languages."""


@dataclass(frozen=True)
class Wanted:
    name: str
    source_lang: str | None = None
    target_lang: str | None = None
    columns: tuple[str, str] | None = None


def header_index(rows: list[Row], wanted: Wanted) -> int | None:
    """The first row that names a source and a target column."""
    for index, row in enumerate(rows[:HEADER_ROWS]):
        cells = _headings(row)
        if wanted.columns and all(column.casefold() in map(str.casefold, cells) for column in wanted.columns):
            return index
        languages = set(_languages(cells, wanted).values())
        roles = {_role(cell) for cell in cells}
        if (
            len(languages) + len(roles & {"source", "target"}) < 2
            and not {"source language", "target language"} <= roles
        ):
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
    if index is None:
        # OmegaT's third column is a comment, and the only place for a status.
        layout.notes = [max(layout.sources + layout.targets) + 1]
        layout.statuses = {layout.targets[0]: layout.notes}
    else:
        layout.first_row = index + 1
        _add_other_columns(layout, cells, wanted)
    return layout


def _headings(row: Row) -> list[str]:
    return [cell.strip().lstrip("#").strip() for cell in row.cells]


def _is_entry(row: Row) -> bool:
    filled = [cell.strip() for cell in row.cells if cell.strip()]
    return len(filled) > 1 and not filled[0].startswith("#") and not filled[0].endswith(":")


def _role(heading: str) -> str | None:
    letters = letters_of(heading)
    return next((role for role, pattern in _ROLES.items() if re.fullmatch(pattern, letters)), None)


def _is_wanted(tag: str, wanted: Wanted) -> bool:
    return any(same_language(tag, lang) for lang in (wanted.source_lang, wanted.target_lang) if lang)


def _languages(cells: list[str], wanted: Wanted) -> dict[int, str]:
    found = {}
    for column, cell in enumerate(cells):
        if not 1 < len(cell) < 50 or _role(cell):
            continue
        text = _TERM_WORDS.sub("", cell).strip(" _-:.")
        bracketed = re.fullmatch(r"(.*?) ?[(\[](.*)[)\]]", text)
        if bracketed and (
            flags_in(bracketed[2]) or _role(bracketed[2]) or (bracketed[1] and not language_code(bracketed[1]))
        ):
            continue
        tag = _bracketed_language(*bracketed.groups()) if bracketed else _plain_language(text)
        # Most three-letter words, "ID" and "No" are also the codes of some language.
        doubtful = tag and (len(text) == 3 or len(tag.split("-")[0]) > 2 or text.lower() in ("id", "no", "nr"))
        if tag and (not doubtful or _is_wanted(tag, wanted)):
            found[column] = tag
    return found


def _plain_language(text: str) -> str | None:
    """memoQ writes "German_Germany"."""
    return language_code(text) or (
        language_code(text.split("_")[0])
        if re.fullmatch(r"\w{4,}_[A-Z]\w+", text) and not _role(text.split("_")[-1]) and not text.endswith("_Def")
        else None
    )


def _bracketed_language(name: str, detail: str) -> str | None:
    """The tag for "(de)", "German (de-CH)" or "German (Switzerland)"."""
    from language_data.names import name_to_code

    tag, inner = language_code(name), language_code(detail)
    if not tag or (inner and same_language(tag, inner) and "-" in inner):
        return inner
    region = detail.upper() if len(detail) == 2 else name_to_code("territory", detail)
    return (region and language_code(f"{tag}-{region}")) or tag


def _headed(cells: list[str], line: int, wanted: Wanted) -> Layout:
    languages = _languages(cells, wanted)
    source, target = wanted.source_lang, wanted.target_lang

    def headed(tag: str | None) -> list[int]:
        return [column for column, found in languages.items() if tag and same_language(found, tag)]

    def with_role(role: str) -> list[int]:
        columns = [column for column, cell in enumerate(cells) if _role(cell) == role]
        return columns or [column for column, cell in enumerate(cells) if _role(cell) == f"{role} language"]

    if len(set(languages.values())) > 1:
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


def _headless(rows: list[Row], wanted: Wanted) -> Layout:
    entries = [row for row in rows[:200] if _is_entry(row)]
    if not entries:
        return Layout([0], [1], 0, wanted.source_lang, wanted.target_lang)
    first = min(next(column for column, cell in enumerate(row.cells) if cell.strip()) for row in entries)
    headings = _headings(entries[0])
    named = [tag for tag in _languages(headings[first : first + 2], wanted).values() if _is_wanted(tag, wanted)]
    if len(named) == 1 or all(row.cells[first].strip().isdigit() for row in entries[1:] or entries):
        cause = f"cannot tell the source and target columns from {', '.join(filter(None, headings))}"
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
    roles = {column: _role(cell) for column, cell in others.items()}
    layout.notes = [column for column, role in roles.items() if role == "note"]
    stated = [column for role in ("source language", "target language") for column in roles if roles[column] == role]
    layout.row_languages = (stated[0], stated[1]) if len(stated) == 2 else None
    for column, cell in others.items():
        # A heading that recurs after each term, as in memoQ's and Phrase's exports, speaks of the term before it.
        recurs = cells.count(cell) > 1
        owners = [term for term in terms if term < column][-1:] if recurs else layout.targets
        heading = _without_language(cell, layout.target_lang)
        for owner in owners:
            if _role(heading) in ("status", "note"):
                layout.statuses.setdefault(owner, []).append(column)
            layout.switches.setdefault(owner, []).extend((column, flag) for flag in flags_in(heading))


def _without_language(heading: str, lang: str | None) -> str:
    """ "Status (de)" and "German forbidden" are the target's "Status" and "forbidden"."""
    words = re.findall(r"[^\W_]+", heading)
    return " ".join(word for word in words if not (lang and same_language(word, lang)))
