"""A page's wording as hashed terms, for matching it with other pages. Concepts alone lose matches."""

from collections.abc import Callable, Iterable, Sequence
from enum import IntEnum
from functools import lru_cache
from zlib import crc32

import numpy as np
import regex
from numpy.typing import NDArray

from agents.arrays.ragged import Floats
from agents.reading.stems import stemmer_for
from agents.reading.tokens import UNSPACED


class Kind(IntEnum):
    WORD = 0  # a stem
    PAIR = 1  # two stems in a row
    LETTERS = 2  # a run of letters, which finds the parts of compounds and identifiers
    OPENING = 3  # a stem of the title or the first lines
    LABEL = 4  # a tag or section


# A key holds its kind above this many bits of hash, so sorted keys are grouped by kind.
HASH_BITS = 28
TERM = np.dtype([("key", "<i4"), ("mentions", "<f2")])
MOST = {Kind.WORD: 512, Kind.PAIR: 512, Kind.LETTERS: 320, Kind.OPENING: 48, Kind.LABEL: 24}
RUN = 4
# What one mention is worth. In the text it falls from 2.5 to 0.5, half of the way within OPENING_WORDS.
TITLE, HEADING, EARLY, LATE = 3.0, 1.0, 2.0, 0.5
OPENING_WORDS = 20
LONGEST_WORD = 40
CACHED_WORDS = 10_000

_WORD = regex.compile(
    rf"""\ ?+\K(?:[a-z0-9]++(?=[ ,.])  # a short cut for most words
    | [{UNSPACED}]++ | [[\p{{L}}\p{{N}}\p{{M}}]--[{UNSPACED}]]++)""",
    regex.V1 | regex.VERBOSE,
)
_UNSPACED_RUN = regex.compile(f"[{UNSPACED}]+").fullmatch
_LETTER = regex.compile(r"\X")

Keys = NDArray[np.int64]
Bag = tuple[Keys, Floats]


def label_terms(labels: Iterable[str]) -> bytes:
    """The `TERM` records of a page's tags and section."""
    names = sorted({label.strip().casefold() for label in labels} - {""})
    return _packed({Kind.LABEL: (_keys(Kind.LABEL, names), np.ones(len(names)))}) if names else b""


@lru_cache(CACHED_WORDS)
def phrase_term(stems: str) -> int:
    """A term that every page with this phrase has: its only word, or else its last pair."""
    keys = _keys(Kind.WORD, _stems(stems, str, frozenset()) or [stems])
    return int((_pair_keys(keys) if len(keys) > 1 else keys)[-1])


class TermFinder:
    """Finds the terms of one language. It keeps only caches, so threads may share it."""

    def __init__(self, language: str, stop_words: frozenset[str]) -> None:
        self._stem, self._stop_words = stemmer_for(language), stop_words

    def terms(self, title: str, headings: str, text: str) -> tuple[bytes, bytes]:
        """The `TERM` records of the whole page, and of its title alone."""
        opening, middle, body = (
            _stems(part, self._stem, self._stop_words) for part in (title, headings, text)
        )
        early = 1 / (1 + np.arange(len(body)) / OPENING_WORDS)
        stems = opening + middle + body
        worth = np.concatenate([[TITLE] * len(opening), [HEADING] * len(middle), LATE + EARLY * early])
        keys = _keys(Kind.WORD, stems)
        in_title, _, in_body = np.split(keys, [len(opening), len(opening) + len(middle)])
        first_lines = _summed(
            Kind.OPENING << HASH_BITS | np.append(in_title, in_body), np.append([1] * len(opening), early)
        )
        whole = _bags(stems, keys, worth) | {Kind.OPENING: first_lines}
        return _packed(whole), _packed(_bags(opening, in_title, np.ones(len(opening))))


def _stems(text: str, stem: Callable[[str], str], stop_words: frozenset[str]) -> list[str]:
    stems: list[str] = []
    for word in _WORD.findall(text.lower()):
        if _is_unspaced(word):
            # Overlapping pairs of letters stand in for words that only a dictionary could find.
            letters = word if word.isalpha() else _LETTER.findall(word)
            stems += map(str.__add__, letters, letters[1:]) if letters[1:] else letters
        elif word not in stop_words and len(word) <= LONGEST_WORD:
            stems.append(stem(word))
    return stems


def _is_unspaced(word: str) -> bool:
    return not word.isascii() and _UNSPACED_RUN(word) is not None


def _bags(stems: list[str], keys: Keys, worth: Floats) -> dict[Kind, Bag]:
    words, firsts, groups = np.unique(keys, return_index=True, return_inverse=True)
    mentions = np.bincount(groups, worth)
    leading = np.argsort(-mentions, kind="stable")[: MOST[Kind.WORD]]
    runs = [_runs(stems[first]) for first in firsts[leading].tolist()]
    letters = np.frombuffer(b"".join(runs), np.int64)
    return {
        Kind.WORD: (words, mentions),
        Kind.PAIR: _summed(_pair_keys(keys), np.minimum(worth[:-1], worth[1:])),
        Kind.LETTERS: _summed(letters, mentions[leading].repeat([len(run) // 8 for run in runs])),
    }


def _keys(kind: Kind, stems: Sequence[str]) -> Keys:
    hashes = np.fromiter(map(crc32, map(str.encode, stems)), np.int64, len(stems))
    return kind << HASH_BITS | hashes >> (32 - HASH_BITS)


def _pair_keys(words: Keys) -> Keys:
    return Kind.PAIR << HASH_BITS | (words[:-1] * 1_000_003 + words[1:]) % (1 << HASH_BITS)


@lru_cache(CACHED_WORDS)
def _runs(stem: str) -> bytes:
    """The packed keys of a stem's runs of letters. In an unspaced script each letter has a meaning."""
    marked = f"<{stem}>"
    runs = [marked[start : start + RUN] for start in range(max(len(marked) - RUN + 1, 1))]
    return _keys(Kind.LETTERS, stem if _is_unspaced(stem) else runs).tobytes()


def _summed(keys: Keys, worth: Floats) -> Bag:
    distinct, groups = np.unique(keys, return_inverse=True)
    return distinct, np.bincount(groups, worth)


def _packed(bags: dict[Kind, Bag]) -> bytes:
    """The most mentioned terms of each kind, in the order of their keys."""
    parts = []
    for kind, (keys, mentions) in sorted(bags.items()):
        kept = np.sort(np.argsort(-mentions, kind="stable")[: MOST[kind]])
        records = np.empty(len(kept), TERM)
        records["key"], records["mentions"] = keys[kept], np.minimum(mentions[kept], 1000)
        parts.append(records.tobytes())
    return b"".join(parts)
