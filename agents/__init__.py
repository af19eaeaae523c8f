"""The algorithms of SiteIF, free of Django and Celery."""
