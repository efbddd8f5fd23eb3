"""What goes to stderr, and the exit codes."""

import sys
from enum import IntEnum

from ppnmt_cli.errors import UserError
from ppnmt_cli.report.escaping import escape_controls


class ExitCode(IntEnum):
    """Scripts depend on these. The last two are what a shell reports for SIGINT and SIGPIPE."""

    OK = 0
    FAILED = 1
    USAGE = 2
    FINDINGS = 3
    INTERRUPTED = 130
    CLOSED_PIPE = 141


EXIT_MEANINGS = {
    ExitCode.OK: "Done.",
    ExitCode.FAILED: "Bad input or a missing resource. Of several files, the others were translated.",
    ExitCode.USAGE: "A wrong command or option.",
    ExitCode.FINDINGS: "With --strict: the output is written, and a segment has a finding.",
    ExitCode.INTERRUPTED: "Interrupted by Ctrl-C.",
    ExitCode.CLOSED_PIPE: "The reader of the standard output closed it.",
}


def notify(message: str) -> None:
    print(escape_controls(message), file=sys.stderr, flush=True)


def complain(error: UserError | OSError) -> None:
    if isinstance(error, OSError):
        error = UserError(error.strerror or str(error), file=error.filename)
    notify(f"ppnmt: error: {error}")
