"""Keeps forked processes running. Each leads a process group, which ends with it and with its parent."""

import fcntl
import gc
import logging
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, NoReturn

from django.db import connections

from siteif.core.locks import close_lock_connection

TICK_SECONDS = 0.5
GRACE_SECONDS = 5
SHORTEST_LIFE_SECONDS = 1  # so that a process that cannot start is not restarted in a tight loop
STOP_SIGNALS = {signal.SIGINT, signal.SIGTERM, signal.SIGHUP}

logger = logging.getLogger(__name__)


class Job(NamedTuple):
    name: str
    run: Callable[[], None]
    lasting: bool = True  # started again whenever it ends


class Child(NamedTuple):
    job: Job
    started: float
    lifeline: int  # the writing end of a pipe, which closes when the parent dies


class Children:
    """The processes that this one has forked."""

    def __init__(self) -> None:
        self._running: dict[int, Child] = {}

    def named(self, name: str) -> list[int]:
        """Their process ids."""
        return [pid for pid, child in self._running.items() if child.job.name == name]

    def start(self, job: Job) -> None:
        connections.close_all()
        close_lock_connection()
        sys.stdout.flush()
        # The collector would otherwise write to every object, and so copy the memory that children share.
        gc.freeze()
        # A signal between the fork and the child's own set-up would run the parent's handler in the child.
        signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)
        try:
            lifeline, held_end = os.pipe()
            if not (pid := os.fork()):
                for end in (held_end, *(child.lifeline for child in self._running.values())):
                    os.close(end)
                _live(job, lifeline)
            os.close(lifeline)
            self._running[pid] = Child(job, time.monotonic(), held_end)
        finally:
            signal.pthread_sigmask(signal.SIG_UNBLOCK, STOP_SIGNALS)

    def reap(self) -> None:
        """Forgets those that have ended, and replaces the lasting ones."""
        with suppress(ChildProcessError):
            while (ended := os.waitpid(-1, os.WNOHANG))[0]:
                pid, status = ended
                child = self._forget(pid)
                if child and status:
                    logger.warning("The %s process %s %s.", child.job.name, pid, _end(status))
                if child and child.job.lasting:
                    time.sleep(max(0, child.started + SHORTEST_LIFE_SECONDS - time.monotonic()))
                    self.start(child.job)

    def _forget(self, pid: int) -> Child | None:
        """Ends whatever a child left running. As process 1 of a container, we also reap others' orphans."""
        if child := self._running.pop(pid, None):
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(pid, signal.SIGKILL)
            os.close(child.lifeline)
        return child

    def stop(self) -> None:
        signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)
        for pid in self._running:
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGTERM)
        deadline = time.monotonic() + GRACE_SECONDS
        with suppress(ChildProcessError):
            while self._running and time.monotonic() < deadline:
                if not self._forget(os.waitpid(-1, os.WNOHANG)[0]):
                    time.sleep(0.01)
        for pid in list(self._running):
            self._forget(pid)


Tick = Callable[[Children], None]


def supervise(jobs: Iterable[Job], on_started: Callable[[], None], on_tick: Tick | None = None) -> None:
    """Runs the jobs until Ctrl-C or SIGTERM. `on_tick` may start more."""
    children, stopping = Children(), threading.Event()

    def interrupt(number: int, frame: object) -> NoReturn:
        stopping.set()  # Python swallows the exception if it strikes inside a fork's hooks
        raise KeyboardInterrupt

    for number in STOP_SIGNALS:
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            signal.signal(number, interrupt)
    try:
        for job in jobs:
            children.start(job)
        on_started()
        while not stopping.is_set():
            children.reap()
            if on_tick:
                on_tick(children)
            time.sleep(TICK_SECONDS)
    except KeyboardInterrupt:
        pass
    finally:
        children.stop()


def _live(job: Job, lifeline: int) -> NoReturn:
    try:
        os.setpgid(0, 0)
        _die_with_parent(lifeline)
        for number in STOP_SIGNALS:
            signal.signal(number, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, STOP_SIGNALS)
        multiprocessing.current_process().name = job.name
        with suppress(OSError):
            Path("/proc/self/comm").write_text(f"siteif-{job.name}")  # the name in `top`, on Linux
        job.run()
        os._exit(0)
    except Exception:
        logger.exception("The %s process failed.", job.name)
    finally:
        os._exit(1)


def _die_with_parent(lifeline: int) -> None:
    def watch() -> None:
        os.read(lifeline, 1)
        os.killpg(0, signal.SIGKILL)

    if sys.platform == "linux":
        # Here the kernel sends the signal itself, so it works even if compiled code never lets a thread run.
        fcntl.fcntl(lifeline, fcntl.F_SETOWN, -os.getpid())
        fcntl.fcntl(lifeline, fcntl.F_SETSIG, signal.SIGKILL)
        fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)
    threading.Thread(target=watch, name="lifeline", daemon=True).start()


def _end(status: int) -> str:
    code = os.waitstatus_to_exitcode(status)
    if code == -signal.SIGALRM:
        return "passed its time limit"
    return "ended" if code >= 0 else f"was ended by signal {-code}"
