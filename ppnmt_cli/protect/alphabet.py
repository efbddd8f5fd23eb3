"""What a model's vocabulary can carry, one character at a time."""

import unicodedata
from functools import cache
from typing import Protocol


class Vocabulary(Protocol):
    @property
    def max_source_tokens(self) -> int: ...

    def carries(self, text: str) -> bool:
        """Whether the model can both read and write it. False for look-alikes of special tokens."""

    def can_read(self, text: str) -> bool: ...

    def can_write(self, text: str) -> bool: ...

    def count_tokens(self, text: str) -> int: ...


PLAIN_FORMS = {
    **dict.fromkeys("“”„‟«»「」『』《》〝〞", '"'),
    **dict.fromkeys("‘’‚‛‹›ʼ´", "'"),
    **dict.fromkeys("‐‑‒–—―−", "-"),
    **dict.fromkeys("。।۔", "."),
    **dict.fromkeys("，、،", ","),
    **dict(zip("！？：；（）؟؛【】", "!?:;()?;[]", strict=True)),
    **dict.fromkeys("¿¡\xad\u200c\u200d", ""),
    "…": "...",
}
"""Typography that can be simplified without a loss of meaning."""

_LONGEST_PIECE = 4
"""Of those that hold a letter which has no piece of its own."""


class Alphabet:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.can_read = cache(vocabulary.can_read)
        self.can_write = cache(vocabulary.can_write)
        self.form_of = cache(self._form_of)

    def reads(self, word: str) -> bool:
        return all(map(self.can_read, word))

    def reads_in_place(self, text: str, start: int, end: int) -> bool:
        """Whether these letters are readable with their neighbours. Some are known only inside a word: 娠 in 妊娠."""
        firsts = range(max(0, end - _LONGEST_PIECE), start + 1)
        around = (text[first:last] for first in firsts for last in range(end, first + _LONGEST_PIECE + 1))
        return any(len(each) > 1 and each.isalpha() and self.can_read(each) for each in (text[start:end], *around))

    def _form_of(self, char: str) -> str | None:
        """What the model is given for a character, or None if it must be masked."""
        if char.isspace():
            return " "
        if char == "\xad":
            return ""
        if char in PLAIN_FORMS:
            return next((form for form in (char, PLAIN_FORMS[char]) if self.reads(form)), None)
        # Every special token holds "<". Tokenisers turn "m²" into "m2" and "½" into "1⁄2".
        if char == "<" or not self.can_read(char):
            return None
        category = unicodedata.category(char)
        if category[0] in "LM" or category == "Nd" or char in ".,;:!?'\"()-":
            return char
        return char if self.can_write(char) and unicodedata.is_normalized("NFKC", char) else None
