"""One page view: rank, then store it with its list. It waits for no worker, broker or fetch."""

import secrets
import threading
import time
from dataclasses import dataclass, field, replace
from functools import partial

from agents.corpus.catalog import Catalog
from agents.keys import NO_PAGE, page_key
from agents.ranking.methods import BLENDED_KINDS
from agents.ranking.placements import Placement
from agents.ranking.ranker import Ranker, Recommendation, Request
from agents.ranking.tables.log import ANONYMOUS
from agents.wup.history import History, Seen
from siteif.catalog.models import Site
from siteif.index.rankers import ranker_for
from siteif.profiles.histories.current import STRANGER, Current, current_history
from siteif.recommend.live_test import arm_of, interleaved, method_for
from siteif.recommend.strangers import StrangerLists
from siteif.tracking.clicks import end_click, note_arrival
from siteif.tracking.guard import VOTES
from siteif.tracking.models import Visit
from siteif.tracking.visitors import view_token
from siteif.tracking.visits import NewVisit, pack_keys, store_anonymous, store_followed

# NumPy hands the interpreter over at most calls, so two rankings at once take far longer than in turn.
_ranking = threading.Lock()


def _recommend(ranker: Ranker, request: Request) -> list[Recommendation]:
    with _ranking:
        return ranker.recommend(request)


_strangers = StrangerLists(_recommend)


@dataclass(frozen=True, slots=True)
class PageView:
    url: str  # normalised, like `referrer`; "" for a list that is on no page
    digest: str | None = None  # None where the visitor may not be followed
    browser: str = ""  # the digest of the browser's secret, even for a logged-in user
    referrer: str = ""
    view: str = field(default_factory=lambda: secrets.token_hex(16))
    from_sidebar: bool = False
    address: str = ""  # counted in memory, never stored
    stored: bool = True
    placements: tuple[Placement, ...] = (Placement(),)
    languages: tuple[str, ...] = ()
    label_language: str = ""


def serve_page_view(site: Site, view: PageView, now: float | None = None) -> list[list[Recommendation]]:
    """A list for each of the view's placements."""
    now = time.time() if now is None else now
    ranker = ranker_for(site)
    if "?" in view.url or "?" in view.referrer:
        view = replace(view, url=ranker.known_address(view.url), referrer=ranker.known_address(view.referrer))
    current = current_history(view.digest) if view.digest else STRANGER
    lists, teams = rank_view(site, ranker, view, current, now)
    if view.stored:
        # Clicks on a list of the newest pages, say, would teach the blend nothing about its own order.
        shown = lists[0] if view.placements[0].kind in BLENDED_KINDS else None
        _store(site, view, ranker.catalog, current, shown, teams, now)
    return lists


def rank_view(
    site: Site, ranker: Ranker, view: PageView, current: Current, now: float
) -> tuple[list[list[Recommendation]], bytes | None]:
    """The lists and, in an interleaved test, the team of each entry of the first. It stores nothing."""
    page, arm = page_key(view.url) if view.url else NO_PAGE, arm_of(site, view.digest)
    history, is_stranger = current.history, current.visitor_id is None and not len(current.history)
    if page:
        history = History.of_one(page, now) if is_stranger else history.merged([Seen(page, now)])
    request = Request(
        history=history,
        page=page,
        now=now,
        languages=view.languages,
        method=method_for(site, arm),
        half_life_days=site.half_life_days,
        label_language=view.label_language,
        with_reasons=site.show_reasons,
        banned_labels=site.banned_labels,
        explore=view.stored,
        referrer=page_key(view.referrer) if view.referrer else NO_PAGE,
        visitor=current.visitor_id or ANONYMOUS,
    )
    lists: list[list[Recommendation]] = []
    teams = None
    recommend = (
        partial(_strangers.recommend, site.key, ranker) if is_stranger else partial(_recommend, ranker)
    )
    for placement in view.placements:
        placed, blended = placement.narrow(request, lists), placement.kind in BLENDED_KINDS
        if blended and arm == Visit.Arm.PLAIN:
            placed = replace(placed, method=request.method)
        shown = recommend(placed)
        if site.interleave_with and view.stored and blended and not lists:
            shown, teams = interleaved(shown, recommend(replace(placed, method=site.interleave_with)))
        lists.append(shown)
    return lists, teams


def _store(
    site: Site,
    view: PageView,
    catalog: Catalog,
    current: Current,
    shown: list[Recommendation] | None,
    teams: bytes | None,
    now: float,
) -> None:
    """An address that is no known page may hold a secret, so it is never kept."""
    page, referrer = _known_key(catalog, view.url), _known_key(catalog, view.referrer)
    reported = bool(page and referrer) and end_click(site.id, referrer, page, now)
    visit = NewVisit(
        site=site.id,
        token=view_token(view.view),
        page=page,
        previous=referrer,
        time=now,
        counted=False,
        from_sidebar=view.from_sidebar or reported,
        listed=None if shown is None else pack_keys(catalog.keys[[entry.row for entry in shown]].tolist()),
        teams=teams,
    )
    if view.digest:
        # A page that is yet to be crawled still joins the history once it is: by a hash, of its path alone.
        path = view.url.partition("?")[0]
        visit.page = page or _known_key(catalog, path) or page_key(path)
        visit.url = catalog.urls[catalog.row_of_key(page)] if page else ""
        visit.visitor, visit.arm = current.visitor_id, int(arm_of(site, view.digest))
        visit.previous = current.history.previous_page(now)
        visit.first_read = not current.history.has_read(visit.page)
    visit.counted = VOTES.take(view.address, site.key, visit.page)
    is_new = store_followed(visit, view.digest, view.browser) if view.digest else store_anonymous(visit)
    if is_new and view.from_sidebar and not reported:
        note_arrival(site, visit, referrer or visit.previous, view.address)


def _known_key(catalog: Catalog, url: str) -> int:
    """The one key of a known page, under whichever of its addresses, or NO_PAGE."""
    row = catalog.row_of(url) if url else -1
    return NO_PAGE if row < 0 else int(catalog.keys[row])
