from django.contrib import admin
from django.urls import URLPattern, URLResolver, include, path

from siteif.recommend.health import healthz
from siteif.recommend.views import visits
from siteif.service.metrics import metrics

urlpatterns: list[URLPattern | URLResolver] = [
    path("api/v1/sites/<key>/visits", visits),
    path("", include("siteif.catalog.urls")),
    path("", include("siteif.tracking.urls")),
    path("", include("siteif.profiles.urls")),
    path("healthz", healthz),
    path("metrics", metrics),
    path("admin/", admin.site.urls),
]

handler400 = "siteif.service.errors.bad_request"
handler403 = "siteif.service.errors.forbidden"
handler404 = "siteif.service.errors.not_found"
handler500 = "siteif.service.errors.server_error"
