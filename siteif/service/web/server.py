"""The web server: Uvicorn in each process, all on one port."""

import asyncio
import errno
import signal
import socket
import sys
import time
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import httptools
import uvicorn
from django.conf import settings
from django.urls import get_resolver
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from agents.errors import InputError
from siteif.index.refreshing import keep_fresh
from siteif.service.processes import GRACE_SECONDS, Job
from siteif.service.web.gateway import ARRIVED, LARGEST_BODY, Gateway
from siteif.service.web.traffic import Counter
from siteif.wsgi import application

LOOPBACK = "127.0.0.1"
LARGEST_HEAD = 64 << 10
ARRIVAL_SECONDS = 30
KEEP_ALIVE_SECONDS = 125  # longer than proxies keep an idle connection, so that they close it first
# A process is replaced once it has rested this long, if it has grown so much since it loaded its indexes.
REST_SECONDS, MOST_GROWTH, LOADING_SECONDS = 20, 1.1, 10


def listen(port: int, host: str = LOOPBACK) -> socket.socket:
    if not 0 <= port <= 65535:
        raise InputError(f"The port must be from 0 to 65535, not {port}.")
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        return socket.create_server(address, family=family, backlog=2048)
    except (OSError, UnicodeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise InputError(f"Port {port} is already in use. Choose another with --port.") from error
        raise InputError(f"Cannot listen on {host}, port {port}: {error}") from error


def web_jobs(listener: socket.socket) -> list[Job]:
    # The views are imported before the fork: it is done once, and the rate limit's memory is shared.
    get_resolver().url_patterns  # noqa: B018
    listeners = [listener, *(_twin(listener) for _ in range(settings.SITEIF_WEB_PROCESSES - 1))]
    return [Job("web", partial(_serve, own, number)) for number, own in enumerate(listeners)]


def _twin(listener: socket.socket) -> socket.socket:
    """A socket on the same port. Linux deals connections out between them; of one, a process may take all."""
    if sys.platform != "linux":
        return listener
    # Set only now, so that the port still counts as busy for anyone who starts a second service on it.
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, 1)
    return socket.create_server(listener.getsockname(), family=listener.family, backlog=2048, reuse_port=True)


def _serve(listener: socket.socket, number: int) -> None:
    # While another thread computes, a page view waits this long after each system call; the default is 5 ms.
    sys.setswitchinterval(0.0002)
    keep_fresh()
    config = uvicorn.Config(
        Gateway(application, Counter(number)),
        loop="asyncio",
        http=BoundedHttp,
        ws="none",
        lifespan="off",
        workers=1,
        log_config=None,
        log_level="error",
        access_log=False,
        server_header=False,
        proxy_headers=False,  # siteif.access.addresses reads them
        timeout_keep_alive=KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=GRACE_SECONDS - 2,
    )
    QuietServer(config).run([listener])


class QuietServer(uvicorn.Server):
    """Costs little at rest. Uvicorn's own loop would wake ten times a second to look for a signal."""

    async def main_loop(self) -> None:
        stopping, state = asyncio.Event(), self.server_state
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, stopping.set)
        requests, idle_seconds, fresh_size = 0, 0, _private_pages()
        loaded_at = time.monotonic() + LOADING_SECONDS
        while not (stopping.is_set() or await self.on_tick(0)):
            idle_seconds = 0 if state.connections or state.total_requests > requests else idle_seconds + 1
            requests = state.total_requests
            if not (requests or state.connections) and time.monotonic() < loaded_at:
                fresh_size = _private_pages()
            # Python keeps much of what a burst or a new index made it take. A successor starts without.
            has_rested = requests and idle_seconds and not idle_seconds % REST_SECONDS
            if has_rested and _private_pages() > MOST_GROWTH * fresh_size:
                return
            with suppress(TimeoutError):
                await asyncio.wait_for(stopping.wait(), 1)


def _private_pages() -> int:
    """The memory that no file backs, or 0 where the system does not say."""
    with suppress(OSError):
        resident, shared = map(int, Path("/proc/self/statm").read_text().split()[1:3])
        return resident - shared
    return 0


class BoundedHttp(HttpToolsProtocol):
    """Adds what Uvicorn leaves open: a time for a request to arrive, a size for its head, and upgrades."""

    _deadline: asyncio.TimerHandle | None = None
    _allowance = LARGEST_HEAD
    _received = b""

    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        transport.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._start_clock()

    def data_received(self, data: bytes) -> None:
        self._start_clock()
        self._allowance -= len(data)
        self._received = data
        super().data_received(data)
        self._received = b""
        if self._allowance < 0:
            self.send_400_response("The request is too large.")

    def _should_upgrade(self) -> bool:
        return True

    def handle_websocket_upgrade(self) -> None:
        """Declines any upgrade, such as h2c. The parser skipped the body, so a new one starts over."""
        body = self._received[sys.exception().args[0] :]  # type: ignore[union-attr]
        lines = [b"%s %s HTTP/1.1" % (self.parser.get_method(), self.url)]
        lines += [b"%s: %s" % header for header in self.headers if header[0] != b"upgrade"]
        if self.parser.get_method() == b"CONNECT":
            return self.send_400_response("CONNECT is not supported.")
        self.parser = httptools.HttpRequestParser(self)
        return self.data_received(b"\r\n".join([*lines, b"", body]))

    def on_headers_complete(self) -> None:
        self._allowance = 2 * LARGEST_BODY
        super().on_headers_complete()

    def on_message_complete(self) -> None:
        self._stop_clock()
        self._allowance = LARGEST_HEAD
        self.scope[ARRIVED] = time.monotonic()  # type: ignore[literal-required]
        super().on_message_complete()

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop_clock()
        super().connection_lost(exc)

    def _start_clock(self) -> None:
        self._deadline = self._deadline or self.loop.call_later(ARRIVAL_SECONDS, self.transport.close)

    def _stop_clock(self) -> None:
        if self._deadline:
            self._deadline.cancel()
            self._deadline = None
