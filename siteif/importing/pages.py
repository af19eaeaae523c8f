"""A site's pages to and from a pages file."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import BinaryIO

import orjson

from agents.files.pages import PageText
from agents.keys import page_key
from siteif.catalog.eligibility import why_not_recommended
from siteif.catalog.models import Page, Site
from siteif.catalog.pages import PAGES_A_TRANSACTION, store_pages
from siteif.catalog.sites import site_address
from siteif.index.obstacles import HIDDEN, Obstacles


def export_pages(site: Site, out: BinaryIO) -> None:
    obstacles = Obstacles(site)
    for page in site.pages.defer("reading").order_by("id").iterator(100):
        out.write(
            orjson.dumps(_exported(page, obstacles), option=orjson.OPT_APPEND_NEWLINE | orjson.OPT_UTC_Z)
        )


def import_pages(site: Site, pages: Iterable[PageText]) -> None:
    store_pages(site, _changed(site, pages))


def _exported(page: Page, obstacles: Obstacles) -> PageText:
    return replace(page.as_text(), why_not_recommended=obstacles.to(page) or None)


def _changed(site: Site, pages: Iterable[PageText]) -> Iterator[PageText]:
    """Leaves out lines of the site's own export, so that a crawled page goes on being crawled."""
    given, obstacles = set(), Obstacles(site)
    for page, url, stored in _beside_stored(site, pages):
        key = page_key(url)
        if stored and key not in given and page == _exported(stored, obstacles):
            continue
        given.add(key)
        # What follows from the owner's rules or the date must change with them, so it is not stored.
        bare = Page(url=url, published=page.published, excluded=bool(stored and stored.excluded))
        by_rule = page.why_not_recommended and page.why_not_recommended in (
            HIDDEN,
            why_not_recommended(site, bare),
        )
        yield replace(page, why_not_recommended=None) if by_rule else page


def _beside_stored(site: Site, pages: Iterable[PageText]) -> Iterator[tuple[PageText, str, Page | None]]:
    """Each page with its address, and what is stored there."""
    addressed = ((page, site_address(site, page.url)) for page in pages)
    while batch := list(islice(addressed, PAGES_A_TRANSACTION)):
        found = site.pages.filter(key__in=[page_key(url) for _, url in batch]).defer("reading")
        stored = {page.url: page for page in found}
        yield from ((page, url, stored.get(url)) for page, url in batch)
