"""Starts a Celery worker when a message waits for one. A worker leaves once it has been idle a while."""

import faulthandler
import os
import signal
import socket
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from celery import signals
from django.utils import timezone

from siteif.celery import app
from siteif.core.models import Heartbeat
from siteif.core.schedule import QUEUES
from siteif.index.refreshing import return_free_memory
from siteif.service.processes import Children, Job

# Longer than the time between a busy site's passes, whose workers so keep what they have loaded.
IDLE_SECONDS = 12
# Once a bulky worker has had a long pass, it stays only while messages follow closely, as in a crawl.
LONG_PASS_SECONDS, BRIEF_IDLE_SECONDS = 2, 2
PATIENCE_SECONDS = 15  # that a message waits for a busy worker, before another is started
HEARTBEAT_SECONDS = 30


class WorkerPool:
    def __init__(self, queues: Iterable[str]) -> None:
        self._queues = list(queues)
        self._waiting_since: dict[str, float] = {}
        self._noted_at = float("-inf")

    def tick(self, children: Children, channel: Any, *, quiet: bool = False) -> None:
        """`quiet` says that no new message can have come."""
        now = time.monotonic()
        for queue in list(self._waiting_since) if quiet else self._queues:
            if not channel.queue_declare(queue).message_count:
                self._waiting_since.pop(queue, None)
                continue
            waited, running = now - self._waiting_since.setdefault(queue, now), len(children.named(queue))
            if not running or (waited >= PATIENCE_SECONDS and running < QUEUES[queue].most_workers):
                children.start(Job(queue, partial(_work, queue), lasting=False))
                self._waiting_since[queue] = now
        if now - self._noted_at >= HEARTBEAT_SECONDS:
            beats = [Heartbeat(queue, timezone.now()) for queue in self._queues]
            Heartbeat.objects.bulk_create(
                beats, update_conflicts=True, update_fields=["time"], unique_fields=["queue"]
            )
            self._noted_at = now


def _work(queue: str) -> None:
    """Takes no care over being killed: every pass must survive that, so stopping need not wait for one."""
    os.nice(QUEUES[queue].niceness)
    with suppress(OSError):
        Path("/proc/self/oom_score_adj").write_text("500")  # short of memory, Linux spares the web processes
    faulthandler.enable()
    faulthandler.register(signal.SIGALRM, all_threads=False, chain=True)  # shows where a pass hung
    _when_idle(partial(os._exit, 0), bulky=QUEUES[queue].bulky)
    signals.task_postrun.connect(lambda **_: return_free_memory(), weak=False)
    app.WorkController(
        hostname=f"{queue}-{os.getpid()}@{socket.gethostname()}",
        queues=[queue],
        pool_cls="solo",
        concurrency=1,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    ).start()


def _when_idle(leave: Callable[[], None], *, bulky: bool) -> None:
    working, worked = threading.Lock(), threading.Event()
    began, idle_seconds = 0.0, IDLE_SECONDS

    def begin(**_: Any) -> None:
        nonlocal began
        working.acquire()
        began = time.monotonic()

    def finish(**_: Any) -> None:
        nonlocal idle_seconds
        if bulky and time.monotonic() - began > LONG_PASS_SECONDS:
            idle_seconds = BRIEF_IDLE_SECONDS
        worked.set()
        working.release()

    def watch() -> None:
        while True:
            while worked.wait(idle_seconds):
                worked.clear()
            with working:
                if not worked.is_set():
                    leave()

    signals.task_prerun.connect(begin, weak=False)
    signals.task_postrun.connect(finish, weak=False)
    threading.Thread(target=watch, name="idle", daemon=True).start()
