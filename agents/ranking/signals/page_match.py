"""How close a page is to the current one, in concepts and in meaning, and whether either names the other."""

from functools import cached_property

import numpy as np

from agents.entries import TITLE_CONCEPTS
from agents.ragged import Floats, Ints
from agents.ranking.case import Case
from agents.ranking.signals.base import Reason, Signal, best, relative, soft_log
from agents.ranking.signals.matching import CLOSE_MEANING, concept_match, concept_table, telling_concepts

MEANING_SHARE = 0.3
SIMILAR = 12
ONES = np.ones(TITLE_CONCEPTS, np.float32)


class PageMatch(Signal):
    title = "This page"
    features = (
        "page_concepts",
        "page_concepts_relative",
        "page_meaning",
        "title_named",
        "title_whole",
        "names_title",
    )
    nominates = 20

    def __init__(self, case: Case) -> None:
        super().__init__(case)
        catalogue, content = case.catalogue, case.content
        columns, weights = catalogue.concepts.row(case.current)
        self.table = concept_table(catalogue, columns, weights)
        self.meaning = self.closeness = np.zeros(case.size, np.float32)
        if case.current >= 0:
            self.meaning = content.meanings @ content.meanings[case.current]
            self.closeness = (
                content.postings.total(columns[:32], weights[:32], case.size) + MEANING_SHARE * self.meaning
            )
            self.closeness[case.current] = 0

    def scores(self) -> Floats:
        return self.closeness

    @cached_property
    def similar(self) -> tuple[Ints, Floats]:
        """The pages nearest to the current one, read or not, and how near."""
        rows = best(self.closeness, self.case.eligible, SIMILAR)
        return rows, self.closeness[rows]

    def measure(self, rows: Ints) -> list[Floats]:
        catalogue, current = self.case.catalogue, self.case.current
        if current < 0:
            return [np.zeros(len(rows))] * len(self.features)
        concepts = concept_match(catalogue, rows, self.table)
        titles = catalogue.title_concepts.take(rows, axis=0)
        named, title_sizes = self.table.take(titles), np.maximum((titles >= 0) @ ONES, 1)
        own_title = catalogue.title_concepts[current]
        title_table = concept_table(catalogue, own_title, ONES)
        return [
            np.sqrt(concepts),
            relative(concepts, 0.05),
            self.meaning[rows],
            soft_log(named @ ONES / title_sizes, 0.03),
            (named > 0) @ ONES / title_sizes,
            np.sqrt(concept_match(catalogue, rows, title_table)),
        ]

    def reason(self, row: int) -> Reason | None:
        catalogue = self.case.catalogue
        concepts = telling_concepts(catalogue, row, self.table[catalogue.top_concepts[row]], 0.008)
        if concepts:
            return Reason("also_about", concepts)
        return Reason("similar") if self.meaning[row] >= CLOSE_MEANING else None
