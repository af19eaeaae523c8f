"""What ranking derives from the pages alone: who links to whom, and which pages hold a concept."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from agents.catalogue import Catalogue
from agents.lexicon.lexicon import primary_language
from agents.ragged import Floats, Ints, Ragged
from agents.ranking.low_rank import leading_directions, normalised

POSTINGS = 64  # pages kept for each concept
SKETCH = 32
DISTRICT_RANK = 64
FEW_PAGES = 10  # a handful of pages is no guide to what is usual on a site


@dataclass(frozen=True, eq=False)
class Content:
    postings: Ragged  # concept -> pages, strongest first
    meanings: NDArray[np.float32]  # unit vectors, less what all the site's pages have in common
    sketches: NDArray[np.float32]  # (SKETCH, pages): their main directions, to search all pages quickly
    links: Ragged  # page -> pages, in page order
    backlinks: Ragged
    districts: NDArray[np.float32]  # unit vectors that are near for pages in one part of the link graph
    link_counts: Floats
    backlink_counts: Floats
    standing: Floats  # PageRank, 0.15 for a page that nothing links to
    language_of: Ints  # page -> place in `language_names`
    language_names: list[str]
    newest: Ints  # pages that have a date, latest first
    pinned: Ints

    @classmethod
    def build(cls, catalogue: Catalogue) -> Self:
        meanings = _centred(catalogue.vectors)
        links = _resolved_links(catalogue)
        backlinks = links.transposed(len(catalogue))
        names = sorted({primary_language(language) for language in set(catalogue.languages)})
        places = {language: names.index(primary_language(language)) for language in set(catalogue.languages)}
        dated = np.flatnonzero(~np.isnan(catalogue.published))
        return cls(
            postings=_postings(catalogue),
            meanings=meanings,
            sketches=np.linalg.eigh(meanings.T @ meanings).eigenvectors[:, -SKETCH:].T @ meanings.T,
            links=links,
            backlinks=backlinks,
            districts=_districts(links),
            link_counts=links.lengths().astype(np.float32),
            backlink_counts=backlinks.lengths().astype(np.float32),
            standing=_page_rank(links),
            language_of=np.array([places[language] for language in catalogue.languages], np.intp),
            language_names=names,
            newest=dated[np.argsort(-catalogue.published[dated], kind="stable")],
            pinned=np.flatnonzero(catalogue.pinned),
        )


def _postings(catalogue: Catalogue) -> Ragged:
    held = (catalogue.top_concepts >= 0) & catalogue.recommendable[:, None]
    leading = Ragged.from_lengths(held.sum(axis=1), catalogue.top_concepts[held], catalogue.top_weights[held])
    return leading.transposed(len(catalogue.concept_ids)).strongest(POSTINGS)


def _centred(vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    known = vectors.any(axis=1)
    centred = vectors - vectors.sum(axis=0) / np.float32(known.sum() + FEW_PAGES)
    centred *= (known / np.maximum(np.linalg.norm(centred, axis=1), 1e-6))[:, None]
    return centred


def _districts(links: Ragged) -> NDArray[np.float32]:
    if not len(links.items):
        return np.zeros((len(links), 1), np.float32)
    one_way = links.matrix(len(links)).copy()
    graph = normalised(one_way + one_way.T)
    places = graph @ leading_directions(graph, DISTRICT_RANK)[0]
    return places / np.maximum(np.linalg.norm(places, axis=1, keepdims=True), 1e-6)


def _page_rank(links: Ragged) -> Floats:
    inward, shares = links.matrix(len(links)).T, 0.85 / np.maximum(links.lengths(), 1)
    ranks = np.ones(len(links))
    for _ in range(10):
        ranks = 0.15 + inward @ (ranks * shares)
    return ranks.astype(np.float32)


def _resolved_links(catalogue: Catalogue) -> Ragged:
    sources, targets = catalogue.links.owners(), catalogue.rows_of(catalogue.links.items)
    inner = np.flatnonzero((targets >= 0) & (targets != sources))
    # Two addresses of one page make one link.
    _, first = np.unique(sources[inner].astype(np.int64) * len(catalogue) + targets[inner], return_index=True)
    kept = inner[np.sort(first)]
    return Ragged.grouped(sources[kept], targets[kept], np.ones(len(kept)), len(catalogue))
