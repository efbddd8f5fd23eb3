"""Past work as plain text: sentence pairs for training and evaluation, and one language's side for building bags."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ppnmt_cli.errors import UserError
from ppnmt_cli.files.text import read_bytes, read_json_lines, read_lines
from ppnmt_cli.formats.document import BilingualDocument, Bitext, ReadOptions, Unit
from ppnmt_cli.formats.inline import Part, plain_text
from ppnmt_cli.formats.pair_tables import TABLES, read_table
from ppnmt_cli.formats.registry import format_of, is_bilingual_document, open_document
from ppnmt_cli.formats.tmx.reader import Tmx
from ppnmt_cli.languages.codes import language_code, same_language

_JSON_LINES = (".jsonl", ".ndjson")
_TARGET_NAMES = ("reference", "target", "translation")


@dataclass(frozen=True)
class Pairs:
    pairs: list[tuple[str, str]]
    source_lang: str | None = None
    target_lang: str | None = None


def read_pairs(
    paths: Sequence[Path | str] | Path | str, source_lang: str | None = None, target_lang: str | None = None
) -> Pairs:
    """The pairs of bilingual files, or of two plain files whose lines correspond."""
    files = [Path(paths)] if isinstance(paths, Path | str) else list(map(Path, paths))
    units: list[Unit] = []
    if len(files) == 2 and not any(map(holds_pairs, files)):
        units += _parallel_units(*files)
    else:
        for file in files:
            bitext = read_bitext(file, source_lang, target_lang)
            source_lang, target_lang = source_lang or bitext.source_lang, target_lang or bitext.target_lang
            units += bitext.units
    texts = ((plain_text(unit.source), plain_text(unit.target)) for unit in _reviewed(units))
    pairs = [pair for pair in texts if all(pair)]
    if not pairs:
        cause = "there are no translated pairs"
        raise UserError(cause, mend="Use files with both sides filled.", file=", ".join(map(str, files)))
    return Pairs(pairs, _standard(source_lang), _standard(target_lang))


def read_texts(path: Path | str, lang: str | None = None) -> list[str]:
    """A file's paragraphs without markup. Of a bilingual file, the side in `lang`, by default the target."""
    path = Path(path)
    texts: Sequence[Sequence[Part]]
    if path.suffix.lower() == ".tmx":
        texts = Tmx(read_bytes(path), str(path)).side(lang)
    elif is_bilingual(path):
        bitext = _read_as_stored(path, None, lang)
        if lang and _is(bitext.source_lang, lang) and not _is(bitext.target_lang, lang):
            texts = [unit.source for unit in bitext.units]
        elif lang and bitext.target_lang and not _is(bitext.target_lang, lang):
            raise UserError(f"its translations are in {bitext.target_lang}, not {lang}", file=path)
        else:
            texts = [unit.target for unit in _reviewed(bitext.units)]
    else:
        texts = [segment.parts() for segment in open_document(read_bytes(path), str(path)).segments]
    return list(filter(None, map(plain_text, texts)))


def read_bitext(path: Path, source_lang: str | None, target_lang: str | None, encoding: str | None = None) -> Bitext:
    """One bilingual file, with its inline codes, turned round if it runs the other way."""
    if path.suffix.lower() == ".tmx":
        return Tmx(read_bytes(path), str(path)).bitext(source_lang, target_lang)
    stored = _read_as_stored(path, source_lang, target_lang, encoding)
    if _fits(stored.source_lang, source_lang) and _fits(stored.target_lang, target_lang):
        return stored
    if _fits(stored.source_lang, target_lang) and _fits(stored.target_lang, source_lang):
        units = [replace(unit, source=unit.target, target=unit.source) for unit in stored.units]
        return Bitext(units, stored.target_lang, stored.source_lang)
    raise UserError(
        f"its languages are {stored.source_lang or '?'} to {stored.target_lang or '?'}, "
        f"not {source_lang or '?'} to {target_lang or '?'}",
        mend="Use a file for this language pair.",
        file=path,
    )


def declared_languages(path: Path, source_lang: str | None, target_lang: str | None) -> tuple[str | None, str | None]:
    if path.suffix.lower() == ".tmx":
        source, target = Tmx(read_bytes(path), str(path)).pair(source_lang, target_lang)
    else:
        bitext = read_bitext(path, source_lang, target_lang)
        source, target = bitext.source_lang, bitext.target_lang
    return _standard(source), _standard(target)


def _reviewed(units: Sequence[Unit]) -> Sequence[Unit]:
    """Machine output counts only in a file that holds nothing else, and rejected work never."""
    return [unit for unit in units if not unit.is_machine] or [unit for unit in units if not unit.is_rejected]


def _is(declared: str | None, lang: str) -> bool:
    return declared is not None and same_language(declared, lang)


def _fits(declared: str | None, wanted: str | None) -> bool:
    return declared is None or wanted is None or wanted == "und" or same_language(declared, wanted)


def _standard(lang: str | None) -> str | None:
    return lang and (language_code(lang) or lang)


def is_bilingual(path: Path) -> bool:
    return path.suffix.lower() in (".tmx", *_JSON_LINES, *TABLES) or is_bilingual_document(path)


def holds_pairs(path: Path) -> bool:
    if is_bilingual(path) or format_of(path) not in (None, "text"):
        return is_bilingual(path)
    return all("\t" in line for line in read_lines(path) if line.strip())


def _read_as_stored(
    path: Path, source_lang: str | None, target_lang: str | None, encoding: str | None = None
) -> Bitext:
    if is_bilingual_document(path):
        document = open_document(read_bytes(path), str(path), None, ReadOptions(encoding, target_lang=target_lang))
        assert isinstance(document, BilingualDocument)
        return document.bitext()
    if path.suffix.lower() in _JSON_LINES:
        return Bitext(list(_json_units(path)))
    return read_table(path, source_lang, target_lang, encoding)


def _parallel_units(source: Path, target: Path) -> list[Unit]:
    sources, targets = read_lines(source), read_lines(target)
    if len(sources) != len(targets):
        cause = f"it has {len(targets):,} lines, and {source} has {len(sources):,}"
        raise UserError(cause, mend="Parallel files need each translation on the same line as its source.", file=target)
    return [Unit([one], [other]) for one, other in zip(sources, targets, strict=True)]


def _json_units(path: Path) -> Iterator[Unit]:
    for number, row in read_json_lines(path, "Write one object on each line."):
        source, target = row.get("source"), next((row[key] for key in _TARGET_NAMES if key in row), None)
        if not isinstance(source, str) or not isinstance(target, str):
            raise UserError('the row needs "source" and "reference" strings', file=path, line=number)
        yield Unit([source], [target], f"line {number}")
