"""What a protocol is given for one request, and what it provides."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from http import HTTPStatus
from itertools import islice
from typing import NamedTuple

from starlette.requests import ClientDisconnect, Request

from ppnmt_cli.languages.codes import same_language
from ppnmt_cli.segments import Segment, Translation
from ppnmt_cli.server.client_text import Reader, plain
from ppnmt_cli.server.detection import likeliest_language
from ppnmt_cli.server.fields import Fields
from ppnmt_cli.server.limits import Refusal
from ppnmt_cli.server.menu import Menu, Pair, Wish
from ppnmt_cli.server.turns import Ticket, Turns
from ppnmt_cli.server.variants import Selection

_PARSED_AT_ONCE = 5_000
"""More characters than this are parsed in a thread, so that other requests are still taken in."""


@dataclass(frozen=True)
class Call:
    request: Request
    fields: Fields
    profile: str
    """The name in the path's prefix, or empty."""
    menu: Menu
    turns: Turns

    def pairs(self) -> list[Pair]:
        return self.menu.pairs(self.profile)

    async def select(self, wish: Wish, texts: Sequence[str] = ()) -> Selection:
        """Where several source languages could be meant, `texts` decide."""
        wish = replace(wish, profile=wish.profile or self.profile)
        if wish.target and not wish.source and not wish.profile:
            sources = [pair.source for pair in self.pairs() if same_language(pair.target, wish.target)]
            if len(set(sources)) > 1:
                guess = await asyncio.to_thread(likeliest_language, " ".join(texts), sources)
                wish = replace(wish, source=guess.language)
        return self.menu.select(wish)

    async def translate(self, texts: Sequence[str], selection: Selection, read: Reader = plain) -> list[str]:
        is_long = sum(map(len, texts)) > _PARSED_AT_ONCE
        parsed = await asyncio.to_thread(lambda: list(map(read, texts))) if is_long else list(map(read, texts))
        segments = [segment for text in parsed for segment in text.segments]
        results = iter(await self.results(segments, selection))
        return [text.write(list(islice(results, len(text.segments))), selection.profile.target) for text in parsed]

    async def results(
        self, segments: Sequence[Segment], selection: Selection, unadapted: bool = False, alternatives: int = 0
    ) -> list[Translation]:
        """If the client hangs up, what is left of its text is not translated."""
        if not segments:
            return []
        if self.request.headers.get("user-agent", "").startswith("Weblate"):
            segments = [replace(segment, is_software=True) for segment in segments]
        ticket = Ticket(selection, segments, unadapted, alternatives)
        self.turns.add(ticket)
        answer, hang_up = asyncio.wrap_future(ticket.answer), asyncio.ensure_future(self.request.receive())
        try:
            await asyncio.wait((answer, hang_up), return_when=asyncio.FIRST_COMPLETED)
            if not answer.done():
                raise ClientDisconnect
            if answer.cancelled():
                raise Refusal("The server is shutting down.", HTTPStatus.SERVICE_UNAVAILABLE)
            return answer.result()
        finally:
            hang_up.cancel()
            answer.cancel()


class Reply(NamedTuple):
    content: object
    status: HTTPStatus = HTTPStatus.OK


Handler = Callable[[Call], Awaitable[object]]
"""Returns what is sent as JSON."""


def _as_error(refusal: Refusal) -> Reply:
    return Reply({"error": refusal.message}, refusal.status)


class Protocol(NamedTuple):
    routes: Mapping[str, Handler]
    """By their path in lower case. Each takes GET and POST."""
    refuse: Callable[[Refusal], Reply] = _as_error
