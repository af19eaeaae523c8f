"""The WSGI application, at the scheme and under the path of SITEIF_URL."""

import os
from collections.abc import Iterable
from urllib.parse import unquote
from wsgiref.types import StartResponse, WSGIEnvironment

import django
from django.conf import settings

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "siteif.settings")
django.setup(set_prefix=False)

from siteif.recommend.handler import Handler  # noqa: E402 (it needs the models)

_django = Handler()


def application(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
    # A proxy need not vouch for HTTPS, so there is no redirect loop. A forged header only redirects.
    if settings.SECURE_SSL_REDIRECT:
        environ["wsgi.url_scheme"] = "http" if environ.get("HTTP_X_FORWARDED_PROTO") == "http" else "https"
    # Some proxies take the sub-path off, and some leave it on.
    prefix = unquote(settings.FORCE_SCRIPT_NAME or "", "latin-1")
    if prefix and f"{environ['PATH_INFO']}/".startswith(f"{prefix}/"):
        environ["PATH_INFO"] = environ["PATH_INFO"].removeprefix(prefix)
    return _django(environ, start_response)
