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


@pytest.fixture
def tab(page):
    """A browser tab whose console must stay free of errors."""
    errors = []
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    page.on("pageerror", lambda error: errors.append(str(error)))
    yield page
    assert not errors
