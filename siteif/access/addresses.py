"""Whose request this is, for the limits that count by address. No address is stored."""

import logging
import re
import time
from contextlib import suppress
from functools import cache
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network
from math import inf
from pathlib import Path
from socket import AF_INET, AF_INET6, inet_pton
from typing import Any

from django.conf import settings
from django.http import HttpRequest

from siteif.core.schedule import DAY

THIS_MACHINE = ("127.0.0.1", "::1")
PRIVATE = (*THIS_MACHINE, "10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "fc00::/7")
LOCAL_HOST = re.compile(r"(http://)?(localhost|127\.0\.0\.1|\[::1\])(:\d+)?(/.*)?")
WITH_PORT = re.compile(r"\[(.+)\](?::\d+)?|([\d.]+):\d+")
PROXY_HEADERS = {"HTTP_FORWARDED", "HTTP_VIA", "HTTP_X_FORWARDED_HOST", "HTTP_X_FORWARDED_PROTO"}
SENDER = "siteif.sender"  # where a request keeps its address, once that is worked out
TRIAL_HEADER = "SiteIF-Check"  # marks the requests of `siteif check`
WARNING = "Visitors come through a proxy that hides their addresses, so limits by address do not work."
REMEDY = "Have it send X-Forwarded-For, and name it in SITEIF_TRUSTED_PROXIES if it is on another machine."

logger = logging.getLogger(__name__)
_noted_at = {False: -inf, True: -inf}  # by whether addresses were hidden
Address = IPv4Address | IPv6Address


def client_address(request: HttpRequest) -> str | None:
    """The sender's address, or None where a proxy makes all senders look alike.

    One IPv6 subscriber has a whole /64 to choose from, so that is given instead.
    """
    if SENDER not in request.META:
        request.META[SENDER] = _sender(request.META)
    return request.META[SENDER]


def _sender(meta: dict[str, Any]) -> str | None:
    peer = _parse(meta.get("REMOTE_ADDR", ""))
    forwarded = meta.get("HTTP_X_FORWARDED_FOR") or meta.get("HTTP_X_REAL_IP")
    trusted = tuple(settings.SITEIF_TRUSTED_PROXIES)
    is_trusted = bool(peer and _within(peer, trusted or THIS_MACHINE))
    if forwarded and is_trusted:
        sender, ignored = _forwarded_sender(forwarded, trusted or THIS_MACHINE), False
    else:
        # A public address, or one that the operator left off the list, cannot shed its limits by a header.
        may_be_proxy = peer and _within(peer, trusted or PRIVATE)
        sender = None if may_be_proxy and (forwarded or _looks_proxied(meta, is_trusted)) else peer
        ignored = bool(forwarded)
    # The owner's own requests, made on this machine, do not show that visitors' addresses arrive.
    is_own = sender and sender.is_loopback and not ignored and _warned_lately()
    if not (is_own or "HTTP_SITEIF_CHECK" in meta):
        _note(hidden=ignored or sender is None)
    if isinstance(sender, IPv6Address):
        return str(IPv6Network((sender, 64), strict=False))
    return str(sender) if sender else None


def forwarding_of(request: HttpRequest) -> str:
    """What a proxy made of a trial request, whose X-Forwarded-For began as a copy of TRIAL_HEADER."""
    last = request.headers.get("X-Forwarded-For", "").rpartition(",")[2].strip()
    if last in ("", request.headers[TRIAL_HEADER]):
        return "silent"
    peer, trusted = _parse(request.META.get("REMOTE_ADDR", "")), tuple(settings.SITEIF_TRUSTED_PROXIES)
    return "named" if peer and _within(peer, trusted or THIS_MACHINE) else "untrusted"


def addresses_are_hidden() -> bool:
    """As of the latest visitor, so that the warning ends as soon as the proxy is put right."""
    return _marker().exists()


def _forwarded_sender(header: str, trusted: tuple[str, ...]) -> Address | None:
    """Each proxy adds whom it heard from. What stands before the last stranger is that stranger's word."""
    for entry in reversed(header.split(",")):
        sender = _parse(entry.strip())
        if sender is None or not _within(sender, trusted):
            return sender
    return None if sender is None or _within(sender, THIS_MACHINE) else sender


def _looks_proxied(meta: dict[str, Any], is_trusted: bool) -> bool:
    """We speak no HTTPS ourselves, and nginx passes requests on in HTTP/1.0 unless told otherwise."""
    url = settings.SITEIF_PUBLIC_URL
    if url.startswith("https:") or meta.get("SERVER_PROTOCOL") == "HTTP/1.0" or PROXY_HEADERS & meta.keys():
        return True
    # A bare `proxy_pass` rewrites Host, but a browser, known by its Sec-Fetch headers, still names its page.
    page = meta.get("HTTP_ORIGIN") if "HTTP_SEC_FETCH_MODE" in meta else None
    names = filter(None, (url, meta.get("HTTP_HOST"), page))
    return is_trusted and not all(map(LOCAL_HOST.fullmatch, names))


def _parse(text: str) -> Address | None:
    if ported := WITH_PORT.fullmatch(text):
        text = ported[1] or ported[2]
    try:
        # The system's parser is several times quicker than Python's.
        address = ip_address(inet_pton(AF_INET6 if ":" in text else AF_INET, text.partition("%")[0]))
    except (OSError, ValueError):
        return None
    return getattr(address, "ipv4_mapped", None) or address


def _within(address: Address, networks: tuple[str, ...]) -> bool:
    return any(address in network for network in _parsed(networks))


@cache
def _parsed(networks: tuple[str, ...]) -> list[IPv4Network | IPv6Network]:
    return [ip_network(network) for network in networks]


def _warned_lately() -> bool:
    with suppress(OSError):
        return time.time() - _marker().stat().st_mtime < DAY
    return False


def _note(*, hidden: bool) -> None:
    now = time.monotonic()
    if now - _noted_at[hidden] < settings.SITEIF_CACHE_SECONDS:
        return
    _noted_at[hidden], _noted_at[not hidden] = now, -inf
    if hidden != addresses_are_hidden():
        with suppress(OSError):  # a full disk
            if hidden:
                logger.warning("%s %s", WARNING, REMEDY)
                _marker().touch()
            else:
                _marker().unlink()


@cache
def _marker() -> Path:
    return settings.SITEIF_HOME / "addresses_hidden"
