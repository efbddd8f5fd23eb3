"""What stands before a sentence in its text.

A translation counts as known where the file or the memory has it. The model's own never does: sentences could then
not be translated side by side, and one edit would change all that follows.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from ppnmt_cli.formats.inline import plain_text
from ppnmt_cli.memory.recall import Memory
from ppnmt_cli.segments import Pair, Segment
from ppnmt_cli.settings import MAX_CONTEXT, Profile

if TYPE_CHECKING:
    from ppnmt_cli.protect.prepare import Prepared

_LONGEST = 1000
"""Characters of one passage. Some models break down on prompts of thousands of tokens."""


class History:
    """The latest passages of one text. Whoever translates a text in several calls gives each the same one."""

    def __init__(self) -> None:
        self._passages: deque[Pair] = deque(maxlen=MAX_CONTEXT)

    def advance(self, segment: Segment, size: int) -> tuple[Pair, ...]:
        """Take in the text's next segment, and return the `size` passages before it."""
        # A program's strings are no running text.
        if segment.is_software or not size:
            return ()
        self._passages.extend(segment.background)
        before = tuple(self._passages)[-size:]
        if any(map(str.isalpha, text := plain_text(segment.parts()))):
            self._passages.append(Pair(_tail(text), ""))
        return before


def contexts(
    before: Sequence[Pair], segment: Segment, prepared: "Prepared", profile: Profile, memory: Memory | None
) -> Iterator[tuple[Pair, ...]]:
    """For each of a segment's sentences, those before it. `before` is what its `History` gave."""

    def known(source: str) -> str:
        found = memory.exact(Segment.build([source])) if memory and len(source) < _LONGEST else None
        return _tail(plain_text(found.segment.parts(found.text))) if found else ""

    def sentences(passage: Pair) -> list[Pair]:
        """A passage with a translation stays whole, since nothing says how their sentences pair up."""
        from ppnmt_cli.protect.sentences import split_sentences

        source, target = passage.source, passage.target or known(passage.source)
        if target:
            return [Pair(_tail(source), _tail(target))]
        parts = filter(None, (source[start:end].strip() for start, end in split_sentences(source, profile.source)))
        return [Pair(_tail(part), known(part)) for part in parts]

    seen = deque((each for passage in before for each in sentences(passage)), maxlen=profile.context)
    for number, sentence in enumerate(prepared.sentences, 1):
        yield tuple(seen)
        # The branches of an ICU message stand in one another's place.
        if profile.context and number < len(prepared.sentences) and not prepared.messages:
            source = plain_text(segment.parts(sentence.original))
            seen.append(Pair(_tail(source), known(source)))


def _tail(text: str) -> str:
    return text[-_LONGEST:]
