"""The lists that are kept for visitors of whom nothing is known."""

import time
from dataclasses import replace

import numpy as np
import pytest

from agents.keys import page_key
from agents.ranking.blend.candidates import INPUTS
from agents.ranking.feedback.click_model import UNFITTED
from agents.ranking.listing import shortlists
from agents.ranking.ranker import Ranker, Request
from agents.ranking.tables.log import View
from siteif.catalog.editorial import save_rule
from siteif.catalog.models import EditorialRule, Site
from siteif.catalog.pages import change_pages
from siteif.index.publishing import publish
from siteif.index.rankers import ranker_for
from siteif.recommend import strangers
from siteif.recommend.page_views import PageView, serve_page_view
from siteif.recommend.strangers import StrangerLists
from siteif.tracking.visits import unpack_keys


@pytest.fixture
def ranked(monkeypatch):
    """The requests that reach a ranker. Lists are kept for long, while sites and indexes stay fresh."""
    requests, recommend = [], Ranker.recommend
    monkeypatch.setattr(strangers.KeptList, "is_recent", lambda self, now: True)
    monkeypatch.setattr(Ranker, "recommend", lambda *given: requests.append(given[1]) or recommend(*given))
    return requests


def request_for(site, path, now):
    return replace(Request.of_stranger(page_key(site.origin + path), now), explore=True)


def test_strangers_share_a_list_and_each_view_is_stored(stocked, visit, ranked):
    assert visit("/garden/0", record=False) == visit("/garden/0", record=False)
    assert len(ranked) == 1
    assert visit("/nowhere") == visit("/nowhere")
    assert (len(ranked), stocked.visits.count()) == (2, 2)


def test_a_kept_list_is_not_for_other_requests(visit, ranked):
    first = visit("/garden/0", record=False)[0]
    assert first not in visit("/garden/0", record=False, referrer=first)
    assert len(visit("/garden/0", record=False, limit=2)) == 2
    assert {path[:9] for path in visit("/garden/0", record=False, path="/volcano/")} == {"/volcano/"}
    visit(first, "a1" * 16)
    assert visit("/garden/0", record=False)
    assert first not in visit("/garden/0", "a1" * 16, record=False)


@pytest.mark.parametrize("change", [{"excluded": True}, {"retired": "It is gone."}, None])
def test_a_page_that_is_withdrawn_leaves_at_once(stocked, visit, ranked, change):
    first = visit("/garden/0", record=False)[0]
    if change:
        change_pages(stocked, stocked.pages.filter(url=stocked.origin + first), **change)
    else:
        save_rule(EditorialRule(site=stocked, action="hide", path=first))
    assert first not in visit("/garden/0", record=False)


def test_new_settings_apply_at_once(stocked, visit, ranked):
    before = visit("/garden/5", record=False)
    Site.objects.filter(id=stocked.id).update(method="most-read")
    assert visit("/garden/5", record=False) != before


def test_time_and_votes_end_a_list(stocked, settings):
    ranker, now, lists = ranker_for(stocked), time.time(), StrangerLists(Ranker.recommend)
    settings.SITEIF_CACHE_SECONDS = 2
    first, soon, late = (
        lists.recommend(stocked.key, ranker, request_for(stocked, "/garden/0", now + wait))
        for wait in (0, 29, 31)
    )
    assert first is soon and first is not late
    ranker.observe(View(page_key(f"{stocked.origin}/garden/1"), 0, now, False, True, 0))
    assert lists.recommend(stocked.key, ranker, request_for(stocked, "/garden/0", now + 32)) is not late


def test_lists_that_explore_go_on_differing(stocked, ranked):
    tables, inputs = ranker_for(stocked).tables, len(INPUTS)
    pages = len(tables.catalog)
    known = {"appeal": np.zeros(pages), "appeal_evidence": np.ones(pages), "limits": np.zeros((2, inputs, 1))}
    ranker = Ranker(tables, clicks=replace(UNFITTED, weights=np.zeros(inputs + 1), **known))
    lists, request = StrangerLists(Ranker.recommend), request_for(stocked, "/garden/0", time.time())
    served = [tuple(entry.row for entry in lists.recommend(stocked.key, ranker, request)) for _ in range(50)]
    assert len(ranked) == strangers.DRAWS
    assert len(set(served[strangers.DRAWS :])) > 1


def test_kept_lists_are_interleaved_anew(stocked, visit, ranked):
    Site.objects.filter(id=stocked.id).update(interleave_with="most-read")
    for _ in range(20):
        visit("/nowhere")
    assert len(ranked) == 2
    assert len({bytes(teams) for teams in stocked.visits.values_list("teams", flat=True)}) > 1


def test_the_oldest_lists_make_room(stocked, ranked, monkeypatch):
    monkeypatch.setattr(strangers, "MOST_CARDS", 40)
    ranker, lists = ranker_for(stocked), StrangerLists(Ranker.recommend)
    for number in [*range(9), 8, 0]:
        lists.recommend(stocked.key, ranker, request_for(stocked, f"/garden/{number}", time.time()))
        assert 0 < lists.cards <= 40
    assert len(ranked) == 10


def test_a_crowd_is_many_views_in_a_second_that_find_no_list(stocked, ranked, settings):
    ranker, now = ranker_for(stocked), time.time()
    settings.SITEIF_CACHE_SECONDS = 2

    def hurried(seconds_apart, pages):
        lists = StrangerLists(Ranker.recommend)
        ranked.clear()
        for number in range(2 * strangers.CROWD):
            request = request_for(stocked, f"/{number % pages}", now + number * seconds_apart)
            lists.recommend(stocked.key, ranker, request)
        return [request.hurried for request in ranked]

    assert hurried(0.01, 1000) == [False] * (strangers.CROWD - 1) + [True] * (strangers.CROWD + 1)
    assert not any(hurried(0.03, 1000))
    assert hurried(0.001, 5) == [False] * 5


@pytest.fixture
def in_crowd(stocked, monkeypatch):
    monkeypatch.setattr(StrangerLists, "_is_crowd", lambda self, now: True)

    def paths(path, referrer="", stored=False):
        url, before = (each and stocked.origin + each for each in (path, referrer))
        [shown] = serve_page_view(stocked, PageView(url, referrer=before, stored=stored))
        return [entry.url.removeprefix(stocked.origin) for entry in shown]

    return paths


def test_a_crowd_shares_a_list_but_nobody_is_led_back(in_crowd, ranked):
    first, *others = in_crowd("/garden/0")
    after_first = in_crowd("/garden/0", first)
    assert after_first[:-1] == others and first not in after_first
    assert len(ranked) == 1


def test_a_page_that_the_crowd_asks_for_much_is_ranked_in_full(in_crowd, ranked):
    for _ in range(3 * strangers.MUCH_ASKED):
        in_crowd("/garden/0")
    assert [request.hurried for request in ranked] == [True, False]


def test_a_crowds_list_follows_pages_and_rules_between_rebuilds(stocked, in_crowd, ranked):
    for _ in range(shortlists.VOTES_A_PAGE):
        in_crowd("/garden/0", stored=True)
    publish(stocked)
    assert len(ranker_for(stocked).shortlists.means.items) == shortlists.LENGTH
    shown = in_crowd("/garden/0", stored=True)
    stored = unpack_keys(stocked.visits.latest("id").listed)
    assert stored == tuple(page_key(stocked.origin + path) for path in shown)
    change_pages(stocked, stocked.pages.filter(url=stocked.origin + shown[0]), excluded=True)
    assert shown[0] not in in_crowd("/garden/0")
    save_rule(EditorialRule(site=stocked, action="hide", path=shown[1]))
    assert shown[1] not in in_crowd("/garden/0")
