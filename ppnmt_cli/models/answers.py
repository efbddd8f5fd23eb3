"""Taking the translation out of what a language model says around it.

Something is removed only where the source has nothing of its shape. What stays in doubt is left for the checks.
"""

import regex

from ppnmt_cli.languages.codes import language_name
from ppnmt_cli.models.model import Brief

_THINKING = regex.compile(r"(?s)^.*</(?:think|thinking|reasoning)>|<(?:think|thinking|reasoning)>.*")
_FENCE = regex.compile(r"(?m)^```\w*$")
_COLON = regex.compile(r"[:：]")
_QUOTED = regex.compile(r"[\p{Quotation_Mark}*`]+([^\p{Quotation_Mark}*`]+)[\p{Quotation_Mark}*`]+")
_BEGINS_QUOTED = regex.compile(r"\W*[\p{Quotation_Mark}*`]")


def clean_answer(answer: str, source: str, brief: Brief) -> str:
    """One line, without thinking, a preamble, a label, quotation marks or remarks. It may be empty."""
    answer = _FENCE.sub("", answer if _THINKING.search(source) else _THINKING.sub("", answer))
    lines = [line for line in map(str.strip, answer.splitlines()) if line]
    while len(lines) > 1 and _COLON.fullmatch(lines[0].rstrip("*")[-1:]) and not _COLON.search(source):
        del lines[0]
    text = _without_label(lines[0], source, brief) if lines else ""
    quoted = _QUOTED.fullmatch(text)
    return quoted[1].strip() if quoted and not _BEGINS_QUOTED.match(source) else text


def _without_label(line: str, source: str, brief: Brief) -> str:
    """A label names the language or the task, as the prompt did, before a colon that the source does not have."""
    label, *rest = _COLON.split(line, maxsplit=1)
    if not rest or len(_COLON.findall(line)) <= len(_COLON.findall(source)):
        return line
    names = "translat", language_name(brief.target_lang).lower()
    return rest[0].lstrip("* ") if any(name in label.lower() for name in names) else line
