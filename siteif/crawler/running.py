"""The two ways in which crawls run: in turns on a worker, and to the end for `siteif crawl`."""

import time
from contextlib import closing

from django.utils import timezone
from tqdm import tqdm

from agents.errors import InputError
from siteif.catalog.models import Site
from siteif.core.locks import exclusive
from siteif.crawler.crawler import Crawler
from siteif.crawler.outage import LONGEST_HOLD

SECONDS_A_TURN = 10  # short enough that one worker reads between its turns, and no second is started
LONGEST_WAIT = 300


def take_turn(site: Site) -> None:
    with exclusive(f"crawl-{site.id}", wait=False) as held:
        if not held:
            return
        site.refresh_from_db()  # other sites' turns came first
        with closing(Crawler(site)) as crawler:
            crawl, now = crawler.crawl, timezone.now()
            if site.crawl_due_at and site.crawl_due_at <= now and not crawler.seconds_to_wait():
                crawler.begin(complete=True)
            elif not crawl.running and crawl.resume_at and crawl.resume_at <= now:
                crawler.begin(complete=False)
            crawler.advance(SECONDS_A_TURN)


def crawl_site(
    site: Site, *, polite: bool = True, progress: bool = False, accept_changes: bool = False
) -> None:
    """Crawls the whole site, and returns when no address waits. `accept_changes` holds none back."""
    bar = tqdm(desc="Crawling", unit=" addresses", disable=not progress)

    def show() -> None:
        if progress:
            bar.total = site.addresses.count()
            bar.update(bar.total - site.addresses.filter(waiting=True).count() - bar.n)

    with bar, exclusive(f"crawl-{site.id}"), closing(Crawler(site)) as crawler:
        _wait(crawler)
        if accept_changes:
            crawler.crawl.outage_since = timezone.now() - LONGEST_HOLD
        crawler.begin(complete=True, polite=polite)
        while crawler.crawl.running:
            _wait(crawler)
            crawler.advance(SECONDS_A_TURN, show)


def _wait(crawler: Crawler) -> None:
    if (seconds := crawler.seconds_to_wait()) > LONGEST_WAIT:
        raise InputError(
            f"The site asks the crawler to wait for {seconds / 60:,.0f} minutes. "
            "A running SiteIF goes on by itself after that."
        )
    time.sleep(seconds)
