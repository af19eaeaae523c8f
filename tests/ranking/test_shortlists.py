"""Lists from the candidates that a rebuild has scored, against those that are ranked in full."""

from dataclasses import replace

import pytest

from agents.ranking.listing import shortlists
from agents.ranking.listing.editorial import Action, Rule
from agents.ranking.listing.selection import Selection
from agents.ranking.ranker import Ranker
from tests.ranking.sites import NOW, catalog_of, entry, key, log_of, request_after, rows, walks
from tests.ranking.test_clicks import shown

PAGES = 150


def step(page, chance):
    return page + chance.choice([1, 5, 10])


@pytest.fixture(scope="module")
def plain():
    return Ranker.build(catalog_of(PAGES), log_of(walks(PAGES, 300, step)), NOW)


@pytest.fixture(scope="module")
def clicked(plain):
    lists = [(page, rows(plain, request_after([key(page)]))) for page in range(PAGES)] * 10
    return plain.with_impressions(shown(lists, lambda page, other, place: 0.02 * (other % 7)), NOW)


@pytest.mark.parametrize("kind", ["plain", "clicked"])
def test_they_give_the_same_lists_with_no_signal_asked(kind, request, monkeypatch):
    ranker = request.getfixturevalue(kind).with_shortlists(NOW)
    requests = [request_after([key(page)]) for page in range(PAGES)]
    expected = [ranker.recommend(each) for each in requests]
    stored = Ranker.from_arrays(ranker.to_arrays())
    monkeypatch.delattr("agents.ranking.listing.rounds.measure")
    assert [stored.recommend(replace(each, hurried=True)) for each in requests] == expected


def test_they_explore_once_clicks_have_taught_something(plain, clicked):
    def different_lists(ranker):
        ranker, request = ranker.with_shortlists(NOW), request_after([key(0)], hurried=True, explore=True)
        return len({tuple(rows(ranker, request)) for _ in range(50)})

    assert different_lists(plain) == 1 < different_lists(clicked)


def test_a_list_that_they_cannot_fill_is_ranked_to_its_end(plain):
    ranker = plain.with_shortlists(NOW).with_entries([entry(PAGES)])
    for page, options in [(0, {"limit": 40}), (0, {"selection": Selection(path="/14*")}), (PAGES, {})]:
        request = request_after([key(page)], kind="for-you", **options)
        hurried = rows(ranker, replace(request, hurried=True))
        assert len(set(hurried)) == len(hurried) >= 3
        assert hurried[0] == rows(ranker, request)[0]


def test_only_the_most_read_pages_of_a_quiet_site_have_one():
    visits = [(visitor, 7 if visitor % 3 else 8, NOW - 100 + visitor) for visitor in range(1, 30)]
    lengths = (
        Ranker.build(catalog_of(40), log_of(visits), NOW).with_shortlists(NOW).shortlists.means.lengths()
    )
    assert {page: length for page, length in enumerate(lengths) if length} == dict.fromkeys(
        [7, 8], shortlists.LENGTH
    )


@pytest.mark.parametrize("limit", range(1, 7))
def test_the_owners_rules_give_the_same_lists_in_a_hurry(plain, limit):
    beyond = rows(plain, request_after([key(0)], limit=shortlists.LENGTH + 1, kind="for-you"))[-1]
    for rules in (
        [Rule(Action.BOOST, target=key(beyond), amount=10)],
        [Rule(Action.PIN, target=key(page)) for page in range(20, 70, 10)],
        [Rule(Action.PICK, key(0), key(page)) for page in range(20, 70, 10)],
    ):
        ranker, request = plain.with_shortlists(NOW).with_rules(rules), request_after([key(0)], limit=limit)
        assert rows(ranker, replace(request, hurried=True, spare=1))[:limit] == rows(ranker, request)
