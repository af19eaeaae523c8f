"""One site for each thing that the demo serves. It follows the demo from port to port."""

from django.db import transaction

from agents.errors import InputError
from siteif.catalog.models import Site
from siteif.catalog.sites import add_site
from siteif.demo.models import DemoSite
from siteif.demo.moving import move_site


@transaction.atomic
def claim_origin(source: str, name: str, origin: str) -> DemoSite:
    """The site of `source`, made or moved so that it is at `origin`."""
    demo = DemoSite.objects.filter(source=source, site__removed=False).select_related("site").first()
    if holder := Site.objects.filter(origin=origin).exclude(id=demo.pk if demo else 0).first():
        if not DemoSite.objects.filter(site=holder).exists():
            raise InputError(f"The site {holder} is registered at {origin}. Choose another port with --port.")
        # An origin has one site, so the other demo steps aside until it is served again.
        Site.objects.filter(id=holder.id).update(origin=f"http://idle-demo-{holder.id}.invalid")
    if demo is None:
        site = add_site(origin, name[:200], crawl=False)
        site.ask_consent = False
        site.save()
        return DemoSite.objects.create(site=site, source=source, origin=origin)
    if demo.origin != origin:
        move_site(demo.site, demo.origin, origin)
    demo.origin = demo.site.origin = origin
    demo.site.save()
    demo.save()
    return demo
