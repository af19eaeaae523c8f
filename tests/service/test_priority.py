import os
import subprocess
import sys
from types import SimpleNamespace

import pytest

from siteif.service.web.traffic import Counter
from siteif.service.workers import priority


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has this class of scheduling")
@pytest.mark.parametrize(
    ("queue", "status", "yields"), [("models", 200, True), ("models", 429, False), ("visits", 200, False)]
)
def test_only_served_traffic_has_workers_of_low_priority_yield(monkeypatch, queue, status, yields):
    now = [0.0]
    monkeypatch.setattr(priority, "time", SimpleNamespace(monotonic=lambda: now[0]))
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as worker:
        priorities = priority.Priorities()
        children = SimpleNamespace(named=lambda name: [worker.pid] * (name == queue))

        def yields_after(requests):
            for _ in range(requests):
                Counter(0).count("page_view", status, 0.001)
            now[0] += priority.WINDOW_SECONDS
            priorities.tick(children)
            return os.sched_getscheduler(worker.pid) == os.SCHED_IDLE

        most = priority.BUSY_REQUESTS_A_SECOND * priority.WINDOW_SECONDS
        assert not yields_after(most)
        assert yields_after(most + 1) == yields
