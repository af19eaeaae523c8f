"""How well pages on the same subject do: in general, and after a page like the current one."""

import numpy as np

from agents.ragged import Floats, Ints
from agents.ranking.signals.base import Signal


class Appeal(Signal):
    title = "Subject's appeal"
    meaning = "Is on a subject that tends to draw readers"
    features = ("subject_read", "subject_chosen", "subject_follows")

    def measure(self, rows: Ints) -> list[Floats]:
        case, subjects = self.case, self.case.tables.subjects
        follows = case.content.meanings[case.current] @ subjects.drift * (case.current >= 0)
        directions = np.array([subjects.read, subjects.chosen, follows])
        return list(directions @ case.content.meanings.take(rows, axis=0).T)
