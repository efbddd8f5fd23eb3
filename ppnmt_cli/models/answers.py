"""Taking the translation out of what a language model says around it.

Something is removed only where the source has nothing of its shape. What stays in doubt is left for the checks.
"""

import regex

from ppnmt_cli.languages.codes import language_name
from ppnmt_cli.models.model import Brief

_THINKING = regex.compile(r"(?s)^.*</(?:think|thinking|reasoning)>|<(?:think|thinking|reasoning)>.*")
_FENCE = regex.compile(r"(?m)^```\w*$")
_COLON = regex.compile(r"[:：]")
_PREAMBLE = regex.compile(r"(?:.*\n+)??.*[:：]\** *\n\s*")
_REMARK = regex.compile(r"\n\s*\n|\n\s*[(（\[*]")
_QUOTED = regex.compile(r"[\p{Quotation_Mark}*`]+([^\p{Quotation_Mark}*`]+)[\p{Quotation_Mark}*`]+([.。]?)")
_BEGINS_QUOTED = regex.compile(r"\W*[\p{Quotation_Mark}*`]")


def clean_answer(answer: str, source: str, brief: Brief) -> str:
    """One line, without thinking, a preamble, a label, quotation marks or remarks. It may be empty."""
    answer = _FENCE.sub("", answer if _THINKING.search(source) else _THINKING.sub("", answer))
    answer = answer.strip()
    if preamble := _PREAMBLE.match(answer):
        rest = answer[preamble.end() :]
        # Where the source has colons, the translation is the part that has them too.
        answer = rest if len(_COLON.findall(_REMARK.split(rest)[0])) >= len(_COLON.findall(source)) else answer
    # Lines that run on are kept, so that the checks see a poem or a list for what it is.
    text = _without_label(" ".join(_REMARK.split(answer)[0].split()), source, brief)
    if not (quoted := _QUOTED.fullmatch(text)) or _BEGINS_QUOTED.match(source):
        return text
    inside = quoted[1].strip()
    return inside + quoted[2] * inside[-1:].isalnum()


def may_go_on(paragraph: str, source: str) -> bool:
    """Whether an answer's first paragraph may be a mere preamble, so that its translation is still to come."""
    return bool(_COLON.fullmatch(paragraph.rstrip("*")[-1:])) or 3 * len(paragraph.encode()) < len(source.encode())


def _without_label(line: str, source: str, brief: Brief) -> str:
    """A label names the language or the task, as the prompt did, before a colon that the source does not have."""
    label, *rest = _COLON.split(line, maxsplit=1)
    if not rest or len(_COLON.findall(line)) <= len(_COLON.findall(source)):
        return line
    names = "translat", language_name(brief.target_lang).lower()
    return rest[0].lstrip("* ") if any(name in label.lower() for name in names) else line
