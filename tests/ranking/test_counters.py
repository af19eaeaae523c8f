import numpy as np
import pytest

from agents.ranking.ranker import Ranker
from agents.ranking.tables.counters import LATEST, PAGE, READER, SMALLEST_RING
from agents.ranking.tables.log import Log, View
from tests.ranking.sites import NOW, catalog_of, key, log_of


@pytest.mark.parametrize("votes", [3, SMALLEST_RING, SMALLEST_RING + 1, 5 * SMALLEST_RING, LATEST + 9])
def test_the_ring_grows_to_hold_what_a_rebuild_would(votes):
    visits = [(number + 1, number * number % 10, NOW - votes + number) for number in range(votes)]
    built, grown = (Ranker.build(catalog_of(10), log, NOW) for log in (log_of(visits), Log.of()))
    for visitor, page, time in visits:
        grown.observe(View(key(page), 0, time, False, True, visitor))

    def ring(ranker):
        counters = ranker.tables.counters
        held = np.vstack([counters.latest[[PAGE, READER]], counters.latest_times])[
            :, counters.latest[PAGE] >= 0
        ]
        return held.tolist(), counters.reader_votes[1:].tolist()

    assert ring(grown) == ring(built)
    assert len(grown.tables.counters.latest_times) <= max(2 * votes, SMALLEST_RING)
