from django.urls import path, re_path

from siteif.demo import file_views as views
from siteif.demo.file_pages import ABOUT_PATH

urlpatterns = [
    path("", views.index),
    path(ABOUT_PATH.removeprefix("/"), views.about),
    re_path("", views.page),
]
handler404 = views.missing
