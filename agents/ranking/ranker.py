"""The ranker of one site: what the service and the replay both ask."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from agents.arrays import Arrays, flatten, restore
from agents.catalogue import Catalogue, Entry
from agents.errors import InputError
from agents.ragged import Floats
from agents.ranking.blend import Blend
from agents.ranking.case import Case
from agents.ranking.content import Content
from agents.ranking.listing import compose
from agents.ranking.log import Log, View
from agents.ranking.methods import METHODS
from agents.ranking.pulse import READERS
from agents.ranking.reasons import explain
from agents.ranking.request import Recommendation, Request
from agents.ranking.signals import SINGLE
from agents.ranking.signals.wu_palmer import WuPalmer
from agents.ranking.tables import Tables
from agents.ranking.taxonomy import taxonomy_of
from agents.ranking.votes import Votes
from agents.wup.history import History

__all__ = ["Ranker", "Recommendation", "Request"]


class Ranker:
    """Any number of threads may rank while one thread observes."""

    def __init__(self, tables: Tables, blend: Blend | None = None) -> None:
        self.tables, self.catalogue, self.blend = tables, tables.catalogue, blend or Blend.default()

    @classmethod
    def build(cls, catalogue: Catalogue, log: Log, now: float, blend: Blend | None = None) -> Self:
        votes = Votes.of(catalogue, log[: log.times.searchsorted(now, side="right")])
        return cls(Tables.build(catalogue, Content.build(catalogue), votes), blend)

    def to_arrays(self) -> Arrays:
        return flatten(self.tables)

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> Self:
        tables = restore(Tables, arrays)
        return cls(replace(tables, pulse=tables.pulse.resized(len(tables.catalogue))))

    def with_entries(self, entries: Sequence[Entry]) -> Self:
        return type(self)(self.tables.with_entries(entries), self.blend)

    def with_blend(self, blend: Blend) -> Self:
        return type(self)(self.tables, blend)

    def prepare(self, method: str) -> None:
        """Builds now what the method's first request would have to wait for."""
        if SINGLE.get(method) is WuPalmer:
            taxonomy_of(self.catalogue)

    @property
    def readers(self) -> Floats:
        return self.tables.pulse.counts[READERS]

    def observe(self, view: View) -> None:
        page = self.catalogue.row_of_key(view.page)
        if page >= 0 and view.first_read and not view.from_sidebar:
            previous = self.catalogue.row_of_key(view.previous)
            self.tables.pulse.add(page, previous, view.time, view.visitor, self.tables.content)

    def recommend(self, request: Request) -> list[Recommendation]:
        if request.method not in METHODS:
            raise InputError(f"There is no method {request.method!r}. Choose from: {', '.join(METHODS)}.")
        if not len(self.catalogue) or request.limit < 1:
            return []
        case = Case(self.tables, request)
        return explain(case, compose(case, request.method, self.blend), self.blend)

    def related(self, row: int, limit: int) -> list[int]:
        """The pages nearest in content to one page."""
        request = Request(History(), int(self.catalogue.keys[row]), float(np.finfo(np.float32).max), limit)
        listing = compose(Case(self.tables, request), "related", self.blend)
        alike = {row for judged in listing.rounds for row in judged.rows[judged.scores > 0].tolist()}
        return [row for row in listing.rows if row in alike]
