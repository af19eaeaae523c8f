import random

import pytest

from agents.files.pages import PageText
from agents.ranking.ranker import Ranker
from agents.ranking.tables import taxonomy
from siteif.catalog.pages import change_pages, retire_page, store_pages
from siteif.catalog.reading import read_pending_pages
from siteif.catalog.sites import add_site
from siteif.index import rankers as index
from siteif.index import snapshots, stored_log
from siteif.index.models import SiteBlend, Snapshot, SnapshotPart
from siteif.index.publishing import publish, publish_changed_pages
from siteif.index.recent_views import RecentViews
from siteif.index.snapshots import latest_snapshot, load_snapshot
from siteif.index.stored_log import load_log
from siteif.index.tasks import rebuild_indexes, refit_blends
from siteif.service.maintenance import maintain
from siteif.tracking.models import Visit
from tests.recommend.conftest import article

pytestmark = pytest.mark.slow

ONE = "a1" * 16


def readers(site, path):
    ranker = index.ranker_for(site)
    return ranker.readers[ranker.catalog.row_of(site.origin + path)]


@pytest.mark.parametrize("as_if_large", [False, True])
def test_new_retired_and_excluded_pages_need_no_rebuild(stocked, visit, monkeypatch, as_if_large):
    if as_if_large:
        monkeypatch.setattr("agents.corpus.catalog.SMALL_SITE", 0)
        monkeypatch.setattr(snapshots, "SMALLEST_MAPPED_SNAPSHOT", 0)
        monkeypatch.setattr(snapshots, "SMALLEST_MAPPED_ARRAY", 200)
        publish(stocked)
    published = latest_snapshot(stocked)
    store_pages(stocked, [PageText("/new", "Lava", "Lava left the crater of a volcano.", "en")])
    read_pending_pages(stocked)
    retire_page(stocked, "/volcano/1", "Deleted")
    change_pages(stocked, stocked.pages.filter(url__endswith="/volcano/2"), excluded=True)
    shown = set(visit("/volcano/0", limit=50))
    assert "/new" in shown
    assert not shown & {"/volcano/1", "/volcano/2"}
    assert latest_snapshot(stocked) == published


def test_a_change_of_many_pages_is_followed_in_full(stocked, visit, monkeypatch):
    monkeypatch.setattr(index, "MOST_CHANGED_PAGES", 3)
    visit("/volcano/0")
    change_pages(stocked, stocked.pages.filter(url__contains="/volcano/"), excluded=True)
    assert not [path for path in visit("/volcano/0", limit=50) if "volcano" in path]


def test_a_view_counts_once_before_and_after_a_rebuild(stocked, visit):
    for number in range(4):
        visit("/garden/0", f"{number:032x}")
        visit("/garden/0", f"{number:032x}")
    live = readers(stocked, "/garden/0")
    publish(stocked)
    assert live == pytest.approx(4, abs=0.01) == readers(stocked, "/garden/0")
    assert Snapshot.objects.count() == 1


def test_a_view_committed_after_a_later_one_is_still_seen(site):
    views = RecentViews(site.id, 0)
    for visit_id in (20, 10):
        Visit.objects.create(id=visit_id, site=site, token=visit_id, page=visit_id, time=0)
        assert [view.page for view in views.new_views()] == [visit_id]
    assert list(views.new_views()) == []


@pytest.mark.parametrize(
    "damage", [lambda data: data[:-200], lambda data: data[:999] + b"?" * 99 + data[1098:]]
)
def test_a_damaged_snapshot_is_reported_and_rebuilt(stocked, visit, caplog, damage):
    expected = visit("/volcano/0")
    publish(stocked)
    part = SnapshotPart.objects.earliest("id")
    part.data = damage(bytes(part.data))
    part.save()
    assert visit("/volcano/0") == expected
    assert "is damaged" in caplog.text
    assert latest_snapshot(stocked) is None
    rebuild_indexes.run()
    assert latest_snapshot(stocked) is not None


def test_only_the_latest_used_indexes_outlast_idleness(stocked, monkeypatch):
    monkeypatch.setattr(index, "INDEXES_KEPT", 1)
    ranker, other = index.ranker_for(stocked), add_site("https://other.example.org", crawl=False)
    latest = index.ranker_for(other)
    assert index.ranker_for(stocked) is ranker
    index.ranker_for(other)
    index.forget_unused_indexes(idle_seconds=0)
    assert index.ranker_for(other) is latest
    assert index.ranker_for(stocked) is not ranker


def test_a_process_holds_only_so_many_indexes_however_busy(db, monkeypatch):
    monkeypatch.setattr(index, "INDEXES_KEPT", 1)
    monkeypatch.setattr(index, "MOST_INDEXES", 2)
    sites = [add_site(f"https://{number}.example.org", crawl=False) for number in range(5)]
    for site in sites:
        index.ranker_for(site)
    assert list(index.indexes) == [site.key for site in sites[-3:]]  # with the one that has just come


def test_views_during_a_build_are_in_its_snapshot_and_count_once(stocked, visit, monkeypatch):
    build = Ranker.with_shortlists

    def with_views_meanwhile(ranker, now):
        for number in range(3):
            visit(f"/garden/{number}")
        return build(ranker, now)

    visit("/volcano/0")
    monkeypatch.setattr(Ranker, "with_shortlists", with_views_meanwhile)
    publish(stocked)
    visit("/volcano/1")
    assert Ranker.from_arrays(load_snapshot(latest_snapshot(stocked))).votes == 4
    assert index.ranker_for(stocked).votes == 5


def test_no_page_view_waits_for_the_taxonomy(stocked):
    stocked.method = "wu-palmer"
    retire_page(stocked, "/garden/0", "Deleted")
    assert index.ranker_for(stocked).catalog in taxonomy._built


def test_an_unchanged_site_is_not_rebuilt(stocked):
    published = latest_snapshot(stocked)
    rebuild_indexes.run()
    store_pages(stocked, [article("garden", 0)])
    publish_changed_pages(stocked)
    assert latest_snapshot(stocked) == published
    retire_page(stocked, "/garden/0", "Deleted")
    publish_changed_pages(stocked)
    assert latest_snapshot(stocked) != published


def test_only_the_latest_visits_are_learned_from_and_a_full_window_is_no_reason_to_refit(site, monkeypatch):
    monkeypatch.setattr(stored_log, "MOST_VISITS", 300)
    times = random.Random(0).sample(range(900), 900)
    Visit.objects.bulk_create(Visit(site=site, token=moment, page=1, time=moment) for moment in times)
    assert load_log(site).times.tolist() == list(range(600, 900))
    SiteBlend.objects.create(site=site, tried_at=1000, visits=300)
    refit_blends.run()
    assert SiteBlend.objects.get().tried_at == 1000


def test_maintain_refits_only_on_a_log_that_has_grown(stocked, visit):
    def tried_at():
        maintain(stocked)
        return SiteBlend.objects.get().tried_at

    visit("/garden/0", ONE)
    first = tried_at()
    assert tried_at() == first
    visit("/garden/1", ONE)
    assert tried_at() > first
