from django.urls import path

from siteif.catalog import api, openapi

urlpatterns = [
    path("api/v1/openapi.json", openapi.description),
    path("api/v1/sites/<key>/pages", api.pages),
    path("api/v1/sites/<key>/crawl", api.crawl),
    path("api/v1/sites/<key>/server-visits", api.server_visits),
    path("api/v1/sites/<key>/visitors/export", api.export),
    path("api/v1/sites/<key>/visitors/erase", api.erase_visitor),
]
