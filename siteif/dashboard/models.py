"""What the dashboard keeps for itself: totals, the audit log and failed logins."""

from django.db import models

from siteif.catalog.models import Page, Site


class Summary(models.Model):
    """What the pass "Count totals" found, so that no dashboard page has to read the log."""

    site = models.OneToOneField(Site, models.CASCADE, primary_key=True)
    # Times are Unix seconds. These three follow every update.
    updated_at = models.FloatField(default=0)
    rest_until = models.FloatField(default=0, help_text="A costly update is repeated less often.")
    last_visit = models.BigIntegerField(default=0, help_text="The id of the last visit in `days`.")
    # These describe the last full count, and what has happened since.
    made_at = models.DateTimeField(null=True)
    recount_after = models.FloatField(default=0)
    page_revision = models.BigIntegerField(default=0)
    profiles = models.BigIntegerField(default=0)
    changed_profiles = models.BigIntegerField(default=0)
    new_visits = models.BigIntegerField(default=0)

    days = models.JSONField(default=list)
    interests = models.JSONField(default=dict)
    gaps = models.JSONField(default=dict)
    live_test = models.JSONField(default=dict)
    labels = models.JSONField(default=list, help_text="Of all interests, commonest first.")

    def __str__(self) -> str:
        return f"Summary of {self.site}"


class PageTotal(models.Model):
    page = models.OneToOneField(Page, models.CASCADE, primary_key=True, related_name="total")
    visits = models.IntegerField()
    from_sidebar = models.IntegerField()

    def __str__(self) -> str:
        return f"{self.visits} visits"


class AuditEntry(models.Model):
    """Holds names as text, so that it outlives the account, the site and the visitor."""

    time = models.DateTimeField(auto_now_add=True)
    account = models.CharField(max_length=150)
    site = models.ForeignKey(Site, models.SET_NULL, null=True, related_name="+")
    site_name = models.CharField(max_length=200)
    action = models.TextField()

    def __str__(self) -> str:
        return f"{self.account}: {self.action}"


class LoginAttempt(models.Model):
    """A login that has not succeeded. Both names are keyed digests."""

    time = models.FloatField(db_index=True)
    address = models.CharField(max_length=64)
    account = models.CharField(max_length=64)

    def __str__(self) -> str:
        return f"Login attempt {self.pk}"
