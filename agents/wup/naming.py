"""Names an interest area after the concept that its pages share."""

from collections import Counter
from collections.abc import Collection
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from agents.catalogue import Catalogue
from agents.lexicon.lexicon import TERM_PREFIX, open_lexicon
from agents.lexicon.similarity import ancestors

CANDIDATES = 32
FLATTENING = 0.5  # being on many of the pages counts for more than leading one of them
TITLE_BONUS, LEADING_BONUS = 0.6, 0.3
A_STEP_UP = 0.75  # what is left of a bonus for each step from "robin" to "bird" and beyond
LOYALTY = 1.3  # how much better a new name must be to replace a previous one
# Information content to fitness as a name: "entity" has 0, "group" 2.5, "animal" 3.5 and "bird" about 6.
INFORMATION, FITNESS = (2.5, 3.5, 6.0), (0.05, 0.7, 1.0)
NAME_FITNESS, NOT_A_NOUN_FITNESS = 0.8, 0.3  # one person or place seldom stands for a whole area


def naming_concepts(
    catalogue: Catalogue, rows: NDArray[np.int32], weights: NDArray[np.float32], previous: Collection[str]
) -> list[str]:
    """Ids of the concepts that could name these pages, best first.

    Only concepts that the pages mention are tried, which keeps out WordNet's own words for its classes.
    """
    positions, lengths = catalogue.concepts.positions(rows)
    columns, places = np.unique(catalogue.concepts.items[positions], return_inverse=True)
    mentions = weights.repeat(lengths)
    presence = np.bincount(places, catalogue.concepts.values[positions] ** FLATTENING * mentions)
    reach = np.sqrt(np.bincount(places, mentions))
    titled = columns.searchsorted(catalogue.title_concepts[rows, 0]).clip(max=len(columns) - 1)
    tried = {*np.argsort(-presence * reach, kind="stable")[:CANDIDATES].tolist(), *titled.tolist()}
    kinds: Counter[str] = Counter()
    for row, weight in zip(rows.tolist(), weights.tolist(), strict=True):
        for concept, bonus in _kinds_of_subject(catalogue, row).items():
            kinds[concept] += bonus * weight
    scores = {}
    for place in sorted(tried):
        concept = catalogue.concept_ids[columns[place]]
        score = (presence[place] + kinds[concept]) * reach[place] * _fitness(concept)
        scores[concept] = score * (LOYALTY if concept in previous else 1)
    return sorted(scores, key=scores.__getitem__, reverse=True)


def _kinds_of_subject(catalogue: Catalogue, row: int) -> dict[str, float]:
    """What the page's title and leading concept name, and what those are kinds of, each with its bonus."""
    subjects = [(catalogue.top_concepts[row, 0], LEADING_BONUS)]
    subjects += [(column, TITLE_BONUS) for column in catalogue.title_concepts[row].tolist()]
    bonuses: dict[str, float] = {}
    for column, bonus in subjects:
        for kind, steps in _kinds(catalogue.concept_ids[column]) if column >= 0 else ():
            bonuses[kind] = max(bonuses.get(kind, 0), bonus * A_STEP_UP**steps)
    return bonuses


@lru_cache(maxsize=8192)
def _kinds(concept_id: str) -> list[tuple[str, int]]:
    lexicon = open_lexicon()
    row = int(lexicon.rows([concept_id])[0])
    return (
        [(concept_id, 0)] if row < 0 else [(lexicon.id_of(up), steps) for up, steps in ancestors(row).items()]
    )


@lru_cache(maxsize=65536)
def _fitness(concept_id: str) -> float:
    if concept_id.startswith(TERM_PREFIX):
        return NAME_FITNESS
    if not concept_id.endswith("-n"):
        return NOT_A_NOUN_FITNESS
    lexicon = open_lexicon()
    rows = lexicon.rows([concept_id])
    if lexicon.is_instance(rows)[0]:
        return NAME_FITNESS
    return float(np.interp(lexicon.information_content(rows)[0], INFORMATION, FITNESS))


def concept_label(concept_id: str, catalogue: Catalogue, language: str) -> str:
    """Also for a concept that the site no longer has, as a muted one may be."""
    column = catalogue.concept_columns.get(concept_id)
    return open_lexicon().label(concept_id, language) if column is None else catalogue.label(column, language)


def area_name(concept_id: str, catalogue: Catalogue, language: str) -> str:
    """As a heading: "Volcanoes"."""
    column = catalogue.concept_columns.get(concept_id)
    name = (
        open_lexicon().plural_label(concept_id, language)
        if column is None
        else catalogue.plural_label(column, language)
    )
    return name[:1].upper() + name[1:] if name.islower() else name
