import json

from django.core.management import call_command


def test_adding_a_site_twice_gives_the_same_site(transactional_db, capsys):
    printed = []
    for spelling in ("https://Example.org/blog/", "https://example.org:443"):
        call_command("site", "add", spelling, "--json")
        printed.append(json.loads(capsys.readouterr().out))
    site = printed[0]
    assert printed[1] == site
    assert f"/s/{site['key']}.js" in site["snippet"]
    assert site["secret"] not in site["snippet"]
    call_command("site", "list")
    assert capsys.readouterr().out == f"{site['key']}  https://example.org\n"
