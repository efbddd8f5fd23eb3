"""The one error that users see, and the notes that they get on the way."""

from collections.abc import Callable
from pathlib import Path


class UserError(Exception):
    """Bad input or a missing resource. The command line prints it as one message, with no traceback."""

    def __init__(self, cause: str, *, mend: str = "", file: Path | str | None = None, line: int | None = None) -> None:
        self.cause, self.mend, self.file, self.line = cause, mend, file, line
        place = str(file or "")
        if line:
            place = f"{file}:{line}" if file else f"line {line}"
        message = f"{cause.rstrip('.')}. {mend}" if mend else cause
        super().__init__(f"{place}: {message}" if place else message)


class ModelError(UserError):
    """The model or its server cannot go on. No document is at fault, so a run stops instead of trying the next."""


Notify = Callable[[str], None]
"""Is told what the user should know, but what stops nothing: a download, a fallback, a skipped row."""


def ignore(message: str) -> None:
    """The `Notify` of a caller who does not ask."""


def counted(number: int, noun: str) -> str:
    """For a message: "1 file", "1,200 files"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
