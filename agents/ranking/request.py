"""What a ranker is asked, and what it answers."""

from dataclasses import dataclass, field
from typing import Self

from agents.keys import NO_PAGE
from agents.ranking.listing.selection import EVERY_PAGE, Selection
from agents.ranking.methods import BLEND
from agents.ranking.tables.log import ANONYMOUS
from agents.wup.history import History

HALF_LIFE_DAYS = 30  # a new site's


@dataclass(slots=True)  # a page view copies it several times, and a frozen one is slower to make
class Request:
    history: History  # with the current visit merged
    page: int  # the current page's key, or 0
    now: float
    limit: int = 5
    languages: tuple[str, ...] = ()  # the browser's; none means any
    method: str = BLEND
    half_life_days: float = HALF_LIFE_DAYS
    label_language: str = ""  # the language that the current page declares; reasons are given in it
    with_reasons: bool = True
    banned_labels: str = ""  # one a line: what the owner does not want named
    explain: bool = False
    explore: bool = False  # try less certain pages too, which is of use only where clicks are recorded
    referrer: int = NO_PAGE  # the key of the page that led here, which stands in for a missing history
    visitor: int = ANONYMOUS  # as in the log, so that nobody is their own neighbour
    kind: str = ""  # of the placement
    selection: Selection = EVERY_PAGE
    taken: tuple[int, ...] = ()  # the rows that other lists on the page hold
    hurried: bool = False  # the page's shortlist, which is as old as the index, may stand in for the signals
    spare: int = 0  # entries past `limit`, for a caller that will drop some

    @classmethod
    def of_stranger(cls, page: int, now: float) -> Self:
        return cls(History.of_one(page, now), page, now)


@dataclass(frozen=True, slots=True)
class Recommendation:
    row: int
    url: str
    title: str
    image: str
    reason: str
    signals: dict[str, float] = field(default_factory=dict)  # with `explain`: what each added to the score
    description: str = ""
    published: float | None = None
