"""The ranker of one site: what the service and the replay both ask."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from agents.arrays.ragged import Floats
from agents.arrays.storage import Arrays, flatten, restore
from agents.corpus.catalog import Catalog, Entry
from agents.errors import InputError
from agents.ranking.blend.blend import Blend
from agents.ranking.context import Context
from agents.ranking.feedback.click_model import UNFITTED, ClickModel
from agents.ranking.feedback.impressions import Impressions
from agents.ranking.feedback.learning import learn_clicks
from agents.ranking.listing.editorial import Editor, Rule
from agents.ranking.listing.explanation import explain
from agents.ranking.listing.listing import Listing, build_listing
from agents.ranking.listing.shortlists import NO_SHORTLISTS, Shortlists
from agents.ranking.methods import BLEND, METHODS
from agents.ranking.request import Recommendation, Request
from agents.ranking.signals import SINGLE
from agents.ranking.tables.content import Content
from agents.ranking.tables.counters import READERS
from agents.ranking.tables.log import Log, View
from agents.ranking.tables.tables import Tables
from agents.ranking.tables.votes import Votes
from agents.wup.history import History

__all__ = ["Ranker", "Recommendation", "Request"]


@dataclass(eq=False, repr=False)
class Ranker:
    """Any number of threads may rank while one thread observes."""

    tables: Tables
    blend: Blend = field(default_factory=Blend.default)
    clicks: ClickModel = UNFITTED
    rules: Collection[Rule] = ()
    shortlists: Shortlists = NO_SHORTLISTS
    catalog: Catalog = field(init=False)
    editor: Editor = field(init=False)

    def __post_init__(self) -> None:
        self.catalog, self.editor = self.tables.catalog, Editor(self.tables.catalog, self.rules)

    @classmethod
    def build(cls, catalog: Catalog, log: Log, now: float, blend: Blend | None = None) -> Self:
        votes = Votes.of(catalog, log[: log.times.searchsorted(now, side="right")])
        return cls(Tables.build(catalog, Content.build(catalog), votes), blend or Blend.default())

    def to_arrays(self) -> Arrays:
        return (
            flatten(self.tables) | flatten(self.clicks, "clicks.") | flatten(self.shortlists, "shortlists.")
        )

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> Self:
        tables = restore(Tables, arrays)
        return cls(
            replace(tables, counters=tables.counters.resized(len(tables.catalog))),
            clicks=restore(ClickModel, arrays, "clicks."),
            shortlists=restore(Shortlists, arrays, "shortlists."),
        )

    def with_entries(self, entries: Iterable[Entry]) -> Self:
        return replace(self, tables=self.tables.with_entries(entries))

    def with_blend(self, blend: Blend) -> Self:
        return replace(self, blend=blend)

    def with_rules(self, rules: Iterable[Rule]) -> Self:
        return replace(self, rules=tuple(rules))

    def with_impressions(self, impressions: Impressions, now: float) -> Self:
        return replace(self, clicks=learn_clicks(self.tables, self.blend, impressions, now))

    def with_shortlists(self, now: float) -> Self:
        return replace(self, shortlists=Shortlists.build(self.tables, self.blend, self.clicks, now))

    def prepare(self, method: str) -> None:
        """Builds now what the method's first request would have to wait for."""
        if method in SINGLE:
            SINGLE[method].table(self.tables)

    @property
    def readers(self) -> Floats:
        return self.tables.counters.counts[READERS]

    @property
    def votes(self) -> int:
        return self.tables.counters.total.item()

    def explores(self, request: Request) -> bool:
        """Whether the same request may be answered differently each time."""
        return request.explore and request.method == BLEND and len(self.clicks.weights) > 0

    def known_address(self, url: str) -> str:
        return self.tables.content.editions.known_address(self.catalog, url)

    def observe(self, view: View) -> None:
        page = self.catalog.row_of_key(view.page)
        if page >= 0 and view.first_read and not view.from_sidebar:
            previous = self.catalog.row_of_key(view.previous)
            self.tables.counters.add(page, previous, view.time, view.visitor, self.tables.content)

    def recommend(self, request: Request) -> list[Recommendation]:
        if request.method not in METHODS:
            raise InputError(f"There is no method {request.method!r}. Choose from: {', '.join(METHODS)}.")
        if not len(self.catalog) or request.limit < 1:
            return []
        context = Context(self.tables, request)
        return self.editor.presented(explain(context, self.listing(context, request.method), self.blend))

    def listing(self, context: Context, method: str) -> Listing:
        request, steering = context.request, self.editor.steer(context)
        # A boost may raise a page from beyond the shortlist, and an explanation needs the signals.
        will_do = request.hurried and not (steering.boosts or request.explain)
        shortlists = self.shortlists if will_do else NO_SHORTLISTS
        return build_listing(context, method, self.blend, self.clicks, steering, shortlists)

    def related(self, row: int, limit: int) -> list[int]:
        """The pages nearest in content to one page."""
        request = Request(History(), int(self.catalog.keys[row]), float(np.finfo(np.float32).max), limit)
        listing = build_listing(Context(self.tables, request), "related", self.blend)
        alike = {row for judged in listing.rounds for row in judged.rows[judged.scores > 0].tolist()}
        return [row for row in listing.rows if row in alike]
