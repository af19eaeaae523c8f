"""What the signals that compare texts have in common."""

import numpy as np

from agents.catalogue import Catalogue
from agents.lexicon.lexicon import TERM_PREFIX
from agents.ragged import Floats, Ints
from agents.ranking.case import Case
from agents.ranking.signals.base import Reason

NAMED_CONCEPTS = 12  # a reason names only what is among a page's leading concepts
LEAST_MATCH = 0.006  # and only if that concept alone gave this much of the cosine
SECOND_SHARE = 0.2  # and adds another only if it gave this share of the first's match
CLOSE_MEANING = 0.5
MEANING_SHARE = 0.3  # of meaning against shared concepts, where one score must stand for both


class Profile:
    """At most 255 weighted concepts, to be matched with pages. A repeated concept adds up."""

    def __init__(self, catalogue: Catalogue, columns: Ints, weights: Floats) -> None:
        self._catalogue = catalogue
        # One byte for each of the site's concepts is quick to clear. Padding (-1) reads the spare last one.
        self._places = np.zeros(len(catalogue.concept_ids) + 1, np.uint8)
        self._places[columns] = np.arange(1, len(columns) + 1, dtype=np.uint8)
        self._places[-1] = 0
        self._weights = np.bincount(self._places[columns], weights, 1).astype(np.float32)
        self._weights[0] = 0

    def places(self, columns: Ints) -> Ints:
        """Where each concept stands in the profile, from 1, or 0 if it is not there."""
        return self._places.take(columns)

    def weights(self, columns: Ints) -> Floats:
        return self._weights.take(self._places.take(columns))

    def match(self, rows: Ints) -> Floats:
        """The product with each page's leading concepts."""
        columns, weights = self._catalogue.top_concepts, self._catalogue.top_weights
        return np.vecdot(self.weights(columns.take(rows, axis=0)), weights.take(rows, axis=0))

    def telling(self, row: int) -> tuple[int, ...]:
        """The things that the match with a page mostly rests on, the greatest first."""
        ids, columns = self._catalogue.concept_ids, self._catalogue.top_concepts[row, :NAMED_CONCEPTS]
        shares = self.weights(columns) * self._catalogue.top_weights[row, :NAMED_CONCEPTS]
        shared = sorted(zip(shares.tolist(), columns.tolist(), strict=True), reverse=True)
        things = [(share, column) for share, column in shared if share > 0 and _is_thing(ids[column])]
        if not things or things[0][0] < LEAST_MATCH:
            return ()
        return tuple(column for share, column in things if share >= SECOND_SHARE * things[0][0])


def history_reason(case: Case, profile: Profile, pages: Ints, row: int) -> Reason | None:
    """The concepts that a page shares with the visitor's reading, or else the closest page of `pages`."""
    if concepts := profile.telling(row):
        return Reason("interest", concepts)
    closeness = case.content.meanings[pages] @ case.content.meanings[row]
    if closeness.max(initial=0) < CLOSE_MEANING:
        return None
    return Reason("like", page=int(pages[closeness.argmax()]))


def _is_thing(concept_id: str) -> bool:
    return concept_id.endswith("-n") or concept_id.startswith(TERM_PREFIX)
