"""What the views share."""

from typing import Any

from django.core.paginator import Page, Paginator
from django.http import HttpRequest
from django.template.response import TemplateResponse

from siteif.catalog.models import Site

ROWS_A_PAGE = 40
LONGEST_SEARCH = 200


def show(request: HttpRequest, site: Site, template: str, title: str, **context: Any) -> TemplateResponse:
    context = {"current": site, "title": title, "tab": template} | context
    return TemplateResponse(request, f"dashboard/{template}.html", context)


def paginate(request: HttpRequest, rows: Any) -> "Page[Any]":
    return Paginator(rows, ROWS_A_PAGE).get_page(request.GET.get("page"))


def search_text(request: HttpRequest, name: str = "q") -> str:
    return " ".join(request.GET.get(name, "").replace("\0", "").split())[:LONGEST_SEARCH]
