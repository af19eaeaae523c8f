"""Co-reading in the last hours: what was just read by people who read the visitor's pages.

The collaborative tables are rebuilt too seldom to know this morning's pages.
"""

import numpy as np

from agents.ragged import Floats, Ints
from agents.ranking.pulse import PAGE, READER, READER_SLOTS
from agents.ranking.signals.base import Reason, Signal, soft_log
from agents.ranking.signals.trend import Trend


class Company(Signal):
    title = "Recent company"
    features = ("company", "company_lift")

    def measure(self, rows: Ints) -> list[Floats]:
        case, net = self.case, self.case.net
        pages, readers = case.pulse.latest[PAGE] + 1, case.pulse.latest[READER]  # page 0 is an empty slot
        own = np.zeros(case.size + 1)
        own[net.page_rows + 1] = net.page_weights / np.sqrt(case.readers[net.page_rows] + 1)
        overlaps = np.bincount(readers, own.take(pages), READER_SLOTS + 1).take(readers)
        overlaps /= np.sqrt(np.bincount(readers).take(readers))
        overlaps *= readers > 0
        overlaps /= overlaps.mean() + 1e-9
        company = np.bincount(pages, overlaps, case.size + 1)[rows + 1]
        everyone = np.bincount(pages, minlength=case.size + 1)[rows + 1]
        return [soft_log(company, 2), np.log((company + 2) / (everyone + 2))]

    def reason(self, row: int) -> Reason | None:
        return self.case.signal(Trend).reason(row)
