"""Buttons, menu items and headings, worded as the target language words them, and never as orders."""

from dataclasses import replace

import regex

from ppnmt_cli.languages.frequencies import is_function_word
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.persons import ORDERS, readings
from ppnmt_cli.languages.words import WORD
from ppnmt_cli.pipeline.edits import Change, changes, judge, with_only
from ppnmt_cli.pipeline.terms.enforcement import Terms
from ppnmt_cli.pipeline.writer import Draft, Writer
from ppnmt_cli.runtime.tasks import Task
from ppnmt_cli.thresholds import CONTEXT

_LONGEST = 8
"""Words. A longer string is a sentence, with or without its full stop."""
_SENTENCE_END = regex.compile(r"(?<!\.)[.!?](?: |$)")
_KEY_WORD = regex.compile(r"\p{Lu}+(?!\p{Ll})|\p{L}\p{Ll}*")
_TITLE_CASE = regex.compile(r"\b\p{Lu}\p{Ll}+\b")


def as_label(terms: Terms, draft: Draft) -> Task[Draft]:
    writer = terms.writer
    if not _is_label(writer):
        return draft
    text = _worded(writer, draft.text)
    if is_new := text is None and _names_action(writer) and not writer.model.is_prompted:
        text = yield from _from_order(writer)
    if not text or terms.faults(text) > terms.faults(draft.text):
        return draft
    new = replace(draft, text=text)
    # The draft's own words in another order lose nothing, though the model may dislike the order.
    return new if not is_new or (yield from judge(writer, draft, new, anew=True)).is_accepted else draft


def _worded(writer: Writer, order: str) -> str | None:
    """The "mit" of "Öffnen Sie mit…" stays last, and is no part of the verb."""
    grammar, source = language(writer.brief.target_lang), writer.sentence.text.rstrip(".…: ")
    head, _, last = order.rstrip(".…: ").rpartition(" ")
    is_open = language(writer.brief.source_lang).pattern(r"(?i) (?&open_ending)$").search(source)
    if is_open and head and is_function_word(last, grammar.code):
        label = grammar.as_label(head)
        return label and label + order[len(head) :]
    return grammar.as_label(order)


def with_infinitives(writer: Writer, label: Draft, revised: Draft) -> Draft:
    """A register bag makes an order of an instruction's infinitive. A label's is put back."""
    if label.text == revised.text or not _is_label(writer):
        return revised

    def is_to_order(change: Change) -> bool:
        old, new = label.text[slice(*change.new)].lower(), revised.text[slice(*change.old)].lower()
        return change.is_swap and any((old, order) in readings(new, writer.brief.target_lang) for order in ORDERS)

    undone = filter(is_to_order, changes(revised.text, label.text))
    return replace(revised, text=with_only(undone, revised.text, label.text))


def _is_label(writer: Writer) -> bool:
    """Whether the sentence is a label that names an action."""
    segment, grammar = writer.sentence.segment, language(writer.brief.source_lang)
    if not (segment.is_software or segment.is_label) or not language(writer.brief.target_lang).has_infinitive_labels:
        return False
    source = writer.sentence.text
    if _SENTENCE_END.search(segment.text) or len(WORD.findall(source)) > _LONGEST or not grammar.verb_share(source):
        return False
    if segment.is_label or _is_said(writer, "about_action"):
        return True
    return not _is_said(writer, "about_message") and not grammar.pattern(r"(?i)\b(?&addresses)\b").search(source)


def _names_action(writer: Writer) -> bool:
    """Whether a button is to have a verb although the model wrote none."""
    source, grammar = writer.sentence.text.rstrip(".…: ").lower(), language(writer.brief.source_lang)
    is_button = _is_said(writer, "about_action")
    if grammar.verb_share(source) >= CONTEXT.mostly_verb:
        return is_button or writer.sentence.segment.is_software
    return is_button and not grammar.pattern("(?&noun_label)").fullmatch(source)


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
        if label := _worded(writer, written.text.rstrip(".! ")):
            return label + writer.sentence.text[len(words) :]
    return None
