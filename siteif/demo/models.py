from django.db import models

from siteif.catalog.models import Site


class DemoSite(models.Model):
    """The site that `siteif demo` made for the magazine or for one pages file."""

    site = models.OneToOneField(Site, models.CASCADE, primary_key=True)
    source = models.TextField(blank=True, help_text="The path of the pages file. Empty for the magazine.")
    origin = models.CharField(max_length=300, help_text="That of its stored pages and visits.")
    seeded = models.BooleanField(default=False, help_text="The simulated readers have been added.")

    def __str__(self) -> str:
        return self.source or "The magazine"
