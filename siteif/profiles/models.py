"""What the Wup Agent keeps for each visitor."""

from django.db import models

from siteif.tracking.models import Visitor


class Profile(models.Model):
    visitor = models.OneToOneField(Visitor, models.CASCADE, primary_key=True)
    version = models.BigIntegerField(default=0, help_text="Raised by every write, to detect races.")
    last_seen = models.FloatField(default=0, help_text="Unix seconds.")
    pages_read = models.IntegerField(default=0)
    history = models.BinaryField(default=b"")
    net = models.BinaryField(default=b"")
    areas = models.JSONField(default=list)

    def __str__(self) -> str:
        return f"Profile of {self.visitor}"
