"""A site's pages in memory: one row a page, one column a concept."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array

from agents.arrays import Arrays, flatten, restore
from agents.entries import Batch, Entry
from agents.keys import page_key
from agents.lexicon.lexicon import TERM_PREFIX, open_lexicon, primary_language
from agents.ragged import Ints, Ragged
from agents.reading.weighting import page_vectors, rarity

__all__ = ["TOP_CONCEPTS", "Catalogue", "Entry"]

TOP_CONCEPTS = 24


@dataclass(frozen=True, eq=False, repr=False)
class Catalogue:
    urls: list[str]
    titles: list[str]
    images: list[str]
    languages: list[str]
    concept_ids: list[str]
    labels: list[str]
    words: dict[str, str]  # "synset language" -> the site's commonest word for it
    keys: NDArray[np.int64]
    published: NDArray[np.float64]  # NaN where unknown
    recommendable: NDArray[np.bool_]
    pinned: NDArray[np.bool_]
    gone: NDArray[np.bool_]
    concepts: Ragged  # site-weighted, of unit length, in the order of first mention
    top_concepts: NDArray[np.int32]  # (pages, TOP_CONCEPTS), padded with -1
    top_weights: NDArray[np.float32]
    title_concepts: NDArray[np.int32]  # (pages, TITLE_CONCEPTS), padded with -1
    vectors: NDArray[np.float32]
    links: Ragged  # page keys, in page order
    alias_keys: NDArray[np.int64]
    alias_rows: NDArray[np.int64]

    @classmethod
    def build(cls, entries: Iterable[Entry]) -> Self:
        return cls._merged(None, entries)

    def with_entries(self, entries: Iterable[Entry]) -> Self:
        """A copy with new, changed or gone pages. Rows and columns keep their numbers."""
        return self._merged(self, entries)

    def __len__(self) -> int:
        return len(self.urls)

    @cached_property
    def concept_columns(self) -> dict[str, int]:
        return {concept_id: column for column, concept_id in enumerate(self.concept_ids)}

    @cached_property
    def weights(self) -> csr_array:
        """`concepts` as a (pages, concepts) matrix."""
        # A copy, because SciPy sorts a matrix's columns in place.
        return self.concepts.matrix(len(self.concept_ids)).sorted_indices()

    @cached_property
    def _directory(self) -> tuple[NDArray[np.int64], NDArray[np.int32]]:
        """Sorted keys and their rows. A live page owns its key; an alias may take over a gone page's."""
        live, gone = np.flatnonzero(~self.gone), np.flatnonzero(self.gone)
        keys = np.concatenate([self.keys[live], self.alias_keys, self.keys[gone], [np.iinfo(np.int64).max]])
        rows = np.concatenate([live, self.alias_rows, gone, [-1]])
        distinct, first = np.unique(keys, return_index=True)
        return distinct, rows[first].astype(np.int32)

    def rows_of(self, keys: ArrayLike) -> NDArray[np.int32]:
        """The row of each page key, or -1."""
        known, rows = self._directory
        wanted = np.asarray(keys, np.int64)
        places = known.searchsorted(wanted)
        return np.where(known[places] == wanted, rows[places], -1)

    def row_of_key(self, key: int) -> int:
        known, rows = self._directory
        place = known.searchsorted(key)
        return int(rows[place]) if known[place] == key else -1

    def row_of(self, url: str) -> int:
        return self.row_of_key(page_key(url))

    def label(self, column: int, language: str = "en") -> str:
        """A concept's name: the site's own word for it in `language`, or else the lexicon's."""
        concept_id = self.concept_ids[column]
        if concept_id.startswith(TERM_PREFIX):
            return self.labels[column]
        own = self.words.get(f"{concept_id} {primary_language(language)}")
        return own or open_lexicon().label(concept_id, language) or self.labels[column]

    def plural_label(self, column: int, language: str = "en") -> str:
        """The name as it stands in "about volcanoes and lava"."""
        concept_id = self.concept_ids[column]
        if concept_id.startswith(TERM_PREFIX):
            return self.labels[column]
        return _plural(concept_id, language, self.words.get(f"{concept_id} {primary_language(language)}"))

    def to_arrays(self) -> Arrays:
        return flatten(self)

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> Self:
        return restore(cls, arrays)

    @classmethod
    def _merged(cls, old: "Catalogue | None", entries: Iterable[Entry]) -> Self:
        columns, labels = (dict(old.concept_columns), list(old.labels)) if old else ({}, [])
        batch = Batch(entries, columns, labels)
        concept_ids, raw = list(columns), batch.concepts()

        # A URL keeps the row of its first appearance and takes the content of its last.
        sources = {url: source for source, url in enumerate((old.urls if old else []) + batch.texts["urls"])}
        order = np.fromiter(sources.values(), np.int64, len(sources))
        all_raw = old.concepts.joined(raw) if old else raw
        page_counts = np.bincount(all_raw.take(order).items, minlength=len(concept_ids))

        concepts = _site_weighted(raw, rarity(page_counts, len(order)))
        top_concepts, top_weights = concepts.strongest(TOP_CONCEPTS).padded(TOP_CONCEPTS)
        added: dict[str, Any] = batch.texts | batch.facts()
        added |= {"concepts": concepts, "top_concepts": top_concepts, "top_weights": top_weights}
        added |= {"vectors": _vectors(concepts, concept_ids), "links": batch.links()}
        parts = {name: _rows(getattr(old, name) if old else None, new, order) for name, new in added.items()}
        parts.update(_aliases(old, batch, order))
        words = batch.words() | (old.words if old else {})
        return cls(concept_ids=concept_ids, labels=labels, words=words, **parts)


@lru_cache(maxsize=20_000)
def _plural(concept_id: str, language: str, word: str | None) -> str:
    lexicon = open_lexicon()
    return (
        lexicon.plural_of(word, concept_id, language) if word else lexicon.plural_label(concept_id, language)
    )


def _site_weighted(raw: Ragged, rarities: NDArray[np.float32]) -> Ragged:
    owners, weights = raw.owners(), raw.values * rarities[raw.items]
    norms = np.sqrt(np.bincount(owners, weights**2, len(raw))).astype(np.float32)
    return Ragged(raw.starts, raw.items, weights / np.maximum(norms, 1e-9)[owners])


def _vectors(concepts: Ragged, concept_ids: list[str]) -> NDArray[np.float32]:
    used, columns = np.unique(concepts.items, return_inverse=True)
    weights = Ragged(concepts.starts, columns, concepts.values.copy()).matrix(len(used))
    return page_vectors(weights, [concept_ids[column] for column in used.tolist()])


def _rows(old: Any, new: Any, order: Ints) -> Any:
    """Rows `order` of `old` followed by `new`, for each kind of column."""
    if isinstance(new, Ragged):
        return (new if old is None else old.joined(new)).take(order)
    if isinstance(new, list):
        joined = (old or []) + new
        return [joined[source] for source in order.tolist()]
    return (new if old is None else np.concatenate([old, new]))[order]


def _aliases(old: Catalogue | None, batch: Batch, order: Ints) -> Arrays:
    first_new = len(old) if old else 0
    pairs = [
        (page_key(alias), row)
        for row in np.flatnonzero(order >= first_new).tolist()
        for alias in batch.aliases[order[row] - first_new]
    ]
    keys, rows = np.array(pairs, np.int64).reshape(-1, 2).T.copy()
    if old:
        kept = order[old.alias_rows] < first_new
        keys, rows = np.append(keys, old.alias_keys[kept]), np.append(rows, old.alias_rows[kept])
    return {"alias_keys": keys, "alias_rows": rows}
