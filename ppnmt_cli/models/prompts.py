"""From a request to a language model's chat messages. The wording for each family is in `prompts.toml`."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from string import Formatter
from typing import Any, NamedTuple

from ppnmt_cli.languages.codes import full_language_name
from ppnmt_cli.models.model import Brief, Request, Write
from ppnmt_cli.segments import Message, Pair, Range

MAX_EXAMPLES = 3
"""Of the memory's units. Each is read anew for every sentence, and more add little."""

_Part = str | Mapping[str, str] | list["_Part"]


class Prompt(NamedTuple):
    messages: tuple[Message, ...]
    source: Range
    """Where the source stands in the last message."""
    language_codes: tuple[tuple[str, str], ...] = ()
    """For a chat template that writes the instruction itself, under the names that it asks for."""

    def chat(self) -> list[dict[str, Any]]:
        """The messages as transformers' `apply_chat_template` takes them."""
        codes = dict(self.language_codes)
        return [
            {"role": role, "content": [{"type": "text", **codes, "text": content}] if codes else content}
            for role, content in self.messages
        ]


@dataclass(frozen=True)
class Family:
    """The models that are asked in one way. `prompts.toml` explains the fields."""

    name: str
    names: str
    user: Sequence[_Part]
    system: Sequence[_Part] = ()
    pair: str = "{source} = {target}"
    register: str = "Address the reader in the {} way."
    turns: bool = False
    takes_language_codes: bool = False
    written_out: str = ""

    def prompt(self, request: Request) -> Prompt:
        brief, examples, turns = request.brief, _examples(request), list[Pair]()
        if self.turns:
            known = [pair for pair in brief.context if pair.target]
            # Where the turns would leave a gap, the background has all of the sentences, in their order.
            sources = () if len(known) == len(brief.context) else tuple(Pair(pair.source, "") for pair in brief.context)
            brief, examples, turns = replace(brief, context=sources), [], examples + known
        fields = self._fields(brief, request.source, examples)
        messages = [Message("system", system)] if (system := _filled(self.system, fields).lstrip()) else []
        # An example's turn is that of a sentence with nothing of its own, so that it reads the same in every prompt.
        shared = Brief(brief.source_lang, brief.target_lang, brief.register, brief.instructions)
        for source, target in turns:
            messages += Message("user", _filled(self.user, self._fields(shared, source))), Message("assistant", target)
        content = _filled(self.user, fields)
        end = len(content) - len(_filled(self.user, fields | {"text": "\0"}).rpartition("\0")[2])
        codes = ("source_lang_code", brief.source_lang), ("target_lang_code", brief.target_lang)
        return Prompt(
            (*messages, Message("user", content)),
            (end - len(request.source), end),
            codes if self.takes_language_codes else (),
        )

    def without_system_message(self) -> "Family":
        """For a chat template that has no such role."""
        return replace(self, system=(), user=(*self.system, *["\n\n"] * bool(self.system), *self.user))

    def on_a_server(self) -> "Family":
        """A server takes plain text, so what a chat template would write from language codes is written out."""
        return replace(self, user=(self.written_out, *self.user), takes_language_codes=False)

    def _fields(self, brief: Brief, text: str, examples: Sequence[Pair] = ()) -> dict[str, str]:
        def lines(pairs: Sequence[Pair]) -> str:
            return "\n".join(self.pair.format(source=source, target=target) for source, target in pairs)

        style = [brief.register and self.register.format(brief.register), brief.instructions]
        demands = [f"Use at most {brief.max_length} characters." if brief.max_length else "", *brief.faults]
        background = [
            *(f"{source} = {target}" if target else source for source, target in brief.context),
            brief.key and f"The text's key: {brief.key}",
            brief.note and f"A note on the text: {brief.note}",
        ]
        return {
            "S": full_language_name(brief.source_lang),
            "T": full_language_name(brief.target_lang),
            "s": brief.source_lang,
            "t": brief.target_lang,
            "text": text,
            "terms": lines(brief.terms),
            "examples": lines(examples),
            "background": "\n".join(filter(None, background)),
            "style": " ".join(filter(None, style)),
            "demands": " ".join(filter(None, demands)),
            "wishes": " ".join(filter(None, style + demands)),
        }


def prompt_family(*names: str) -> Family:
    """The family of a model, by whatever is known of it: its hub id, its folder's or file's name, its architecture."""
    known = " ".join(names).lower()
    return next(family for family in _families() if re.search(family.names, known))


def _examples(request: Request) -> list[Pair]:
    """The closest unit stands last, next to the sentence."""
    units = request.examples if isinstance(request, Write) else ()
    closest = sorted(units, key=lambda unit: (-unit.likeness, -unit.precedence))[:MAX_EXAMPLES]
    return [*request.brief.style_examples, *(Pair(unit.source, unit.target) for unit in reversed(closest))]


def _filled(parts: Sequence[_Part], fields: Mapping[str, str]) -> str:
    return "".join(_part(part, fields) for part in parts)


def _part(part: _Part, fields: Mapping[str, str]) -> str:
    if isinstance(part, list):
        return next(filter(None, (_part(each, fields) for each in part)), "")
    if not isinstance(part, str):
        return _part(part["text"], fields) if fields[part["when"]] else ""
    needed = [name for _, name, _, _ in Formatter().parse(part) if name and name != "text"]
    return part.format_map(fields) if all(fields[name] for name in needed) else ""


@cache
def _families() -> list[Family]:
    entries = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return [Family(name, **entry) for name, entry in entries.items()]
