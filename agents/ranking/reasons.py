"""Each page's reason: the signal that raised it most, of those with something true to say."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from agents.lexicon.lexicon import TERM_PREFIX, open_lexicon, primary_language
from agents.ranking.blend import Blend
from agents.ranking.case import Case
from agents.ranking.listing import Listing
from agents.ranking.phrases import LANGUAGES, phrase
from agents.ranking.request import Recommendation
from agents.ranking.signals import BLENDED, SINGLE
from agents.ranking.signals.base import Reason, Signal
from agents.ranking.signals.popularity import Popularity

SLIGHT = 0.15  # a signal that gave less than this share of the leading one's lift is not a reason
LONGEST_TITLE = 50

Lifts = dict[type[Signal], float]


def explain(case: Case, listing: Listing, blend: Blend) -> list[Recommendation]:
    catalogue, wording = case.catalogue, _Wording(case)
    lifts = _lifts(case, listing, blend)
    recommendations = []
    for place, row in enumerate(listing.rows):
        if place < listing.pinned:
            reasons: Iterable[Reason] = [Reason("pinned")]
        else:
            reasons = _reasons(case, row, lifts[row]) if case.unread[row] else [Reason("again")]
        text = next(filter(None, map(wording.say, reasons)), None) or phrase("more", wording.language)
        shown = lifts.get(row, {}) if case.request.explain else {}
        signals = {kind.title: lift for kind, lift in shown.items()}
        page = catalogue.urls[row], catalogue.titles[row], catalogue.images[row]
        recommendations.append(Recommendation(row, *page, text, signals))
    return recommendations


def _lifts(case: Case, listing: Listing, blend: Blend) -> dict[int, Lifts]:
    """How far each signal lifted each listed page above the usual candidate."""
    lifts: dict[int, Lifts] = {}
    for judged in listing.rounds:
        place_of = {row: place for place, row in enumerate(judged.rows.tolist())}
        rows = [row for row in listing.rows if row in place_of]
        places = [place_of[row] for row in rows]
        if judged.inputs is None:
            single = SINGLE[case.request.method]
            for row, score in zip(rows, judged.scores[places].tolist(), strict=True):
                lifts[row] = {single: score} if score > 0 else {Popularity: 1.0}
        elif rows:
            by_page = blend.contributions(judged.inputs[:, places], judged.inputs.mean(axis=1)).T.tolist()
            lifts |= {
                row: dict(zip(BLENDED, page, strict=True)) for row, page in zip(rows, by_page, strict=True)
            }
    return lifts


def _reasons(case: Case, row: int, lifts: Lifts) -> Iterator[Reason]:
    least = max(SLIGHT * max(lifts.values()), 1e-9)
    for kind in sorted(lifts, key=lifts.__getitem__, reverse=True):
        if lifts[kind] >= least and (reason := case.signal(kind).reason(row)):
            yield reason


class _Wording:
    """Words the reasons of one list, varying the concepts that they name."""

    def __init__(self, case: Case) -> None:
        language = primary_language(case.request.label_language)
        self.language = language if language in LANGUAGES else "en"
        self.case, self.said = case, set[str]()

    def say(self, reason: Reason) -> str | None:
        if reason.concepts:
            subject = self._subject(reason.concepts)
            return phrase(reason.kind, self.language, subject) if subject else None
        if reason.page < 0:
            return phrase(reason.kind, self.language)
        title = self.case.catalogue.titles[reason.page]
        short = title if len(title) <= LONGEST_TITLE else title[:LONGEST_TITLE].rsplit(" ", 1)[0] + "…"
        return phrase(reason.kind, self.language, short) if title else None

    def _subject(self, columns: tuple[int, ...]) -> str:
        catalogue, muted = self.case.catalogue, self.case.request.history.choices.muted
        names: list[str] = []
        for column in columns:
            concept = catalogue.concept_ids[column]
            name = (
                catalogue.labels[column]
                if concept.startswith(TERM_PREFIX)
                else _plural(concept, self.language)
            )
            if concept not in muted and not any(_overlap(name, other) for other in names):
                names.append(name)
        if not names:
            return ""
        subjects = [phrase("and", self.language, names[0], name) for name in names[1:]] + names[:1]
        subject = next((subject for subject in subjects if subject not in self.said), subjects[0])
        self.said.add(subject)
        return subject


@lru_cache(maxsize=20_000)
def _plural(concept: str, language: str) -> str:
    return open_lexicon().plural_label(concept, language)


def _overlap(name: str, other: str) -> bool:
    """True of "volcanoes" and "volcanic eruptions", which would read badly side by side."""
    stems, other_stems = ({word[:5] for word in text.casefold().split()} for text in (name, other))
    return not stems.isdisjoint(other_stems)
