"""The links between the Markdown files of one run, so that each file knows which of its headings others lead to."""

import os
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from ppnmt_cli.errors import UserError
from ppnmt_cli.files.text import read_text
from ppnmt_cli.workbench.plan import FileTask

_INDEX_PAGES = ("index", "_index", "readme")


def linked_headings(tasks: Sequence[FileTask], encoding: str | None) -> dict[Path, str]:
    """For each input, its `ReadOptions.linked_headings`."""
    pages = [task.input for task in tasks if task.format == "markdown" and task.input.is_file()]
    if len(pages) < 2:
        return {}
    from ppnmt_cli.formats.markdown.anchors import links_to_headings

    addresses = {page: _address(page) for page in pages}
    fragments: defaultdict[Path, set[str]] = defaultdict(set)
    for page in pages:
        # A file that cannot be read gets its message when its turn comes.
        with suppress(UserError):
            for path, fragment in links_to_headings(read_text(page, encoding)):
                for target in _targets(page, path, addresses) if path else ():
                    fragments[target].add(fragment)
    return {page: " ".join(sorted(own)) for page, own in fragments.items()}


def _targets(page: Path, link: str, addresses: dict[Path, str]) -> list[Path]:
    """Where the site's root lies is not known, so a link from the root fits any page whose path ends in it."""
    if link.startswith("/"):
        ending = _address(Path(link)).removeprefix(Path(os.path.abspath(link)).drive)
        return [each for each, address in addresses.items() if address.endswith(ending)]
    # A site may serve "guide.md" as the folder "guide/".
    wanted = {_address(page.parent / link), _address(Path(addresses[page], link))}
    return [each for each, address in addresses.items() if address in wanted]


def _address(path: Path) -> str:
    """The same for "guide.md", "guide.html", "guide/" and "guide/index.md"."""
    folder, name = os.path.split(os.path.abspath(path))
    stem = os.path.splitext(name)[0]
    return folder if stem.lower() in _INDEX_PAGES else os.path.join(folder, stem)
