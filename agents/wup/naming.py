"""Names an interest area after the concept that its pages share."""

from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from agents.catalogue import Catalogue
from agents.lexicon.lexicon import TERM_PREFIX, open_lexicon

CANDIDATES = 24
LOYALTY = 1.35  # how much better a new name must be to replace a previous one


def naming_concepts(
    catalogue: Catalogue, rows: NDArray[np.int32], weights: NDArray[np.float32], previous: Collection[str]
) -> list[str]:
    """Ids of the concepts that could name these pages, best first."""
    positions, lengths = catalogue.concepts.positions(rows)
    columns, places = np.unique(catalogue.concepts.items[positions], return_inverse=True)
    scores = np.bincount(places, np.sqrt(catalogue.concepts.values[positions]) * weights.repeat(lengths))
    best = np.argsort(-scores, kind="stable")[:CANDIDATES]
    ids = [catalogue.concept_ids[column] for column in columns[best].tolist()]
    scores = scores[best] * [LOYALTY if concept in previous else 1 for concept in ids]
    return [ids[place] for place in np.argsort(-scores, kind="stable").tolist()]


def concept_label(concept_id: str, catalogue: Catalogue, language: str) -> str:
    """Also for a concept that the site no longer has, as a muted one may be."""
    column = catalogue.concept_columns.get(concept_id)
    return open_lexicon().label(concept_id, language) if column is None else catalogue.label(column, language)


def area_name(concept_id: str, catalogue: Catalogue, language: str) -> str:
    """As a heading: "Volcanoes"."""
    if concept_id.startswith(TERM_PREFIX):
        name = concept_label(concept_id, catalogue, language)
    else:
        name = open_lexicon().plural_label(concept_id, language)
    return name[:1].upper() + name[1:] if name.islower() else name
