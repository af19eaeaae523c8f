from django.urls import path

from siteif.profiles import views

urlpatterns = [
    path("api/v1/sites/<key>/profile", views.profile),
    path("s/<slug:key>/me", views.own_page),
]
