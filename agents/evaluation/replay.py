"""A log played back in time order. Each question is put to the sidebar that could have answered it."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from agents.arrays.ragged import Floats, Ints
from agents.evaluation.recording import Recording, Timeline
from agents.ranking.request import Request
from agents.ranking.tables.log import ANONYMOUS, HOUR
from agents.ranking.tables.tables import Tables
from agents.ranking.tables.votes import first_reads
from agents.wup.history import History, Seen
from agents.wup.sittings import previous_in_sitting, same_sitting

LIST_LENGTH = 10
KEPT_HISTORIES = 20_000
TIE_SECONDS = 1e-5


class Question(NamedTuple):
    """Which page does this visitor open next? `tables` are good only until the next question."""

    place: int  # the log's row that answers it
    drawn_at: int  # the row whose sidebar is asked
    answer: int  # a row of `tables.catalog`
    request: Request
    tables: Tables


class Replay:
    def __init__(self, recording: Recording) -> None:
        self.recording, self.log = recording, recording.log
        self._rows = recording.catalog.rows_of(self.log.pages)
        self._referrers = recording.catalog.rows_of(self.log.previous)
        self._by_visitor = np.argsort(self.log.visitors, kind="stable")
        self._sorted_visitors = self.log.visitors[self._by_visitor]
        self._ordered_times = self._untied_times()
        self._histories: dict[int, tuple[History, int]] = {}
        # For each row, the view that its visitor had open just before, or -1.
        self.drawn_at: Ints = previous_in_sitting(self.log.visitors, self.log.times)
        anonymous = np.flatnonzero(self.log.visitors == ANONYMOUS)
        self.drawn_at[anonymous] = self._referring_views(anonymous)

    def _referring_views(self, places: Ints) -> Ints:
        """Nothing links two anonymous views, so the latest view of the referring page stands in."""
        size, times, referrers = len(self.log), self.log.times, self._referrers[places].astype(np.int64)
        views = np.sort(self._rows[places].astype(np.int64) * size + places)
        before = views.searchsorted(referrers * size + places) - 1
        pages, found = np.divmod(views[before], max(size, 1))
        # Their times may be out by an hour.
        recent = same_sitting(times[found] + HOUR, times[places])
        return np.where((referrers >= 0) & (before >= 0) & (pages == referrers) & recent, found, -1)

    def _untied_times(self) -> Floats:
        """A history orders visits by time alone, so a visitor's rows of one moment are spread out."""
        times, places = self.log.times[self._by_visitor], np.arange(len(self.log))
        tied = np.zeros(len(places), bool)
        tied[1:] = (np.diff(times) == 0) & (np.diff(self._sorted_visitors) == 0)
        untied = np.empty_like(times)
        untied[self._by_visitor] = times + TIE_SECONDS * (places - np.maximum.accumulate(places * ~tied))
        return untied

    @cached_property
    def askable(self) -> Ints:
        """The rows that a sidebar could have caused: it was allowed to show the page, new to the visitor."""
        catalog, log = self.recording.catalog, self.log
        new = first_reads(log.visitors, self._rows)
        places = np.flatnonzero((self.drawn_at >= 0) & (self._rows >= 0) & new)
        rows, drawn = self._rows[places], self.drawn_at[places]
        allowed = catalog.recommendable[rows] & ~(catalog.published[rows] >= log.times[drawn])
        back = (rows == self._rows[drawn]) | (rows == self._referrers[drawn])
        return places[allowed & ~(back & (log.visitors[places] == ANONYMOUS))]

    def questions(self, places: Ints) -> Iterator[Question]:
        """The questions that `places` answer, in the order in which their sidebars were drawn."""
        timeline = Timeline(self.recording)
        self._histories.clear()
        for place in places[np.argsort(self.drawn_at[places], kind="stable")].tolist():
            drawn_at = int(self.drawn_at[place])
            tables = timeline.tables_at(drawn_at)
            answer = tables.catalog.row_of_key(int(self.log.pages[place]))
            yield Question(place, drawn_at, answer, self._request(drawn_at), tables)

    def _request(self, place: int) -> Request:
        log = self.log
        page, now, visitor = int(log.pages[place]), float(log.times[place]), int(log.visitors[place])
        return Request(
            History.of_one(page, now) if visitor == ANONYMOUS else self._history(place),
            page,
            now,
            LIST_LENGTH,
            half_life_days=self.recording.half_life_days,
            referrer=int(log.previous[place]),
            visitor=visitor,
        )

    def _history(self, place: int) -> History:
        """The visitor's rows up to and including `place`."""
        log, visitor = self.log, int(self.log.visitors[place])
        span = slice(*self._sorted_visitors.searchsorted([visitor, visitor + 1]).tolist())
        own = self._by_visitor[span]
        history, merged = self._histories.pop(visitor, (History(), 0))
        new = own[merged : own.searchsorted(place, side="right")]
        # The last page has only just opened, so its reading time is merged with the next question.
        seconds = [*log.seconds[new[:-1]].tolist(), None]
        history = history.merged(
            map(Seen, log.pages[new].tolist(), self._ordered_times[new].tolist(), seconds)
        )
        self._histories[visitor] = history, merged + len(new) - 1
        if len(self._histories) > KEPT_HISTORIES:
            del self._histories[next(iter(self._histories))]
        return history
