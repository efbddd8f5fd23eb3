"""From a paragraph's runs to text with codes, in Office and OpenDocument alike."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple, Protocol

from ppnmt_cli.files.xml import Element
from ppnmt_cli.formats.fonts import reads_as_sentence
from ppnmt_cli.formats.inline import Part, bundled, split_margins
from ppnmt_cli.formats.office.atoms import Content
from ppnmt_cli.formats.office.looks import Look, emphasis, shows_nothing
from ppnmt_cli.formats.office.run_roles import Role
from ppnmt_cli.formats.third_language import ThirdLanguages
from ppnmt_cli.segments import Code

LINK = "<link>"
_FEWEST_FOREIGN_WORDS = 3
"""Word marks a word or two with another language at the least excuse."""


class Run(NamedTuple):
    """Text of one formatting."""

    text: str
    element: Element
    """What the writer copies that formatting from."""
    look: Look
    role: Role
    lang: str | None
    """Only if it is not the source language."""
    is_kept: bool = False


Item = Run | list[Part]


class Stretch(NamedTuple):
    run: Element | None
    """The one with the ordinary formatting."""
    parts: list[Part]
    """The text, with a pair of codes around whatever looks different."""


@dataclass
class RunJoiner:
    """Joins the runs of one paragraph, and remembers what it keeps from translation."""

    languages: ThirdLanguages
    location: str
    kept_code: int = 0
    kept_languages: set[str] = field(default_factory=set)
    has_hidden_text: bool = False

    def join(self, items: Iterable[Item]) -> Stretch:
        judged = self._with_kept_text(_without_unseen_changes(list(items)))
        ordinary = _ordinary([item for item in judged if isinstance(item, Run)])
        parts: list[Part] = []
        for is_kept, stretch in groupby(judged, lambda item: isinstance(item, Run) and item.is_kept):
            own = list(stretch)
            parts += _kept(own, ordinary) if is_kept else _marked_up(own, ordinary)
        return Stretch(None if ordinary is None else ordinary.element, parts)

    def foreign(self, lang: str | None) -> str | None:
        return lang if self.languages.differs(lang) else None

    def _with_kept_text(self, items: Sequence[Item]) -> list[Item]:
        """Code, symbols and passages in another language are not translated."""

        def reason(item: Item) -> tuple[str, str | None]:
            if not isinstance(item, Run):
                return "", None
            return (item.role, None) if item.role in ("code", "monospace", "symbol") else ("", item.lang)

        judged: list[Item] = []
        for (role, lang), group in groupby(items, reason):
            own = list(group)
            text = "".join(item.text for item in own if isinstance(item, Run)).strip()
            if lang:
                is_kept = self.languages.stays(text, self.location, lang, _FEWEST_FOREIGN_WORDS)
                self.kept_languages |= {lang} if is_kept else set()
            else:
                is_kept = bool(role and text) and not (role == "monospace" and reads_as_sentence(text))
                self.kept_code += is_kept and role != "symbol"
            judged += (item._replace(is_kept=is_kept) if isinstance(item, Run) else item for item in own)
        return judged


class ParagraphReader(Protocol):
    def read(self, paragraph: Element, joiner: RunJoiner, cell_font: Element | None) -> Stretch: ...

    def is_heading(self, paragraph: Element) -> bool: ...


def _ordinary(texts: Sequence[Run]) -> Run | None:
    lengths: Counter[Look] = Counter()
    for text in texts:
        lengths[text.look] += sum(map(str.isalnum, text.text))

    def rank(text: Run) -> tuple[bool, bool, int, int]:
        is_special = text.role in ("sup", "sub") or text.is_kept
        return is_special, not lengths[text.look], len(emphasis(text.look)), -lengths[text.look]

    return min(texts, key=rank, default=None)


def _marked_up(items: Sequence[Item], ordinary: Run | None) -> list[Part]:
    parts: list[Part] = []
    for look, group in groupby(items, lambda item: item.look if isinstance(item, Run) else None):
        if look is None:
            parts += [part for item in group if not isinstance(item, Run) for part in item]
            continue
        same = [item for item in group if isinstance(item, Run)]
        words = "".join(item.text for item in same)
        if ordinary and (look == ordinary.look or shows_nothing(words, look | ordinary.look)):
            parts.append(words)
        else:
            name = same[0].role if same[0].role in ("sup", "sub") else next(iter(emphasis(look)), "font")
            parts += pair(name, Content(run=same[0].element), [words], Content())
    return parts


def _kept(items: Sequence[Item], ordinary: Run | None) -> list[Part]:
    """One code, with the spaces at its edges outside it."""
    texts = [item for item in items if isinstance(item, Run)]
    words = "".join(item.text for item in texts).strip()
    before, after = split_margins(texts[0].text)[0], texts[-1].text[len(texts[-1].text.rstrip()) :]
    texts[0] = texts[0]._replace(text=texts[0].text.lstrip())
    texts[-1] = texts[-1]._replace(text=texts[-1].text.rstrip())
    # Another language looks ordinary, but needs its own runs to stay marked as that language.
    plain = None if any(text.lang for text in texts) else ordinary
    code = bundled(_marked_up([text for text in texts if text.text], plain), display=words)
    return [part for part in (before, code, after) if part]


def pair(name: str, opening: Content, parts: Sequence[Part], closing: Content) -> list[Part]:
    return [Code(f"<{name}>", "open", opening), *parts, Code(f"</{name}>", "close", closing)]


def _without_unseen_changes(items: list[Item]) -> list[Item]:
    """A plain space between two bold words does not end the bold."""
    for index in range(1, len(items) - 1):
        before, item, after = items[index - 1 : index + 2]
        if not (isinstance(before, Run) and isinstance(item, Run) and isinstance(after, Run)):
            continue
        if before.look == after.look and before.role != "symbol" and shows_nothing(item.text, item.look | before.look):
            items[index] = before._replace(text=item.text)
    return items
