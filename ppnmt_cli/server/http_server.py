"""The sockets, and uvicorn in a thread of its own. The main thread translates, so Ctrl-C stops even a long search."""

import asyncio
import errno
import gc
import logging
import signal
import socket
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

import uvicorn
from starlette.types import ASGIApp
from uvicorn.protocols.http.h11_impl import H11Protocol

from ppnmt_cli.errors import UserError
from ppnmt_cli.server.access import in_url
from ppnmt_cli.server.limits import IDLE_SECONDS, MAX_BODY_BYTES, MAX_CONNECTIONS
from ppnmt_cli.server.scheduler import Scheduler
from ppnmt_cli.server.worker import Worker

_SHUTDOWN_SECONDS = 1


@contextmanager
def listening(host: str, port: int) -> Iterator[list[socket.socket]]:
    """`localhost` is both 127.0.0.1 and ::1, since a plugin may try either."""
    with ExitStack() as stack:
        is_local = host.lower() == "localhost"
        first = "127.0.0.1" if is_local else host
        try:
            sockets = [stack.enter_context(_listen(first, port))]
        except OSError as error:
            raise _cannot_listen(first, port, error) from error
        port = sockets[0].getsockname()[1]
        try:
            if is_local:
                sockets.append(stack.enter_context(_listen("::1", port)))
        except OSError as error:
            # A machine may have no IPv6. But another program on ::1 would be sent the text that is meant for us.
            if error.errno == errno.EADDRINUSE:
                raise _cannot_listen("::1", port, error) from error
        yield sockets


def _listen(host: str, port: int) -> socket.socket:
    listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    # Or else a reply's body waits 40 ms for its head to be acknowledged. Connections inherit the option.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _cannot_listen(host: str, port: int, error: OSError) -> UserError:
    if error.errno == errno.EADDRINUSE:
        mend = "Stop the program that has it, perhaps OPUS-CAT or another ppnmt serve, or choose another --port."
        return UserError(f"port {port} is already in use on {host}", mend=mend)
    reason = (error.strerror or str(error)).partition(" (while")[0]
    return UserError(f"cannot listen on {in_url(host)}:{port}: {reason}", mend="Check --host and --port.")


class _Connection(H11Protocol):
    """uvicorn times out a connection only between requests, not one that never finishes the head of a request."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._watch = self.loop.call_later(IDLE_SECONDS, self._close_if_idle, None)

    def connection_lost(self, exc: Exception | None) -> None:
        self._watch.cancel()
        super().connection_lost(exc)

    def _close_if_idle(self, finished_before: object) -> None:
        is_idle = self.cycle is None or self.cycle.response_complete
        if is_idle and self.cycle is finished_before:
            self.transport.close()
        else:
            self._watch = self.loop.call_later(IDLE_SECONDS, self._close_if_idle, self.cycle if is_idle else None)


def serve(
    app: ASGIApp, sockets: list[socket.socket], scheduler: Scheduler, worker: Worker, ready: Callable[[], None]
) -> None:
    """Until Ctrl-C or SIGTERM."""
    config = uvicorn.Config(
        app,
        http=_Connection,
        ws="none",
        interface="asgi3",
        lifespan="off",
        log_config=None,
        access_log=False,
        proxy_headers=False,
        server_header=False,
        limit_concurrency=MAX_CONNECTIONS,
        timeout_keep_alive=IDLE_SECONDS,
        timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
        h11_max_incomplete_event_size=2 * MAX_BODY_BYTES,
    )
    # Their messages can quote a request.
    for name in ("uvicorn.error", "python_multipart"):
        logging.getLogger(name).setLevel(logging.CRITICAL + 1)
    # Or else every full collection would walk the dictionaries and libraries, in the middle of some request.
    gc.freeze()
    server = uvicorn.Server(config)
    thread = threading.Thread(target=server.run, args=(sockets,), name="http", daemon=True)
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A shell starts background jobs with it ignored.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    thread.start()
    try:
        while thread.is_alive() and not server.started:
            time.sleep(0.01)
        ready()
        worker.run(thread.is_alive)
    finally:
        server.should_exit = True
        scheduler.close()
        thread.join(2 * _SHUTDOWN_SECONDS)
