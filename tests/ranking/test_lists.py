"""What may and may not be in a list, whatever the method."""

from dataclasses import replace

import numpy as np
import pytest

from agents.corpus.catalog import Catalog
from agents.errors import InputError
from agents.ranking.blend.blend import Blend
from agents.ranking.methods import BLEND, METHODS
from agents.ranking.ranker import Ranker
from agents.ranking.signals import SINGLE
from agents.ranking.tables.counters import LATEST
from agents.ranking.tables.log import Log, View
from agents.wup.choices import Choices
from tests.ranking.sites import NOW, catalog_of, entry, key, log_of, request_after, rows, walks

pytestmark = pytest.mark.usefixtures("full_lists")

every_method = pytest.mark.parametrize("method", METHODS)


def new_site(entries):
    return Ranker.build(Catalog.build(entries), Log.of(), NOW)


def test_every_method_has_a_signal():
    assert {BLEND, *SINGLE} == set(METHODS)
    with pytest.raises(InputError, match="most-read"):
        new_site([]).recommend(request_after([], method="best"))


@every_method
@pytest.mark.parametrize("pages", [0, 1, 2, 3])
def test_tiny_sites(method, pages):
    assert sorted(rows(new_site(map(entry, range(pages))), request_after([key(0)], method=method))) == list(
        range(1, pages)
    )


@every_method
def test_the_list_is_full_of_pages_that_may_be_shown(method):
    facts = [
        {"gone": True},
        {"recommendable": False},
        {"published": NOW + 60},
        {"language": "it"},
        {},
        {},
        {},
    ]
    catalog = Catalog.build(entry(number, **facts[number % 7]) for number in range(420))
    ranker = Ranker.build(catalog, log_of(walks(420, 200, lambda page, _: page + 5)), NOW)
    read = [number for number in range(200) if number % 7 > 3]
    choices = Choices(
        muted_concepts=frozenset({"term:topic0", "term:t0w1"}), not_interested=frozenset({key(214)})
    )
    request = request_after(
        [key(n) for n in read], method=method, limit=20, languages=("en-GB",), choices=choices
    )
    shown = rows(ranker, request)
    assert len(set(shown)) == 20
    assert all(row % 7 > 3 and row >= 200 and row != 214 for row in shown)
    assert not np.isin(catalog.top_concepts[shown, :5], catalog.concept_columns.get("term:t0w1")).any()


@every_method
def test_read_pages_come_only_when_nothing_else_is_left(method):
    shown = new_site(map(entry, range(6))).recommend(request_after([key(n) for n in range(4)], method=method))
    assert {page.row for page in shown[:2]} == {4, 5}
    assert {(page.row, page.reason) for page in shown[2:]} == {(row, "Read it again") for row in range(3)}


def test_a_visitor_who_has_muted_most_of_a_site_still_gets_a_full_list():
    choices = Choices(not_interested=frozenset(key(number) for number in range(1, 995)))
    shown = rows(new_site(map(entry, range(1000))), request_after([key(0)], choices=choices))
    assert sorted(shown) == [995, 996, 997, 998, 999]


def test_pinned_pages_lead_but_leave_room():
    ranker = new_site(entry(number, pinned=number >= 20) for number in range(30))
    shown = ranker.recommend(request_after([key(20)]))
    assert [(page.row, page.reason) for page in shown[:3]] == [
        (n, "Picked by this site") for n in (21, 22, 23)
    ]
    assert [page.row % 5 for page in shown[3:]] == [0, 0]


def test_one_visitor_cannot_push_a_page():
    ranker = Ranker.build(catalog_of(50), log_of([(1, n % 2, NOW - 2000 + n) for n in range(2000)]), NOW)
    assert ranker.readers[:3].tolist() == [1, 1, 0]
    shown = ranker.recommend(request_after([key(0)]))
    assert all(page.row % 5 == 0 for page in shown)


def test_sidebar_clicks_and_uncounted_visits_move_nothing():
    log = log_of([(visitor, page, NOW - 100 + page) for page in (1, 2) for visitor in range(1, 30)])
    log.from_sidebar[:29], log.counted[29:] = True, False
    ranker = Ranker.build(catalog_of(10), log, NOW)
    ranker.observe(View(key(3), key(1), NOW, from_sidebar=True))
    ranker.observe(View(key(3), key(1), NOW, first_read=False))
    assert not ranker.tables.counters.counts.any()


def test_a_stored_ranker_gives_the_same_lists_and_shares_its_big_arrays():
    ranker = Ranker.build(catalog_of(150), log_of(walks(150, 100, lambda page, _: page + 7)), NOW)
    arrays = {name: array.copy() for name, array in ranker.to_arrays().items()}
    for array in arrays.values():
        array.flags.writeable = False
    loaded = Ranker.from_arrays(arrays)
    assert np.shares_memory(loaded.catalog.vectors, arrays["catalog.vectors"])
    for each in (ranker, loaded):
        each.observe(View(key(9), key(1), NOW))
    for method in METHODS:
        request = request_after([key(3), key(1)], method=method, explain=True)
        assert loaded.recommend(request) == ranker.recommend(request)


def test_the_fast_part_stops_growing():
    ranker, sizes = Ranker.build(catalog_of(100), Log.of(), NOW), set()
    for _ in range(2):
        for number in range(LATEST):
            ranker.observe(View(key(number % 100), key(number // 200), NOW, visitor=number))
        sizes.add(sum(array.nbytes for array in ranker.to_arrays().values()))
    assert ranker.readers.sum() == 2 * LATEST
    assert len(sizes) == 1


@pytest.mark.parametrize("learned", [True, False])
def test_a_learned_blend_gives_a_place_to_a_little_read_page_that_matches_the_net(learned):
    blend = replace(Blend.default()) if learned else None

    def shown(unread):
        visits = [(30 * n + k + 1, n, NOW - 1e8) for n in range(100) if n not in unread for k in range(30)]
        ranker = Ranker.build(catalog_of(100), log_of(visits), NOW, blend)
        return rows(ranker, request_after([key(0), key(5), key(10)], limit=20))

    eleventh, off_topic = shown(set())[10], 91
    with_two_unread = shown({eleventh, off_topic})
    assert (eleventh in with_two_unread[:10]) is learned and off_topic not in with_two_unread
