import pytest

from agents.catalogue import Catalogue, Entry
from agents.ranking.log import Log
from agents.ranking.ranker import Ranker
from agents.reading.reader import read_page
from siteif.demo.magazine import articles
from tests.ranking.sites import NOW


@pytest.fixture(scope="session")
def magazine_entries():
    pages = [article.as_page() for article in articles().values()]
    return [Entry(p.url, p.title, read_page(p.title, p.text, language=p.language)) for p in pages]


@pytest.fixture
def new_magazine(magazine_entries):
    """The demo's articles on their first day, with no visits."""
    return Ranker.build(Catalogue.build(magazine_entries), Log.of(), NOW)
