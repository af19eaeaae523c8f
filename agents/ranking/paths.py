"""Slow tables of the ways that readers took from page to page."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import coo_array

from agents.ragged import Ints, Ragged
from agents.ranking.votes import Votes

MOST_TARGETS = 200
MOST_ROUTES = 400


@dataclass(frozen=True, eq=False)
class Paths:
    onward: Ragged  # page -> pages read next, with counts, most taken first
    inward: Ragged  # page -> pages read just before
    skipping: Ragged  # page -> pages read two steps later
    routes: Ragged  # page -> each page read next, latest first
    route_origins: Ints  # for each of `routes`, the page that its reader had come from

    @classmethod
    def build(cls, votes: Votes, pages: int) -> Self:
        clicks = votes[votes.previous >= 0]
        triples = clicks[clicks.before >= 0][::-1]
        by_page = Ragged.grouped(triples.previous, np.arange(len(triples)), np.ones(len(triples)), pages)
        positions, lengths = by_page.positions(np.arange(pages), MOST_ROUTES)
        routes = triples[by_page.items[positions]]
        return cls(
            onward=_counted(clicks.previous, clicks.pages, pages),
            inward=_counted(clicks.pages, clicks.previous, pages),
            skipping=_counted(triples.before, triples.pages, pages),
            routes=Ragged.from_lengths(lengths, routes.pages, by_page.values[positions]),
            route_origins=routes.before,
        )


def _counted(sources: Ints, targets: Ints, pages: int) -> Ragged:
    counts = coo_array((np.ones(len(sources), np.float32), (sources, targets)), shape=(pages, pages))
    return Ragged.of(counts.tocsr()).strongest(MOST_TARGETS)
