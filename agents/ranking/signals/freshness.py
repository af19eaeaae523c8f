"""How new a page is: by its date, or else by its first reader."""

import numpy as np

from agents.ragged import Floats, Ints
from agents.ranking.signals.base import Mask, Reason, Signal, soft_log

HOUR, DAY = 3600, 86_400
OLD = 3 * 365 * DAY
NEW = 14 * DAY


class Freshness(Signal):
    title = "Freshness"
    meaning = "Is new, or new since the visitor's last visit"
    features = (
        "age",
        "new_this_week",
        "place_among_newest",
        "known_for",
        "new_to_visitor",
        "same_period",
        "passed_over",
    )
    nominates = 15

    def scores(self) -> Floats:
        return np.nan_to_num(self.case.catalogue.published)

    def nominees(self, allowed: Mask) -> list[Ints]:
        newest = self.case.content.newest
        return [newest[allowed[newest]][: self.nominates]]

    def measure(self, rows: Ints) -> list[Floats]:
        case = self.case
        ages = np.fmin(np.abs(case.now - case.catalogue.published[rows]), OLD)
        known_for = np.minimum(np.abs(case.now - case.pulse.first_read[rows]), OLD)
        away = 0 if case.last_sitting is None else case.now - case.last_sitting
        current = case.catalogue.published[case.current] if case.current >= 0 else np.nan
        # What the visitor has read since a page appeared, they chose over it.
        times, appeared = case.request.history.times, case.now - np.minimum(ages, known_for)
        return [
            soft_log(ages, HOUR),
            7 * DAY / (ages + 7 * DAY),
            1 / np.sqrt(np.sort(ages).searchsorted(ages, side="right")),
            soft_log(known_for, HOUR),
            np.minimum(ages, known_for) < away,
            DAY / (DAY + np.fmin(np.abs(case.catalogue.published[rows] - current), OLD)),
            np.log1p(len(times) - times.searchsorted(appeared)),
        ]

    def reason(self, row: int) -> Reason | None:
        case, published = self.case, self.case.catalogue.published[row]
        if case.last_sitting is not None and published > case.last_sitting:
            return Reason("new_to_you")
        return Reason("new") if case.now - published < NEW else None
