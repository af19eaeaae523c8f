from django.urls import path, re_path

from siteif.demo import magazine_views as views
from siteif.demo.magazine import SECTIONS

EDITION = r"^(?:(?P<language>it|es)/)?"
SECTION = f"(?P<section>{'|'.join(SECTIONS)})/"

urlpatterns = [
    path("about", views.about),
    path("art/<slug:slug>.svg", views.art),
    re_path(f"{EDITION}$", views.front),
    re_path(f"{EDITION}{SECTION}$", views.section_page),
    re_path(f"{EDITION}{SECTION}(?P<slug>[a-z-]+)$", views.article_page),
]
handler404 = views.missing
