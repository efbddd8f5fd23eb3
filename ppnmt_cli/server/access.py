"""Who may ask: programs on this machine but no web page, and from other machines only holders of the token."""

import hmac
import ipaddress
import re
from collections.abc import Sequence
from dataclasses import dataclass
from http import HTTPStatus

from starlette.datastructures import Headers

from ppnmt_cli.errors import UserError
from ppnmt_cli.server.errors import RequestError
from ppnmt_cli.server.fields import Fields

_LOCAL_NAMES = ("localhost", "127.0.0.1", "[::1]")
_TOKEN_FIELDS = ("auth_key", "api_key", "key", "tokenCode")
_SAFE_TOKEN = re.compile(r"[A-Za-z0-9._~:=+!*@$,-]+")


def is_loopback(host: str) -> bool:
    """A name is never resolved, since it could lead elsewhere a moment later."""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def in_url(host: str) -> str:
    return f"[{host}]" if ":" in host else host


@dataclass(frozen=True)
class AccessControl:
    """The rules by which a request's host, origin and token are accepted."""

    host: str
    token: str | None = None
    origins: Sequence[str] = ()
    """The web pages and browser extensions that may ask."""

    def __post_init__(self) -> None:
        if not self.token and not is_loopback(self.host):
            cause = f"other machines could reach {self.host}, so it needs a token"
            raise UserError(cause, mend="Give one with --token or PPNMT_TOKEN, or leave out --host.")
        if self.token and not _SAFE_TOKEN.fullmatch(self.token):
            cause = "the token has a character that some tools cannot send"
            raise UserError(cause, mend="Use letters, digits, hyphens and underscores.")

    def check_sender(self, headers: Headers) -> None:
        """A web page can reach loopback by a name of its own (DNS rebinding), or send to it without reading."""
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        if is_loopback(self.host) and re.sub(r":\d*$", "", host) not in (*_LOCAL_NAMES, in_url(self.host).lower()):
            raise _forbidden("This server answers only to the names localhost, 127.0.0.1 and [::1].")
        if origin in self.origins:
            return
        is_from_a_page = headers.get("sec-fetch-site", "").lower() in ("cross-site", "same-site")
        if is_from_a_page or (origin is not None and origin.lower() != f"http://{host}"):
            raise _forbidden("Web pages may not use this server. To allow one, start it with --allow-origin.")

    def check_token(self, headers: Headers, fields: Fields, in_prefix: str) -> None:
        if not self.token:
            return
        offered = [in_prefix, headers.get("authorization", "").rpartition(" ")[2]]
        # OmegaT does not escape its key, so a plus arrives as a space.
        offered += [fields.text(name).replace(" ", "+") for name in _TOKEN_FIELDS]
        if not any(hmac.compare_digest(each.encode(), self.token.encode()) for each in offered):
            raise _forbidden("The token is missing or wrong. Give it as the key, or start the path with /t/TOKEN.")


def _forbidden(message: str) -> RequestError:
    return RequestError(message, HTTPStatus.FORBIDDEN)
