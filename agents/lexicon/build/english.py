"""English lemmas: their senses, how common each is, and names for synsets."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

import inflect
import numpy as np
import wordfreq
from numpy.typing import NDArray

from agents.lexicon.build.semcor import Text
from agents.lexicon.build.vocabularies import Sense, Senses
from agents.lexicon.build.wordnet import Synset
from agents.lexicon.vocabulary import NOUN, VERB, key_of

COMMON_WORDS = 400
PSEUDO_COUNT = 3.0
PHRASE_FREQUENCY = 1e-7
COUNTABLE_PLURAL_SHARE = 0.12
MASS_CATEGORIES = {"noun.substance", "noun.feeling", "noun.attribute"}
THING_CATEGORIES = {"noun.animal", "noun.artifact", "noun.person", "noun.plant", "noun.object"}

Ranked = dict[str, list[tuple[int, str]]]  # Key -> (row, spelling), by part of speech and WordNet's rank.


def lemma_key(spelling: str) -> str:
    return key_of(spelling).replace("'s ", " 's ").strip()


def rank_senses(nltk_data: Path, synsets: Sequence[Synset]) -> Ranked:
    index = (nltk_data / "corpora" / "wordnet" / "index.sense").read_text().splitlines()
    rank_of = {key: int(rank) for key, _, rank, _ in map(str.split, index)}
    found = defaultdict(list)
    for row, synset in enumerate(synsets):
        for place, (spelling, sense_key) in enumerate(zip(synset.lemmas, synset.keys, strict=True)):
            key = lemma_key(spelling)
            order = (synset.pos, "." in spelling, rank_of.get(sense_key.lower(), 99), row, place)
            found[key].append((order, row, spelling))
    ranked = {}
    for key, senses in sorted(found.items()):
        spellings: dict[int, str] = {}
        for _, row, spelling in sorted(senses):
            # A synset with both "Earth" and "earth" is at home in lower case.
            if row not in spellings or spelling.islower():
                spellings[row] = spelling
        ranked[key] = list(spellings.items())
    return ranked


def lemma_counts(counts: Counter[tuple[str, int]]) -> Counter[tuple[str, int]]:
    keyed: Counter[tuple[str, int]] = Counter()
    for (lemma, row), count in counts.items():
        keyed[lemma_key(lemma), row] += count
    return keyed


def weigh_senses(
    ranked: Ranked,
    synsets: Sequence[Synset],
    counts: Counter[tuple[str, int]],
    fits: Mapping[tuple[str, int], float],
) -> Senses:
    """Estimate P(sense | lemma): SemCor's counts, smoothed by rank and by the gloss's fit to the word."""
    senses = {}
    for key, listed in ranked.items():
        pos = [synsets[row].pos for row, _ in listed]
        ranks = np.array([place - pos.index(own) + 1 for place, own in enumerate(pos)])
        guess = np.exp(8 * np.array([fits.get((key, row), 0) for row, _ in listed])) / ranks
        seen = np.array([counts[key, row] for row, _ in listed]) ** 0.85
        weights = seen + PSEUDO_COUNT * guess / guess.sum()
        senses[key] = [
            Sense(row, weight, spelling)
            for (row, spelling), weight in zip(listed, (weights / weights.sum()).tolist(), strict=True)
        ]
    return senses


def lemma_frequencies(senses: Senses, synsets: Sequence[Synset]) -> dict[str, float]:
    """Return the share of running words that each lemma has, its regular forms included."""
    forms = wordfreq.get_frequency_dict("en")
    frequencies = {}
    for key, listed in senses.items():
        if " " in key:
            frequencies[key] = min(PHRASE_FREQUENCY * 10, wordfreq.word_frequency(key, "en") / 30)
            continue
        stem = key.removesuffix("e")
        inflected = [key + "s"] if len(key) > 2 else []
        if len(key) > 2 and any(synsets[sense.row].pos == VERB for sense in listed):
            inflected += [stem + "ed", stem + "ing"]
        # "news" and "thing" are no forms of "new" and "the": no form counts far above the lemma.
        own = forms.get(key, 0)
        frequencies[key] = own + sum(min(forms.get(form, 0), 2 * own) for form in inflected)
    return frequencies


def synset_frequencies(senses: Senses, frequencies: Mapping[str, float], synsets: int) -> NDArray:
    total = np.full(synsets, 1e-8)
    for key, listed in senses.items():
        for sense in listed:
            total[sense.row] += frequencies[key] * sense.probability
    return total


def label_of(synset: Synset) -> str:
    """Return the first lemma, but a person's full name."""
    first = synset.lemmas[0]
    if synset.category == "noun.person" and "instance_hypernyms" in synset.links:
        return next((name for name in synset.lemmas if name.endswith(" " + first)), first)
    return first


@cache
def plural_of(label: str) -> str:
    """Return the plural of a common noun, in the spelling that people use most."""
    before, head, after = re.fullmatch(r"(.*?)([^ -]+)([ -](?:of|in)[ -].*|)", label).groups()  # type: ignore[union-attr]
    if not head.isalpha() or not head.islower() or re.search("[^su]s$", head.replace("sis", "")):
        return label
    spellings = [_inflector().plural_noun(head), *([head + "s", head + "es"] if head[-1] == "o" else [])]
    return before + max(spellings, key=lambda word: wordfreq.word_frequency(word, "en")) + after


def is_countable(synset: Synset) -> bool:
    """Tell count nouns by how often people write their plural."""
    label = synset.lemmas[0]
    if synset.pos != NOUN or "instance_hypernyms" in synset.links or synset.category in MASS_CATEGORIES:
        return False
    changed = [
        pair for pair in zip(label.split(), plural_of(label).split(), strict=True) if len(set(pair)) > 1
    ]
    if not changed:
        return False
    singular, plural = (wordfreq.word_frequency(word, "en") for word in changed[0])
    thing = synset.category in THING_CATEGORIES
    if thing and singular < 3e-7:
        return True
    return plural > singular * COUNTABLE_PLURAL_SHARE * (1 if thing else 2)


def irregular_forms(nltk_data: Path, senses: Senses) -> dict[str, list[tuple[str, int]]]:
    forms = defaultdict(list)
    for pos, name in enumerate(("noun", "verb", "adj", "adv")):
        for line in (nltk_data / "corpora" / "wordnet" / f"{name}.exc").read_text().splitlines():
            form, *lemmas = map(key_of, line.split())
            if " " not in form:
                forms[form] += [(lemma, pos) for lemma in lemmas if lemma in senses]
    return {form: lemmas for form, lemmas in forms.items() if lemmas}


def common_words(texts: Sequence[Text]) -> list[str]:
    surfaces = (token.surface for text in texts for token in text if " " not in token.surface)
    counts = Counter(key_of(surface) if len(surface) > 1 else surface.lower() for surface in surfaces)
    return [key for key, _ in counts.most_common(COMMON_WORDS)]


@cache
def _inflector() -> inflect.engine:
    return inflect.engine()
