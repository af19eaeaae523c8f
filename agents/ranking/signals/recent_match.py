"""How close a page is to the last few that the visitor read."""

import numpy as np

from agents.ragged import Floats, Ints
from agents.ranking.case import Case
from agents.ranking.signals.base import Reason, Signal, relative
from agents.ranking.signals.matching import MEANING_SHARE, Profile, history_reason

LOOKED_UP = 8  # leading concepts of each recent page that find nominees


class RecentMatch(Signal):
    title = "Recent reading"
    meaning = "Shares concepts with the visitor's last few pages"
    features = (
        "recent_concepts",
        "recent_concepts_relative",
        "recent_meaning",
        "sitting_meaning",
        "previous_meaning",
    )
    nominates = 15

    def __init__(self, case: Case) -> None:
        super().__init__(case)
        catalogue = case.catalogue
        self.weights = case.recent_weights / max(case.recent_weights.sum(), 1)
        self.columns = catalogue.top_concepts[case.recent]
        self.strengths = catalogue.top_weights[case.recent] * self.weights[:, None]
        if case.request.history.choices.muted:
            self.strengths *= case.net.nodes_of(self.columns) >= 0
        self.profile = Profile(catalogue, self.columns.ravel(), self.strengths.ravel())
        self.meanings = case.content.meanings[case.recent]

    def scores(self) -> Floats:
        content = self.case.content
        if not len(self.weights):
            return np.zeros(self.case.size)
        columns, strengths = self.columns[:, :LOOKED_UP].ravel(), self.strengths[:, :LOOKED_UP].ravel()
        meaning = content.sketches @ (MEANING_SHARE * self.weights @ content.sketches[self.case.recent])
        return content.postings.total(columns, strengths, self.case.size) + meaning

    def measure(self, rows: Ints) -> list[Floats]:
        case, sitting = self.case, len(self.case.sitting)
        if not len(self.weights):
            return [np.zeros(len(rows))] * len(self.features)
        concepts = self.profile.match(rows)
        meanings = self.meanings @ case.content.meanings.take(rows, axis=0).T
        return [
            np.sqrt(concepts),
            relative(concepts, 0.05),
            self.weights @ meanings,
            meanings[:sitting].sum(axis=0) / max(sitting, 1),
            meanings[0] * min(sitting, 1),
        ]

    def reason(self, row: int) -> Reason | None:
        return history_reason(self.case, self.profile, self.case.recent, row)
