import pytest
from django.db.models import F
from django.test import Client

from siteif.dashboard import throttle
from siteif.dashboard.models import LoginAttempt

pytestmark = pytest.mark.usefixtures("admin_user")


def log_in(password, username="admin", address="192.0.2.1"):
    form = {"username": username, "password": password, "next": "/admin/"}
    return Client(REMOTE_ADDR=address).post("/admin/login/", form).status_code


def fail_five_times(**options):
    assert [log_in("wrong", **options) for _ in range(5)] == [200] * 5


def test_after_five_failures_even_the_right_password_waits():
    fail_five_times()
    assert log_in("password") == log_in("password", username=" ａdmin ") == 429
    LoginAttempt.objects.update(time=F("time") - throttle.WINDOW_SECONDS)
    assert log_in("password") == 302


def test_a_stranger_does_not_lock_the_owner_out():
    fail_five_times()
    assert log_in("password", address="192.0.2.2") == 302


def test_an_ipv6_network_counts_as_one_address():
    fail_five_times(address="2001:db8::1")
    assert log_in("password", address="2001:db8::2") == 429


def test_one_address_cannot_try_many_accounts():
    statuses = [log_in("wrong", f"user{number}") for number in range(throttle.FROM_ADDRESS + 1)]
    assert statuses == [200] * throttle.FROM_ADDRESS + [429]


def test_many_addresses_cannot_try_one_account(monkeypatch):
    monkeypatch.setattr(throttle, "FOR_ACCOUNT", 8)
    assert [log_in("wrong", address=f"192.0.2.{number}") for number in range(9)] == [200] * 8 + [429]


def test_a_new_password_lifts_the_lock(admin_user):
    fail_five_times()
    admin_user.set_password("a new password")
    admin_user.save()
    assert log_in("a new password") == 302


def test_good_logins_are_never_throttled():
    assert {log_in("password") for _ in range(7)} == {302}
    assert not LoginAttempt.objects.exists()
