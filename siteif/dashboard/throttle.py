"""Limits password guessing. Counts are in the database, so they hold across processes and machines."""

import time

from django.contrib.auth.models import User
from django.db.models import Count, Q
from django.utils.crypto import salted_hmac

from siteif.dashboard.models import LoginAttempt

WINDOW_SECONDS = 15 * 60
# The first is by far the lowest, so that one stranger cannot lock the owner out.
FOR_ACCOUNT_FROM_ADDRESS = 5
FROM_ADDRESS = 30
FOR_ACCOUNT = 100


def begin_attempt(address: str, username: str) -> LoginAttempt | None:
    """Counted before the password is checked, so that parallel attempts count too. None if over a limit."""
    now = time.time()
    LoginAttempt.objects.filter(time__lt=now - WINDOW_SECONDS).delete()
    attempt = LoginAttempt.objects.create(
        time=now, address=_digest(address), account=_digest(_account(username))
    )
    same_address, same_account = Q(address=attempt.address), Q(account=attempt.account)
    counts = LoginAttempt.objects.aggregate(
        both=Count("pk", filter=same_address & same_account),
        from_address=Count("pk", filter=same_address),
        for_account=Count("pk", filter=same_account),
    )
    if (
        counts["both"] > FOR_ACCOUNT_FROM_ADDRESS
        or counts["from_address"] > FROM_ADDRESS
        or counts["for_account"] > FOR_ACCOUNT
    ):
        attempt.delete()
        return None
    return attempt


def forgive(attempt: LoginAttempt) -> None:
    LoginAttempt.objects.filter(address=attempt.address, account=attempt.account).delete()


def _account(username: str) -> str:
    """Includes the password's hash, so that a new password lifts the account's lock."""
    return f"{username} {User.objects.filter(username=username).values_list('password', flat=True).first()}"


def _digest(name: str) -> str:
    return salted_hmac("siteif.login", name, algorithm="sha256").hexdigest()
