"""A language model's chat template and vocabulary: prompts to ids, and answers to ids and back."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any

import jinja2
import transformers

from ppnmt_cli.errors import UserError
from ppnmt_cli.languages.words import is_alphanumeric, is_unspaced
from ppnmt_cli.models.checkpoint import Checkpoint, read_json
from ppnmt_cli.models.devices import first_sentence
from ppnmt_cli.models.jobs import Input
from ppnmt_cli.models.prompts import Prompt
from ppnmt_cli.segments import Message, Range

# Unicode keeps these for a program's inner use. They pass through a template, and show where things have come to lie.
_CUT, _SOURCE_START, _SOURCE_END = "\ufdd0", "\ufdd1", "\ufdd2"
_OWN_MARKS = re.compile(f"[{_CUT}-{_SOURCE_END}]")
_MARKER = re.compile(r"<.+>|\[.+\]")
_PART_OF_LETTER = "\ufffd"


class ChatTokenizer:
    def __init__(self, checkpoint: Checkpoint) -> None:
        self._folder = checkpoint.path
        try:
            self._chat: Any = transformers.AutoTokenizer.from_pretrained(
                checkpoint.path, trust_remote_code=False, local_files_only=True
            )
            self._backend = self._chat.backend_tokenizer
        except Exception as error:  # The libraries raise nothing narrower.
            cause = f"the tokenizer cannot be read ({first_sentence(error)})"
            raise UserError(cause, mend="Download the model again.", file=checkpoint.path) from error
        self._backend.no_truncation()
        self._backend.no_padding()
        if not self._chat.chat_template and (file := checkpoint.path / "chat_template.json").is_file():
            self._chat.chat_template = read_json(file).get("chat_template")
        added = self._backend.get_added_tokens_decoder().items()
        self._markers = {i: each.content for i, each in added if each.special or _MARKER.fullmatch(each.content)}
        self._any_marker = re.compile("|".join(map(re.escape, self._markers.values())) or "(?!)")
        self._bos = [i for i in self._backend.encode("a").ids[:1] if i == self._chat.bos_token_id]
        self._lead, turn_end = self._around_an_answer()
        self.ends = list(dict.fromkeys([*turn_end, *_listed_ends(checkpoint), *_ids(self._chat.eos_token_id)]))
        if not self.ends:
            raise UserError("the model has no end token", mend="Choose another model.", file=checkpoint.path)
        self.eos, self.unknown = self.ends[0], self.encode_glued(" ")[0]
        self._sort_vocabulary()

    def _sort_vocabulary(self) -> None:
        anchor = self.encode_glued("a")  # Alone, a piece would lose its leading space.
        before = len(self._backend.decode(anchor))
        ids = sorted(set(self._backend.get_vocab().values()) - set(self._markers))
        texts = self._backend.decode_batch([[*anchor, index] for index in ids])
        pieces = {index: text[before:] for index, text in zip(ids, texts, strict=True) if text[before:]}
        multiline = {index for index, piece in pieces.items() if "\n" in piece or "\r" in piece}
        self._writable = pieces.keys() - multiline
        self.line_breaks = {index for index in multiline if pieces[index].isspace()}
        self.lead_ins = {*multiline, *self._markers, *(i for i, piece in pieces.items() if piece[-1] in ":：")}
        """The ids after which a line break ends no answer."""
        inside = {i for i, piece in pieces.items() if is_alphanumeric(piece[0]) or piece[0] == _PART_OF_LETTER}
        self.word_breaks = frozenset({self.eos, *pieces} - inside)
        self.word_openers = frozenset(
            i for i, piece in pieces.items() if not is_alphanumeric(piece[-1]) or is_unspaced(piece[-1])
        )

    def never_written(self, size: int) -> set[int]:
        """The ids below `size` that no line of a translation holds: markers, line breaks, unused rows."""
        return set(range(size)) - self._writable

    def shows(self, prompt: Prompt) -> bool:
        """Whether the template takes all of its messages. Some refuse a system message, and some drop it."""
        marked = prompt._replace(messages=tuple(Message(role, _CUT) for role, _ in prompt.messages))
        with suppress(UserError):
            return self._render(marked).count(_CUT) >= len(prompt.messages)
        return False

    def encode_prompt(self, prompt: Prompt) -> Input:
        """Only the template's own chat markers count as such: in a message they are text."""
        *earlier, (role, last) = (Message(role, _OWN_MARKS.sub("?", text)) for role, text in prompt.messages)
        start, end = prompt.source
        marked = Message(role, f"{last[:start]}{_SOURCE_START}{last[start:end]}{_SOURCE_END}{last[end:]}")
        messages = tuple(Message(role, self._cut_markers(text)) for role, text in (*earlier, marked))
        text = self._render(prompt._replace(messages=messages))
        whole = text.replace(_CUT, "")
        if _SOURCE_START not in whole:
            raise UserError("the chat template drops the text", mend="Choose another model.", file=self._folder)
        start = whole.index(_SOURCE_START)
        source = last[slice(*prompt.source)]
        tokens = list(self._encode(re.sub(f"[{_SOURCE_START}{_SOURCE_END}]", "", text), is_glued=False))
        if self._bos and tokens[0][0] != self._bos[0]:
            tokens.insert(0, (self._bos[0], (0, 0)))
        inside = [at for at, (_, (low, high)) in enumerate(tokens) if low < start + len(source) and start < high]
        pieces = [_trimmed(source, tokens[at][1][0] - start, tokens[at][1][1] - start) for at in inside]
        first = inside[0] if inside else len(tokens)
        return Input(tuple(index for index, _ in tokens), slice(first, first + len(inside)), pieces)

    def encode_target(self, text: str) -> list[int]:
        return self.encode_glued(self._lead + text) if text else []

    def encode_word(self, text: str) -> list[int]:
        return self.encode_glued(" " + text) if text else []

    def encode_glued(self, text: str) -> list[int]:
        return [index for index, _ in self._plain(text)]

    def target_ranges(self, text: str) -> list[Range]:
        shift = len(self._lead)
        return [
            _trimmed(text, start - shift, end - shift) for _, (start, end) in self._plain(self._lead + text) if text
        ]

    def decode(self, ids: Iterable[int]) -> str:
        return self._backend.decode([index for index in ids if index not in self.ends]).strip()

    def _plain(self, text: str) -> Iterator[tuple[int, Range]]:
        return self._encode(self._cut_markers(_OWN_MARKS.sub("?", text)), is_glued=True)

    def _cut_markers(self, text: str) -> str:
        """The stretches between cuts are tokenised apart, so no marker is found in them."""
        return self._any_marker.sub(lambda marker: marker[0][0] + _CUT + marker[0][1:], text)

    def _encode(self, text: str, is_glued: bool) -> Iterator[tuple[int, Range]]:
        """Ids with their places in the text, less its cuts."""
        at = 0
        for stretch in text.split(_CUT):
            # SentencePiece puts a space before a text's first word, unless something else comes first.
            before = _CUT if is_glued and self._adds_a_space else ""
            encoded = self._backend.encode(before + stretch, add_special_tokens=False)
            for index, (start, end) in zip(encoded.ids, encoded.offsets, strict=True):
                if end > len(before) or start >= len(before):
                    yield index, (at + start - len(before), at + end - len(before))
            at, is_glued = at + len(stretch), True

    @cached_property
    def _adds_a_space(self) -> bool:
        return self._backend.encode("a", add_special_tokens=False).tokens[0][0] in "▁Ġ"

    def _render(self, prompt: Prompt, is_open: bool = True) -> str:
        """A model with no template is given the messages as paragraphs."""
        if not self._chat.chat_template:
            return "".join(text + ("\n" if role == "user" else "\n\n") for role, text in prompt.messages)
        try:
            return self._chat.apply_chat_template(
                prompt.chat(), tokenize=False, add_generation_prompt=is_open, enable_thinking=False
            )
        except (jinja2.TemplateError, TypeError, ValueError) as error:
            cause = f"the model's chat template refuses the prompt ({first_sentence(error)})"
            raise UserError(cause, mend="Check the languages, or choose another model.", file=self._folder) from error

    def _around_an_answer(self) -> tuple[str, list[int]]:
        """The space that the template puts before an answer, and the marker that it puts after."""
        question = Message("user", "?")
        with suppress(UserError):
            opened = self._render(Prompt((question,), (0, 1)))
            before, _, after = self._render(Prompt((question, Message("assistant", _CUT)), (0, 1)), False).partition(
                _CUT
            )
            following = self._backend.encode(after.strip(), add_special_tokens=False).ids[:1]
            return " " * (before == opened + " "), [index for index in following if index in self._markers]
        return "", []


def _listed_ends(checkpoint: Checkpoint) -> list[int]:
    file = checkpoint.path / "generation_config.json"
    settings = read_json(file) if file.is_file() else {}, checkpoint.config
    return [index for each in settings for index in _ids(each.get("eos_token_id"))]


def _ids(setting: object) -> list[int]:
    return [each for each in (setting if isinstance(setting, list) else [setting]) if isinstance(each, int)]


def _trimmed(text: str, start: int, end: int) -> Range:
    """A piece's place in the text, less the space that it begins with."""
    start, end = max(start, 0), min(end, len(text))
    start = min(start + text.startswith(" ", start), len(text) - 1)
    return start, max(end, start + 1)
