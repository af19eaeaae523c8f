"""Reads each stored version of a page's text, once."""

from collections.abc import Iterator
from itertools import islice, tee

from django.db import transaction
from tqdm import tqdm

from agents.pages_file import PageText
from agents.reading.bulk import read_many
from agents.reading.reader import READER_VERSION
from siteif.catalog.models import Page, Site
from siteif.catalog.pages import next_revision

PAGES_A_TRANSACTION = 50


def reader_version(site: Site) -> str:
    return f"{READER_VERSION} {site.sense_method}"


def mark_outdated_readings(site: Site) -> int:
    """After a new lexicon or sense method. The old readings serve until the new ones are there."""
    outdated = site.pages.filter(unread=False, retired="").exclude(reader_version=reader_version(site))
    return outdated.update(unread=True)


def read_pending_pages(site: Site, *, progress: bool = False, most: int | None = None) -> int:
    """Reads the pages that wait, or the first `most` of them, and returns how many."""
    ids = list(site.pages.filter(unread=True).order_by("id").values_list("id", flat=True)[:most])
    to_read, to_save = tee(_pages(ids))
    texts = (
        PageText(page.url, page.title, page.text, page.language or None, headings=tuple(page.headings))
        for page in to_read
    )
    readings = zip(to_save, read_many(texts, method=site.sense_method), strict=True)
    with tqdm(total=len(ids), desc="Reading pages", unit=" pages", disable=not (progress and ids)) as bar:
        while batch := [(page, reading.to_json()) for page, reading in islice(readings, PAGES_A_TRANSACTION)]:
            with transaction.atomic():
                done = {"revision": next_revision(site), "reader_version": reader_version(site)}
                for page, reading in batch:
                    # A text that changed meanwhile stays unread.
                    same_text = Page.objects.filter(id=page.id, text_digest=page.text_digest)
                    same_text.update(reading=reading, unread=False, read_error="", **done)
            bar.update(len(batch))
    return len(ids)


def _pages(ids: list[int]) -> Iterator[Page]:
    for start in range(0, len(ids), PAGES_A_TRANSACTION):
        chosen = Page.objects.filter(id__in=ids[start : start + PAGES_A_TRANSACTION], unread=True)
        yield from chosen.defer("reading", "links").order_by("id")
