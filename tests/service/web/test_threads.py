import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from siteif.service.web.threads import Threads


def run(coroutine):
    with ThreadPoolExecutor(1) as elsewhere:  # the browser tests leave a loop running in this thread
        return elsewhere.submit(asyncio.run, coroutine).result()


def test_work_starts_in_the_order_in_which_it_came():
    async def crowd():
        threads, started, tasks = Threads(1), [], []
        for number in range(2000):
            tasks.append(asyncio.create_task(threads.run(partial(started.append, number))))
            await asyncio.sleep(0)
        await asyncio.gather(*tasks)
        return started

    assert run(crowd()) == list(range(2000))


def test_one_client_keeps_one_thread_and_two_get_two():
    async def clients():
        threads, meeting = Threads(2), threading.Barrier(2, timeout=10)
        together = await asyncio.gather(threads.run(meeting.wait), threads.run(meeting.wait))
        return together, {await threads.run(threading.get_ident) for _ in range(20)}

    together, used = run(clients())
    assert sorted(together) == [0, 1]
    assert len(used) == 1


def test_the_loop_waits_for_quick_work_and_goes_on_beside_stuck_work():
    async def order(work):
        done = []
        asyncio.get_running_loop().call_soon(lambda: (done.append("loop"), freed.set()))
        await Threads(1, patience=0.5).run(lambda: (work(), done.append("work")))
        return done[0]

    freed = threading.Event()
    assert run(order(freed.wait)) == "loop"
    assert run(order(int)) == "work"


def test_a_failure_reaches_the_caller_and_the_thread_serves_on():
    async def twice():
        threads = Threads(1)
        with pytest.raises(ZeroDivisionError):
            await threads.run(lambda: 1 / 0)
        return await threads.run(int)

    assert run(twice()) == 0
