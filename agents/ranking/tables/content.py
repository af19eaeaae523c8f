"""What ranking derives from the pages alone: which are alike, who links to whom, and which hold a concept."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from agents.arrays.mapped import extended, with_rows
from agents.arrays.ragged import Floats, Ints, Ragged
from agents.arrays.vectors import unit
from agents.corpus.catalog import Catalog
from agents.corpus.editions import Editions
from agents.corpus.neighbours import Neighbours, find_neighbours

POSTINGS = 64  # pages kept for each concept
SKETCH = 32
FEW_PAGES = 10  # a handful of pages is no guide to what is usual on a site
FOLLOWED = 0.85  # PageRank's chance that a link is followed


@dataclass(frozen=True, eq=False)
class Content:
    nearest: Ragged  # read through `neighbours`
    postings: Ragged  # concept -> pages, strongest first
    usual: NDArray[np.float32]  # what all the site's pages have in common
    meanings: NDArray[np.float32]  # unit vectors, less that
    axes: NDArray[np.float32]  # (dimensions, SKETCH): their main directions
    sketches: NDArray[np.float32]  # meanings along those, to search all pages quickly
    links: Ragged  # page -> pages, in page order
    backlinks: Ragged
    link_counts: Floats
    backlink_counts: Floats
    pagerank: Floats  # PageRank
    editions: Editions
    newest: Ints  # pages that have a date, latest first
    pinned: Ints

    @cached_property
    def neighbours(self) -> Neighbours:
        return Neighbours(self.nearest, self.meanings, self.editions.edition_of)

    @classmethod
    def build(cls, catalog: Catalog) -> Self:
        return cls._fitted(catalog, Ragged.empty())._with_neighbours(catalog, np.arange(len(catalog)))

    @classmethod
    def _fitted(cls, catalog: Catalog, nearest: Ragged) -> Self:
        rows, vectors = np.arange(len(catalog)), catalog.vectors.astype(np.float32)
        usual = vectors.sum(axis=0) / np.float32(vectors.any(axis=1).sum() + FEW_PAGES)
        meanings = _centred(vectors, usual)
        axes = np.linalg.eigh(meanings.T @ meanings).eigenvectors[:, -SKETCH:].copy()
        links = _resolved_links(catalog, rows)
        return cls(
            nearest=nearest,
            postings=catalog.leading_concepts(rows).transposed(len(catalog.concept_ids)).strongest(POSTINGS),
            usual=usual,
            meanings=meanings,
            axes=axes,
            sketches=meanings @ axes,
            pagerank=_page_rank(links),
            **_linking(links.halved(), links.transposed(len(rows)).halved()),
            editions=Editions.build(catalog),
            **_listings(catalog),
        )

    def changed(self, before: Catalog, after: Catalog, rows: Ints) -> Self:
        """For `after`, which differs in `rows`. What takes the whole site to work out waits for a build.

        So does filling up a concept's postings when one of its strongest pages has left.
        """
        same_fit = after.themes is before.themes
        content = self._patched(before, after, rows) if same_fit else self._fitted(after, self.nearest)
        return content._with_neighbours(after, rows)

    def _with_neighbours(self, catalog: Catalog, rows: Ints) -> Self:
        return replace(self, nearest=find_neighbours(catalog, self.editions, rows, self.nearest))

    def _patched(self, before: Catalog, after: Catalog, rows: Ints) -> Self:
        old_rows = rows[rows < len(before)]
        concepts, pages = _inverse_rows(
            self.postings, rows, before.leading_concepts(old_rows), after.leading_concepts(rows)
        )
        meanings = _centred(after.vectors[rows].astype(np.float32), self.usual)
        return replace(
            self._relinked(after, np.union1d(rows, _redirected(before, after, rows))),
            postings=self.postings.with_rows(concepts, pages.strongest(POSTINGS)),
            meanings=with_rows(self.meanings, rows, meanings),
            sketches=with_rows(self.sketches, rows, meanings @ self.axes),
            editions=self.editions.changed(after, rows),
            **_listings(after),
        )

    def _relinked(self, catalog: Catalog, rows: Ints) -> Self:
        """With the links of `rows` resolved again. A new page has its rank from the older ones."""
        known, own = len(self.links), _resolved_links(catalog, rows)
        added = np.arange(known, len(catalog))
        links = self.links.with_rows(rows, own)
        backlinks = self.backlinks.with_rows(added, self.backlinks.take(added))
        backlinks = backlinks.with_rows(*_inverse_rows(backlinks, rows, self.links.take(rows), own))
        inward = backlinks.take(added).matrix(len(catalog))[:, :known]
        shares = self.pagerank / np.maximum(links.lengths()[:known], 1)
        return replace(
            self,
            pagerank=extended(self.pagerank, 1 - FOLLOWED + FOLLOWED * (inward @ shares)),
            **_linking(links, backlinks),
        )


def _listings(catalog: Catalog) -> dict[str, Any]:
    dated = np.flatnonzero(~np.isnan(catalog.published))
    return {
        "newest": dated[np.argsort(-catalog.published[dated], kind="stable")],
        "pinned": np.flatnonzero(catalog.pinned),
    }


def _linking(links: Ragged, backlinks: Ragged) -> dict[str, Any]:
    counts = [way.lengths().astype(np.float32) for way in (links, backlinks)]
    return {"links": links, "backlinks": backlinks, "link_counts": counts[0], "backlink_counts": counts[1]}


def _inverse_rows(inverse: Ragged, rows: Ints, before: Ragged, after: Ragged) -> tuple[Ints, Ragged]:
    """The rows of a table's transpose that change when `rows` go from `before` to `after`, and how."""
    changed = np.union1d(before.items, after.items)
    old = inverse.take(changed)
    kept = ~np.isin(old.items, rows)
    owners = np.append(old.owners()[kept], changed.searchsorted(after.items))
    items, values = (
        np.append(old.items[kept], rows[after.owners()]),
        np.append(old.values[kept], after.values),
    )
    return changed, Ragged.grouped(owners, items, values, len(changed))


def _redirected(before: Catalog, after: Catalog, rows: Ints) -> Ints:
    """The pages with a link that leads elsewhere since `rows` changed, as when one has just been read."""
    aliases = [each.alias_keys[np.isin(each.alias_rows, rows)] for each in (before, after)]
    keys = np.concatenate([after.keys[rows], *aliases])
    moved = keys[before.rows_of(keys) != after.rows_of(keys)]
    return before.links.rows_holding(moved) if len(moved) else moved


def _centred(vectors: NDArray[np.float32], usual: NDArray[np.float32]) -> NDArray[np.float32]:
    return unit(vectors - usual) * vectors.any(axis=1, keepdims=True)


def _page_rank(links: Ragged) -> Floats:
    inward, shares = links.matrix(len(links)).T, FOLLOWED / np.maximum(links.lengths(), 1)
    ranks = np.ones(len(links))
    for _ in range(10):
        ranks = 1 - FOLLOWED + inward @ (ranks * shares)
    return ranks.astype(np.float32)


def _resolved_links(catalog: Catalog, rows: Ints) -> Ragged:
    keys = catalog.links.take(rows)
    sources, targets = keys.owners(), catalog.rows_of(keys.items)
    inner = np.flatnonzero((targets >= 0) & (targets != rows[sources]))
    # Two addresses of one page make one link.
    _, first = np.unique(sources[inner].astype(np.int64) * len(catalog) + targets[inner], return_index=True)
    kept = inner[np.sort(first)]
    return Ragged.grouped(sources[kept], targets[kept], np.ones(len(kept)), len(rows))
