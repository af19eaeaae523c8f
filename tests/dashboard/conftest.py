import pytest
from django.contrib.auth.models import User
from django.test import Client

from siteif.catalog.sites import add_site
from tests.dashboard.stock import stock


@pytest.fixture
def stocked(site):
    stock(site)
    return site


@pytest.fixture
def other_site(db):
    return add_site("https://other.example", "Rival Gazette", crawl=False)


@pytest.fixture
def editor(site):
    """The client of a staff member who is assigned to `site`, and has no Django permissions."""
    account = User.objects.create_user("editor", password="a long password", is_staff=True)
    account.sites.add(site)
    client = Client()
    client.force_login(account)
    return client
