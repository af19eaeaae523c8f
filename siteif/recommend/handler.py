"""Django's WSGI handler, with a shorter way for the two requests of every page view."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

from django.core.handlers.exception import convert_exception_to_response
from django.core.handlers.wsgi import WSGIHandler, WSGIRequest, get_path_info
from django.db import DEFAULT_DB_ALIAS, connections
from django.middleware.security import SecurityMiddleware
from django.urls import Resolver404, resolve

from siteif.recommend.views import engagement, visits

PAGE_VIEW_PATHS = ("/visits", "/engagement")


class Handler(WSGIHandler):
    """Those two use no cookie or cache, and Django's signals for such things cost more than their SQL."""

    def __call__(self, environ: Any, start_response: Any) -> Any:
        path = get_path_info(environ)
        if not (path.endswith(PAGE_VIEW_PATHS) and (view := _page_view_at(path))):
            return super().__call__(environ, start_response)
        connections[DEFAULT_DB_ALIAS].close_if_unusable_or_obsolete()
        response = view(WSGIRequest(environ))
        start_response(f"{response.status_code} {response.reason_phrase}", list(response.items()))
        return [response.content]


@lru_cache(maxsize=500)
def _page_view_at(path: str) -> Callable[..., Any] | None:
    try:
        match = resolve(path)
    except Resolver404:
        return None
    if match.func not in (visits, engagement):
        return None
    return SecurityMiddleware(convert_exception_to_response(partial(match.func, **match.kwargs)))
