"""A message as segments and back: printf's directives, the count of a plural, and ids that are keys ("cart.empty")."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from rapidfuzz.distance import Prefix

from ppnmt_cli.formats.po.header import Plurals
from ppnmt_cli.formats.po.syntax import Entry
from ppnmt_cli.languages.frequencies import word_frequencies
from ppnmt_cli.protect.counts import PLURAL, SINGULAR, category_of
from ppnmt_cli.segments import Code, Segment, Translation

_UNNUMBERED = re.compile(
    r"%%|(%[-+#0']*(?:\d+|\*)?(?:\.(?:\d+|\*))?(?:(?:hh|ll|[hlLzjt])?[diouxXaAeEfFgGcCsSp@]|<PRI\w+>))"
)
_ANY_PLACEHOLDER = re.compile(
    r"%(?:\(\w+\)|\d+\$)?[-+#0-9.]*(?:hh|ll|[hlzjt])?[a-zA-Z]|%\d|%?\{\{?\w*\}\}?|%(?:\d+\$)?@"
)
_MAX_LENGTH = re.compile(r"max-length:\s*([0-9]{1,9})")
"""Weblate's flag."""
_CAN_NUMBER = {"c-format", "objc-format", "php-format", "javascript-format", "java-printf-format", "perl-format"}
_KEY = re.compile(r"[A-Za-z][\w-]*(?:[._:/][\w-]+)+|[a-z]+(?:[A-Z][a-z0-9]+)+|[a-z]+(?:-[a-z0-9]+){2,}")
_WORD = re.compile(r"(?<![%{\w(])[^\W\d_]{2,}")
_COMMON = 2e-6


def segments_of(entry: Entry, sources: Sequence[str], key: str = "") -> Iterator[Segment]:
    """One for each of `sources`: the message, and its plural."""
    context = entry.fields.get("msgctxt") or key
    location = f"line {entry.start + 1}" + (f" ({context})" if context else "")
    flags = frozenset(flag for flag in entry.flags if flag.endswith("-format"))
    note = " ".join(comment[2:].strip() for comment in entry.comments.values() if comment.startswith("#."))
    limit = next((int(found[1]) for found in map(_MAX_LENGTH.fullmatch, entry.flags) if found), 0)
    for source, number in zip(sources, (SINGULAR, PLURAL), strict=False):
        segment = Segment.build(_with_directives(source) if flags & _CAN_NUMBER else [source], location)
        own_flags = flags | {number} if sources[1:] else flags
        yield replace(segment, context=context, is_software=True, flags=own_flags, note=note, max_length=limit)


def in_slot(segments: Sequence[Segment], slot: int, plurals: Plurals, lang: str | None) -> Segment:
    """What a slot is translated from. Where there are several plurals, each is marked with its form, as in Android."""
    if len(segments) == 1 or slot == plurals.singular:
        return segments[0]
    plural = segments[1]
    if not (lang and slot < plurals.count > 2):
        return plural
    number = plurals.examples[slot]
    form = "other" if number is None else category_of(number, lang)
    return replace(plural, context=f"{plural.context}:{form}", flags=plural.flags | {form})


def _with_directives(source: str) -> Iterator[str | Code]:
    """Arguments go to unnumbered directives by position, so the writer has to know which one went where."""
    directives = [found for found in _UNNUMBERED.finditer(source) if found[1]]
    position = 0
    for found in directives if len(directives) > 1 else ():
        yield from (source[position : found.start()], Code(found[1]))
        position = found.end()
    yield source[position:]


def target_text(translation: Translation) -> str:
    segment, source = translation.segment, translation.segment.display()
    if not source.strip("\n"):
        return source
    parts = segment.parts(translation.text)
    directives = [code for code in segment.codes if code.display.startswith("%")]
    numbered = _numbered(directives) if [part for part in parts if part in directives] != directives else {}
    text = "".join(part if isinstance(part, str) else numbered.get(part, part.display) for part in parts)
    # msgfmt wants both strings to start and end with a line end, or neither.
    before, after = len(source) - len(source.lstrip("\n")), len(source) - len(source.rstrip("\n"))
    return "\n" * before + text.strip("\n").replace("\0", "") + "\n" * after


def _numbered(directives: Sequence[Code]) -> dict[Code, str]:
    """A star takes an argument of its own, ahead of its directive's: "%.*s" becomes "%2$.*1$s"."""
    numbered, taken = {}, 0
    for code in directives:
        body, *starred = code.display[1:].split("*")
        for rest in starred:
            taken += 1
            body += f"*{taken}${rest}"
        taken += 1
        numbered[code] = f"%{taken}${body}"
    return numbered


def counted_singular(singular: str, plural: str) -> str:
    """For a form that serves more numbers than 1: "Un fichier" and "%d fichiers" give "%d fichier".

    Where the singular's word for one cannot be told, the plural has at least the right number.
    """
    lacking = set(_ANY_PLACEHOLDER.findall(plural)) - set(_ANY_PLACEHOLDER.findall(singular))
    if not lacking:
        return singular
    count = min(lacking)
    counted = re.search(rf"{re.escape(count)}\s(\w+)", plural)
    if len(lacking) > 1 or not counted:
        return plural
    place = len(plural[: counted.start()].split())
    for index, pair in enumerate(re.finditer(r"(?<!\S)(\S+)(?=\s+(\w*))", singular)):
        is_the_noun = Prefix.similarity(pair[2], counted[1]) >= max(min(len(pair[2]), len(counted[1])) - 2, 3)
        if is_the_noun and index == place and pair[1].isalnum():
            return singular[: pair.start()] + count + singular[pair.end() :]
    return plural


def is_key(entry: Entry) -> bool:
    return bool(_KEY.fullmatch(entry.sources[0]))


def has_keys(entries: Sequence[Entry]) -> bool:
    """A lone word may be a key or a label, so phrases decide against keys."""
    keys = sum(map(is_key, entries))
    phrases = sum(" " in entry.sources[0] for entry in entries)
    return 2 * keys >= len(entries) and keys > 4 * phrases


def is_written_in(texts: Iterable[str], lang: str) -> bool:
    words = [word.casefold() for text in texts for word in _WORD.findall(text)]
    frequencies = word_frequencies(lang)
    return sum(frequencies.get(word, 0) > _COMMON for word in words) > 0.7 * len(words)
