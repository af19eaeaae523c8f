"""While many page views arrive, the workers of low priority get only the time that nothing else wants.

Niceness alone lets them finish each slice of time first, and that triples the time of a view. On a quiet
site they keep their share, so that the machine's other programs cannot starve them.
"""

import os
import sys
import time
from contextlib import suppress

from siteif.core.schedule import QUEUES
from siteif.service.processes import Children
from siteif.service.web.traffic import KINDS, STATUSES, totals

BUSY_REQUESTS_A_SECOND = 300  # each view makes two
WINDOW_SECONDS = 2


class Priorities:
    def __init__(self) -> None:
        self._requests, self._counted_at = _served(), time.monotonic()

    def tick(self, children: Children) -> None:
        if (seconds := time.monotonic() - self._counted_at) < WINDOW_SECONDS:
            return
        requests = _served()
        busy = requests - self._requests > BUSY_REQUESTS_A_SECOND * seconds
        self._requests, self._counted_at = requests, time.monotonic()
        if not (busy and sys.platform == "linux"):
            return
        for name in (name for name, queue in QUEUES.items() if queue.niceness):
            for pid in children.named(name):
                # Only root could undo it. A worker that starves meets its time limit, and is replaced.
                with suppress(OSError):
                    os.sched_setscheduler(pid, os.SCHED_IDLE, os.sched_param(0))


def _served() -> int:
    return int(totals("statuses")[KINDS.index("page_view"), STATUSES.index("2xx")])
