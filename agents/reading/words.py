"""What the lexicon knows of a written word, before any context."""

import math
import re
import struct
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from agents.lexicon.lexicon import Lexicon
from agents.lexicon.vocabulary import LANGUAGES, NOUN, VERB, LetterCase, case_of, key_of
from agents.reading.lemmas import ALL_POS, Guess, english_lemmas, romance_lemmas
from agents.reading.stems import term_of
from agents.reading.tokens import SENTENCE_ENDS, without_accents

CACHED_LEMMAS = 10_000
ABSENT = -30.0  # The log frequency of a part of speech that a word cannot have.
SHAPES = 5 * 2 * 5 * 2
NO_WORDS: frozenset[str] = frozenset()
# The numbers of a page's words become one array by joining their packed bytes.
RECORD = np.dtype(
    [
        ("row", "<i4"),  # Of the word's vector, or -1.
        ("weight", "<f4"),  # How much the word says of its context: 0 for a stop word.
        ("lemma", "<u4"),
        ("form", "<u4"),
        ("term", "<u4"),
        ("head", "<u4"),  # The main word of an expression; 0 for a single word.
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
_pack = struct.Struct("<ifIIII4i4i4fiB???").pack
_ENDINGS = {"s": 1, "ed": 2, "ng": 3, "ly": 4}
# Marks, single letters, clitics, and numbers with or without a unit. "3D" and "5G" are words.
_NO_WORD = re.compile(r".\.?|[\W\d_]+|'.*|\d[\d.:/-]*[a-zº°]{1,3}|\d[\d.-]+[A-Z]{1,2}", re.DOTALL).fullmatch

# A word's likeliest lemma for one part of speech: log frequency, lemma, first sense, number of senses.
Entry = tuple[float, str, int, int]
NO_ENTRY: Entry = (ABSENT, "", 0, 0)


@dataclass(slots=True)
class Word:
    surface: str
    key: str
    case: LetterCase
    stop: bool
    pos: int  # The likeliest part of speech, or -1 for a word with no senses.
    lemmas: tuple[str, ...]  # By part of speech; "" where it has none.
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
        stop_lists = lexicon.store.json("stop_words")
        self.stop_words = frozenset(stop_lists.get(language, ()))
        self.english_stop_words = frozenset(stop_lists["en"])
        self._english = language == "en"
        self._irregular = lexicon.store.json("en/irregular") if self._english else {}
        common = lexicon.store.json("en/common_words") if self._english else []
        self._kinds = {key: SHAPES + number for number, key in enumerate(common)}
        self._entries = lru_cache(CACHED_LEMMAS)(self._look_up)
        # The forms of a word share one set, and that of "genus" has thousands of words.
        self._following = self.vocabulary and lru_cache(CACHED_LEMMAS)(self.vocabulary.next_words)

    def word(self, surface: str) -> Word:
        key = key_of(surface) if len(surface) > 1 else surface.lower()
        if self._english and not key.isascii():
            key = without_accents(key)  # WordNet spells "café" and "Zürich" so.
        entries = self.best_entries(self._guesses(key, surface))
        if key in self.stop_words:
            stop = not (surface[1:].isupper() and self.has_case(entries[NOUN], LetterCase.UPPER))  # US, WHO
        elif not self._english and entries[VERB][1] in self.stop_words:
            stop = entries[VERB][0] > entries[NOUN][0] + 3
        elif key in self.english_stop_words and not surface.isupper():  # Quoted in another language.
            stop = len(key) < 2 or not entries[NOUN][3]
        else:
            stop = _NO_WORD(surface) is not None
        return self.word_of(surface, key, entries, stop=stop)

    def word_as(self, surface: str, lemma: str, pos: int) -> Word:
        """Return a word whose lemma and part of speech are already known."""
        entries = self.best_entries([(key_of(lemma), (pos,), 0.0)])
        return self.word_of(surface, key_of(surface), entries, stop=False)

    def best_entries(self, guesses: Iterable[Guess]) -> list[Entry]:
        best = [NO_ENTRY] * 4
        for lemma, allowed, cost in guesses:
            for pos, frequency, start, size in self._entries(lemma):
                if pos in allowed and frequency - cost > best[pos][0]:
                    best[pos] = (frequency - cost, lemma, start, size)
        return best

    def word_of(self, surface: str, key: str, entries: list[Entry], *, stop: bool) -> Word:
        frequencies, lemmas, starts, sizes = zip(*entries, strict=True)
        frequency = max(frequencies)
        pos = frequencies.index(frequency) if frequency > ABSENT else -1
        case = case_of(surface)
        term = surface.lower() if pos >= 0 or stop else self._term(surface, case)
        lemma = lemmas[pos] or term
        forms: tuple[str, ...] = (key,)
        for other in lemmas:
            if other and other not in forms:
                forms += (other,)
        silent = stop or key in self.stop_words
        record = _pack(
            -1 if silent else self._vector_row(lemma, starts[pos] if pos >= 0 else -1),
            0.0 if silent else 1 / (1 + math.exp(0.9 * (frequency - 12.5))),
            crc32(lemma.encode()),
            crc32(key.encode()),
            crc32(term.encode()),
            crc32(lemma.split()[-1 if self._english else 0].encode()) if pos >= 0 and " " in lemma else 0,
            *starts,
            *sizes,
            *frequencies,
            self._kinds.get(key) or _shape(key, pos, bool(sizes[NOUN] and sizes[VERB]), case),
            case,
            stop,
            surface in SENTENCE_ENDS,
            pos >= 0 and lemma != key,
        )
        return Word(surface, key, case, stop, pos, lemmas, forms, self.next_words(forms), term, record)

    def next_words(self, beginnings: Iterable[str]) -> frozenset[str]:
        """Return the words that follow any of these beginnings in an expression."""
        found = NO_WORDS
        for beginning in beginnings:
            if self._following and (words := self._following(beginning)):
                found = found | words if found else words
        return found

    def has_case(self, entry: Entry, case: LetterCase) -> bool:
        """Tell whether any of the entry's senses is written in this letter case."""
        _, _, start, size = entry
        return self.vocabulary is not None and case in self.vocabulary.cases[start : start + size].tolist()

    def _guesses(self, key: str, surface: str) -> list[Guess]:
        if self.vocabulary is None or not surface[0].isalnum():
            return []
        if len(surface) <= 4 and surface[1:2].isupper():  # AWS is no plural of "aw", but DVDs is one of DVD.
            return [(key_of(surface.removesuffix("s")), ALL_POS, 0.0)]
        return english_lemmas(key, self._irregular) if self._english else romance_lemmas(key, self.language)

    def _term(self, surface: str, case: LetterCase) -> str:
        """Give the forms of an unknown word one name: "APIs" is "api", but "Kubernetes" stays whole."""
        term = surface.lower()
        if case == LetterCase.UPPER:
            return surface.removesuffix("s").lower()
        if self.vocabulary is None:
            return term_of(surface, self.language)
        known = self.lexicon.word_row
        if term.endswith("s") and known(term[:-1]) >= 0 and known(term) < 0:
            return term[:-1]
        return term

    def _vector_row(self, lemma: str, first_sense: int) -> int:
        row = self.lexicon.word_row(lemma) if self._english or first_sense < 0 else -1
        return int(self.vocabulary.rows[first_sense]) if row < 0 <= first_sense and self.vocabulary else row

    def _look_up(self, lemma: str) -> tuple[tuple[int, float, int, int], ...]:
        return self.vocabulary.parts_of_speech(lemma, self.lexicon.pos_starts) if self.vocabulary else ()


def _shape(key: str, pos: int, noun_and_verb: bool, case: LetterCase) -> int:
    """Class a word by likeliest part of speech, ambiguity, ending and capital. Numbers are a class too."""
    ending = _ENDINGS.get(key[-2:]) or _ENDINGS.get(key[-1:], 0)
    if pos < 0 and key[:1].isdigit():
        noun_and_verb, ending = True, 0
    return (((pos + 1) * 2 + noun_and_verb) * 5 + ending) * 2 + (case != LetterCase.LOWER)
