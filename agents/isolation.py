"""Maps a function over items in child processes, so that a crash or a hang costs one item alone."""

import gc
import os
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from multiprocessing import Pipe
from typing import Any, Generic, NamedTuple, NoReturn, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

BATCH = 10
MOST_PROCESSES = 8


class Failure(NamedTuple):
    cause: str


def isolated_map(
    function: Callable[[Item], Result], items: Iterable[Item], seconds: int
) -> Iterator[Result | Failure]:
    """Yields the results in order, using every core. `seconds` is the time allowed for one item.

    The children are forked, so they have what the caller has loaded. They must not use its connections.
    """
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    waiting = iter(items)
    children: deque[_Child[Item, Result]] = deque()
    try:
        while len(children) < min(cores, MOST_PROCESSES) and (batch := list(islice(waiting, BATCH))):
            children.append(_Child(function, seconds))
            children[-1].give(batch)
        while children:
            results = children[0].collect()
            if batch := list(islice(waiting, BATCH)):
                children[0].give(batch)
                children.rotate(-1)
            else:
                children.popleft().end()
            yield from results
    finally:
        for child in children:
            child.end()


class _Child(Generic[Item, Result]):
    def __init__(self, function: Callable[[Item], Result], seconds: int) -> None:
        self._function, self._seconds = function, seconds
        self._batch: list[Item] = []
        self._pid = 0

    def give(self, batch: list[Item]) -> None:
        self._batch = batch
        if not self._pid:
            self._pipe, other_end = Pipe()
            self._pid = os.fork()
            if not self._pid:
                self._pipe.close()
                self._work(other_end)
            other_end.close()
        try:
            self._pipe.send(batch)
        except OSError:
            return  # it has died, which `collect` will find

    def collect(self) -> list[Result | Failure]:
        batch, retried = self._batch, -1
        results: list[Result | Failure] = []
        while len(results) < len(batch):
            try:
                results.append(self._pipe.recv())
            except (EOFError, OSError):
                if self.end() == -signal.SIGALRM:
                    results.append(Failure(f"it took more than {self._seconds} seconds"))
                elif retried == len(results):
                    results.append(Failure("it crashed the process"))
                else:
                    retried = len(results)  # the first death may have come from outside
                self.give(batch[len(results) :])
        return results

    def end(self) -> int:
        """Returns the exit code."""
        if not (pid := self._pid):
            return 0
        self._pid = 0
        self._pipe.close()
        os.kill(pid, signal.SIGKILL)
        return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])

    def _work(self, pipe: Any) -> NoReturn:
        try:
            gc.freeze()  # or each full collection would walk, and so copy, all that the parent has loaded
            # Left unhandled, the alarm ends the process even inside compiled code.
            signal.signal(signal.SIGALRM, signal.SIG_DFL)
            while True:
                for item in pipe.recv():
                    signal.alarm(self._seconds)
                    result: Result | Failure
                    try:
                        result = self._function(item)
                    except Exception as error:
                        result = Failure(f"{type(error).__name__}: {error}")
                    signal.alarm(0)
                    pipe.send(result)
        finally:
            os._exit(0)  # also when the parent has gone, and without closing what is the parent's
