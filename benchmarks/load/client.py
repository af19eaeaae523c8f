"""A load generator light enough to share two cores with the service."""

import asyncio
import re
import time
from collections.abc import Iterator
from dataclasses import dataclass, field

import orjson

CONNECTIONS = 32
LENGTH = re.compile(rb"content-length: (\d+)", re.IGNORECASE)


@dataclass
class Results:
    seconds: list[float] = field(default_factory=list)
    errors: int = 0
    short_lists: int = 0
    elapsed: float = 0


async def send(
    port: int, path: str, bodies: Iterator[dict[str, str]], count: int, rate: float | None = None
) -> Results:
    """`count` requests: one after another, or at `rate` a second whether or not answers keep up.

    At a fixed rate a request is timed from when it was due, so waiting for a connection counts.
    """
    results, numbers, started = Results(), iter(range(count)), time.perf_counter()
    head = f"POST {path} HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Type: text/plain\r\nContent-Length: ".encode()

    async def client() -> None:
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        for number in numbers:
            body = orjson.dumps(next(bodies))
            due = started + number / rate if rate else time.perf_counter()
            if (early := due - time.perf_counter()) > 0:
                await asyncio.sleep(early)
            writer.write(b"%b%d\r\n\r\n%b" % (head, len(body), body))
            headers = await reader.readuntil(b"\r\n\r\n")
            answer = await reader.readexactly(int(LENGTH.findall(headers)[0]))
            results.seconds.append(time.perf_counter() - due)
            results.errors += not headers.startswith(b"HTTP/1.1 200")
            results.short_lists += answer.count(b'"reason"') < 5
            if b"connection: close" in headers.lower():
                writer.close()
                reader, writer = await asyncio.open_connection("127.0.0.1", port)
        writer.close()

    await asyncio.gather(*(client() for _ in range(CONNECTIONS if rate else 1)))
    results.elapsed = time.perf_counter() - started
    return results
