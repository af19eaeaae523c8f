"""Why a page is listed: the most telling thing that is certainly true of it, or nothing.

In order: a subject that is central both to it and to a page that was read; that page's title; something
counted or dated; its own description. A phrase is in one language throughout.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import islice, product
from weakref import WeakKeyDictionary

import numpy as np

from agents.arrays.ragged import Floats
from agents.corpus.catalog import Catalog
from agents.corpus.naming import Barred, Subject, best_spelled, subjects_of
from agents.corpus.subjects import plain
from agents.lexicon.lexicon import primary_language
from agents.ranking.context import Context
from agents.ranking.tables.counters import HALF_LIVES, PAGE, PREVIOUS
from agents.reading.concepts import Prominence
from agents.reading.stems import STEM_LETTERS
from agents.wording.languages import RIGHT_TO_LEFT, translations, wording_language

CROWD = 3  # a reason speaks of other readers only when there are enough of them to hide any one
WEEK_SECONDS = 7 * 86_400
WEEK = HALF_LIVES.tolist().index(WEEK_SECONDS)
NEW_SECONDS = 2 * WEEK_SECONDS
# How alike two pages must be for a reason to name what they share, or one of them.
ALIKE_FOR_A_SUBJECT, ALIKE_FOR_A_TITLE = 0.1, 0.25
NEARLY_AS_ALIKE = 0.8  # as the open page, or else that is the true reason, and not one read before it
# Pages share by chance an everyday word, even in their titles, or a phrase that neither has there.
ALIKE_FOR_A_WORD, ALIKE_FOR_A_TITLE_WORD, ALIKE_FOR_AN_UNTITLED_SUBJECT = 0.22, 0.18, 0.27
# The weight that a subject needs on a page that does not have it in its title or tags.
LEAST_WEIGHT, LEAST_WEIGHT_OF_A_WORD = 0.5, 0.6
CLOSE_MEANING = 0.45  # needed too where they use a word in two senses: a volcano's, but not Mercury's
LATEST_PAGES, PAGES_TRIED = 24, 3  # of the history, and of those for each listed page
LONGEST_TITLE, LONGEST_DESCRIPTION = 60, 140
LONGEST_ENDING = 2  # letters by which two spellings of one subject may differ
# An owner who pins one of these methods has said what matters about a page.
BY_COUNTS = {"next-click", "links", "trending", "newest", "most-read"}
PAGES_REMEMBERED = 5000

_central: WeakKeyDictionary[Catalog, dict[int, list[Subject]]] = WeakKeyDictionary()


def reasons_for(context: Context, rows: list[int], pinned: int) -> list[str]:
    """One for each of `rows`, of which the owner pinned the first `pinned`."""
    if not (rows and context.request.with_reasons):
        return [""] * len(rows)
    reasons = _Reasons(context, rows)
    return [reasons.choose(place, place < pinned) for place in range(len(rows))]


class _Reasons:
    def __init__(self, context: Context, rows: list[int]) -> None:
        self.context, self.catalog, self.rows = context, context.catalog, rows
        request, current = context.request, [context.current] if context.current >= 0 else []
        self.read: list[int] = current + context.earlier[:LATEST_PAGES].tolist()
        tag = request.label_language or context.language or self.catalog.languages[(self.read or rows)[0]]
        self.language = wording_language(tag or "en")
        self.primary = primary_language(self.language)
        self.gettext = translations(self.language or "en").gettext
        self.barred = Barred(request.banned_labels, request.history.choices.muted)
        likeness = context.content.neighbours.between(np.array(self.read, np.intp), np.array(rows)).T
        self.likeness: list[list[float]] = likeness.tolist()  # of each row, to each page read
        self.nearest: list[list[int]] = (-likeness).argsort()[:, :PAGES_TRIED].tolist()
        self.said, self.spellings = Counter[str](), dict[str, str]()

    def choose(self, place: int, pinned: bool) -> str:
        row, _ = self.rows[place], self.gettext
        if not self.language:
            return self._description(row)
        if pinned:
            return _("Picked by this site")
        if not self.context.unread[row]:
            return _("Read it again")
        if self.context.request.method in BY_COUNTS and (counted := self._counted(row)):
            return counted
        return self._least_said(self._shared(place)) or self._counted(row) or self._description(row)

    def _least_said(self, ways: Iterator[str]) -> str:
        tried = []
        for way in islice(ways, 8):
            tried.append(way)
            if not self.said[way]:
                break
        chosen = min(tried, key=self.said.__getitem__, default="")
        self.said[chosen] += 1
        return chosen

    def _shared(self, place: int) -> Iterator[str]:
        """What the page has in common with the pages read that are most like it."""
        row, likeness, current, _ = self.rows[place], self.likeness[place], self.context.current, self.gettext
        nearest = [(self.read[at], likeness[at]) for at in self.nearest[place]]
        filed = []
        for page, alike in nearest:
            for subject in self._shared_subjects(row, page, alike):
                if not subject.filed:
                    here = page == current
                    words = (
                        _("Also about “%(subject)s”") if here else _("Because you read about “%(subject)s”")
                    )
                    yield words % {"subject": self._named(subject)}
                elif page == current:
                    filed.append(subject)
        least = max(ALIKE_FOR_A_TITLE, NEARLY_AS_ALIKE * likeness[0] if current >= 0 else 0)
        for page, alike in nearest:
            if page != current and alike >= least and (title := self._title(page, row)):
                yield _("Because you read “%(title)s”") % {"title": self._quoted(title)}
        for subject in sorted(filed, key=lambda subject: subject.pages):
            yield _("Also filed under “%(subject)s”") % {"subject": self._named(subject)}

    def _shared_subjects(self, row: int, page: int, alike: float) -> list[Subject]:
        """Less those that are part of another: "pivot tables" says more than "tables"."""
        if alike < ALIKE_FOR_A_SUBJECT:
            return []
        catalog, found = self.catalog, []
        for own, other in product(_central_subjects(catalog, row), _central_subjects(catalog, page)):
            if own.key != other.key if own.language == other.language else own.column != other.column:
                continue
            uses = [use for use in (own, other) if use.language == self.primary]
            if uses and alike >= _likeness_needed(own, other) and self._mean_the_same(own, other, row, page):
                subject, title = best_spelled(uses), _without_endings(catalog.titles[row])
                is_title = title in map(_without_endings, (subject.text, own.text))  # "DHCP: about DHCP"
                if not (is_title or any(self.barred.subject(use, catalog) for use in (own, other))):
                    found.append(subject)
        longer = [plain(subject.text) for subject in found if " " in subject.text and not subject.filed]
        return [each for each in found if not any(plain(each.text) in text[1:] for text in longer)]

    def _mean_the_same(self, own: Subject, other: Subject, row: int, page: int) -> bool:
        if own.language != other.language:
            return own.column >= 0
        if abs(len(own.text) - len(other.text)) > LONGEST_ENDING:
            return False  # one stem may join "animal" and "animation"
        meanings = self.context.content.meanings
        return own.column == other.column or meanings[row] @ meanings[page] >= CLOSE_MEANING

    def _title(self, page: int, row: int) -> str:
        title = self.catalog.titles[page]
        unfit = title in (self.catalog.urls[page], self.catalog.titles[row]) or self.barred.text(title)
        return (
            "" if unfit or self.catalog.languages[page] != self.primary else _shortened(title, LONGEST_TITLE)
        )

    def _counted(self, row: int) -> str:
        context, _ = self.context, self.gettext
        published, usual = self.catalog.published.item(row), max(CROWD, context.usual_readers)
        facts: list[tuple[str, Callable[[], bool], str]] = [
            ("next-click", lambda: self._read_next.count(row) >= CROWD, _("Often read next")),
            ("links", lambda: row in self._linked, _("Linked from this page")),
            ("newest", lambda: published > (context.last_sitting or np.inf), _("New since your last visit")),
            ("newest", lambda: context.now - published < NEW_SECONDS, _("Recently published")),
            ("trending", lambda: self._weeks_readers[self.rows.index(row)] >= usual, _("Much read lately")),
            ("most-read", lambda: context.readers[row] >= usual, _("Popular on this site")),
        ]
        facts.sort(key=lambda fact: fact[0] != context.request.method)
        return next((wording for _method, holds, wording in facts if holds()), "")

    @cached_property
    def _read_next(self) -> list[int]:
        latest, current = self.context.counters.latest, self.context.current
        return latest[PAGE][latest[PREVIOUS] == current].tolist() if current >= 0 else []

    @cached_property
    def _linked(self) -> list[int]:
        return self.context.content.links.row(self.context.current)[0].tolist()

    @cached_property
    def _weeks_readers(self) -> Floats:
        return self.context.counters.trends(np.array(self.rows), self.context.now)[WEEK]

    def _description(self, row: int) -> str:
        """Unless it only repeats the title, or is the line that a theme gives to every page."""
        text = self.catalog.descriptions[row]
        others = (self.catalog.descriptions[other] for other in self.rows + self.read[:1] if other != row)
        if not text or text in others or self.barred.text(text):
            return ""
        return (
            ""
            if _letters(text) in _letters(self.catalog.titles[row])
            else _shortened(text, LONGEST_DESCRIPTION)
        )

    def _named(self, subject: Subject) -> str:
        """One list spells a subject in one way."""
        return self._quoted(self.spellings.setdefault(plain(subject.text), subject.text))

    def _quoted(self, text: str) -> str:
        """Amid right-to-left words, "C++" would otherwise show as "++C"."""
        return f"\u2068{text}\u2069" if self.language in RIGHT_TO_LEFT else text


def _central_subjects(catalog: Catalog, row: int) -> list[Subject]:
    known = _central.setdefault(catalog, {})
    if (subjects := known.get(row)) is None:
        if len(known) >= PAGES_REMEMBERED:
            known.clear()
        subjects = known[row] = list(filter(_is_about, subjects_of(catalog, row, Barred())))
    return subjects


def _is_about(use: Subject) -> bool:
    """Whether a page is so plainly about a subject that a reason may say so."""
    least = LEAST_WEIGHT_OF_A_WORD if use.single else LEAST_WEIGHT
    return use.central and (use.prominence >= Prominence.IN_TITLE or use.weight >= least)


def _likeness_needed(one: Subject, other: Subject) -> float:
    if max(one.prominence, other.prominence) < Prominence.IN_TITLE:
        return ALIKE_FOR_AN_UNTITLED_SUBJECT
    if not (one.common or other.common):
        return ALIKE_FOR_A_SUBJECT
    in_both_titles = min(one.prominence, other.prominence) >= Prominence.IN_TITLE
    return ALIKE_FOR_A_TITLE_WORD if in_both_titles else ALIKE_FOR_A_WORD


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, plain(text)))


def _without_endings(text: str) -> str:
    return "".join(_letters(word)[:STEM_LETTERS] for word in plain(text).split())


def _shortened(text: str, longest: int) -> str:
    text = " ".join(text.split())
    if len(text) <= longest:
        return text
    whole_words = text[:longest].rpartition(" ")[0]
    return (whole_words if 2 * len(whole_words) > longest else text[:longest]).rstrip(" ,;:.–—-") + "…"
