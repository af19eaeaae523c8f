"""Each process's copy of a site's index: the latest snapshot, plus the pages and views that came since."""

import logging
import threading
import time
from dataclasses import dataclass
from itertools import chain

from django.conf import settings
from django.db import connection
from django.db.models import Q

from agents.corpus.catalog import Catalog
from agents.ranking.blend.blend import Blend, OutdatedBlend
from agents.ranking.ranker import Ranker
from agents.ranking.tables.log import Log
from siteif.catalog.editorial import rules_of
from siteif.catalog.entries import entries_of
from siteif.catalog.models import PageRevision, Site
from siteif.catalog.pages import current_revision
from siteif.core.pacing import paced_batches
from siteif.index.models import SiteBlend
from siteif.index.recent_views import RecentViews
from siteif.index.snapshots import (
    FORMAT,
    LAST_OBSERVED,
    DamagedSnapshot,
    discard_snapshot,
    latest_snapshot,
    load_snapshot,
)

IDLE_SECONDS = 30  # an index unused for this long takes in only new snapshots, until its next request
# The latest used stay in memory however idle, so that a quiet site's visitor does not wait for a load.
INDEXES_KEPT = 8
MOST_INDEXES = 250  # however busy; a small site's takes 1 MB, and 40 ms to load again
VIEWS_AT_A_TIME = 8
# A bulk load beyond this waits for its snapshot, so that web processes stay small.
MOST_CHANGED_PAGES = 2000

VERSIONS = f"""
    SELECT (SELECT MAX(id) FROM index_snapshot WHERE site_id = %s AND complete AND format = %s),
           (SELECT number FROM {PageRevision._meta.db_table} WHERE site_id = %s),
           (SELECT adopted_at FROM index_siteblend WHERE site_id = %s)
"""

logger = logging.getLogger(__name__)
indexes: dict[str, "Index"] = {}


def ranker_for(site: Site, *, fresh: bool = False) -> Ranker:
    """The site's ranker, a few seconds old at most. With `fresh`, as the database is now."""
    if not (index := indexes.get(site.key)):
        forget_unused_indexes(0 if fresh else IDLE_SECONDS)  # a worker may be going through every site
        index = indexes.setdefault(site.key, Index(site))
    index.site, index.used_at = site, time.monotonic()
    age = index.used_at - index.refreshed_at
    if fresh or age >= settings.SITEIF_CACHE_SECONDS:
        # While another thread loads a snapshot, a slightly older answer beats waiting for it.
        index.refresh(wait=fresh or age > IDLE_SECONDS)
    return index.ranker


def forget_unused_indexes(idle_seconds: float = IDLE_SECONDS) -> None:
    now = time.monotonic()
    latest_first = sorted(indexes.copy().values(), key=lambda index: -index.used_at)
    for place, index in enumerate(latest_first[INDEXES_KEPT:], INDEXES_KEPT):
        if now - index.used_at >= idle_seconds or place >= MOST_INDEXES:
            indexes.pop(index.site.key, None)


def blend_of(site: Site) -> Blend:
    data = SiteBlend.objects.filter(site=site).values_list("data", flat=True).first()
    try:
        return Blend.from_bytes(bytes(data)) if data else Blend.default()
    except ValueError as error:
        level = logging.INFO if isinstance(error, OutdatedBlend) else logging.ERROR
        logger.log(level, "The blend of %s cannot be used, and will be learned again: %s", site.origin, error)
        SiteBlend.objects.filter(site=site).delete()
        return Blend.default()


@dataclass
class State:
    """A ranker, and how far it has followed the database."""

    ranker: Ranker
    snapshot_id: int | None = None
    revision: int = 0
    views: RecentViews | None = None
    adopted_at: float = 0
    rules_revision: int = 0  # a snapshot holds no rules


class Index:
    def __init__(self, site: Site) -> None:
        self.site = site
        self.used_at = self.refreshed_at = float("-inf")
        self._lock = threading.Lock()
        self._state = State(Ranker.build(Catalog.build([]), Log.of([], [], []), time.time()))

    @property
    def ranker(self) -> Ranker:
        return self._state.ranker

    def is_replaced(self) -> bool:
        """By a snapshot that has every page, and so costs no more than its loading."""
        latest = latest_snapshot(self.site)
        if latest is None or latest.id == self._state.snapshot_id:
            return False
        return latest.page_revision == current_revision(self.site)

    def refresh(self, *, wait: bool) -> None:
        if not self._lock.acquire(blocking=wait):
            return
        try:
            self._refresh()
            self.refreshed_at = time.monotonic()
        finally:
            self._lock.release()

    def _refresh(self) -> None:
        with connection.cursor() as cursor:
            cursor.execute(VERSIONS, [self.site.id, FORMAT, self.site.id, self.site.id])
            snapshot_id, revision, adopted_at = cursor.fetchone()
        state = self._state
        if snapshot_id not in (None, state.snapshot_id):
            state = self._load_snapshot() or state
        self._catch_up(state, revision or 0, adopted_at or 0)
        # A new snapshot serves only once it has caught up, so that no retired page comes back.
        self._state = state

    def _load_snapshot(self) -> State | None:
        if not (snapshot := latest_snapshot(self.site)):
            return None
        try:
            arrays = load_snapshot(snapshot)
            ranker, last_observed = Ranker.from_arrays(arrays), arrays[LAST_OBSERVED].item()
        except (DamagedSnapshot, KeyError) as error:
            if discard_snapshot(snapshot):
                logger.error("The index of %s is damaged, and will be rebuilt: %s", self.site.origin, error)
            return None
        return State(ranker, snapshot.id, snapshot.page_revision, RecentViews(self.site.id, last_observed))

    def _catch_up(self, state: State, revision: int, adopted_at: float) -> None:
        ranker = state.ranker
        if revision > state.revision:
            ranker = self._with_pages(ranker, state.revision, revision)
        if adopted_at != state.adopted_at:
            ranker = ranker.with_blend(blend_of(self.site))
        if revision != state.rules_revision:
            ranker = ranker.with_rules(rules_of(self.site).values())
        ranker.prepare(self.site.method)
        state.rules_revision = revision
        state.ranker, state.revision, state.adopted_at = ranker, max(revision, state.revision), adopted_at
        state.views = state.views or RecentViews(self.site.id, self._visit_before_today())
        # Without rests this thread would hold the interpreter, and page views would crawl until it was done.
        for views in paced_batches(list(state.views.new_views()), VIEWS_AT_A_TIME):
            for view in views:
                state.ranker.observe(view)

    def _with_pages(self, ranker: Ranker, after: int, until: int) -> Ranker:
        changed = self.site.pages.filter(revision__gt=after, revision__lte=until)
        if changed[: MOST_CHANGED_PAGES + 1].count() > MOST_CHANGED_PAGES:
            changed = changed.filter(Q(excluded=True) | ~Q(retired=""))
        # The site is fetched again, as changed pages are how a change of its patterns arrives.
        entries = entries_of(Site.objects.get(id=self.site.id), changed)
        first = next(entries, None)
        return ranker.with_entries(chain([first], entries)) if first else ranker

    def _visit_before_today(self) -> int:
        """Where to start following visits when there is no snapshot to start from."""
        older = self.site.visits.filter(time__lt=time.time() - 86400).order_by("time")
        return older.values_list("id", flat=True).last() or 0
