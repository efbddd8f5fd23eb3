"""The small windows: questions, lists to pick from, and the keys."""

from collections.abc import Sequence
from typing import TypeVar

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Vertical, VerticalScroll
from textual.events import Key
from textual.screen import ModalScreen
from textual.widgets import Input, OptionList, Static

from ppnmt_cli.editor.labels import plain

T = TypeVar("T")


class Dialog(ModalScreen[T | None]):
    BINDINGS = [("escape", "dismiss")]  # noqa: RUF012


class Question(Dialog[list[str]]):
    """Enter gives what the fields hold, once none is empty."""

    def __init__(self, title: str, fields: dict[str, str]) -> None:
        super().__init__()
        self._title, self._labels = title, list(fields)
        self.fields = [Input(value, compact=True) for value in fields.values()]

    def compose(self) -> ComposeResult:
        with Vertical():
            yield Static(plain(self._title, "bold"))
            for label, field in zip(self._labels, self.fields, strict=True):
                yield Static(plain(label, "dim"))
                yield field
            yield Static(plain("Enter does it · Esc goes back", "dim"))

    def on_input_submitted(self) -> None:
        if empty := [field for field in self.fields if not field.value.strip()]:
            empty[0].focus()
        else:
            self.dismiss([field.value.strip() for field in self.fields])


class Choice(Dialog[int]):
    def __init__(self, title: str, options: Sequence[Text | str] = (), remark: str = "") -> None:
        super().__init__()
        self._title, self._list = title, OptionList(compact=True, markup=False)
        self._remark = Static()
        self.offer(options, remark)

    def compose(self) -> ComposeResult:
        with Vertical():
            yield Static(plain(self._title, "bold"))
            yield self._list
            yield self._remark

    def offer(self, options: Sequence[Text | str], remark: str = "") -> None:
        for number, option in enumerate(options, 1):
            self._list.add_option(
                Text.assemble((f"{number} ", "dim"), plain(option) if isinstance(option, str) else option)
            )
        self._list.highlighted = 0 if options else None
        self._remark.update(plain(remark or "↑ ↓ and Enter, or a number, picks one · Esc goes back", "dim"))

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.dismiss(event.option_index)

    def on_key(self, event: Key) -> None:
        if event.key.isdecimal() and 0 < int(event.key) <= self._list.option_count:
            self.dismiss(int(event.key) - 1)


class Help(Dialog[None]):
    BINDINGS = [("f1,enter", "dismiss")]  # noqa: RUF012

    def __init__(self, text: Text) -> None:
        super().__init__()
        self._text = text

    def compose(self) -> ComposeResult:
        with VerticalScroll():
            yield Static(self._text)
