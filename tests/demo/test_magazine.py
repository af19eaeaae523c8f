from collections import Counter

import pytest
from django.urls import get_resolver
from lxml import etree, html

from siteif.demo.magazine import FOLDER, SECTIONS, articles, translations, wording
from siteif.demo.middleware import SERVICE_PATH


def test_there_are_enough_articles_and_none_is_a_stub():
    everything = articles().values()
    by_language = Counter(article.language for article in everything)
    assert by_language["en"] >= 80
    assert by_language["it"] == by_language["es"] == 16
    assert {article.section for article in everything} == set(SECTIONS)
    assert [each.slug for each in everything if not 165 <= len(each.text.split()) <= 230] == []
    assert len({article.title for article in everything}) == len(everything)


def test_no_article_is_hidden_by_another_with_its_slug():
    assert sum(path.read_text().count("\nstandfirst = ") for path in FOLDER.glob("*/*.toml")) == len(
        articles()
    )


def test_a_translation_and_its_original_name_each_other():
    translated = [article for article in articles().values() if article.translates]
    assert Counter(article.language for article in translated) == {"it": 3, "es": 3}
    for article in translated:
        assert translations(article) == [articles()[article.translates]]
        assert translations(articles()[article.translates]) == [article]


@pytest.mark.parametrize("language", ["it", "es"])
def test_every_edition_has_all_its_wording(language):
    assert wording(language).keys() == wording("en").keys()
    assert wording(language)["topics"].keys() == wording("en")["topics"].keys()


def test_every_link_works_and_every_article_is_reached_in_its_language(website):
    client, waiting, languages = website(), {"/"}, {}
    while waiting:
        path = waiting.pop()
        response = client.get(path)
        assert response.status_code == 200, path
        if path.endswith(".svg"):
            languages[path] = None
            assert len(etree.fromstring(response.content)) > 5
            continue
        document = html.fromstring(response.content)
        languages[path] = document.get("lang")
        assert len(document.xpath("//h1")) == len(document.xpath("//siteif-recommendations")) == 1
        links = document.xpath("//a/@href | //img/@src")
        waiting |= {link for link in links if link[0] == "/" and not SERVICE_PATH.match(link)} - set(
            languages
        )
    assert all(languages[article.path] == article.language for article in articles().values())


@pytest.mark.parametrize(
    "path", ["/nowhere", "/music/etna", "/it/earth/etna", "/art/none.svg", "/%00", "/%ff"]
)
def test_a_missing_page_says_so_and_is_not_tracked(website, path):
    response = website().get(path)
    assert response.status_code == 404
    assert "There is no page here" in response.text
    assert "/s/" not in response.text


def test_a_section_is_found_without_its_slash(website):
    assert website().get("/earth")["Location"] == "/earth/"


def test_localhost_leads_to_the_registered_origin(website):
    response = website().get("/earth/etna?a=1", headers={"Host": "localhost:8123"})
    assert response["Location"] == "http://127.0.0.1:8123/earth/etna?a=1"


def test_the_magazine_is_served_only_by_the_demo(db, client):
    assert client.get("/earth/etna").status_code == 404


def test_the_demo_hides_none_of_the_services_routes():
    def routes(patterns, prefix):
        for pattern in patterns:
            route = prefix + str(pattern.pattern)
            yield from routes(pattern.url_patterns, route) if hasattr(pattern, "url_patterns") else [route]

    found = set(routes(get_resolver().url_patterns, "/")) - {"/"}
    assert "/healthz" in found
    assert [route for route in found if not SERVICE_PATH.match(route)] == []
