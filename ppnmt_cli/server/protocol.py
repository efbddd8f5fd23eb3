"""What a protocol is given for one request, and what it provides."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from http import HTTPStatus
from itertools import islice
from typing import NamedTuple

from starlette.requests import ClientDisconnect, Request

from ppnmt_cli.languages.codes import same_language
from ppnmt_cli.segments import Pair as Passage
from ppnmt_cli.segments import Segment, Translation
from ppnmt_cli.server.client_text import Reader, plain
from ppnmt_cli.server.errors import RequestError
from ppnmt_cli.server.fields import Fields
from ppnmt_cli.server.language_detection import detect_language
from ppnmt_cli.server.scheduler import QueuedRequest, Scheduler
from ppnmt_cli.server.selection import Selection
from ppnmt_cli.server.served_profiles import Pair, ProfileQuery, ServedProfiles

_PARSED_AT_ONCE = 5_000
"""More characters than this are parsed in a thread, so that other requests are still taken in."""


@dataclass(frozen=True)
class RequestContext:
    """One HTTP request, with the means to choose its profile and to have its texts translated."""

    request: Request
    fields: Fields
    profile: str
    """The name in the path's prefix, or empty."""
    served_profiles: ServedProfiles
    scheduler: Scheduler

    def pairs(self) -> list[Pair]:
        return self.served_profiles.pairs(self.profile)

    async def select(self, query: ProfileQuery, texts: Sequence[str] = ()) -> Selection:
        """Where several source languages could be meant, `texts` decide."""
        query = replace(query, profile=query.profile or self.profile)
        if query.target and not query.source and not query.profile:
            sources = [pair.source for pair in self.pairs() if same_language(pair.target, query.target)]
            if len(set(sources)) > 1:
                guess = await asyncio.to_thread(detect_language, " ".join(texts), sources)
                query = replace(query, source=guess.language)
        return self.served_profiles.select(query)

    async def translate(
        self, texts: Sequence[str], selection: Selection, read: Reader = plain, context: str = ""
    ) -> list[str]:
        is_long = sum(map(len, texts)) > _PARSED_AT_ONCE
        parsed = await asyncio.to_thread(lambda: list(map(read, texts))) if is_long else list(map(read, texts))
        background = (Passage(" ".join(context.split()), ""),) if context.strip() else ()
        segments = [replace(segment, background=background) for text in parsed for segment in text.segments]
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
        queued = QueuedRequest(selection, segments, unadapted, alternatives)
        self.scheduler.add(queued)
        answer, hang_up = asyncio.wrap_future(queued.answer), asyncio.ensure_future(self.request.receive())
        try:
            await asyncio.wait((answer, hang_up), return_when=asyncio.FIRST_COMPLETED)
            if not answer.done():
                raise ClientDisconnect
            if answer.cancelled():
                raise RequestError("The server is shutting down.", HTTPStatus.SERVICE_UNAVAILABLE)
            return answer.result()
        finally:
            hang_up.cancel()
            answer.cancel()


class Reply(NamedTuple):
    """A JSON body and its status."""

    content: object
    status: HTTPStatus = HTTPStatus.OK


Handler = Callable[[RequestContext], Awaitable[object]]
"""Returns what is sent as JSON."""


def _as_error(error: RequestError) -> Reply:
    return Reply({"error": error.message}, error.status)


class Protocol(NamedTuple):
    """A tool's API: its routes, and the shape of its errors."""

    routes: Mapping[str, Handler]
    """By their path in lower case. Each takes GET and POST."""
    refuse: Callable[[RequestError], Reply] = _as_error
