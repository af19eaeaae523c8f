"""Threads that work for the event loop. The one that finished last goes next, as its caches are warm."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

Result = TypeVar("Result")


class Threads:
    """The loop stands still for a thread for up to `patience` seconds, and only then turns to other work.

    Two busy threads hand the interpreter over at every system call, which costs more than a short wait.
    """

    def __init__(self, count: int, patience: float = 0) -> None:
        self._patience = patience
        self._idle = [_Thread() for _ in range(count)]
        self._turns = asyncio.Semaphore(count)  # unlike a queue, it lets no newcomer pass one who waits
        self._waiters = ThreadPoolExecutor(count)

    async def run(self, work: Callable[[], Result]) -> Result:
        async with self._turns:
            thread = self._idle.pop()
            thread.jobs.put(work)
            try:
                result, error = thread.outcomes.get(timeout=self._patience)
            except Empty:
                waiting = asyncio.get_running_loop().run_in_executor(self._waiters, thread.outcomes.get)
                result, error = await waiting
            self._idle.append(thread)
        if error:
            raise error
        return result


class _Thread:
    def __init__(self) -> None:
        self.jobs = SimpleQueue[Callable[[], Any]]()
        self.outcomes = SimpleQueue[tuple[Any, BaseException | None]]()
        threading.Thread(target=self._work, daemon=True).start()

    def _work(self) -> None:
        while True:
            try:
                self.outcomes.put((self.jobs.get()(), None))
            except BaseException as error:
                self.outcomes.put((None, error))
