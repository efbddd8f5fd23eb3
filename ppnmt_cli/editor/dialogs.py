"""The small windows: questions, lists to pick from, and the keys."""

from collections.abc import Sequence
from typing import TypeVar

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Vertical, VerticalScroll
from textual.events import Key, Paste
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Input, OptionList, Static, TextArea

from ppnmt_cli.editor.labels import plain

T = TypeVar("T")
_FIELD_STEPS = {"tab": 1, "down": 1, "shift+tab": -1, "up": -1}


async def press(widget: Widget, event: Key | Paste) -> None:
    """Has a widget act on a key at once. Textual would queue it, and later keys could overtake it."""
    if isinstance(event, Key) and not event.is_printable:
        for binding in widget._bindings.key_to_bindings.get(event.key, [])[:1]:
            await widget.app.run_action(binding.action, widget)
    elif isinstance(widget, Input | TextArea):
        done = widget._on_key(event) if isinstance(event, Key) else widget._on_paste(event)
        if done:  # Only some of these handlers are coroutines.
            await done


class Dialog(ModalScreen[T | None]):
    async def press(self, event: Key | Paste) -> None:
        if isinstance(event, Key) and event.key == "escape":
            self.dismiss()
        elif not (isinstance(event, Key) and self.takes(event.key)) and self.focused:
            await press(self.focused, event)

    def takes(self, key: str) -> bool:
        """Acts on a key that is the dialog's own, and says whether it is."""
        return False


class Question(Dialog[list[str]]):
    """Enter gives what the fields hold, once none is empty."""

    def __init__(self, title: str, fields: dict[str, str]) -> None:
        super().__init__()
        self._title, self._labels = title, list(fields)
        self.fields = [Input(value, compact=True, select_on_focus=False) for value in fields.values()]

    def compose(self) -> ComposeResult:
        with Vertical():
            yield Static(plain(self._title, "bold"))
            for label, field in zip(self._labels, self.fields, strict=True):
                yield Static(plain(label, "dim"))
                yield field
            yield Static(plain("Enter does it · Esc goes back", "dim"))

    def on_mount(self) -> None:
        self._enter(self.fields[0])

    def propose(self, value: str) -> None:
        """For the first field, unless something has been typed there. Typing replaces it."""
        if not self.fields[0].value:
            self.fields[0].value = value
            self.fields[0].select_all()

    def takes(self, key: str) -> bool:
        empty = [field for field in self.fields if not field.value.strip()]
        if key == "enter" and not empty:
            self.dismiss([field.value.strip() for field in self.fields])
        elif key == "enter":
            self._enter(empty[0])
        elif key in _FIELD_STEPS:
            at = next((at for at, field in enumerate(self.fields) if field is self.focused), 0)
            self._enter(self.fields[(at + _FIELD_STEPS[key]) % len(self.fields)])
        return key == "enter" or key in _FIELD_STEPS

    def _enter(self, field: Input) -> None:
        self.set_focus(field)
        field.select_all()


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

    def on_mount(self) -> None:
        self.set_focus(self._list)

    def takes(self, key: str) -> bool:
        picked = self._list.highlighted if key == "enter" else int(key) - 1 if key.isdecimal() else None
        if picked is not None and 0 <= picked < self._list.option_count:
            self.dismiss(picked)
        return picked is not None


class Help(Dialog[None]):
    def __init__(self, text: Text) -> None:
        super().__init__()
        self._text = text

    def compose(self) -> ComposeResult:
        with VerticalScroll():
            yield Static(self._text)

    def takes(self, key: str) -> bool:
        if is_closing := key in ("f1", "enter"):
            self.dismiss()
        return is_closing
