from django.contrib.admin import apps


class DashboardAdminConfig(apps.SimpleAdminConfig):
    """Installed in place of `django.contrib.admin`. Models are registered only once URLs are needed."""

    default = False
    default_site = "siteif.dashboard.site.Dashboard"
