from django.contrib import admin
from django.urls import URLPattern, URLResolver, include, path

from siteif.recommend.health import healthz
from siteif.recommend.views import visits

urlpatterns: list[URLPattern | URLResolver] = [
    path("api/v1/sites/<key>/visits", visits),
    path("", include("siteif.tracking.urls")),
    path("", include("siteif.profiles.urls")),
    path("healthz", healthz),
    path("admin/", admin.site.urls),
]
