"""The magazine's pages. They know SiteIF only by its script tag, as any other site's would."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import cache_control

from siteif.demo.art.artwork import artwork
from siteif.demo.magazine import (
    LANGUAGES,
    NAME,
    SECTIONS,
    TWO_MEANINGS,
    articles,
    articles_in,
    front_path,
    translations,
    wording,
)
from siteif.demo.middleware import current_demo


def front(request: HttpRequest, language: str = "en") -> HttpResponse:
    lead, *others = (each for each in articles().values() if each.language == language)
    if language != "en":
        return _render(request, "edition", language, lead=lead, articles=others)
    shelves = []
    for section in _sections(language):
        rest = [each for each in others if each.section == section["slug"]]
        # From both ends, to show each of the section's topics.
        shelves.append(section | {"articles": [*rest[:2], *rest[-2:]]})
    meanings = {
        word: {sense: articles()[slug] for sense, slug in senses.items()}
        for word, senses in TWO_MEANINGS.items()
    }
    return _render(request, "front", language, lead=lead, shelves=shelves, meanings=meanings)


def section_page(request: HttpRequest, section: str, language: str = "en") -> HttpResponse:
    return _render(request, "section", language, section, articles=articles_in(language, section))


def article_page(request: HttpRequest, section: str, slug: str, language: str = "en") -> HttpResponse:
    article = articles().get(slug)
    if article is None or article.path != request.path:
        raise Http404
    versions = [(wording(each.language)["name"], each) for each in translations(article)]
    return _render(request, "article", language, section, article=article, versions=versions)


def about(request: HttpRequest) -> HttpResponse:
    return _render(request, "about", "en", count=len(articles()))


def missing(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _render(request, "missing", "en", status=404)


@cache_control(max_age=3600)
def art(request: HttpRequest, slug: str) -> HttpResponse:
    if slug not in articles():
        raise Http404
    return HttpResponse(artwork(articles()[slug]), "image/svg+xml")


def _sections(language: str) -> list[dict[str, Any]]:
    named = wording(language)["sections"]
    return [named[slug] | {"slug": slug, "path": f"{front_path(language)}{slug}/"} for slug in SECTIONS]


def _render(
    request: HttpRequest,
    template: str,
    language: str,
    section: str = "",
    status: int = 200,
    **context: object,
) -> HttpResponse:
    demo, sections = current_demo(), _sections(language)
    frame = {
        "name": NAME,
        "snippet": demo.site.snippet(demo.origin),
        "language": language,
        "words": wording(language),
        "home": front_path(language),
        "about": "/about",
        "editions": [(code, wording(code)["name"], front_path(code)) for code in LANGUAGES],
        "sections": sections,
        "section": next((each for each in sections if each["slug"] == section), None),
    }
    return render(request, f"demo/{template}.html", frame | context, status=status)
