import time
from collections import defaultdict

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.pages_file import PageText
from siteif.dashboard.charts import Scale
from siteif.dashboard.days import DAY, Day, count_days, today
from siteif.dashboard.models import Summary
from siteif.dashboard.summary import summarise, summarise_if_due, summary_of
from siteif.dashboard.traffic import MOST_COLUMNS, PERIODS, traffic
from siteif.profiles.store import erase
from tests.dashboard.stock import VOLCANOES, add_pages, add_readers, address


def test_days_match_a_count_by_hand(stocked):
    add_readers(stocked, {"geologist": VOLCANOES[:2], "early": VOLCANOES}, days_ago=40)
    stocked.visits.filter(url__endswith="1").update(shown=True)
    stocked.visits.filter(url__endswith="2").update(from_sidebar=True, visitor=None)
    by_day = defaultdict(list)
    for visit in stocked.visits.all():
        by_day[int(visit.time // DAY)].append(visit)
    assert count_days(stocked.visits.all()) == [
        Day(
            day,
            len(visits),
            len({visit.visitor_id for visit in visits} - {None}),
            sum(visit.shown for visit in visits),
            sum(visit.from_sidebar for visit in visits),
        )
        for day, visits in sorted(by_day.items())
    ]


def test_a_view_counts_before_the_next_summary(editor, stocked):
    editor.post(f"/api/v1/sites/{stocked.key}/visits", {"url": "/garden/1"}, "application/json")
    shown = editor.get(address("overview", stocked)).context
    assert shown["traffic"].totals.visits == 15
    assert shown["latest"][0]["page"].url.endswith("/garden/1")


def test_the_summary_is_repeated_only_after_a_change_and_forgets_the_erased(stocked):
    Summary.objects.update(rest_until=0)
    made_at = summary_of(stocked).made_at
    summarise_if_due(stocked)
    assert summary_of(stocked).made_at == made_at
    erase(stocked.visitors.get(name="geologist"), "admin")
    summarise_if_due(stocked)
    assert sum(day[1] for day in summary_of(stocked).days) == 4
    assert stocked.pages.get(url__endswith="/volcano/1").total.visits == 0


def test_a_page_is_counted_under_all_its_spellings(stocked):
    add_readers(stocked, {"one": ["/garden/5"], "two": ["/garden/5/"]})
    assert stocked.pages.get(url__endswith="/garden/5").total.visits == 2


def test_an_area_of_recent_visitors_is_rising_and_an_old_one_is_top(stocked):
    add_readers(stocked, {f"old {number}": VOLCANOES[:3] for number in range(20)}, days_ago=20)
    add_readers(stocked, {f"new {number}": ["/garden/1", "/garden/2"] for number in range(6)}, days_ago=0.1)
    old, new = (
        stocked.interests.filter(kind="area", profile__visitor__name=name)[0] for name in ("old 0", "new 0")
    )
    interests = summary_of(stocked).interests
    assert interests["top"][0]["label"] == old.label
    assert [area["label"] for area in interests["rising"]] == [new.label]


def test_gaps_are_a_much_wanted_lone_page_and_unread_pages_on_a_liked_subject(editor, stocked):
    add_pages(
        stocked, [PageText("/whales", "Whales", "The whale swims in the ocean. A whale eats krill.", "en")]
    )
    add_readers(stocked, {f"reader {number}": ["/whales"] for number in range(12)})
    add_readers(stocked, {f"listener {number}": ["/composer/0", "/composer/1"] for number in range(6)})
    shown = editor.get(address("gaps", stocked)).context
    first, *others = shown["wanted"]
    assert (first["label"].lower()[:5], first["visitors"], first["pages"]) == ("whale", 12, 1)
    assert not {"krill", "ocean"} & {gap["label"] for gap in others}
    best = shown["overlooked"][0]
    assert best["visits"] == 0
    assert "/composer/" in shown["pages"][best["key"]].url


def test_an_empty_site_is_summarised(site):
    summarise(site)
    assert summary_of(site).made_at.timestamp() == pytest.approx(time.time(), abs=600)


@given(
    st.dictionaries(st.integers(0, 5000), st.integers(1, 10**7), max_size=30), st.sampled_from([*PERIODS, ""])
)
def test_a_period_holds_exactly_its_days_in_few_columns(visits_by_age, period):
    days = {today() - age: Day(today() - age, visits) for age, visits in visits_by_age.items()}
    found = traffic(days, period)
    length = 10_000 if found.period == "all" else int(found.period)
    assert found.totals.visits == sum(visits for age, visits in visits_by_age.items() if age < length)
    assert len(found.visits.columns) <= MOST_COLUMNS
    assert period or not days or found.totals.visits


@given(st.lists(st.floats(-1e6, 1e9), min_size=1), st.sampled_from([1, 0.01]))
def test_a_scale_covers_its_values_with_few_ticks(values, smallest_step):
    scale = Scale.covering(values, smallest_step=smallest_step)
    assert all(0 <= scale.at(value) <= 100 for value in values)
    assert 2 <= len(scale.ticks) <= 7
