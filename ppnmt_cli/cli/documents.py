"""The options that say which documents to read, and how."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ppnmt_cli.cli.options import one_of
from ppnmt_cli.formats.registry import FORMATS

Files = Annotated[
    list[Path] | None, Argument(metavar="FILE", help="Files or folders. None, or -, is the standard input.")
]
FormatName = Annotated[
    str | None,
    Option(
        "--format",
        metavar="NAME",
        callback=one_of(FORMATS),
        help=f"The format, whatever the extension: {', '.join(FORMATS)}.",
    ),
]
Encoding = Annotated[str | None, Option(metavar="NAME", help="The input's encoding. Detected by default.")]
Unwrap = Annotated[bool, Option("--unwrap", help="Join the lines of hard-wrapped paragraphs.")]
Redo = Annotated[
    bool, Option("--redo", help="In a bilingual file, also take unreviewed drafts and copies of the source.")
]
