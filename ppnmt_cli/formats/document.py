"""What every file format provides."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

from ppnmt_cli.segments import Segment, Translation


@dataclass(frozen=True)
class ReadOptions:
    encoding: str | None = None
    unwrap: bool = False


class Document(ABC):
    """A parsed file. A format's constructor takes `(data: bytes, name: str, options: ReadOptions)`."""

    segments: Sequence[Segment]
    """What is to be translated, in reading order."""
    source_lang: str | None = None
    target_lang: str | None = None
    """The languages that a bilingual file declares."""
    hints: Sequence[str] = ()
    """Advice for the user, such as a part of the file that was left alone."""

    @abstractmethod
    def write(self, translations: Sequence[Translation], target_lang: str) -> bytes:
        """The file with one translation in the place of each segment."""
