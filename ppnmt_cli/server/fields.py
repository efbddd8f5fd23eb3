"""A request's parameters, whether they came in its query, a form or JSON."""

import asyncio
import json
from http import HTTPStatus
from typing import Any
from urllib.parse import parse_qs

from starlette.exceptions import HTTPException
from starlette.formparsers import MultiPartException
from starlette.requests import Request
from starlette.types import Message

from ppnmt_cli.server.errors import RequestError, too_large
from ppnmt_cli.server.limits import IDLE_SECONDS, MAX_BODY_BYTES, MAX_TEXTS

LIST_BODY = "the body"
"""The name under which a body that is a JSON list is found."""
_NOT_UTF8 = "The request is not valid UTF-8."
_TOO_LARGE = f"The request is over {MAX_BODY_BYTES // 2**20} MB. Send less at a time."


class Fields:
    def __init__(self) -> None:
        self._values: dict[str, Any] = {}

    def __contains__(self, name: str) -> bool:
        return self._values.get(name.lower()) is not None

    def is_list(self, name: str) -> bool:
        return isinstance(self._values.get(name.lower()), list)

    def text(self, name: str) -> str:
        """Empty if it is absent."""
        value = self._values.get(name.lower())
        if value is not None and not isinstance(value, str):
            raise RequestError(f"'{name}' must be one string.")
        return value or ""

    def required(self, name: str) -> str:
        if not (value := self.text(name).strip()):
            raise RequestError(f"'{name}' is missing.")
        return value

    def texts(self, name: str) -> list[str]:
        """A string counts as a list of one."""
        if name not in self:
            raise RequestError(f"'{name}' is missing.")
        value = self._values[name.lower()]
        values = value if isinstance(value, list) else [value]
        if not all(isinstance(each, str) for each in values):
            raise RequestError(f"'{name}' must be a string or a list of strings.")
        if len(values) > MAX_TEXTS:
            raise too_large(f"The request has over {MAX_TEXTS:,} texts. Send fewer at a time.")
        return values

    def choice(self, name: str, choices: tuple[str, ...]) -> str:
        """The first choice is the default."""
        value = self._values.get(name.lower())
        chosen = choices[0] if value in (None, "") else str(value).lower()
        if chosen not in choices:
            raise RequestError(f"'{name}' must be one of: {', '.join(filter(None, choices))}.")
        return chosen

    async def read(self, request: Request) -> None:
        """Clients send forms on a GET and queries on a POST, so all count. The body wins."""
        if len(request.scope["query_string"]) > MAX_BODY_BYTES:
            raise too_large(_TOO_LARGE)
        self._add_form(request.scope["query_string"])
        body = await _read_body(request)
        kind = request.headers.get("content-type", "").lower()
        if kind.startswith("multipart/form-data"):
            await self._add_multipart(request, body)
        # curl calls a JSON body a form unless it is told otherwise.
        elif body.strip() and ("json" in kind or body.lstrip().startswith((b"{", b"["))):
            self._add_json(body)
        else:
            self._add_form(body)

    def _add_form(self, data: bytes) -> None:
        try:
            self._add_lists(parse_qs(data.decode(), keep_blank_values=True, errors="strict"))
        except UnicodeError:
            raise RequestError(_NOT_UTF8) from None

    def _add_json(self, data: bytes) -> None:
        try:
            content = json.loads(data)
            json.dumps(content, ensure_ascii=False).encode()  # JSON can spell half of a surrogate pair.
        except UnicodeError:
            raise RequestError(_NOT_UTF8) from None
        except (ValueError, RecursionError):
            raise RequestError("The body is not valid JSON.") from None
        named = content if isinstance(content, dict) else {LIST_BODY: content}
        self._values |= {name.lower(): value for name, value in named.items()}

    async def _add_multipart(self, request: Request, body: bytes) -> None:
        async def replay() -> Message:
            return {"type": "http.request", "body": body}

        try:
            form = await Request(request.scope, replay).form(max_files=0, max_fields=MAX_TEXTS)
        except (MultiPartException, HTTPException, ValueError):
            raise RequestError("The body is not a form of text fields. For a document, use ppnmt translate.") from None
        self._add_lists({name: list(map(str, form.getlist(name))) for name in form})

    def _add_lists(self, lists: dict[str, list[str]]) -> None:
        self._values |= {name.lower(): values if len(values) > 1 else values[0] for name, values in lists.items()}


async def _read_body(request: Request) -> bytes:
    if int(request.headers.get("content-length", 0)) > MAX_BODY_BYTES:
        raise too_large(_TOO_LARGE)
    body = bytearray()
    try:
        async with asyncio.timeout(IDLE_SECONDS):
            async for chunk in request.stream():
                body += chunk
                if len(body) > MAX_BODY_BYTES:
                    raise too_large(_TOO_LARGE)
    except TimeoutError:
        raise RequestError(f"The body did not arrive within {IDLE_SECONDS} s.", HTTPStatus.REQUEST_TIMEOUT) from None
    return bytes(body)
