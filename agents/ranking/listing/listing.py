"""From scores to a list, in six steps: allowed pages, scores, order, compose, fill, trim."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from agents.arrays.ragged import Ints
from agents.ranking.blend.blend import Blend
from agents.ranking.context import Context
from agents.ranking.feedback.click_model import UNFITTED, ClickModel
from agents.ranking.listing.composition import compose
from agents.ranking.listing.duplicates import distinct
from agents.ranking.listing.editorial import UNSTEERED, Steering
from agents.ranking.listing.rounds import Round, blended_round, single_round
from agents.ranking.listing.shortlists import NO_SHORTLISTS, Shortlists
from agents.ranking.listing.trimming import trimmed
from agents.ranking.methods import BLEND
from agents.ranking.signals.base import Mask
from agents.wup.muting import unwanted

ROUNDS = 4  # of candidates, on a site so repetitive that one round leaves the list short


@dataclass
class Listing:
    rows: list[int] = field(default_factory=list)
    pinned: int = 0  # how many of the first rows the owner picked or pinned
    rounds: list[Round] = field(default_factory=list)


def build_listing(
    context: Context,
    method: str,
    blend: Blend,
    clicks: ClickModel = UNFITTED,
    steering: Steering = UNSTEERED,
    shortlists: Shortlists = NO_SHORTLISTS,
) -> Listing:
    limit, listing = context.request.limit + context.request.spare, _chosen_by_owner(context, steering)
    if len(listing.rows) >= limit:
        return listing
    for allowed in _allowed_pages(context, listing, steering):
        if method != BLEND:
            scored = single_round(context, method, allowed)
            estimates = scored.estimates(context, clicks)
        elif len((estimates := shortlists.estimates(context.current, allowed)).rows):
            scored = Round(estimates.rows, estimates.means)
        else:
            scored = blended_round(context, blend, clicks, allowed)
            estimates = scored.estimates(context, clicks)
        listing.rounds.append(scored)
        offered = _wanted(context, estimates.ordered(explore=context.request.explore))
        if method == BLEND:
            offered = compose(context, offered, limit - len(listing.rows))
        _fill(context, listing, steering.boosted(offered), limit)
        if len(listing.rows) >= limit:
            break
    # A learned blend knows better than the likeness what this site's readers go on to.
    if method == "related" or (method == BLEND and blend is Blend.default()):
        listing.rows = trimmed(context, listing.rows, listing.pinned, clicks, steering)
    return listing


def _chosen_by_owner(context: Context, steering: Steering) -> Listing:
    """Picks may take the whole list, even if they resemble each other. Pins stop at half of it."""
    limit, listing = context.request.limit, Listing()
    if steering.picks or steering.pins:
        picks, pins = (_wanted(context, np.array(rows, np.intp)) for rows in (steering.picks, steering.pins))
        listing.rows = list(dict.fromkeys(picks.tolist()))[: limit + context.request.spare]
        _fill(context, listing, pins, (limit + 1) // 2)
        listing.pinned = len(listing.rows)
    return listing


def _allowed_pages(context: Context, listing: Listing, steering: Steering) -> Iterator[Mask]:
    """What each round may draw from. Pages already read come only when the others have run out."""
    for unread in (True, False):
        allowed = context.unread.copy() if unread else context.eligible & ~context.unread
        allowed[listing.rows] = False
        if steering.allowed is not None:
            allowed &= steering.allowed
        for attempt in range(ROUNDS):
            if attempt == 1:
                # The visitor's choices emptied the first round, so apply them to the whole site.
                left = allowed.nonzero()[0]
                allowed[left[unwanted(context.request.history, context.catalog, left)]] = False
            if not allowed.any():
                break
            yield allowed
            allowed[listing.rounds[-1].rows] = False


def _wanted(context: Context, rows: Ints) -> Ints:
    choices = context.request.history.choices
    if not (choices.muted or choices.not_interested):
        return rows
    return rows[~unwanted(context.request.history, context.catalog, rows)]


def _fill(context: Context, listing: Listing, offered: Ints, length: int) -> None:
    """Takes pages in order, up to `length`, but none that repeats the open page or one already taken."""
    shown = [*context.request.taken, *listing.rows]
    if context.page >= 0 and not context.catalog.gone[context.page]:
        shown.append(context.page)
    listing.rows += distinct(context.tables, shown, offered.tolist(), length - len(listing.rows))
