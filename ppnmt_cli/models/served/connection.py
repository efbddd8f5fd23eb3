"""JSON over HTTP to one host. urllib3's pool for a host knows no proxy, and is told to follow no redirect."""

import ipaddress
import json
import os
from collections.abc import Collection
from contextlib import suppress
from http import HTTPStatus
from typing import Any, Self
from urllib.parse import unquote

import urllib3
from urllib3.exceptions import HTTPError, LocationParseError, NewConnectionError, ReadTimeoutError, SSLError

from ppnmt_cli.errors import ModelError

PARALLEL = 4
"""Requests at a time. llama-server has so many slots, and the other servers queue what they cannot take."""
KEY_VARIABLE, SECONDS_VARIABLE = "PPNMT_MODEL_KEY", "PPNMT_MODEL_TIMEOUT"
RESUME = "then run the same command again: what is in the cache is not translated twice."

_SECONDS, _CONNECT_SECONDS = 300.0, 5.0
_SHOWN_CHARACTERS = 300


class _Retry(urllib3.Retry):
    """A dropped connection is tried again, but not one that has used up its time limit."""

    def increment(self, *args: Any, **others: Any) -> Self:
        if isinstance(error := others.get("error"), ReadTimeoutError):
            raise error
        return super().increment(*args, **others)


# The pauses double, and come to 15 seconds for a server that is busy or still loads its model.
RETRY = _Retry(
    connect=2,
    read=1,
    status=5,
    other=0,
    status_forcelist=(429, 500, 502, 503, 504),
    allowed_methods=None,
    backoff_factor=0.5,
    raise_on_status=False,
    respect_retry_after_header=False,
)


class Connection:
    def __init__(self, url: str, allowed_hosts: Collection[str] = ()) -> None:
        """`url` may end in "#NAME". Nothing is sent yet, and no name is looked up."""
        address, _, name = url.partition("#")
        parts = _parsed(address)
        host = (parts.host or "").strip("[]")
        if not _is_loopback(host) and host not in (each.strip("[]").lower() for each in allowed_hosts):
            mend = f"For a server on this machine, write localhost. To send your text there, add --allow-remote {host}"
            raise ModelError(f"the model's host, {host}, is not this machine", mend=mend)
        self.address, self.model_name = f"{parts.scheme}://{parts.netloc}", unquote(name)
        self.path = (parts.path or "").rstrip("/")
        self._seconds = _time_limit()
        self._headers = {"Content-Type": "application/json"}
        if key := os.environ.get(KEY_VARIABLE, "").strip():
            self._headers["Authorization"] = f"Bearer {key}"
        timeout = urllib3.Timeout(connect=_CONNECT_SECONDS, read=self._seconds)
        self._pool = urllib3.connection_from_url(self.address, maxsize=PARALLEL, timeout=timeout)

    def probe(self, path: str) -> dict[str, Any]:
        """What the server has at `path`, or nothing if it does not know that path."""
        response = self._send("GET", path)
        record = _record(response.data)
        return record if response.status == HTTPStatus.OK and "error" not in record else {}

    def post(self, path: str, body: dict[str, Any]) -> dict[str, Any]:
        response = self._send("POST", path, json.dumps(body).encode())
        record = _record(response.data)
        if response.status == HTTPStatus.OK and not record.get("error"):
            return record
        said = _reason(response)
        if "context" in said.lower():
            raise self.prompt_too_long(said)
        raise self.error(f"failed ({said})", f"See its log, {RESUME}")

    def error(self, cause: str, mend: str) -> ModelError:
        return ModelError(f"the model server at {self.address} {cause}", mend=mend)

    def prompt_too_long(self, evidence: str) -> ModelError:
        mend = f"Start it with a larger context, or shorten the brief or --context, {RESUME}"
        return self.error(f"has no room for a prompt ({evidence})", mend)

    def _send(self, method: str, path: str, body: bytes | None = None) -> urllib3.BaseHTTPResponse:
        try:
            response = self._pool.urlopen(method, path, body, self._headers, retries=RETRY, redirect=False)
        except HTTPError as error:
            raise self._unreachable(getattr(error, "reason", error)) from error
        if 300 <= response.status < 400:
            raise self.error("redirects elsewhere, and no redirect is followed", "Give the server's own address.")
        if response.status == HTTPStatus.UNAUTHORIZED:
            raise self.error("refuses requests without its key", f"Set {KEY_VARIABLE} to the key.")
        if response.status == HTTPStatus.SERVICE_UNAVAILABLE:
            raise self.error(f"is not ready ({_reason(response)})", f"Wait until it is, {RESUME}")
        return response

    def _unreachable(self, reason: object) -> ModelError:
        if isinstance(reason, ReadTimeoutError):
            mend = f"If it is only slow, set {SECONDS_VARIABLE} to more seconds, {RESUME}"
            return self.error(f"gave no answer in {self._seconds:g} seconds", mend)
        if isinstance(reason, SSLError):
            return self.error(f"has no secure connection ({reason})", "Check its certificate, or write http://.")
        cause = "is not running" if isinstance(reason, NewConnectionError) else "has stopped answering"
        return self.error(cause, f"Start it, {RESUME}")


def _parsed(address: str) -> urllib3.util.Url:
    with suppress(LocationParseError):
        parts = urllib3.util.parse_url(address)
        if parts.auth:
            # A model's name is printed in reports.
            raise ModelError("the model's address holds a password", mend=f"Give the key in {KEY_VARIABLE} instead.")
        if parts.host and not parts.query:
            return parts
    mend = "Write it as in http://localhost:8080, or http://localhost:11434#NAME."
    raise ModelError(f"'{address}' is not a server's address", mend=mend)


def _is_loopback(host: str) -> bool:
    """By its spelling alone: any other name may point elsewhere by the time it is used."""
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"


def _time_limit() -> float:
    value = os.environ.get(SECONDS_VARIABLE) or _SECONDS
    with suppress(ValueError):
        if 0 < float(value) < 1e6:
            return float(value)
    raise ModelError(f"{SECONDS_VARIABLE} is '{value}'", mend="Set it to a number of seconds.")


def _record(data: bytes) -> dict[str, Any]:
    """Empty for anything but a JSON object."""
    with suppress(ValueError):
        if isinstance(record := json.loads(data), dict):
            return record
    return {}


def _reason(response: urllib3.BaseHTTPResponse) -> str:
    record = _record(response.data)
    error = record.get("error") or record
    said = error.get("message") if isinstance(error, dict) else error
    return " ".join(str(said or f"HTTP {response.status}").split())[:_SHOWN_CHARACTERS]
