"""Co-reading of late: what was just read by people who have lately read the visitor's pages.

The collaborative tables are rebuilt too seldom to know this morning's pages.
"""

import numpy as np

from agents.ragged import Floats, Ints
from agents.ranking.case import Case
from agents.ranking.pulse import LATEST, PAGE, READER
from agents.ranking.signals.base import CROWD, Reason, Signal, soft_log

HALF_LIFE = 3 * 3600


class Company(Signal):
    title = "Recent company"
    meaning = "Was just read by people who read the visitor's pages"
    features = ("company", "company_lift", "company_now")

    def __init__(self, case: Case) -> None:
        super().__init__(case)
        net, pulse = case.net, case.pulse
        shared = net.page_weights / np.sqrt(case.readers[net.page_rows] + 1)
        slots, pages = self._votes_for(net.page_rows)
        readers = pulse.latest[READER].take(slots)
        shares = shared[pages] * (readers > 0) / np.sqrt(np.maximum(pulse.reader_votes[readers], 1))
        # How like the visitor each recent reader is. The average vote comes from a reader with 1.
        average = shares @ pulse.reader_votes[readers] / min(pulse.total[0] + 1, LATEST)
        self.likeness = np.bincount(readers, shares / (average + 1e-12), len(pulse.reader_votes))

    def _votes_for(self, rows: Ints) -> tuple[Ints, Ints]:
        """The slots of the latest votes for any of `rows`, and each one's place among `rows`."""
        places = np.full(self.case.size + 1, -1, np.int16)  # an empty slot reads the spare last one
        places[rows] = np.arange(len(rows))
        voted = places.take(self.case.pulse.latest[PAGE])
        slots = (voted >= 0).nonzero()[0]
        return slots, voted.take(slots).astype(np.intp)

    def measure(self, rows: Ints) -> list[Floats]:
        pulse, (slots, voted) = self.case.pulse, self._votes_for(rows)
        everyone = np.bincount(voted, minlength=len(rows))
        likeness = self.likeness.take(pulse.latest[READER].take(slots))
        alike = (likeness > 0).nonzero()[0]
        slots, voted, likeness = slots.take(alike), voted.take(alike), likeness.take(alike)
        fresh = np.exp2(np.maximum(np.abs(self.case.now - pulse.latest_times.take(slots)) / -HALF_LIFE, -30))
        company, now = (np.bincount(voted, weights, len(rows)) for weights in (likeness, likeness * fresh))
        return [soft_log(company, 2), np.log((company + 2) / (everyone + 2)), soft_log(now, 0.25)]

    def reason(self, row: int) -> Reason | None:
        latest = self.case.pulse.latest
        alike = np.count_nonzero(self.likeness[latest[READER][latest[PAGE] == row]])
        return Reason("readers_like_you") if alike >= CROWD else None
