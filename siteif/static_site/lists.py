"""Each page's lists, from the serving ranker: what a stranger would get on a site without visits."""

from collections.abc import Collection, Iterable, Mapping
from io import BytesIO

import msgspec
import numpy as np

from agents.corpus.catalog import Catalog
from agents.errors import InputError
from agents.keys import page_key
from agents.ranking.listing.selection import EVERY_PAGE, Selection
from agents.ranking.methods import KINDS
from agents.ranking.placements import Placement
from agents.ranking.ranker import Ranker, Recommendation, Request
from agents.ranking.tables.log import Log
from agents.wup.history import History
from siteif.static_site.cache import Cache
from siteif.static_site.entries import Entries

LONGEST_LIST = 20  # as in the script
NEAR_PAGES = 60  # whose lists a changed page may enter
RANKER = "ranker"


class PageLists(msgspec.Struct):
    placements: list[Placement]
    placed: list[list[Recommendation]]
    usual: list[Recommendation]  # for the JSON file

    def may_change(self, changed: Collection[str]) -> bool:
        """A changed page can also enter, from afar, a list that is filtered, short or in order of date."""
        return any(entry.url in changed for each in (*self.placed, self.usual) for entry in each) or any(
            placement.kind == "newest" or placement.selection != EVERY_PAGE or len(entries) < placement.limit
            for placement, entries in zip(self.placements, self.placed, strict=True)
        )


def placement_of(attributes: Mapping[str, str], limit: int) -> Placement:
    """Without visits nothing trends and nobody is known, so those kinds get the usual list."""
    if (kind := attributes.get("kind", "")) and kind not in KINDS:
        raise InputError(f'kind="{kind[:40]}" must be one of: {", ".join(KINDS)}.')
    for name in ("limit", "max-age"):
        value = attributes.get(name, "1")
        if not (value.isascii() and value.isdecimal() and len(value) < 7) or (name, int(value)) == (
            "limit",
            0,
        ):
            raise InputError(f'{name}="{value[:40]}" must be a whole number, such as 5.')
    section, tag, path = (attributes.get(name, "") for name in ("section", "tag", "path"))
    return Placement(
        min(int(attributes.get("limit", limit)), LONGEST_LIST),
        kind if kind in ("related", "newest") else "",
        Selection(section, tag, path, int(attributes.get("max-age", 0))),
    )


def built_ranker(entries: Entries, cache: Cache, now: float) -> Ranker:
    """It is stored, and then read as a later build will read it."""
    catalog = Catalog.build(entries.entry(url, cache) for url in entries.stamps)
    np.savez(packed := BytesIO(), allow_pickle=False, **Ranker.build(catalog, Log.of(), now).to_arrays())
    cache.put(RANKER, packed.getvalue())
    return patched_ranker(entries, cache, [])


def patched_ranker(entries: Entries, cache: Cache, changed: Iterable[str]) -> Ranker:
    """The stored ranker, with the pages that changed since it was built."""
    ranker = Ranker.from_arrays(dict(np.load(BytesIO(cache.get(RANKER)))))
    changes = [entries.entry(url, cache) for url in sorted(changed)]
    return ranker.with_entries(changes) if changes else ranker


def pages_near(ranker: Ranker, urls: Iterable[str]) -> set[str]:
    """Those most like one of `urls`, and those that link to one."""
    content, near = ranker.tables.content, set[int]()
    for row in (row for row in map(ranker.catalog.row_of, urls) if row >= 0):
        likeness = content.neighbours.likeness(row, np.arange(len(ranker.catalog)))
        near.update(np.argsort(-likeness)[:NEAR_PAGES].tolist(), content.backlinks.row(row)[0].tolist())
    return {ranker.catalog.urls[row] for row in near}


def lists_for(
    ranker: Ranker, url: str, language: str, now: float, placements: list[Placement], usual: Placement | None
) -> PageLists:
    page = page_key(url)
    request = Request(History.of_one(page, now), page, now, label_language=language, with_reasons=bool(usual))
    placed: list[list[Recommendation]] = []
    for placement in placements:
        placed.append(ranker.recommend(placement.narrow(request, placed)))
    if usual and usual not in placements[:1]:
        return PageLists(placements, placed, ranker.recommend(usual.narrow(request, [])))
    return PageLists(placements, placed, placed[0] if usual else [])
