"""Reads many pages, on every core where that pays."""

import multiprocessing
import os
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from itertools import chain, islice

from agents.pages_file import PageText
from agents.reading.concepts import Reading
from agents.reading.reader import read_page

BATCH_CHARACTERS = 200_000
PAGE_OVERHEAD = 1_000  # An empty page takes about as long as this many characters.
BATCHES_WORTH_A_POOL = 12
MAX_WORKERS = 8


def read_many(pages: Iterable[PageText], method: str = "context") -> Iterator[Reading]:
    """Yield the pages' readings in order, holding only a few batches at a time."""
    batches = _batches(pages)
    opening = list(islice(batches, BATCHES_WORTH_A_POOL))
    workers = min(_cores(), MAX_WORKERS)
    if len(opening) < BATCHES_WORTH_A_POOL or workers < 2 or multiprocessing.current_process().daemon:
        for batch in chain(opening, batches):
            yield from _read_batch(batch, method)
        return
    # A forked child would share the parent's database connections and locks.
    with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn")) as pool:
        running: deque[Future[list[Reading]]] = deque()
        for batch in chain(opening, batches):
            running.append(pool.submit(_read_batch, batch, method))
            if len(running) > 3 * workers:
                yield from running.popleft().result()
        while running:
            yield from running.popleft().result()


def _read_batch(pages: list[PageText], method: str) -> list[Reading]:
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1):  # The matrices are small: more threads would only wait for each other.
        return [
            read_page(page.title, page.text, language=page.language, headings=page.headings, method=method)
            for page in pages
        ]


def _batches(pages: Iterable[PageText]) -> Iterator[list[PageText]]:
    batch, size = [], 0
    for page in pages:
        batch.append(page)
        size += len(page.text) + PAGE_OVERHEAD
        if size >= BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
