"""What the signals that compare texts have in common."""

import numpy as np

from agents.catalogue import Catalogue
from agents.ragged import Floats, Ints

NAMED_CONCEPTS = 12  # a reason names only what is among a page's leading concepts
SECOND_SHARE = 0.2  # and adds another only if it gave this share of the first's match
CLOSE_MEANING = 0.5


def concept_table(catalogue: Catalogue, columns: Ints, weights: Floats) -> Floats:
    """Weights summed by concept column. The spare last place is where padding (-1) reads a zero."""
    table = np.zeros(len(catalogue.concept_ids) + 1, np.float32)
    np.add.at(table, columns, weights.astype(np.float32, copy=False))
    table[-1] = 0
    return table


def concept_match(catalogue: Catalogue, rows: Ints, table: Floats) -> Floats:
    return np.vecdot(
        table.take(catalogue.top_concepts.take(rows, axis=0)), catalogue.top_weights.take(rows, axis=0)
    )


def telling_concepts(catalogue: Catalogue, row: int, weights: Floats, least: float) -> tuple[int, ...]:
    """The things that a page's match mostly rests on. `weights` are the visitor's, for its top concepts."""
    columns = catalogue.top_concepts[row, :NAMED_CONCEPTS].tolist()
    shares = (weights * catalogue.top_weights[row])[:NAMED_CONCEPTS].tolist()
    things = sorted(
        (
            (share, column)
            for share, column in zip(shares, columns, strict=True)
            if share > 0
            and catalogue.concept_ids[column].endswith("-n")
            | catalogue.concept_ids[column].startswith("term:")
        ),
        reverse=True,
    )
    if not things or things[0][0] < least:
        return ()
    return tuple(column for share, column in things if share >= SECOND_SHARE * things[0][0])
