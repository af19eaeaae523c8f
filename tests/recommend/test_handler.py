"""The shorter way of page views, against Django's own handler."""

import pytest
from django.core.handlers.wsgi import WSGIHandler
from django.db import connection
from django.test import RequestFactory

from siteif.recommend import handler


@pytest.fixture
def answers(stocked, settings, monkeypatch):
    settings.SECURE_SSL_REDIRECT, settings.SECURE_HSTS_SECONDS = True, 60
    # Or the test's transaction would be taken for one that a request left open.
    monkeypatch.setattr(connection, "close_if_unusable_or_obsolete", lambda: None)

    def answer(application, *request, **options):
        head = []
        environ = RequestFactory().generic(*request, **options).environ
        body = b"".join(application(environ, lambda status, headers: head.extend([status, dict(headers)])))
        return *head, body

    return lambda *request, **options: [
        answer(kind(), *request, **options) for kind in (handler.Handler, WSGIHandler)
    ]


@pytest.mark.parametrize(
    ("method", "path", "body", "secure", "status"),
    [
        ("POST", "KEY/visits", '{"url": "/garden/0", "record": false}', True, "200"),
        ("POST", "KEY/engagement", '{"view": "%s"}' % ("a" * 32), True, "200"),
        ("POST", "KEY/visits", "{", True, "400"),
        ("POST", "KEY/visits", "{}", False, "301"),
        ("POST", "cl%C3%A9/visits", "{}", True, "404"),
        ("POST", "KEY/more/visits", "{}", True, "404"),
        ("GET", "KEY/visits", "", True, "405"),
        ("OPTIONS", "KEY/visits", "", True, "204"),
    ],
)
def test_both_answer_alike(answers, stocked, method, path, body, secure, status):
    short, usual = answers(method, "/api/v1/sites/" + path.replace("KEY", stocked.key), body, secure=secure)
    assert short == usual and short[0][:3] == status
    assert ("Strict-Transport-Security" in short[1]) == secure
