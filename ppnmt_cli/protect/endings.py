"""What follows the source in every locale: a sentence's edges, its dashes and its no-break spaces."""

import regex

from ppnmt_cli.languages.conventions import NO_BREAKS
from ppnmt_cli.languages.language import language
from ppnmt_cli.protect.masked_text import TAGS
from ppnmt_cli.protect.placeholders import AS_WORD

_CLOSERS = "\"'”’“‘»«)\\]」』）"
_ENDING = regex.compile(
    rf"(?r)(?P<gap>\s*)(?P<mark>[\p{{STerm}}…:;,，：；、،؛]*)(?P<closers>(?:[{_CLOSERS}{TAGS}]|\s»)*)"
)
_ABBREVIATED = r"(?<=\b(?:\p{L}\. ?\p{L}|(?i:(?&final_abbreviation))))\.$"
_ALPHABETIC = regex.compile(rf"[\p{{Latin}}\p{{Cyrillic}}\d{AS_WORD}]")
_UNPUNCTUATED = regex.compile(r"[\p{Thai}\p{Lao}]")
_LEADING_DASH = regex.compile(rf"(?<=^[{TAGS}]*)[-–—]+ ?")
_TRAILING_DASH = regex.compile(rf" ?[-–—]+(?=[.:]?[{TAGS}]*$)")
_SPACED_MARK = regex.compile(r"(?<=\S) +(?=(?:[.,]|\.\.\.)(?:\s|$))")
_BURIED_DETAIL = regex.compile(rf"( ?: {AS_WORD})((?: \p{{L}}+)+)\.?$")
"""A verb that comes last has passed the detail that ends an error message."""
_DASHED = regex.compile(r"(\w+)([–—])(?=(\w+))")
_NEIGHBOUR = rf"\d+|[\p{{L}}\p{{M}}]+\.?|[^\s{TAGS}]"
_BOUND = regex.compile(rf"(?<=(?P<left>{_NEIGHBOUR})[{TAGS}]*)[{NO_BREAKS}](?=[{TAGS}]*(?P<right>{_NEIGHBOUR}))")


def follow_edges(source: str, target: str, source_lang: str, target_lang: str) -> str:
    """Models finish a label as if it were a sentence, and begin a message in small letters as if it were a compound."""
    for dash in (_LEADING_DASH, _TRAILING_DASH):
        # A minus sign or an option may have moved to the front.
        if not dash.search(source) and not regex.search(r"(?<!\S)[-–—]\w", source):
            target = dash.sub("", target)
    if ".." not in source:
        target = regex.sub(r"(?<=\d)\.\.(?=\d)", ".", target)
    if not _SPACED_MARK.search(source):
        target = _SPACED_MARK.sub("", target)
    if source.endswith(f": {AS_WORD}"):
        target = _BURIED_DETAIL.sub(r"\2\1", target)
    own, found = _ENDING.match(source), _ENDING.match(target)
    if not own or not found or not found.start() or _UNPUNCTUATED.search(source):
        return target
    body, mark, closers = target[: found.start()], found["mark"], found["closers"]
    wanted = own["mark"]
    if mark == "." and language(target_lang).pattern(_ABBREVIATED).search(body + mark):
        body, mark = body + mark, ""
        if wanted in ("", "."):
            return target
    if not wanted:
        # A quoted sentence keeps its own stop.
        return body + closers if mark and not (closers.strip(TAGS) and mark in source) else target
    if wanted in ("...", "…", ":", "::") and not own["closers"].strip(TAGS) and mark not in ("?", "：", "……"):
        gap = own["gap"] if wanted != ":" else ""
        return body + closers + gap + wanted if closers.strip(TAGS) else body + gap + wanted + closers
    is_missing = not mark and not closers.strip(TAGS) and _ALPHABETIC.match(body[-1])
    if is_missing and wanted in (".", "!", "?") and not language(source_lang).pattern(_ABBREVIATED).search(source):
        return body + closers + wanted if not own["closers"] else body + wanted + closers
    return target


def keep_dashes(source: str, target: str) -> str:
    """Give back the dashes that a vocabulary reads as hyphens."""
    for left, dash, right in _DASHED.findall(source):
        target = target.replace(f"{left}-{right}", f"{left}{dash}{right}")
    if " - " not in source and regex.search("[–—]", source):
        target = target.replace(" - ", " – ")
    return target


def keep_no_breaks(source: str, target: str, spaced_marks: str) -> str:
    """Models read a no-break space as a plain one. Those that the source locale sets at its `spaced_marks` end here."""
    for bound in _BOUND.finditer(source):
        left, right = bound["left"], bound["right"]
        is_grouping = left.isdigit() and right.isdigit() and len(right) == 3
        if is_grouping or (spaced_marks and (left == "«" or right in "»:;!?%")):
            continue
        if gap := _gap_for(bound, target):
            start, end = gap
            target = target[:start] + bound[0] + target[end:]
    return target


def _gap_for(bound: regex.Match[str], target: str) -> tuple[int, int] | None:
    """The space between the same neighbours, else beside one of them, else at the same share of the sentence."""
    left, right = regex.escape(bound["left"]), regex.escape(bound["right"])
    after, before = rf"(?<=(?<![\p{{L}}\d]){left}[{TAGS}]*)", rf"(?=[{TAGS}]*{right}(?![\p{{L}}\d]))"
    is_word_pair = bound["left"].isalpha() and bound["right"].rstrip(".").isalpha()
    leads = bound["left"][-1].isdigit() or not (bound["right"][0].isdigit() or bound["right"] == AS_WORD)
    space = f"[ {NO_BREAKS}]"
    sides = [f"{after}{space}", f"{space}{before}"]
    between = f"{after}{space}{before}" if is_word_pair else f"{after}{space}?{before}"
    patterns = [between, *(sides if leads else sides[::-1])]
    if is_word_pair:
        patterns.append(space)
    wanted = bound.start() * len(target) / len(bound.string)
    for pattern in patterns:
        if gaps := [found.span() for found in regex.finditer(pattern, target)]:
            return min(gaps, key=lambda gap: abs(gap[0] - wanted))
    return None
