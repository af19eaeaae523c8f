"""Short-lived tickets, which take a visitor from a site to their own page without showing their secret."""

from django.core import signing

from siteif.catalog.models import Site
from siteif.tracking.models import Visitor

LIFETIME_SECONDS = 60


def issue_ticket(visitor: Visitor | None) -> str:
    """Without a visitor, as before a first visit is stored, the ticket opens nothing."""
    return _signer(visitor.digest if visitor else "").sign(str(visitor.pk if visitor else 0))


def visitor_for_ticket(site: Site, ticket: str, max_age: int = LIFETIME_SECONDS) -> Visitor | None:
    """None if the ticket is forged, expired or another site's, or if its visitor was erased."""
    number = ticket.partition(":")[0]
    if not (ticket.isascii() and number.isdigit() and len(number) < 19):
        return None
    if not (visitor := Visitor.objects.filter(site=site, pk=int(number)).first()):
        return None
    try:
        _signer(visitor.digest).unsign(ticket, max_age)
    except signing.BadSignature:
        return None
    return visitor


def _signer(digest: str) -> signing.TimestampSigner:
    # With the digest in the salt, a ticket cannot open a later visitor who is given the same row number.
    return signing.TimestampSigner(salt=f"siteif.ticket.{digest}")
