"""The endpoints that every page view calls."""

import secrets
from typing import Annotated

from django.http import HttpRequest
from django.utils.translation.trans_real import parse_accept_lang_header
from msgspec import Meta, Struct

from agents.errors import InputError
from agents.files.pages import Url
from agents.keys import NO_PAGE, page_key
from agents.wording.languages import wording_language
from siteif.access.addresses import client_address
from siteif.access.endpoints import Nothing, site_endpoint
from siteif.catalog.models import Site
from siteif.catalog.sites import ForeignAddress, site_address
from siteif.profiles.histories.handover import hand_over_view
from siteif.recommend.lists import ListsRequest, Recommendations, answer_with, placements_in, primary_tags
from siteif.recommend.page_views import PageView, serve_page_view
from siteif.tracking.bots import is_bot
from siteif.tracking.clicks import note_departure
from siteif.tracking.visitors import digest_in, secret_digest, view_token
from siteif.tracking.visits import note_engagement
from siteif.tracking.wording import sidebar_wording

# Other text could name an imported row.
ViewId = Annotated[str, Meta(description="32 hex digits, random for each view", pattern="^[0-9a-fA-F]{32}$")]


class VisitRequest(ListsRequest, kw_only=True):
    url: Url
    referrer: Annotated[str, Meta(description="text: the page before, kept only if it is on the site")] = ""
    view: Annotated[str, Meta(description="32 hex digits, or absent", pattern="^([0-9a-fA-F]{32})?$")] = ""
    record: Annotated[bool, Meta(description="true, or false for the list alone")] = True
    clicked: Annotated[bool, Meta(description="true or false: whether a recommendation led here")] = False
    wording: Annotated[bool, Meta(description="true or false: whether to add the sidebar's words")] = False


class EngagementRequest(Struct):
    view: ViewId
    seconds: (
        Annotated[float, Meta(description="a number, not negative: the time read so far", ge=0)] | None
    ) = None
    shown: Annotated[bool, Meta(description="true or false: whether the list was on screen")] = False
    clicked: Annotated[str | bool, Meta(description="the address of the card clicked, or true")] = False


@site_endpoint("POST")
def visits(request: HttpRequest, site: Site, body: VisitRequest) -> Recommendations:
    """Store a page view, and get pages to read next."""
    return answer_visit(request, site, body, from_server=False)


@site_endpoint("POST")
def engagement(request: HttpRequest, site: Site, body: EngagementRequest) -> Nothing:
    """Report a page view's reading time, and what became of its list."""
    view, clicked = body.view, body.clicked
    note_engagement(site.id, view_token(view), body.shown or bool(clicked), body.seconds)
    if clicked:
        target = page_key(site_address(site, clicked)) if isinstance(clicked, str) else NO_PAGE
        note_departure(site, view_token(view), target, client_address(request) or "")
    return {}


def answer_visit(
    request: HttpRequest, site: Site, body: VisitRequest, *, from_server: bool
) -> Recommendations:
    """A site's server speaks for all its visitors, so neither its address nor its user agent counts."""
    view = _page_view(request, site, body, from_server)
    lists = serve_page_view(site, view)
    if view.digest and body.user and body.visitor:
        hand_over_view(site, view.view, body.visitor, view.digest)
    answer = answer_with(lists, body)
    if body.wording:
        answer["wording"] = sidebar_wording(
            next(filter(wording_language, (body.language, *body.languages)), "")
        )
    return answer


def _page_view(request: HttpRequest, site: Site, body: VisitRequest, from_server: bool) -> PageView:
    meta = request.META
    url, digest = _url(site, body.url), digest_in(site, body)
    try:
        referrer = body.referrer and site_address(site, body.referrer)
    except InputError:
        referrer = ""  # where a visitor came from is kept only within the site
    languages = body.languages or [
        tag for tag, _ in parse_accept_lang_header(meta.get("HTTP_ACCEPT_LANGUAGE", ""))
    ]
    return PageView(
        url=url,
        digest=None if "1" in (meta.get("HTTP_SEC_GPC"), meta.get("HTTP_DNT")) else digest,
        browser=secret_digest(site, body.visitor) if body.visitor else "",
        referrer=referrer,
        view=body.view or secrets.token_hex(16),
        from_sidebar=body.clicked,
        address="" if from_server else client_address(request) or "",
        stored=body.record and (from_server or not is_bot(meta.get("HTTP_USER_AGENT", ""))),
        placements=placements_in(body),
        languages=primary_tags(languages),
        label_language=body.language[:35],
    )


def _url(site: Site, url: str) -> str:
    try:
        return site_address(site, url)
    except ForeignAddress as foreign:
        # Noted for the dashboard only until the first good visit, so strangers cannot keep us writing.
        if foreign.origin != site.wrong_origin and not site.visits.exists():
            Site.objects.filter(id=site.id).update(wrong_origin=foreign.origin[:300])
        raise
