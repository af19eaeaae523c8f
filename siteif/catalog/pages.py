"""Every change to a site's pages. Each takes a revision number, by which the index follows them."""

from collections.abc import Iterable
from contextlib import suppress
from hashlib import blake2b
from itertools import islice
from typing import Any

import orjson
from django.db import transaction
from django.db.models import F, QuerySet

from agents.errors import InputError
from agents.keys import page_key
from agents.pages_file import PageText
from siteif.catalog.addresses import normalise
from siteif.catalog.models import Page, PageRevision, Site
from siteif.catalog.sites import site_address

PAGES_A_TRANSACTION = 100
COMPARED = ("text_digest", "published", "image", "links", "source", "retired")


def store_pages(site: Site, pages: Iterable[PageText], source: str = Page.Source.GIVEN) -> int:
    """Adds or updates pages, and returns how many were given. Only a changed text is read again."""
    total, remaining = 0, iter(pages)
    while batch := [_fields(site, page, source) for page in islice(remaining, PAGES_A_TRANSACTION)]:
        _store(site, {fields["key"]: fields for fields in batch})
        total += len(batch)
    return total


def change_pages(site: Site, pages: QuerySet[Page], **fields: Any) -> int:
    """Updates pages so that the index sees it. With no fields, it only has them looked at again."""
    with transaction.atomic():
        return pages.filter(site=site).update(revision=next_revision(site), **fields)


def retire_page(site: Site, url: str, reason: str) -> bool:
    """Takes a page out of lists and nets, and drops its text. The row stays, to tell every process."""
    page = site.pages.filter(key=page_key(site_address(site, url)), retired="")
    wiped = {"text": "", "text_digest": "", "headings": [], "links": [], "reading": None, "unread": False}
    return bool(change_pages(site, page, retired=reason, **wiped))


def next_revision(site: Site) -> int:
    """Locks the site's counter until the transaction ends, so revisions commit in order."""
    counter = PageRevision.objects.filter(site=site)
    if not counter.update(number=F("number") + 1):
        PageRevision.objects.get_or_create(site=site)
        counter.update(number=F("number") + 1)
    return current_revision(site)


def current_revision(site: Site) -> int:
    return PageRevision.objects.filter(site=site).values_list("number", flat=True).first() or 0


def _store(site: Site, given: dict[int, dict[str, Any]]) -> None:
    with transaction.atomic():
        revision = next_revision(site)
        stored = {row["key"]: row for row in site.pages.filter(key__in=given).values("key", *COMPARED)}
        Page.objects.bulk_create(
            Page(site=site, revision=revision, **fields) for key, fields in given.items() if key not in stored
        )
        for key, old in stored.items():
            fields = given[key]
            if fields["text_digest"] != old["text_digest"]:
                fields |= {"unread": True, "read_error": ""}
            if any(fields[name] != old[name] for name in COMPARED):
                site.pages.filter(key=key).update(revision=revision, **fields)


def _fields(site: Site, page: PageText, source: str) -> dict[str, Any]:
    url = site_address(site, page.url)
    wording = {
        "title": page.title,
        "text": page.text,
        "language": (page.language or "")[:35],
        "headings": list(page.headings),
    }
    links, image = {}, ""
    for link in page.links:
        with suppress(InputError):  # a link that leaves the site says nothing about its pages
            links[site_address(site, link, url)] = True
    with suppress(InputError):
        image = normalise(page.image, url)
    return wording | {
        "url": url,
        "key": page_key(url),
        "text_digest": blake2b(orjson.dumps(wording), digest_size=16).hexdigest(),
        "published": page.published,
        "image": image,
        "links": list(links),
        "source": source,
        "retired": "",
    }
