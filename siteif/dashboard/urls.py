from collections.abc import Callable

from django.urls import URLPattern, path

from siteif.dashboard.access import View, about_site
from siteif.dashboard.views import gaps, helping, home, overview, pages, setup, visitors

ABOUT_A_SITE: dict[str, tuple[str, View]] = {
    "overview": ("", overview.overview),
    "setup": ("setup/", setup.setup),
    "crawl": ("setup/crawl/", setup.crawl),
    "new_secret": ("setup/secret/", setup.renew_secret),
    "visitors": ("visitors/", visitors.visitor_list),
    "visitor": ("visitors/<int:visitor_id>/", visitors.user_model),
    "change_visitor": ("visitors/<int:visitor_id>/change/", visitors.change),
    "export_visitor": ("visitors/<int:visitor_id>/export/", visitors.export),
    "erase_visitor": ("visitors/<int:visitor_id>/erase/", visitors.erase),
    "pages": ("pages/", pages.page_list),
    "page": ("pages/<int:page_id>/", pages.page_detail),
    "change_pages": ("pages/change/", pages.change),
    "retry_pages": ("pages/retry/", pages.retry),
    "gaps": ("gaps/", gaps.gaps),
    "helping": ("helping/", helping.helping),
    "replay": ("helping/replay/", helping.replay),
}


def patterns(for_staff: Callable[[View], View]) -> list[URLPattern]:
    return [
        path("audit/", for_staff(home.audit_log), name="audit"),
        *(
            path(f"sites/<int:site_id>/{route}", for_staff(about_site(view)), name=name)
            for name, (route, view) in ABOUT_A_SITE.items()
        ),
    ]
