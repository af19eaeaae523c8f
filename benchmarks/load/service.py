"""`siteif serve` with one more URL: a bare Django view that makes one insert. Takes the port."""

import os
import sys


def main() -> None:
    os.environ.update(DJANGO_SETTINGS_MODULE="siteif.settings", OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    import django

    django.setup()
    from django.db import connection
    from django.http import HttpRequest, HttpResponse
    from django.urls import path

    from siteif import cli
    from siteif.urls import urlpatterns

    def bare(request: HttpRequest) -> HttpResponse:
        with connection.cursor() as cursor:
            cursor.execute("INSERT INTO bare_visit (body) VALUES (%s)", [request.body.decode()])
        return HttpResponse(b"{}", "application/json")

    with connection.cursor() as cursor:
        cursor.execute("CREATE TABLE IF NOT EXISTS bare_visit (body text)")
    urlpatterns.insert(0, path("api/v1/sites/bare/visits", bare))
    sys.argv[1:] = ["serve", "--port", sys.argv[1]]
    cli.main()


if __name__ == "__main__":
    main()
