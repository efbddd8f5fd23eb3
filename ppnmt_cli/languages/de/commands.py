"""An order or a label, "Transfer data", whose verb a model has copied as a bare infinitive: "Übertragen Daten"."""

from collections.abc import Sequence

from ppnmt_cli.languages.conjugation import Cell, verb_table
from ppnmt_cli.languages.de.clauses import bracket_end, clause_around, is_finite
from ppnmt_cli.languages.placings import Choice, Placing, cased_like, fixed, opens_sentence
from ppnmt_cli.languages.tagging import tag, words_within
from ppnmt_cli.languages.words import Word, capitalised

_NOMINAL = ("von", "vom", "der", "des", "eines", "einer", "und", "oder", "ihrer", "ihres")
"""After these, the infinitive is a noun: "Übertragen von Daten"."""


def command_choices(text: str, placing: Placing) -> list[Choice]:
    """A sentence becomes "Übertragen Sie Daten.", and a heading or a label "Daten übertragen"."""
    words = tag(text, "de")
    inside = words_within(words, placing.start, placing.end)
    verb = placing.term.removeprefix("sich ").lower()
    if not inside or words[inside[-1]].text.lower() != verb or inside[-1] + 1 == len(words):
        return []
    at, following = inside[-1], words[inside[-1] + 1]
    takes_clause = following.text == "," and opens_sentence(text, placing.start) and text[-1] in ".!:"
    if not (following.text[0].isalnum() or takes_clause) or following.text.lower() in _NOMINAL:
        return []
    if not opens_sentence(text, placing.start):
        return _as_label(text, words, at, verb)
    clause = clause_around(words, at)
    end = words[bracket_end(words, clause)].end
    # The tagger takes the "benutzte" of "Entsorgen benutzte Nadeln" for the sentence's verb.
    is_attribute = following.text.endswith(("te", "ten")) and any(word.tag == "NN" for word in words[at + 2 :][:1])
    if following.text != "Sie" and any(is_finite(words[each]) for each in clause if each > at + is_attribute):
        return []
    if following.text != "Sie" and text[-1] not in ".!:":
        return [fixed(placing.start, end, f"{capitalised(text[following.start : end])} {verb}")]
    form, _, particle = verb_table(verb, "de").get(Cell("present", 5), verb).partition(" ")
    subject = "" if following.text == "Sie" else " Sie sich" if placing.term.startswith("sich ") else " Sie"
    edits = [fixed(placing.start, placing.end, cased_like(text[placing.start :], form) + subject)]
    return [*edits, fixed(end, end, f" {particle}")] if particle else edits


def _as_label(text: str, words: Sequence[Word], at: int, verb: str) -> list[Choice]:
    last = at
    while last + 1 < len(words) and words[last + 1].text[0].isupper() and words[last + 1].text != "Sie":
        last += 1
    named = text[words[at + 1].start : words[last].end]
    return [fixed(words[at].start, words[last].end, f"{named} {verb}")] if named else []
