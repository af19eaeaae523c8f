"""Threads that work for the event loop. The one that finished last goes next, as its caches are warm."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Result = TypeVar("Result")


class Threads:
    """The loop stands still for a thread for up to `patience` seconds, and only then turns to other work.

    Two busy threads hand the interpreter over at every system call, which costs more than a short wait.
    """

    def __init__(self, count: int, patience: float = 0) -> None:
        self._patience = patience
        self._idle = [ThreadPoolExecutor(1) for _ in range(count)]
        self._turns = asyncio.Semaphore(count)  # unlike a queue, it lets no newcomer pass one who waits

    async def run(self, work: Callable[[], Result]) -> Result:
        async with self._turns:
            thread = self._idle.pop()
            future = thread.submit(work)
            try:
                return future.result(self._patience)
            except TimeoutError:
                return await asyncio.wrap_future(future)
            finally:
                self._idle.append(thread)
