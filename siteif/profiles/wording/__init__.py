"""The words of the visitor's own page, one file a language."""

import tomllib
from functools import cache
from importlib.resources import files

from django.http import HttpRequest
from django.utils.translation.trans_real import parse_accept_lang_header

from agents.lexicon.lexicon import primary_language

LANGUAGES = {"en": "English", "es": "Español", "fr": "Français", "it": "Italiano", "pt": "Português"}


@cache
def wording(language: str) -> dict[str, str]:
    return tomllib.loads(files(__name__).joinpath(f"{language}.toml").read_text("utf-8"))


def language_of(request: HttpRequest) -> str:
    """The language asked for, or else the first of the browser's that we speak."""
    accepted = [tag for tag, _ in parse_accept_lang_header(request.headers.get("Accept-Language", ""))]
    wishes = map(primary_language, [request.POST.get("language"), request.GET.get("language"), *accepted])
    return next((wish for wish in wishes if wish in LANGUAGES), "en")
