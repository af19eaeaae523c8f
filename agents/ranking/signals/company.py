"""Co-reading of late: what was just read by people who have just read the visitor's pages.

The collaborative tables are rebuilt too seldom to know this morning's pages.
"""

import numpy as np

from agents.ragged import Floats, Ints
from agents.ranking.case import Case
from agents.ranking.pulse import PAGE, READER
from agents.ranking.signals.base import CROWD, Reason, Signal, soft_log

HALF_LIFE = 3 * 3600


class Company(Signal):
    title = "Recent company"
    meaning = "Was just read by people who read the visitor's pages"
    features = ("company", "company_lift", "company_now", "close_company_lift")

    def __init__(self, case: Case) -> None:
        super().__init__(case)
        net, readers = case.net, case.pulse.latest[READER].copy()
        self.pages = case.pulse.latest[PAGE] + 1  # so that an empty slot is page 0
        own = np.zeros(case.size + 1)
        own[net.page_rows + 1] = net.page_weights / np.sqrt(case.readers[net.page_rows] + 1)
        # For each of the latest votes, how like the visitor its reader is.
        self.likeness = np.bincount(readers, own.take(self.pages)).take(readers) * (readers > 0)
        self.likeness /= np.sqrt(np.bincount(readers).take(readers))
        self.likeness /= self.likeness.mean() + 1e-12

    def measure(self, rows: Ints) -> list[Floats]:
        case, places = self.case, np.full(self.case.size + 1, -1)
        places[rows + 1] = np.arange(len(rows))
        voted = places.take(self.pages)
        slots = (voted >= 0).nonzero()[0]
        voted, likeness = voted.take(slots), self.likeness.take(slots)
        fresh = np.exp2(np.maximum(np.abs(case.now - case.pulse.latest_times.take(slots)) / -HALF_LIFE, -30))
        everyone, company, now, close = (
            np.bincount(voted, weights, len(rows))
            for weights in (None, likeness, likeness * fresh, likeness * likeness)
        )
        lifts = np.log((np.array([company, close]) + 2) / (everyone + 2))
        return [soft_log(company, 2), lifts[0], soft_log(now, 0.25), lifts[1]]

    def reason(self, row: int) -> Reason | None:
        alike = np.count_nonzero(self.likeness[self.pages == row + 1])
        return Reason("readers_like_you") if alike >= CROWD else None
