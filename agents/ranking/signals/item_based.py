"""Item-based collaborative filtering: pages that have the same readers as the visitor's pages."""

import numpy as np

from agents.ragged import Floats, Ints, Ragged
from agents.ranking.case import Case
from agents.ranking.signals.base import CROWD, Reason, Signal, relative, soft_log

HISTORY_PAGES = 20


class ItemBased(Signal):
    title = "Read together"
    meaning = "Has the same readers as the visitor's pages"
    features = ("items_page", "items_recent", "items_history", "items_relative")
    nominates = 25

    def __init__(self, case: Case) -> None:
        super().__init__(case)
        self.page = np.zeros(case.size, np.float32)
        np.put(self.page, *self.table().row(case.current))
        self.recent = self.table().total(case.recent, case.recent_weights, case.size)
        self.together = self.page + 0.6 * self.recent

    def table(self) -> Ragged:
        return self.case.tables.neighbourhoods.items

    def scores(self) -> Floats:
        return self.together

    def measure(self, rows: Ints) -> list[Floats]:
        case = self.case
        weights = case.earlier_weights[:HISTORY_PAGES]
        history = self.table().total(case.earlier[:HISTORY_PAGES], weights / max(weights.sum(), 1), case.size)
        values = np.array([self.page[rows], self.recent[rows], history[rows]], np.float32)
        return [*soft_log(values, 0.05), relative(self.together[rows], 0.2)]

    def reason(self, row: int) -> Reason | None:
        pages = self.case.net.page_rows[-3:].tolist()
        readers = self.case.tables.neighbourhoods.users.readers
        own = set(readers.row(row)[0].tolist())
        for page in reversed(pages):
            if len(own.intersection(readers.row(page)[0].tolist())) >= CROWD:
                return Reason("together") if page == self.case.current else Reason("together_with", page=page)
        return None


class ExtendedItemBased(ItemBased):
    """The same, after each page's readers have been extended."""

    def table(self) -> Ragged:
        return self.case.tables.neighbourhoods.extended_items
