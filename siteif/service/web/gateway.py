"""Between the event loop and Django. Threads get only whole requests, so a slow client never holds one.

Django's own ASGI handler starts a thread, and so a database connection, for every request.
"""

import time
from collections.abc import Awaitable, Callable
from functools import partial
from io import BytesIO
from tempfile import SpooledTemporaryFile
from typing import IO, Any
from urllib.parse import unquote_to_bytes
from wsgiref.types import WSGIApplication

from django.db import connection

from siteif.access.endpoints import json_response
from siteif.recommend.handler import PAGE_VIEW_PATHS
from siteif.service.web.threads import Threads
from siteif.service.web.traffic import Counter

LARGEST_BODY = 32 << 20  # each endpoint has a lower limit of its own
IN_MEMORY = 256 << 10
LONGEST_WAIT_SECONDS = 10
ARRIVED = "siteif.arrived"  # in the scope: when a request was whole, which may be well before its turn
# Page views have threads of their own, so that no slow dashboard page keeps them waiting.
PAGE_VIEW_THREADS, OTHER_THREADS = 2, 4
# How long the loop waits for a page view. With SQLite, a slower one has met a lock. With PostgreSQL, each
# waits for the server, and another can use that time.
PATIENCE_SECONDS = {"sqlite": 0.02, "postgresql": 0}

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]


class Gateway:
    """An ASGI application that serves a WSGI one."""

    def __init__(self, application: WSGIApplication, counter: Counter) -> None:
        self._application = application
        self._counter = counter
        self._threads = {
            "page_view": Threads(PAGE_VIEW_THREADS, PATIENCE_SECONDS[connection.vendor]),
            "other": Threads(OTHER_THREADS),
        }

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        kind = "page_view" if scope["path"].endswith(PAGE_VIEW_PATHS) else "other"
        size = int(dict(scope["headers"]).get(b"content-length", 0))
        new_file = BytesIO if kind == "page_view" and 0 < size <= IN_MEMORY else _spilling_file
        with new_file() as body, new_file() as answer:
            more = True
            while more and size <= LARGEST_BODY:
                message = await receive()
                if message["type"] == "http.disconnect":
                    return
                body.write(message["body"])
                more, size = message["more_body"], body.tell()
            arrived = scope.get(ARRIVED) or time.monotonic()
            start = await self._threads[kind].run(
                partial(self._answer, scope, None if more else body, answer, arrived)
            )
            self._counter.count(kind, start["status"], time.monotonic() - arrived)
            await _send(start, answer, send)

    def _answer(self, scope: Message, body: IO[bytes] | None, answer: IO[bytes], arrived: float) -> Message:
        application = self._application
        if body is None:
            application = _refusal(413, f"The body is larger than {LARGEST_BODY:,} bytes.")
        elif time.monotonic() - arrived > LONGEST_WAIT_SECONDS:
            application = _refusal(503, "The service is overloaded, and nothing was stored. Try again.")
        start: Message = {"type": "http.response.start"}

        def start_response(status: str, headers: list[tuple[str, str]], exc_info: Any = None) -> Any:
            start["status"] = int(status[:3])
            start["headers"] = [(name.encode(), value.strip().encode("latin-1")) for name, value in headers]

        chunks: Any = application(_environ(scope, body or BytesIO()), start_response)
        try:
            for chunk in chunks:
                answer.write(chunk)
        finally:
            if hasattr(chunks, "close"):
                chunks.close()
        return start


def _spilling_file() -> IO[bytes]:
    return SpooledTemporaryFile(IN_MEMORY)


async def _send(start: Message, answer: IO[bytes], send: Send) -> None:
    size = answer.tell()
    if size and all(name != b"Content-Length" for name, _ in start["headers"]):
        start["headers"].append((b"Content-Length", b"%d" % size))
    answer.seek(0)
    await send(start)
    more = True
    while more:
        chunk = answer.read(IN_MEMORY)
        more = answer.tell() < size
        await send({"type": "http.response.body", "body": chunk, "more_body": more})


def _environ(scope: Message, body: IO[bytes]) -> Message:
    environ: Message = {}
    for name, value in scope["headers"]:
        # X_Forwarded_Proto must not pass for X-Forwarded-Proto.
        if b"_" not in name:
            key, text = f"HTTP_{name.decode().upper().replace('-', '_')}", value.decode("latin-1")
            environ[key] = (
                f"{environ[key]}{'; ' if name == b'cookie' else ','}{text}" if key in environ else text
            )
    size = body.tell()
    body.seek(0)
    return environ | {
        "REQUEST_METHOD": scope["method"],
        "PATH_INFO": unquote_to_bytes(scope["raw_path"]).decode("latin-1"),
        "QUERY_STRING": scope["query_string"].decode("latin-1"),
        "CONTENT_TYPE": environ.get("HTTP_CONTENT_TYPE", ""),
        "CONTENT_LENGTH": str(size),
        "REMOTE_ADDR": scope["client"][0] if scope["client"] else "",
        "SERVER_NAME": "localhost",
        "SERVER_PORT": "80",
        "SERVER_PROTOCOL": f"HTTP/{scope['http_version']}",
        "wsgi.url_scheme": "http",
        "wsgi.input": body,
    }


def _refusal(status: int, message: str) -> WSGIApplication:
    def application(environ: Message, start_response: Any) -> Any:
        response = json_response({"error": message}, status, {"Connection": "close"})
        start_response(str(status), list(response.items()))
        return response

    return application
