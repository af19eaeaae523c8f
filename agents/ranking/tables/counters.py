"""The fast part of a ranker: counters for each page and the latest votes.

On a quiet site one view is enough to make a page the trend, and anyone can send one. So the latest vote
that a newcomer gave a page is held back from its trend, until another follows.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from agents.arrays.ragged import Floats, Ints
from agents.ranking.tables.content import Content
from agents.ranking.tables.log import ANONYMOUS, DAY, HOUR
from agents.ranking.tables.votes import Votes

HALF_LIVES = np.array([HOUR, DAY, 7 * DAY, 60 * DAY], np.float64)
REGULAR_SECONDS = 86_400  # since their first vote, after which a visitor is no newcomer
LATEST = 16_384
SMALLEST_RING = 256  # it grows with the votes, as a process may hold hundreds of quiet sites
READER_SLOTS = 16_381  # recent readers are told apart by the remainder of their number; slot 0 is nobody

READERS, ARRIVALS, DEPARTURES, LINK_CLICKS, LINK_CHANCES = range(5)
PAGE, PREVIOUS, READER, UNTABLED = range(4)


@dataclass(eq=False)
class Counters:
    # (5, pages): readers; clicks in; clicks out; clicks in by a link; as many as chance would give
    counts: NDArray[np.float32]
    # (half-lives, pages): log2 of the sum of 2 ** (time / half-life), so no pass is needed to decay it
    heat: NDArray[np.float64]
    first_read: NDArray[np.float64]
    held_back: NDArray[np.float64]  # the time of that vote, or -inf
    regulars: NDArray[np.int64]  # visitors, ascending
    # (4, slots), a ring: page; previous page; reader; previous page again if the slow tables lack the vote
    latest: Ints
    latest_times: NDArray[np.float64]
    reader_votes: NDArray[np.float32]  # how many of the ring's votes each reader slot holds
    total: NDArray[np.int64]  # (1,) votes so far

    @classmethod
    def build(cls, votes: Votes, content: Content) -> Self:
        size = len(content.links)
        first_read, last_read, held_back = np.full(size, np.inf), *np.full((2, size), -np.inf)
        early = votes.times <= votes.times.max(initial=0) - REGULAR_SECONDS
        regulars = np.setdiff1d(votes.visitors[early], [ANONYMOUS]).astype(np.int64)
        newcomers = np.flatnonzero(~np.isin(votes.visitors, regulars))[::-1]
        held = newcomers[np.unique(votes.pages[newcomers], return_index=True)[1]]
        held_back[votes.pages[held]] = votes.times[held]
        pages, times = np.delete(votes.pages, held), np.delete(votes.times, held)
        np.minimum.at(first_read, pages, times)
        np.maximum.at(last_read, pages, times)
        sums = np.array(
            [np.bincount(pages, np.exp2((times - last_read[pages]) / life), size) for life in HALF_LIVES]
        )
        heat = np.log2(np.maximum(sums, 1)) + last_read / HALF_LIVES[:, None]

        latest, latest_times = _empty_ring(len(votes))
        recent, slots = votes[-LATEST:], np.arange(len(votes))[-LATEST:] % LATEST
        latest[:UNTABLED, slots] = recent.pages, recent.previous, _reader_slots(recent.visitors)
        latest_times[slots] = recent.times
        reader_votes = np.bincount(latest[READER], minlength=READER_SLOTS + 1).astype(np.float32)
        ring = latest, latest_times, reader_votes, np.array([len(votes)])
        return cls(_counts(votes, content), heat, first_read, held_back, regulars, *ring)

    def resized(self, pages: int) -> Self:
        """A writable copy with room for `pages`."""

        def widened(table: Floats, filler: float) -> NDArray:
            added = np.full((*table.shape[:-1], pages - table.shape[-1]), filler, table.dtype)
            return np.concatenate([table, added], axis=-1)

        return type(self)(
            widened(self.counts, 0),
            widened(self.heat, -np.inf),
            widened(self.first_read, np.inf),
            widened(self.held_back, -np.inf),
            self.regulars,
            self.latest.copy(),
            self.latest_times.copy(),
            self.reader_votes.copy(),
            self.total.copy(),
        )

    def add(self, page: int, previous: int, time: float, visitor: int, content: Content) -> None:
        self.counts[READERS, page] += 1
        released = time
        if self.regulars.searchsorted(visitor) == self.regulars.searchsorted(visitor, side="right"):
            released, self.held_back[page] = sorted([self.held_back[page], time])
        if released > -np.inf:
            self.heat[:, page] = np.logaddexp2(self.heat[:, page], released / HALF_LIVES)
            self.first_read[page] = min(self.first_read[page], released)
        if previous >= 0:
            self.counts[ARRIVALS, page] += 1
            self.counts[DEPARTURES, previous] += 1
            links, _ = content.links.row(previous)
            if page in links:
                self.counts[LINK_CLICKS, page] += 1
                self.counts[LINK_CHANCES][links] += 1 / len(links)
        slot = self.total.item() % LATEST
        if slot == len(self.latest_times):
            latest, times = _empty_ring(slot)
            latest[:, :slot], times[:slot] = self.latest, self.latest_times
            # In this order, so that a ranking thread never finds a vote whose time has no slot.
            self.latest_times = times
            self.latest = latest
        self.reader_votes[self.latest[READER, slot]] -= 1
        self.latest[:, slot] = page, previous, _reader_slots(visitor), previous
        self.reader_votes[self.latest[READER, slot]] += 1
        self.latest_times[slot] = time
        self.total += 1

    def trends(self, rows: Ints, now: float) -> Floats:
        """Readers of `rows`, decayed at each half-life: (half-lives, rows)."""
        exponents = (self.heat.take(rows, axis=1) - (now / HALF_LIVES)[:, None]).astype(np.float32)
        return np.exp2(np.minimum(np.maximum(exponents, -30), 30))


def _empty_ring(votes: int) -> tuple[Ints, NDArray[np.float64]]:
    slots = min(max(2 * votes, SMALLEST_RING), LATEST)
    latest = np.full((4, slots), -1, np.intp)
    latest[READER] = 0
    return latest, np.zeros(slots)


def _reader_slots(visitors: Ints | int) -> Ints | int:
    return (visitors % READER_SLOTS + 1) * (visitors != ANONYMOUS)


def _counts(votes: Votes, content: Content) -> NDArray[np.float32]:
    size, links = len(content.links), content.links.packed()
    clicks = votes[votes.previous >= 0]
    pairs = clicks.previous.astype(np.int64) * size + clicks.pages
    link_pairs = np.append(np.sort(links.owners().astype(np.int64) * size + links.items), size * size)
    linked = clicks[link_pairs[link_pairs.searchsorted(pairs)] == pairs]
    chances = np.bincount(linked.previous, minlength=size) / np.maximum(content.link_counts, 1)
    tallied = (votes.pages, clicks.pages, clicks.previous, linked.pages)
    counts = [np.bincount(rows, minlength=size) for rows in tallied]
    return np.array([*counts, links.total(np.arange(size), chances, size)], np.float32)
