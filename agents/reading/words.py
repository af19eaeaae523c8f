"""What the lexicon knows of a written word, before any context."""

import math
import struct
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from agents.lexicon.lexicon import Lexicon
from agents.lexicon.vocabulary import LANGUAGES, NOUN, PRIOR_STEP, VERB, Case, case_of, key_of
from agents.reading.lemmas import Guess, dictionary_lemma, english_lemmas, romance_lemmas
from agents.reading.tokens import SENTENCE_ENDS

CACHED_LEMMAS = 60_000
ABSENT = -30.0  # The log frequency of a part of speech that a word cannot have.
ENDINGS = ("s", "ed", "ing", "ly")
SHAPES = 5 * 2 * 5 * 2
# The numbers of a page's words become one array by joining their packed bytes.
RECORD = np.dtype(
    [
        ("row", "<i4"),  # Of the word's vector, or -1.
        ("weight", "<f4"),  # How much the word says of its context: 0 for a stop word.
        ("lemma", "<u4"),
        ("form", "<u4"),
        ("starts", "<i4", 4),  # The range of senses for each part of speech.
        ("sizes", "<i4", 4),
        ("frequencies", "<f4", 4),
        ("kind", "<i4"),  # A very common word's own number, else that of the word's shape.
        ("case", "u1"),
        ("stop", "?"),
        ("ends_sentence", "?"),
        ("inflected", "?"),
    ]
)
_pack = struct.Struct("<ifII4i4i4fiB???").pack


@dataclass(frozen=True, slots=True)
class Entry:
    """A word's likeliest lemma for one part of speech."""

    lemma: str = ""
    start: int = 0
    size: int = 0
    frequency: float = ABSENT


NO_ENTRY = Entry()


@dataclass(frozen=True, slots=True)
class Word:
    surface: str
    key: str
    case: Case
    stop: bool
    entries: Sequence[Entry]  # By part of speech.
    pos: int  # The likeliest part of speech, or -1 for a word with no senses.
    forms: tuple[str, ...]  # The key and its lemmas.
    next_words: frozenset[str]  # Those that may make an expression with this one.
    term: str  # The word's name as a concept, should it get no sense.
    record: bytes


def records_of(words: Iterable[Word]) -> NDArray:
    return np.frombuffer(b"".join([word.record for word in words]), dtype=RECORD)


class Dictionary:
    """Looks up the words of one language. For a language with no wordnet it knows only stop words."""

    def __init__(self, lexicon: Lexicon, language: str) -> None:
        self.lexicon = lexicon
        self.language = language
        self.vocabulary = lexicon.vocabulary(language) if language in LANGUAGES else None
        self.stop_words = frozenset(lexicon.store.json("stop_words").get(language, ()))
        english = language == "en"
        self._irregular = lexicon.store.json("en/irregular") if english else {}
        common = lexicon.store.json("en/common_words") if english else []
        self._kinds = {key: SHAPES + number for number, key in enumerate(common)}
        self._entries = lru_cache(CACHED_LEMMAS)(self._look_up)
        self._next_words = lru_cache(CACHED_LEMMAS)(self._find_next_words)

    def word(self, surface: str) -> Word:
        key = key_of(surface) if len(surface) > 1 else surface.lower()
        entries = self.best_entries(key, self._guesses(key, surface))
        return self.word_of(surface, key, entries, stop=self._is_stop(surface, key, entries))

    def word_as(self, surface: str, lemma: str, pos: int) -> Word:
        """Return a word whose lemma and part of speech are already known."""
        key = key_of(surface)
        return self.word_of(surface, key, self.best_entries(key, [(key_of(lemma), (pos,))]), stop=False)

    def best_entries(self, key: str, guesses: Iterable[Guess]) -> list[Entry]:
        best = [NO_ENTRY] * 4
        for lemma, allowed in guesses:
            entries = self._entries(lemma)
            for pos in allowed if entries else ():
                entry = entries[pos]
                if entry.size and lemma != key:
                    cost = self._inflection_cost(key, pos, best[pos])
                    entry = Entry(lemma, entry.start, entry.size, entry.frequency - cost)
                if entry.frequency > best[pos].frequency:
                    best[pos] = entry
        return best

    def word_of(self, surface: str, key: str, entries: Sequence[Entry], *, stop: bool) -> Word:
        frequencies = [entry.frequency for entry in entries]
        frequency = max(frequencies)
        pos = frequencies.index(frequency) if frequency > ABSENT else -1
        case = case_of(surface)
        term = surface.lower() if pos >= 0 or stop else self._term(surface, case)
        lemma = entries[pos].lemma or term
        forms = tuple(dict.fromkeys([key, *(entry.lemma for entry in entries if entry.size)]))
        next_words = [words for form in forms if (words := self._next_words(form))]
        silent = stop or key in self.stop_words
        record = _pack(
            -1 if silent else self._vector_row(lemma, entries[pos]),
            0.0 if silent else 1 / (1 + math.exp(0.9 * (frequency - 12.5))),
            crc32(lemma.encode()),
            crc32(key.encode()),
            *[entry.start for entry in entries],
            *[entry.size for entry in entries],
            *frequencies,
            self._kinds.get(key) or _shape(key, pos, entries, case),
            case,
            stop,
            surface in SENTENCE_ENDS or surface == "-",
            pos >= 0 and lemma != key,
        )
        following = next_words[0] if len(next_words) == 1 else _NO_WORDS.union(*next_words) or _NO_WORDS
        return Word(surface, key, case, stop, entries, pos, forms, following, term, record)

    def has_case(self, entry: Entry, case: Case) -> bool:
        """Tell whether any of the entry's senses is written in this letter case."""
        if self.vocabulary is None:
            return False
        return case in self.vocabulary.cases[entry.start : entry.start + entry.size].tolist()

    def _term(self, surface: str, case: Case) -> str:
        """Give the forms of an unknown word one name: "APIs" is "api", but "Kubernetes" stays whole."""
        term = surface.lower()
        if case == Case.UPPER:
            return surface.removesuffix("s").lower()
        if self.vocabulary and case != Case.LOWER:
            return term
        if self.language != "en":
            return dictionary_lemma(surface, self.language)
        return term[:-1] if term.endswith("s") and self.lexicon.word_row(term[:-1]) >= 0 else term

    def _guesses(self, key: str, surface: str) -> Iterable[Guess]:
        if self.vocabulary is None or not key[:1].isalnum() or surface.startswith("."):
            return ()
        if self.language != "en":
            return romance_lemmas(key, self.language)
        if surface.isupper() and len(surface) <= 4:  # AWS is no plural of "aw".
            return [(key, range(4))]
        return english_lemmas(key, self._irregular)

    def _is_stop(self, surface: str, key: str, entries: Sequence[Entry]) -> bool:
        if key in self.stop_words:
            return not (case_of(surface) == Case.UPPER and self.has_case(entries[NOUN], Case.UPPER))
        if self.language != "en" and entries[VERB].lemma in self.stop_words and not entries[NOUN].size:
            return True
        return len(key) < 2 or not any(map(str.isalpha, key)) or key[0] == "'"

    def _inflection_cost(self, key: str, pos: int, rival: Entry) -> float:
        """Roughly -log of the share of a lemma's uses that one inflected form has."""
        if self.language != "en":
            return 3.0 if pos == VERB else 1.2 + 1.5 * (rival.lemma == key)
        # A plural with an entry of its own, such as "years", is mostly still the plural.
        return 0.0 if pos == NOUN else 1.0

    def _vector_row(self, lemma: str, entry: Entry) -> int:
        row = self.lexicon.word_row(lemma) if self.language == "en" or not entry.size else -1
        return int(self.vocabulary.rows[entry.start]) if row < 0 and self.vocabulary and entry.size else row

    def _look_up(self, lemma: str) -> list[Entry] | None:
        vocabulary = self.vocabulary
        if vocabulary is None or not (senses := vocabulary.senses(lemma)):
            return None
        _, verbs, adjectives, adverbs, _ = self.lexicon.pos_starts
        sizes, shares = [0] * 4, [0.0] * 4
        span = slice(senses.start, senses.stop)
        for row, prior in zip(vocabulary.rows[span].tolist(), vocabulary.priors[span].tolist(), strict=True):
            pos = (row >= verbs) + (row >= adjectives) + (row >= adverbs)
            sizes[pos] += 1
            shares[pos] += math.exp(prior * PRIOR_STEP)
        frequency = int(vocabulary.zipf[vocabulary.lemmas[lemma]]) / 10 * math.log(10)
        entries, start = [], senses.start
        for size, share in zip(sizes, shares, strict=True):
            entries.append(Entry(lemma, start, size, frequency + math.log(share)) if size else NO_ENTRY)
            start += size
        return entries

    def _find_next_words(self, key: str) -> frozenset[str]:
        return (self.vocabulary.next_words(key) if self.vocabulary else None) or _NO_WORDS


_NO_WORDS: frozenset[str] = frozenset()


def _shape(key: str, pos: int, entries: Sequence[Entry], case: Case) -> int:
    """Class a word by likeliest part of speech, noun-verb ambiguity, ending and capital."""
    ending = next((number for number, ending in enumerate(ENDINGS, 1) if key.endswith(ending)), 0)
    ambiguous = bool(entries[NOUN].size and entries[VERB].size)
    if pos < 0 and key[:1].isdigit():
        ambiguous, ending = True, 0
    return (((pos + 1) * 2 + ambiguous) * 5 + ending) * 2 + (case != Case.LOWER)
