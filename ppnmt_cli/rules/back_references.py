"""A German pronoun that points back to a noun, and may have to follow it into another gender."""

from ppnmt_cli.languages.morphology import Choice, Option, Placing, genders
from ppnmt_cli.rules.clauses import split_words

_PRONOUNS = {"m": ("er", "ihn", "ihm"), "f": ("sie", "sie", "ihr"), "n": ("es", "es", "ihm")}
_STAYING = 1.5
"""In nats. The model wrote the old pronoun for the old noun, and keeps some liking for it."""


def pronoun_choices(text: str, placing: Placing) -> list[Choice]:
    """The pronoun may point elsewhere, as in "wenn es regnet", so the model chooses."""
    old, new = genders(placing.old, "de")[:1], genders(placing.term, "de")[:1]
    if placing.plural or not old or not new or old == new:
        return []
    choices, is_later_clause = [], False
    for word in (word for word in split_words(text) if word.start >= placing.end):
        is_later_clause = is_later_clause or word.breaks_clause or word.text in ("und", "oder")
        if word.text[0].isupper() and old in genders(word.text, "de"):
            break
        # "ihr" is more often "her" or "their".
        if is_later_clause and word.text in _PRONOUNS[old] and word.text != "ihr":
            forms = (other for form, other in zip(_PRONOUNS[old], _PRONOUNS[new], strict=True) if form == word.text)
            options = (*map(Option, dict.fromkeys(forms)), Option(word.text, _STAYING))
            choices.append(Choice(word.start, word.end, options))
    return choices
