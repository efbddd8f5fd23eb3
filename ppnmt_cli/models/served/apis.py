"""The servers' chat protocols: Ollama's own, and OpenAI's as llama.cpp, LM Studio and others speak it.

Every setting is sent, since the servers sample and penalise repeats by default.
"""

import os
import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import PureWindowsPath
from typing import Any, NamedTuple

from ppnmt_cli.errors import ModelError
from ppnmt_cli.models.served.connection import Connection
from ppnmt_cli.segments import Message

_ENDPOINT = re.compile(r"/chat/completions$|/api(?:/chat|/generate)?$")
_CLOUD_NAME = re.compile(r":(?:.*-)?cloud$")
_OLLAMA_CONTEXT = 8192
"""Tokens. It is the same for every request, since Ollama loads the model anew for another size."""
_MOST_BYTES_PER_TOKEN = 10


class Sampling(NamedTuple):
    max_tokens: int
    temperature: float = 0.0
    seed: int = 0
    stop: tuple[str, ...] = ()


class Reply(NamedTuple):
    text: str
    is_finished: bool
    has_thought: bool


class Api(ABC):
    """One model on one server."""

    name: str
    hints: tuple[str, ...]
    """Its names and its architecture, which tell its family."""
    version: object
    """Differs for other weights under the same name, as far as the server tells."""

    @abstractmethod
    def chat(self, messages: Sequence[Message], sampling: Sampling) -> Reply: ...


def discover(connection: Connection) -> Api:
    """Ask the server what it is and what it serves. No text is sent."""
    base = _ENDPOINT.sub("", connection.path)
    root = base.removesuffix("/v1")
    # Ollama speaks OpenAI's protocol too, but cuts a long prompt there in silence.
    if "version" in connection.probe(f"{root}/api/version") and "models" in (
        tags := connection.probe(f"{root}/api/tags")
    ):
        return Ollama(connection, root, tags["models"] or [])
    return OpenAiCompatible(connection, root, base or "/v1")


class Ollama(Api):
    def __init__(self, connection: Connection, root: str, listed: list[dict[str, Any]]) -> None:
        self._connection, self._root = connection, root
        entries = {entry["name"]: entry for entry in listed}
        self.name = _chosen(connection, {name: [name.removesuffix(":latest")] for name in entries})
        entry, shown = entries[self.name], connection.post(f"{root}/api/show", {"model": self.name})
        if entry.get("remote_host") or shown.get("remote_host"):
            raise _in_the_cloud(self.name)
        facts = shown.get("model_info") or {}
        self.hints = self.name, facts.get("general.basename", ""), facts.get("general.architecture", "")
        self.version = entry["digest"]

    def chat(self, messages: Sequence[Message], sampling: Sampling) -> Reply:
        options = _settings(sampling) | {"repeat_penalty": 1.0, "num_ctx": _OLLAMA_CONTEXT}
        body = _body(self.name, messages) | {"think": False, "truncate": False, "shift": False}
        record = self._connection.post(
            f"{self._root}/api/chat", body | {"options": options | {"num_predict": sampling.max_tokens}}
        )
        # Versions that know no `truncate` fill the context, and drop the rest.
        if record.get("prompt_eval_count", 0) >= _OLLAMA_CONTEXT - 1:
            raise self._connection.prompt_too_long(f"it has over {_OLLAMA_CONTEXT} tokens")
        message = record["message"]
        return Reply(message["content"], record.get("done_reason") == "stop", bool(message.get("thinking")))


class OpenAiCompatible(Api):
    def __init__(self, connection: Connection, root: str, base: str) -> None:
        self._connection, self._base = connection, base
        entries = {entry["id"]: entry for entry in connection.probe(f"{base}/models").get("data") or ()}
        if entries or not connection.model_name:
            self.name = _chosen(connection, {name: entry.get("aliases") or [] for name, entry in entries.items()})
        else:
            self.name = connection.model_name  # Not every endpoint lists its models.
        entry = entries.get(self.name, {})
        # Settings beyond OpenAI's go only to servers that are known to take them.
        self._own_settings: dict[str, object] = {}
        self._context_length: int | None = None
        self.hints, self.version = (self.name,), (connection.address, base, entry.get("root"))
        if entry.get("owned_by") == "llamacpp":
            self._learn_of_llama_cpp(connection.probe(f"{root}/props"))
        elif listed := connection.probe(f"{root}/api/v0/models").get("data"):
            self._learn_of_lm_studio(next((each for each in listed if each["id"] == self.name), {}))

    def _learn_of_llama_cpp(self, props: dict[str, Any]) -> None:
        path, template = props.get("model_path") or "", props.get("chat_template") or ""
        if "source_lang_code" in template:
            mend = "Start it with: --no-jinja --chat-template gemma"
            raise self._connection.error("uses TranslateGemma's own chat template, which takes no plain text", mend)
        self.hints = *self.hints, PureWindowsPath(path).name
        self.version = self.version, path, _written_at(path), template
        self._own_settings = {"repeat_penalty": 1.0, "dry_multiplier": 0}
        self._own_settings["chat_template_kwargs"] = {"enable_thinking": False}

    def _learn_of_lm_studio(self, entry: dict[str, Any]) -> None:
        self.hints = *self.hints, entry.get("arch") or ""
        self.version = self.version, entry.get("publisher"), entry.get("quantization")
        self._own_settings, self._context_length = {"repeat_penalty": 1.0}, entry.get("loaded_context_length")

    def chat(self, messages: Sequence[Message], sampling: Sampling) -> Reply:
        body = _body(self.name, messages) | _settings(sampling) | self._own_settings
        record = self._connection.post(f"{self._base}/chat/completions", body | {"max_tokens": sampling.max_tokens})
        choice = record["choices"][0]
        self._check_was_read_whole(messages, record.get("usage") or {})
        message = choice["message"]
        has_thought = bool(message.get("reasoning_content") or message.get("reasoning"))
        return Reply(message.get("content") or "", choice.get("finish_reason") in ("stop", "eos"), has_thought)

    def _check_was_read_whole(self, messages: Sequence[Message], usage: dict[str, Any]) -> None:
        """Some servers cut a prompt to fit, and only their count of tokens gives that away."""
        read, size = usage.get("prompt_tokens") or 0, sum(len(content.encode()) for _, content in messages)
        is_full = self._context_length and (usage.get("total_tokens") or 0) >= self._context_length
        if is_full or 0 < read * _MOST_BYTES_PER_TOKEN < size:
            raise self._connection.prompt_too_long(f"it read {read} tokens of {size} bytes")


def _written_at(path: str) -> float | None:
    """Of a file of weights, where this machine has it. Reading its gigabytes would slow every start."""
    return os.path.getmtime(path) if os.path.isfile(path) else None


def _body(name: str, messages: Sequence[Message]) -> dict[str, Any]:
    return {"model": name, "messages": [message._asdict() for message in messages], "stream": False}


def _settings(sampling: Sampling) -> dict[str, Any]:
    neutral = {"top_p": 1.0, "presence_penalty": 0.0, "frequency_penalty": 0.0}
    stop = {"stop": sampling.stop} if sampling.stop else {}
    return neutral | stop | {"temperature": sampling.temperature, "seed": sampling.seed}


def _chosen(connection: Connection, aliases: dict[str, list[str]]) -> str:
    """The model that the URL names, or else the only one."""
    wanted = connection.model_name
    if not aliases:
        raise connection.error("lists no model", "Check the address and the port, and load a model there.")
    found = [name for name, own in aliases.items() if not wanted or wanted.lower() in map(str.lower, (name, *own))]
    if any(map(_CLOUD_NAME.search, found if len(found) == 1 else [wanted])):
        raise _in_the_cloud(wanted or found[0])
    if len(found) != 1:
        cause = f"has no model '{wanted}'" if wanted else "has several models"
        raise connection.error(cause, f"Name one after a #: {', '.join(aliases)}")
    return found[0]


def _in_the_cloud(name: str) -> ModelError:
    return ModelError(f"Ollama would send your text to its cloud for {name}", mend="Choose a model that runs locally.")
