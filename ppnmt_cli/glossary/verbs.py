"""Where an English word is plainly a verb, so that the noun's translation does not apply: "Monitor your pulse"."""

from collections.abc import Sequence

from ppnmt_cli.glossary.tokens import Token
from ppnmt_cli.text.lemmas import base_language, word_forms

_SUBJECTS = frozenset({"i", "we", "they", "he", "she"})
_MODALS = frozenset({"can", "cannot", "could", "may", "might", "must", "shall", "should", "will", "would"})
_QUESTION_WORDS = frozenset({"how", "what", "when", "where", "which", "why", "nor", "only"})
_OBJECT_OPENERS = frozenset({"the", "your", "its", "their", "our", "my", "a", "an"})
_BEFORE_A_COMMAND = frozenset({"please", "then", "to", "not", "'t", "never", "always"})


def is_used_as_verb(tokens: Sequence[Token], index: int, lang: str) -> bool:
    """False where there is any doubt, since a missed term costs more than a needless one."""
    if base_language(lang) != "en" or not _can_be_verb(tokens[index].key):
        return False
    earlier, before, after = (tokens[i].key if 0 <= i < len(tokens) else "" for i in (index - 2, index - 1, index + 1))
    if index and tokens[index].text[0].isupper():
        return False  # a label: "Please Share"
    if before in _SUBJECTS:
        return before != "i" or earlier in ("", "and", "if", "when", "that", ",")  # not "type I error"
    if before in _MODALS:
        # In "How can access be granted?" the modal precedes the subject.
        return earlier.isalpha() and earlier not in _QUESTION_WORDS | _OBJECT_OPENERS and tokens[-1].key != "?"
    return after in _OBJECT_OPENERS and (not before or before in _BEFORE_A_COMMAND)


def _can_be_verb(word: str) -> bool:
    known = word_forms("en")
    return any(stem + "ing" in known for stem in (word, word.removesuffix("e"), word + word[-1]))
