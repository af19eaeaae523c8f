"""Weighting and compression: from every word's meaning to the page's best concepts."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from agents.lexicon.lexicon import TERM_PREFIX, Lexicon
from agents.lexicon.store import unit
from agents.lexicon.vocabulary import LANGUAGES, NOUN, VERB, Case, key_of
from agents.reading.concepts import Concept
from agents.reading.names import NO_SYNSET, PART_OF_NAME
from agents.reading.words import Word, records_of

MAX_CONCEPTS = 160
MAX_WORDS = 6
TITLE, HEADING = 4.0, 2.0  # The mentions in the body that one mention there is worth.
OPENING_WORDS = 60
REPETITION = 0.7
ADJECTIVE_SHARE = 0.6
NAME_SALIENCE, JARGON_SALIENCE = 0.85, 0.7
COHERENCE = 1.0


@dataclass(frozen=True)
class Meanings:
    """A page's words with their synsets: the title's, then the headings', then the body's."""

    words: Sequence[Word]
    rows: NDArray[np.intp]
    title_end: int
    body_start: int


class Compressor:
    def __init__(self, lexicon: Lexicon, language: str) -> None:
        self._lexicon = lexicon
        self._vocabulary = lexicon.vocabulary(language) if language in LANGUAGES else None
        self._salience = lexicon.store.array("synsets/salience")
        self._topics = lexicon.store.array("synsets/topics")
        self._names = lru_cache(50_000)(self._name)

    def concepts(self, page: Meanings) -> tuple[Concept, ...]:
        """weight = mentions ** REPETITION * salience * (1 + COHERENCE * cosine with the page)"""
        records = records_of(page.words)
        places, rows, mentions = self._mentions(page, records)
        if not len(places):
            return ()
        # Synsets are numbered by row, and terms after them by the hash of their word.
        terms = records["lemma"][places].astype(np.intp) + len(self._lexicon)
        _, firsts, groups = np.unique(
            np.where(rows >= 0, rows, terms), return_index=True, return_inverse=True
        )
        rows, leading = rows[firsts], records[places[firsts]]
        term_salience = np.where(leading["case"] == Case.LOWER, JARGON_SALIENCE, NAME_SALIENCE)
        weights = np.bincount(groups, mentions) ** REPETITION
        weights *= np.where(rows >= 0, self._salience[rows] / 255, term_salience)
        weights *= 1 + COHERENCE * self._coherence(rows, weights)

        best = np.lexsort((firsts, -weights))[:MAX_CONCEPTS]
        weights = np.maximum(np.round(weights[best] / weights[best[0]], 4), 1e-4)
        ordered = places[np.argsort(groups, kind="stable")].tolist()
        ends = [0, *np.cumsum(np.bincount(groups)).tolist()]
        return tuple(
            self._concept(page, row, weight, ordered[ends[group] : ends[group + 1]])
            for group, row, weight in zip(best.tolist(), rows[best].tolist(), weights.tolist(), strict=True)
        )

    def _mentions(self, page: Meanings, records: NDArray) -> tuple[NDArray, NDArray, NDArray]:
        """Return the places that mention a concept, their rows, and what each mention is worth."""
        rows = page.rows.copy()
        worth = 1 + 1 / (1 + (np.arange(len(rows)) - page.body_start).clip(min=0) / OPENING_WORDS)
        worth[: page.body_start] = HEADING
        worth[: page.title_end] = TITLE
        # An adjective counts only for the noun that it stands for: "volcanic" for "volcano".
        modifiers_start = self._lexicon.pos_starts[VERB + 1]
        modifiers = np.flatnonzero(rows >= modifiers_start)
        nouns = self._topics[rows[modifiers] - modifiers_start]
        rows[modifiers] = np.where(nouns >= 0, nouns, PART_OF_NAME)
        worth[modifiers] *= ADJECTIVE_SHARE
        places = np.flatnonzero((rows >= NO_SYNSET) & ~records["stop"])
        return places, rows[places], worth[places]

    def _coherence(self, rows: NDArray[np.intp], weights: NDArray) -> NDArray:
        """Return each synset's cosine with the page's other synsets. A term gets their mean."""
        known = rows >= 0
        if not known.any():
            return np.zeros(len(rows))
        vectors, shares = self._lexicon.vectors(rows[known]), weights[known].astype(np.float32)
        others = unit(shares @ vectors - shares[:, None] * vectors)
        cosines = np.einsum("ij,ij->i", vectors, others).clip(min=0) * (known.sum() > 1)
        coherence = np.full(len(rows), np.average(cosines, weights=shares))
        coherence[known] = cosines
        return coherence

    def _concept(self, page: Meanings, row: int, weight: float, places: list[int]) -> Concept:
        words = page.words
        surfaces = tuple(dict.fromkeys([words[place].surface for place in places]))[:MAX_WORDS]
        in_body = next((place for place in places if place >= page.body_start), page.body_start)
        word = words[places[0]]
        if row < 0:
            concept_id, label = TERM_PREFIX + word.term, _term_label(page, places)
        else:
            pos = NOUN if row < self._lexicon.pos_starts[VERB] else VERB
            concept_id, label = self._names(
                row, word.entries[pos].lemma if page.rows[places[0]] == row else ""
            )
        return Concept(
            concept_id, label, weight, surfaces, places[0] < page.title_end, in_body - page.body_start
        )

    def _name(self, row: int, lemma: str) -> tuple[str, str]:
        """Return a synset's id and label: the page's own lemma, but the usual spelling of a name."""
        assert self._vocabulary
        concept_id = self._lexicon.id_of(row)
        usual = self._vocabulary.label(row) or lemma or self._lexicon.label(concept_id, "en")
        senses = [sense for sense in self._vocabulary.senses(lemma) if self._vocabulary.rows[sense] == row]
        if not senses or key_of(usual) == lemma or self._lexicon.is_instance(row):
            return concept_id, usual
        case = self._vocabulary.cases[senses[0]]
        return concept_id, {Case.LOWER: lemma.replace(" 's", "'s"), Case.UPPER: lemma.upper()}.get(
            case, usual
        )


def _term_label(page: Meanings, places: list[int]) -> str:
    """Spell a term as the page does, and a person's name in full."""
    for place in places:
        if place and page.rows[place - 1] == PART_OF_NAME:
            return f"{page.words[place - 1].surface} {page.words[place].surface}"
    words = [page.words[place] for place in places]
    if any(word.case == Case.LOWER for word in words):
        return words[0].term
    surface = words[-1].surface  # The first may be in a headline's capitals.
    return surface[: len(words[-1].term)] if surface.lower().startswith(words[-1].term) else surface
