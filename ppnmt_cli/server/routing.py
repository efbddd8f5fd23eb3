"""The web application: every request passes the access control, and goes to the protocol that its path names."""

import re
from dataclasses import dataclass
from http import HTTPStatus
from typing import NamedTuple

from starlette.middleware.cors import CORSMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from ppnmt_cli.errors import Notify
from ppnmt_cli.server import apertium, deepl_api, libretranslate, native, opus_cat
from ppnmt_cli.server.access import AccessControl
from ppnmt_cli.server.errors import RequestError, as_request_error
from ppnmt_cli.server.fields import Fields
from ppnmt_cli.server.protocol import Protocol, Reply, RequestContext
from ppnmt_cli.server.scheduler import Scheduler
from ppnmt_cli.server.served_profiles import ServedProfiles

_PROTOCOLS = (libretranslate.PROTOCOL, apertium.PROTOCOL, opus_cat.PROTOCOL)
_PATH = re.compile(r"(?:/t/(?P<token>[^/]+)|/p/(?P<profile>[^/]+)){0,2}(?P<route>.*)", re.DOTALL)
# OmegaT's plugin reads a reply as ISO-8859-1 unless its type ends like this.
_JSON = "application/json; charset=utf-8"
_NO_ROUTE = "ppnmt has no such route. It prints its addresses at start. End a prefix with a slash: /p/formal-de/"


class Address(NamedTuple):
    token: str
    profile: str
    route: str

    @classmethod
    def parse(cls, path: str) -> "Address":
        """Tools join what the user typed to their route in different ways, so slashes and case do not count."""
        found = _PATH.fullmatch(re.sub("/+", "/", path).removesuffix("/"))
        assert found
        return cls(found["token"] or "", found["profile"] or "", found["route"].lower())


@dataclass(frozen=True)
class Router:
    access: AccessControl
    served_profiles: ServedProfiles
    scheduler: Scheduler
    notify: Notify

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request, address, fields = Request(scope, receive), Address.parse(scope["path"]), Fields()
        try:
            reply = Reply(await self._answer(request, address, fields))
        except ClientDisconnect:
            return
        except Exception as error:
            reply = _protocol_of(address, fields).refuse(as_request_error(error, self.notify))
        headers = {"Cache-Control": "no-store"}
        if reply.status == HTTPStatus.TOO_MANY_REQUESTS:
            headers["Retry-After"] = "2"
        await JSONResponse(reply.content, reply.status, headers, _JSON)(scope, receive, send)

    async def _answer(self, request: Request, address: Address, fields: Fields) -> object:
        self.access.check_sender(request.headers)
        await fields.read(request)
        if address.route != native.HEALTH:
            self.access.check_token(request.headers, fields, address.token)
        call = RequestContext(request, fields, address.profile, self.served_profiles, self.scheduler)
        if not (handler := _protocol_of(address, fields).routes.get(address.route)):
            raise RequestError(_NO_ROUTE, HTTPStatus.NOT_FOUND)
        if request.method not in ("GET", "HEAD", "POST"):
            raise RequestError("Use GET or POST.", HTTPStatus.METHOD_NOT_ALLOWED)
        return await handler(call)


def _protocol_of(address: Address, fields: Fields) -> Protocol:
    # DeepL's library drops the last part of an address that ends in no slash, which leaves /p/v2/translate.
    if address.route.startswith(("/v2/", "/v3/")) or address.profile == "v2":
        return deepl_api.PROTOCOL
    if address.route == "/translate" and apertium.MARK in fields:
        return apertium.PROTOCOL
    return next((protocol for protocol in _PROTOCOLS if address.route in protocol.routes), native.PROTOCOL)


def application(
    access: AccessControl, served_profiles: ServedProfiles, scheduler: Scheduler, notify: Notify
) -> ASGIApp:
    router = Router(access, served_profiles, scheduler, notify)
    if not access.origins:
        return router
    allowed = list(access.origins)
    return CORSMiddleware(router, allowed, ("GET", "POST"), allow_headers=("*",), allow_private_network=True)
