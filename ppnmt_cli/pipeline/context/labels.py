"""Buttons, menu items and headings, worded as the target language words them, and never as orders."""

from dataclasses import replace

import regex

from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.words import WORD
from ppnmt_cli.pipeline.edits import judge
from ppnmt_cli.pipeline.terms.enforcement import Terms
from ppnmt_cli.pipeline.writer import Draft, Writer
from ppnmt_cli.runtime.tasks import Task

_LONGEST = 8
"""Words. A longer string is a sentence, with or without its full stop."""
_SENTENCE_END = regex.compile(r"(?<!\.)[.!?](?: |$)")
_KEY_WORD = regex.compile(r"\p{Lu}+(?!\p{Ll})|\p{L}\p{Ll}*")
_TITLE_CASE = regex.compile(r"\b\p{Lu}\p{Ll}+\b")


def as_label(terms: Terms, draft: Draft) -> Task[Draft]:
    writer = terms.writer
    if not _is_label(writer):
        return draft
    text = language(writer.brief.target_lang).as_label(draft.text)
    if text is None and _is_said(writer, "about_action") and not writer.model.is_prompted:
        text = yield from _from_order(writer)
    if not text or terms.faults(text) > terms.faults(draft.text):
        return draft
    new = replace(draft, text=text)
    return new if (yield from judge(writer, draft, new, anew=True)).is_accepted else draft


def _is_label(writer: Writer) -> bool:
    """Whether the sentence is a label that names an action."""
    segment, grammar = writer.sentence.segment, language(writer.brief.source_lang)
    if not (segment.is_software or segment.is_label) or not language(writer.brief.target_lang).has_infinitive_labels:
        return False
    source = writer.sentence.text
    if (
        _SENTENCE_END.search(segment.text)
        or len(WORD.findall(source)) > _LONGEST
        or not grammar.opens_with_verb(source)
    ):
        return False
    if segment.is_label or _is_said(writer, "about_action"):
        return True
    return not _is_said(writer, "about_message") and not grammar.pattern(r"(?i)\b(?&addresses)\b").search(source)


def _is_said(writer: Writer, name: str) -> bool:
    """Whether the key or the note has a word of this kind. A string may be its own key."""
    segment, pattern = writer.sentence.segment, language(writer.brief.source_lang).pattern(rf"(?i)(?&{name})")
    key = segment.context if segment.context != writer.sentence.source else ""
    return any(map(pattern.fullmatch, _KEY_WORD.findall(f"{key} {segment.note}")))


def _from_order(writer: Writer) -> Task[str | None]:
    """A model takes the button "Share" for a noun, and "Please share." for what it is."""
    words = writer.sentence.text.rstrip(".…: ")
    order = _TITLE_CASE.sub(lambda word: word[0].lower(), words, count=1)
    for written in (yield from writer.write(f"{language(writer.brief.source_lang).please} {order}."))[:1]:
        if label := language(writer.brief.target_lang).as_label(written.text.rstrip(".! ")):
            return label + writer.sentence.text[len(words) :]
    return None
