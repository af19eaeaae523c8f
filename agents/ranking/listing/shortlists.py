"""Each page's best candidates for a stranger, scored when the index is built.

A list from them skips the signals, which are most of a ranking's cost. Its other steps are the usual ones.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from agents.arrays.ragged import Ragged
from agents.ranking.blend.blend import Blend
from agents.ranking.context import Context
from agents.ranking.feedback.click_model import ClickModel
from agents.ranking.feedback.estimates import Estimates
from agents.ranking.listing.rounds import blended_round
from agents.ranking.request import Request
from agents.ranking.signals.base import Mask
from agents.ranking.tables.counters import READERS
from agents.ranking.tables.tables import Tables

LENGTH = 16
# Only crowds use them, so their number follows the site's traffic. The most read pages come first.
VOTES_A_PAGE, MOST_PAGES = 10, 20_000


@dataclass(frozen=True, eq=False)
class Shortlists:
    means: Ragged  # page -> candidates
    deviations: Ragged

    @classmethod
    def build(cls, tables: Tables, blend: Blend, clicks: ClickModel, now: float) -> Self:
        count = min(int(tables.counters.total[0]) // VOTES_A_PAGE, MOST_PAGES)
        pages, found = [], []
        for page in np.argsort(-tables.counters.counts[READERS], kind="stable")[:count].tolist():
            context = Context(tables, Request.of_stranger(int(tables.catalog.keys[page]), now))
            if context.unread.any():
                estimates = blended_round(context, blend, clicks, context.unread).estimates(context, clicks)
                kept = np.argsort(-estimates.means - 2 * estimates.deviations, kind="stable")[:LENGTH]
                pages.append(np.full(len(kept), page))
                found.append([values[kept] for values in estimates])
        if not found:
            return cls(Ragged.empty(), Ragged.empty())
        rows, *columns = map(np.concatenate, zip(*found, strict=True))
        return cls(
            *(Ragged.grouped(np.concatenate(pages), rows, each, len(tables.catalog)) for each in columns)
        )

    def estimates(self, page: int, allowed: Mask) -> Estimates:
        rows, means = self.means.row(page)
        kept = allowed[rows]
        return Estimates(rows[kept], means[kept], self.deviations.row(page)[1][kept])


NO_SHORTLISTS = Shortlists(Ragged.empty(), Ragged.empty())
