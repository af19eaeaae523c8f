"""Where the visitor is heading: a page's place against the trail of links that they have just followed.

Nearness is measured twice, by meaning and by neighbourhood in the site's link graph.
"""

import numpy as np

from agents.ragged import Floats, Ints
from agents.ranking.signals.base import Reason, Signal
from agents.ranking.signals.page_match import PageMatch

POINTS = ("trail", "trail_start", "before_trail", "here", "previous")
IN_MEANING = 3  # other signals measure the rest by meaning
DECAY = 0.7 ** np.arange(16)


class Heading(Signal):
    title = "Direction of travel"
    meaning = "Lies the way that the visitor's last clicks have been going"
    features = (*(f"meaning_of_{p}" for p in POINTS[:IN_MEANING]), *(f"near_{p}" for p in POINTS))

    def measure(self, rows: Ints) -> list[Floats]:
        case, content, trail = self.case, self.case.content, self.case.trail
        pages = np.append(case.sitting, case.current)
        points = np.zeros((len(POINTS), len(pages)), np.float32)
        if trail:
            points[0, :trail] = 1 / trail
            points[1, trail - 1] = 1
        points[2, trail:-1] = DECAY[: len(case.sitting) - trail]
        points[3, -1] = case.current >= 0
        points[4, 0] = len(case.sitting) > 0
        meanings, districts = content.meanings, content.districts
        return [
            *points[:IN_MEANING] @ meanings.take(pages, axis=0) @ meanings.take(rows, axis=0).T,
            *points @ districts.take(pages, axis=0) @ districts.take(rows, axis=0).T,
        ]

    def reason(self, row: int) -> Reason | None:
        return self.case.signal(PageMatch).reason(row)
