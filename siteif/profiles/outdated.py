"""Queues profiles for review when pages that they hold, or their site's settings, have changed."""

import time

from django.db import transaction
from django.db.models import F, Q, QuerySet

from agents.keys import page_key
from siteif.catalog.addresses import other_spellings
from siteif.catalog.models import Page, Site
from siteif.profiles.models import Profile, ReviewBasis
from siteif.profiles.records import lock_visitors
from siteif.recommend.snapshots import latest_snapshot

MOST_PAGES_TRACED = 500  # past this, finding their readers costs more than reviewing everyone
PROFILES_A_STEP = 500


def queue_outdated(site: Site) -> None:
    # Following the published index, not the pages, makes sure that the review can see the change.
    snapshot = latest_snapshot(site)
    revision = snapshot.page_revision if snapshot else 0
    settings = [site.half_life_days, site.coherence_measure, site.coherence_alpha, site.coherence_r]
    basis = ReviewBasis.objects.filter(site=site).first() or ReviewBasis(site=site)
    if (basis.page_revision, basis.settings) == (revision, settings):
        return
    changed = site.pages.filter(revision__gt=basis.page_revision)
    everyone = basis.settings != settings or changed.count() > MOST_PAGES_TRACED
    _queue(list(site.profiles.values_list("pk", flat=True)) if everyone else _readers(site, changed))
    basis.page_revision, basis.settings = revision, settings
    basis.save()


def _readers(site: Site, pages: QuerySet[Page]) -> list[int]:
    keys = {
        page_key(address)
        for url, aliases in pages.values_list("url", "aliases")
        for address in (url, *aliases, *other_spellings(url))
    }
    visits = site.visits.filter(page__in=keys, visitor__isnull=False)
    return list(visits.values_list("visitor", flat=True).distinct())


def _queue(visitor_ids: list[int]) -> None:
    now = time.time()
    for start in range(0, len(visitor_ids), PROFILES_A_STEP):
        step = visitor_ids[start : start + PROFILES_A_STEP]
        with transaction.atomic():
            waiting = Q(review_due=None) | Q(review_due__gt=now)
            profiles = Profile.objects.filter(waiting, pk__in=lock_visitors(step))
            profiles.update(review_due=now, version=F("version") + 1)
