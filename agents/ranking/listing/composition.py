"""What a list should hold as a whole, which the scores of single pages cannot say."""

import numpy as np

from agents.arrays.ragged import Floats, Ints
from agents.ranking import tuning
from agents.ranking.context import Context
from agents.ranking.listing.duplicates import varied
from agents.ranking.listing.interests import Interests
from agents.ranking.signals.base import Mask, best


def compose(context: Context, ranked: Ints, places: int) -> Ints:
    """`ranked` in the order in which its pages are offered for the list's last `places`."""
    if context.current < 0 and not len(context.net):
        # Someone who has just arrived on no article is shown the breadth of the site.
        return varied(context.tables, ranked)
    interests = context.signal(Interests)
    if not (interests.others or interests.sought):
        return ranked
    kept = np.zeros(len(ranked), bool)
    spare = (places - 1) // 2  # the open page keeps more than half of the list
    for interest in interests.others[:spare]:
        affinity = interest.affinity(ranked)
        is_main = interest.share >= tuning.MAIN_SHARE and not interests.sought
        count = 2 if is_main and spare > len(interests.others) else 1
        # Pages that the scores would list anyway need only be on the subject.
        listed = np.flatnonzero(affinity[:places] >= tuning.FITS_WELL * affinity.max(initial=0))[:count]
        kept[listed] = True
        kept[_fitting(affinity, kept, count - len(listed))] = True
    if interests.sought:
        count = min(places - kept.sum(), tuning.SOUGHT_PLACES)
        kept[_fitting(interests.sought.affinity(ranked), kept, count)] = True
    # The best of the rest fill the other places, and the list keeps the order of `ranked`.
    kept[np.flatnonzero(~kept)[: max(places - kept.sum(), 0)]] = True
    return ranked[np.argsort(~kept, kind="stable")]


def _fitting(affinity: Floats, kept: Mask, count: int) -> Ints:
    return best(affinity, ~kept & (affinity >= tuning.LEAST_AFFINITY), count)[:count]
