"""A language model on a server. It can only write, so the pipeline verifies what a search would have enforced."""

import re
import threading
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from queue import Empty, SimpleQueue
from typing import NamedTuple

from ppnmt_cli.files.stamps import code_version
from ppnmt_cli.models.answers import clean_answer, may_go_on
from ppnmt_cli.models.model import Listener, Model, Request, Write, Written
from ppnmt_cli.models.prompts import prompt_family
from ppnmt_cli.models.served.apis import Api, Sampling, discover
from ppnmt_cli.models.served.connection import PARALLEL, Connection
from ppnmt_cli.models.stock import check_listed_languages
from ppnmt_cli.segments import Message

_JOINER = "\u2060"
_MARKER_START = re.compile(r"<(?!/?g\d+>)(?=\S)|\[(?=/?[a-z]?[A-Z_|]{3,}[a-z]*\])")
"""Of "<|im_end|>", "<start_of_turn>" or "[INST]", but not of the tags that mark a stretch of the source."""
_SPARE_TOKENS, _THINKING_TOKENS = 48, 2048
_TEMPERATURE = 0.7
"""For further wordings. The first is the greedy one."""
_TICK_SECONDS = 0.5


class _Question(NamedTuple):
    """All that a request's answer depends on."""

    messages: tuple[Message, ...]
    wordings: int


class ServedModel(Model):
    is_prompted = True

    def __init__(self, url: str, allowed_hosts: Collection[str] = ()) -> None:
        """`url` may end in "#NAME". A host other than this machine must be among `allowed_hosts`."""
        self._connection = Connection(url, allowed_hosts)
        self._api = self._discover()
        self.hints = self._api.hints
        self.name = f"{self._connection.address}{self._connection.path}#{self._api.name}"
        self.identity = repr((code_version(), self._api.name, self._api.version))
        self._family = prompt_family(*self.hints).on_a_server()

    def check_languages(self, source_lang: str, target_lang: str) -> None:
        check_listed_languages(" ".join(self.hints), source_lang, target_lang)

    def messages(self, request: Request) -> Sequence[Message]:
        """A server turns a chat marker in any text into its token, so an invisible joiner breaks each one up."""
        if isinstance(request, Write):
            request = replace(request, brief=replace(request.brief, faults=(*request.brief.faults, *_wishes(request))))
        messages = self._family.prompt(request).messages
        return [Message(role, _MARKER_START.sub(rf"\g<0>{_JOINER}", content)) for role, content in messages]

    def heeded(self, request: Request) -> _Question:
        """Chance is no way to find the wording that a bag would have steered to, so such a request gets one answer."""
        wordings = request.count if isinstance(request, Write) and not request.steering else 1
        return _Question(tuple(self.messages(request)), wordings)

    def answer(self, requests: Sequence[Request], listener: Listener) -> None:
        now = self._discover()
        if (now.name, now.version) != (self._api.name, self._api.version):
            raise self._connection.error(f"no longer serves the same {self._api.name}", "Start ppnmt again.")
        # Prompts that begin alike follow one another, so that the server reads their start once.
        ordered = sorted(requests, key=self.heeded)
        done = 0
        for answered in _side_by_side(self._write, ordered):
            if answered:
                listener.answered(*answered)
                done += 1
            listener.worked(done, len(ordered))

    def _discover(self) -> Api:
        with self._expecting_its_protocol():
            return discover(self._connection)

    def _write(self, request: Request) -> list[Written]:
        messages, wordings = self.heeded(request)
        greedy = Sampling(len(request.source.encode()) + _SPARE_TOKENS)
        samplings = [greedy, *(greedy._replace(temperature=_TEMPERATURE, seed=seed) for seed in range(1, wordings))]
        with self._expecting_its_protocol():
            return list(dict.fromkeys(self._wording(request, messages, sampling) for sampling in samplings))

    def _wording(self, request: Request, messages: Sequence[Message], sampling: Sampling) -> Written:
        def cleaned(answer: str) -> str:
            answer = re.sub(rf"(?<=[<\[]){_JOINER}", "", answer).encode(errors="replace").decode()
            return clean_answer(answer, request.source, request.brief)

        # Remarks follow a blank line, and are not worth waiting for. But so does a translation after a preamble.
        reply = self._api.chat(messages, sampling._replace(stop=("\n\n",)))
        is_thinking = reply.has_thought or "think>" in reply.text
        if is_thinking or may_go_on(cleaned(reply.text), request.source):
            room = sampling.max_tokens + (_THINKING_TOKENS if is_thinking else _SPARE_TOKENS)
            reply = self._api.chat(messages, sampling._replace(max_tokens=room))
        text = cleaned(reply.text)
        # An answer that was cut in a remark after the translation would have given the same, had it gone on.
        return Written(text, is_finished=reply.is_finished or (bool(text) and cleaned(reply.text + "x") == text))

    @contextmanager
    def _expecting_its_protocol(self) -> Iterator[None]:
        try:
            yield
        except (LookupError, TypeError, AttributeError) as error:
            mend = "Check the address and the port: it must be Ollama's, or an OpenAI-compatible one."
            raise self._connection.error("does not answer as a chat server does", mend) from error


def _wishes(request: Write) -> Iterator[str]:
    """A search's constraints, in words."""
    if request.stem:
        yield f"The translation must begin with: {request.opening}{request.stem}"
    if request.required:
        yield f"The translation must contain: {', '.join(each.wordings[0] for each in request.required)}."
    if request.banned.words:
        yield f"It must not contain: {', '.join(dict.fromkeys(request.banned.words))}."


def _side_by_side(
    write: Callable[[Request], list[Written]], requests: Sequence[Request]
) -> Iterator[tuple[Request, list[Written]] | None]:
    """Each answer as it comes, and None now and then while none does. After an error, nothing more is asked.

    The threads are daemons, since an executor's would keep the program alive after Ctrl-C until the server answered.
    """
    waiting = list(reversed(requests))
    results = SimpleQueue[tuple[Request, list[Written] | Exception]]()

    def work(request: Request) -> None:
        try:
            results.put((request, write(request)))
        except Exception as error:
            results.put((request, error))

    running, failure = 0, None
    while running or (waiting and not failure):
        while waiting and not failure and running < PARALLEL:
            threading.Thread(target=work, args=(waiting.pop(),), daemon=True).start()
            running += 1
        try:
            request, result = results.get(timeout=_TICK_SECONDS)
        except Empty:
            yield None
            continue
        running -= 1
        if isinstance(result, Exception):
            failure = failure or result
        else:
            yield request, result
    if failure:
        raise failure
