"""Which language a page is in."""

from functools import cache
from typing import TYPE_CHECKING

from agents.lexicon.lexicon import primary_language
from agents.lexicon.vocabulary import LANGUAGES

if TYPE_CHECKING:
    from py3langid.langid import LanguageIdentifier

SLICES, SLICE_LENGTH = 6, 70
# In log odds. A few words fit many languages, and then one that we can read is the best bet.
HEAD_START = dict.fromkeys(LANGUAGES, 6.0) | {"en": 12.0}


def language_of(declared: str | None, title: str, text: str) -> str:
    """Return the declared language's primary tag, else the identified one, or "" for no words."""
    if language := primary_language(declared):
        return language
    # Slices from all over the text, so that one quotation or list of names cannot decide.
    starts = range(0, len(text), max(len(text) // SLICES, SLICE_LENGTH))
    sample = " ".join([title[: SLICE_LENGTH * 2], *(text[start : start + SLICE_LENGTH] for start in starts)])
    if not any(map(str.isalpha, sample)):
        return ""
    scores = _identifier().rank(sample.lower())
    return primary_language(max(scores, key=lambda score: score[1] + HEAD_START.get(score[0], 0))[0])


@cache
def _identifier() -> "LanguageIdentifier":
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE)
