"""What every JSON endpoint shares: the site, the body, limits, CORS and clear errors."""

import logging
import mmap
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypedDict, get_args, get_type_hints

import orjson
from django.conf import settings
from django.db import DatabaseError, InterfaceError
from django.http import HttpRequest, HttpResponse, UnreadablePostError
from django.utils.crypto import constant_time_compare
from django.views.decorators.csrf import csrf_exempt

from agents.errors import InputError
from agents.files.records import to_record
from siteif.access.addresses import client_address
from siteif.access.refusals import note_refusal
from siteif.catalog.models import Site
from siteif.catalog.sites import UnknownSite, find_site
from siteif.core.tally import Tally

LARGEST_BODY = 16 * 1024

logger = logging.getLogger(__name__)
requests_a_minute = Tally(60)
database_failed = mmap.mmap(-1, 1)  # one flag for all web processes, which /healthz looks into and clears
View = Callable[..., HttpResponse]


class Nothing(TypedDict):
    pass


@dataclass(frozen=True)
class Operation:
    """One method at one path. The OpenAPI description is generated from these."""

    method: str
    view: Callable[..., Any]
    takes: type
    returns: type
    secret: bool
    largest_body: int
    offers_html: bool  # its view returns `... | HttpResponse`

    @property
    def reads_query(self) -> bool:
        return self.method in ("GET", "DELETE")


class Refusal(InputError):
    """A request that is turned down with another status than 400."""

    def __init__(self, status: int, message: str, headers: dict[str, str] | None = None) -> None:
        super().__init__(message)
        self.status = status
        self.headers = headers or {}


def site_endpoint(
    method: str, *, largest_body: int = LARGEST_BODY, secret: bool = False
) -> Callable[[Callable[..., Any]], View]:
    """Turns `view(request, site, body)` into a view that takes the site's key.

    The body is checked against its annotation. With the return type and the docstring's first line,
    that also describes the endpoint in OpenAPI.
    """

    def decorate(view: Callable[..., Any]) -> View:
        hints = get_type_hints(view)
        returns, *html = get_args(hints["return"]) or [hints["return"]]
        return _endpoint(Operation(method, view, hints["body"], returns, secret, largest_body, bool(html)))

    return decorate


def joined(*endpoints: Any) -> View:
    """Several methods at one path."""
    return _endpoint(*(operation for endpoint in endpoints for operation in endpoint.operations))


def _endpoint(*operations: Operation) -> View:
    methods = {operation.method: operation for operation in operations}

    @csrf_exempt
    def endpoint(request: HttpRequest, key: str) -> HttpResponse:
        if request.method == "OPTIONS":
            return _preflight(tuple(methods))
        try:
            if not (operation := methods.get(request.method or "")):
                raise Refusal(405, f"Use {' or '.join(methods)}.", {"Allow": ", ".join(methods)})
            site = _admit(request, key, operation)
            given = request.GET.dict() if operation.reads_query else _body(request, operation.largest_body)
            answer = operation.view(request, site, to_record(given, operation.takes))
            return answer if isinstance(answer, HttpResponse) else json_response(answer)
        except UnknownSite as error:
            return json_response({"error": str(error)}, 404)
        except InputError as error:
            refusal = error if isinstance(error, Refusal) else Refusal(400, str(error))
            note_refusal(key, request.path_info, refusal.status, str(refusal))
            return json_response({"error": str(refusal)}, refusal.status, refusal.headers)
        except (DatabaseError, InterfaceError) as error:
            logger.error("The database failed: %s", error)
            database_failed[0] = True
            message = "The database is unavailable, and nothing was stored. Try again."
            return json_response({"error": message}, 503, {"Retry-After": "5"})

    endpoint.operations = operations  # type: ignore[attr-defined]
    return endpoint


def json_response(value: object, status: int = 200, headers: dict[str, str] | None = None) -> HttpResponse:
    # Any origin may read: no cookie is ever used here, so an answer holds only what the request unlocked.
    shared = {"Access-Control-Allow-Origin": "*", "Cache-Control": "no-store"}
    return HttpResponse(orjson.dumps(value), "application/json", status, headers=shared | (headers or {}))


def check_rate(request: HttpRequest, endpoint: str = "") -> None:
    """Each endpoint is counted by itself, so that a crowd's page views never hold up an erasure."""
    limit, address = settings.SITEIF_RATE_LIMIT, client_address(request)
    if limit and address and requests_a_minute.add(f"{address} {endpoint}") > limit:
        raise Refusal(429, f"More than {limit} requests a minute from this address.", {"Retry-After": "60"})


def _admit(request: HttpRequest, key: str, operation: Operation) -> Site:
    """The request's site. Its own server, which shows the secret, has no rate limit."""
    if operation.secret:
        scheme, _, given = request.META.get("HTTP_AUTHORIZATION", "").partition(" ")
        with suppress(UnknownSite):
            site = find_site(key)
            if scheme.lower() == "bearer" and constant_time_compare(given.strip(), site.secret):
                return site
    check_rate(request, operation.view.__name__)
    site = find_site(key)
    if operation.secret:
        message = "Send this site's secret as `Authorization: Bearer SECRET`."
        raise Refusal(401, message, {"WWW-Authenticate": "Bearer"})
    return site


def _body(request: HttpRequest, largest: int) -> dict[str, Any]:
    try:
        data = request.read(largest + 1)
    except UnreadablePostError as error:
        raise InputError("The body did not arrive whole.") from error
    if len(data) > largest:
        raise Refusal(413, f"The body is larger than {largest:,} bytes.")
    if not data:
        return {}
    try:
        body = orjson.loads(data)
    except orjson.JSONDecodeError as error:
        raise InputError(f"The body is not valid JSON: {error}") from error
    if not isinstance(body, dict):
        raise InputError("The body must be a JSON object.")
    return body


def _preflight(methods: tuple[str, ...]) -> HttpResponse:
    # Authorization is left out: a site's secret has no place in a browser.
    headers = {
        "Access-Control-Allow-Origin": "*",
        "Access-Control-Allow-Methods": ", ".join(methods),
        "Access-Control-Allow-Headers": "Content-Type",
        "Access-Control-Max-Age": "86400",
    }
    return HttpResponse(status=204, headers=headers)
