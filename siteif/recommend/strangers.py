"""Lists for visitors of whom nothing is known. They differ little from moment to moment, so they are kept."""

import random
import threading
from collections import OrderedDict, deque
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, fields, replace
from operator import attrgetter
from weakref import ref

from django.conf import settings

from agents.keys import NO_PAGE
from agents.ranking.ranker import Ranker, Recommendation, Request

LIFE = 15  # times SITEIF_CACHE_SECONDS, so half a minute
MOST_NEW_VOTES = 0.02  # as a share of the site's, so that every view tells while a site has had few
DRAWS = 4  # kept of a list that explores, so that views go on differing
# Strangers begin to share lists once so many views found none, within half of SITEIF_CACHE_SECONDS. Ranking
# those takes a tenth of a core. All sites count together, as they share that core.
CROWD = 50
MUCH_ASKED = 20  # views by a crowd, after which a page's list is worth ranking in full
MOST_CARDS = 50_000  # in a process: about 25 MB
KEY_CARDS = 3  # what a list's key weighs

# A stranger's history is the page and the referrer, which are both here, as are the site's settings.
_options = attrgetter(*(each.name for each in fields(Request) if each.name not in ("history", "now")))


@dataclass(slots=True)
class KeptList:
    ranker: ref[Ranker]
    time: float
    votes: int
    draws: list[list[Recommendation]] = field(default_factory=list)
    cards: int = KEY_CARDS
    views: int = 0

    def is_recent(self, now: float) -> bool:
        # Another thread may have read the clock a moment later than this one.
        return abs(now - self.time) < LIFE * settings.SITEIF_CACHE_SECONDS

    def is_current(self, ranker: Ranker, now: float) -> bool:
        """Any change of pages, rules or weights makes a new ranker."""
        few_votes = ranker.votes <= self.votes * (1 + MOST_NEW_VOTES)
        return self.ranker() is ranker and few_votes and self.is_recent(now)


class StrangerLists:
    """The lists that it returns are shared between requests: do not change them."""

    def __init__(self, rank: Callable[[Ranker, Request], list[Recommendation]]) -> None:
        self._rank = rank
        self._kept = OrderedDict[Hashable, KeptList]()  # oldest first
        self._misses = deque[float](maxlen=CROWD)  # when the latest views found no list of their own
        self._lock = threading.Lock()
        self.cards = 0

    def recommend(self, site_key: str, ranker: Ranker, request: Request) -> list[Recommendation]:
        with self._lock:
            own = self._kept.get((site_key, _options(request)))
            found = own and own.is_current(ranker, request.now)
            crowded = not found and self._is_crowd(request.now)
        if not crowded:
            return self._list(site_key, ranker, request)[0]
        # All strangers on a page then share a list, less the page that each has left.
        shared = replace(request, referrer=NO_PAGE, spare=1, hurried=True)
        shown, views = self._list(site_key, ranker, shared)
        if views > MUCH_ASKED:
            shown, _ = self._list(site_key, ranker, replace(shared, hurried=False))
        left = ranker.catalog.row_of_key(request.referrer)
        return [entry for entry in shown if entry.row != left][: request.limit]

    def _is_crowd(self, now: float) -> bool:
        self._misses.append(now)
        return len(self._misses) == CROWD and abs(now - self._misses[0]) < settings.SITEIF_CACHE_SECONDS / 2

    def _list(self, site_key: str, ranker: Ranker, request: Request) -> tuple[list[Recommendation], int]:
        """A kept or a new list, and how often it has been asked for."""
        key = site_key, _options(request)
        with self._lock:
            kept = self._kept.get(key)
            if not (kept and kept.is_current(ranker, request.now)):
                self._drop(key)
                kept = self._kept[key] = KeptList(ref(ranker), request.now, ranker.votes)
                self.cards += kept.cards
            kept.views += 1
            if len(kept.draws) >= (DRAWS if ranker.explores(request) else 1):
                return random.choice(kept.draws), kept.views
        shown = self._rank(ranker, request)
        with self._lock:
            if self._kept.get(key) is kept:
                kept.draws.append(shown)
                kept.cards += len(shown)
                self.cards += len(shown)
            self._drop_oldest(request.now)
        return shown, kept.views

    def _drop_oldest(self, now: float) -> None:
        while self._kept:
            key, oldest = next(iter(self._kept.items()))
            if self.cards <= MOST_CARDS and oldest.is_recent(now):
                return
            self._drop(key)

    def _drop(self, key: Hashable) -> None:
        if kept := self._kept.pop(key, None):
            self.cards -= kept.cards
