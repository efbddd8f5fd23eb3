"""Entries from the rows of a table."""

import re
from unicodedata import normalize

from ppnmt_cli.glossary.entries import Entry, TermList, is_filled, is_undecided
from ppnmt_cli.languages.codes import language_code, same_language
from ppnmt_cli.languages.words import WordClass
from ppnmt_cli.tables.cells import Row
from ppnmt_cli.tables.columns import Layout, Wanted, find_layout
from ppnmt_cli.tables.parts_of_speech import gender_named, word_class_named
from ppnmt_cli.tables.status import NO, YES, Flag, flags_in

MAX_TERM_LENGTH = 500
_INVISIBLE = " \u200b\u200e\u200f\ufeff"
_SOURCE_SEPARATOR = re.compile(r"(?<!\\)\|")
_TARGET_SEPARATOR = re.compile(r"(?<!\\)[|;]|[\r\n]")
_LOOSE_SEPARATOR = re.compile(r"(?<!\\), | / ")
_ESCAPED = re.compile(r"\\([|;,]|/(?= ))")
_KEEP = re.compile(r"[(\[<]?(?:DNT|do not translate|don't translate|nicht übersetzen)[.!]?[)\]>]?", re.IGNORECASE)
_GRAMMAR = re.compile(r" [({\[]([mfn]|pl|v|adj|adv|noun|verb|adjective)\.?[)}\]]$")
_FORMULA_ERROR = re.compile(r"#(?:N/A|NV|REF!|NAME\?|VALUE!|DIV/0!)")


def read_table(rows: list[Row], wanted: Wanted) -> TermList:
    layout = find_layout(rows, wanted)
    terms = TermList(layout.source_lang, layout.target_lang)
    body = rows[layout.first_row :]
    heading = rows[layout.first_row - 1].cells if layout.first_row else None
    for row in body:
        if row.cells == heading:
            continue
        if row.cells[0].startswith("#") and (0 in layout.sources + layout.targets or not any(row.cells[1:])):
            if re.match(r"#\w", row.cells[0]) and any(row.cells[1:]):
                terms.skip(row.line, f"{row.cells[0]!r} starts a comment; put a space before it if it is a term")
        else:
            _add_row(terms, row, layout)
    return terms


def _add_row(terms: TermList, row: Row, layout: Layout) -> None:
    cells = dict(enumerate(row.cells))
    if layout.row_languages and not _orient(cells, layout, terms):
        terms.skip(row.line, "the row is for other languages")
        return
    sources = [term for column in layout.sources for term in _split(cells.get(column, ""), _SOURCE_SEPARATOR)]
    targets: list[str] = []
    forbidden: list[str] = []
    undecided: list[str] = []
    row_flags: set[Flag] = set()
    for column in layout.targets:
        flags, banned = _status(cells, column, layout)
        found = _translations(cells.get(column, ""), sources)
        undecided += [term for term in found if is_undecided(term, sources)]
        found = [term for term in found if term not in undecided]
        if len(found) == 1 and _KEEP.fullmatch(found[0]) and found != sources:
            flags.add("keep")
        (forbidden if "forbidden" in flags else targets).extend(found)
        forbidden += banned
        row_flags |= flags
    note = " ".join(" ".join(cells.get(column, "") for column in layout.notes).split())
    if "keep" in row_flags and not sources:
        # A name that stays as it is may be listed under either language.
        sources = [term for term in targets if not _KEEP.fullmatch(term)]
    if reason := _fault(sources, targets, forbidden, "keep" in row_flags):
        terms.skip(row.line, f"{reason}, only {undecided[0]!r}" if undecided and sources else reason)
        return
    grammar = _word_class(cells, layout), _gender(cells, layout)
    for source in sources or [""]:
        wanted = (source,) if "keep" in row_flags and source else tuple(targets)
        entry = Entry(source, wanted, tuple(forbidden), "case" in row_flags, row.line, note, *grammar)
        terms.entries.append(entry._replace(is_protected="keep" in row_flags))


def _word_class(cells: dict[int, str], layout: Layout) -> WordClass | None:
    """From its own column, or from a mark such as "(v)" after the source term."""
    marks = (_GRAMMAR.search(cells.get(column, "").strip()) for column in layout.sources)
    names = [*(cells.get(column, "") for column in layout.word_classes), *(mark[1] for mark in marks if mark)]
    return next(filter(None, map(word_class_named, names)), None)


def _gender(cells: dict[int, str], layout: Layout) -> str:
    """From its own column, or from a mark such as "(f.)" after the first translation. "(n)" may mean "noun"."""
    mark = _GRAMMAR.search(_TARGET_SEPARATOR.split(cells.get(layout.targets[0], ""))[0].strip())
    is_class = mark and mark[1] == "n" and _GRAMMAR.search(cells.get(layout.sources[0], "").strip())
    names = [*(cells.get(column, "") for column in layout.genders), mark[1] if mark and not is_class else ""]
    return next(filter(None, map(gender_named, names)), "")


def _orient(cells: dict[int, str], layout: Layout, terms: TermList) -> bool:
    """Turn a row round if it states the opposite direction. False if it is for other languages."""
    assert layout.row_languages
    source, target = (
        None if column is None else language_code(cells.get(column, "")) for column in layout.row_languages
    )
    if not target:
        return True
    if not source:
        terms.target_lang = terms.target_lang or target
        return same_language(target, terms.target_lang)
    if terms.source_lang is None:
        terms.source_lang = target if terms.target_lang and same_language(source, terms.target_lang) else source
    if same_language(target, terms.source_lang) and not same_language(source, terms.source_lang):
        left, right = layout.sources[0], layout.targets[0]
        cells[left], cells[right], source, target = cells.get(right, ""), cells.get(left, ""), target, source
    terms.target_lang = terms.target_lang or target
    return same_language(source, terms.source_lang) and same_language(target, terms.target_lang)


def _status(cells: dict[int, str], target: int, layout: Layout) -> tuple[set[Flag], list[str]]:
    """A target column's flags, and the terms in a "Forbidden" column that holds terms instead of yes and no."""
    flags = {flag for column in layout.statuses.get(target, ()) for flag in flags_in(cells.get(column, ""))}
    banned = []
    for column, flag in layout.switches.get(target, ()):
        value = cells.get(column, "").strip()
        if value.lower() in YES or flag in flags_in(value):
            flags.add(flag)
        elif flag == "forbidden" and value.lower() not in NO:
            banned += _translations(value, [])
    return flags, banned


def is_loose_list(target: str, source: str) -> bool:
    """Whether "Auto, Wagen" is two translations. "Schraube, klein" is one, and so is a phrase with a comma in it."""
    parts = [part.split() for part in _LOOSE_SEPARATOR.split(target)]
    return (
        len(parts) > 1
        and len(source.split()) <= 2
        and not re.search("[,/]", source)
        and all(0 < len(words) <= 3 and not words[-1].endswith(".") and words[-1][0].isalpha() for words in parts)
        and len({words[-1][0].isupper() for words in parts}) == 1
    )


def _translations(cell: str, sources: list[str]) -> list[str]:
    loose = not _TARGET_SEPARATOR.search(cell) and is_loose_list(cell, sources[0] if sources else "")
    return _split(cell, _LOOSE_SEPARATOR if loose else _TARGET_SEPARATOR)


def _split(cell: str, separator: re.Pattern[str]) -> list[str]:
    if cell.isalnum():
        return [cell]
    parts = separator.split(cell.replace("\u00ad", "").strip(_INVISIBLE))
    terms = (_GRAMMAR.sub("", " ".join(_ESCAPED.sub(r"\1", part).split())) for part in parts)
    return [normalize("NFC", term) for term in terms if is_filled(term) and not _FORMULA_ERROR.fullmatch(term)]


def _fault(sources: list[str], targets: list[str], forbidden: list[str], keep: bool) -> str | None:
    if any(len(term) > MAX_TERM_LENGTH for term in sources + targets + forbidden):
        return f"a term has over {MAX_TERM_LENGTH} characters"
    if not sources and (targets or not forbidden):
        return f"{targets[0]!r} has no source term" if targets else "the row has no terms"
    if not (targets or forbidden or keep):
        return f"{sources[0]!r} has no translation"
    return None
