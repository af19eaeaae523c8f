import io
import json

import pytest
from django.core.management import call_command

from agents.errors import InputError

TEXT = "Volcanoes\nLava flows from the crater near the café, says Zorblax.\n"


def analyze(*arguments):
    out = io.StringIO()
    call_command("analyze", *map(str, arguments), stdout=out)
    return out.getvalue()


def test_a_pages_file_gives_one_json_line_a_page(tmp_path):
    pages = [{"url": "/b", "title": "Kubernetes", "text": ""}, {"url": "/a", "title": "", "text": ""}]
    (tmp_path / "pages.jsonl").write_text("\n".join(map(json.dumps, pages)))
    first, second = map(json.loads, analyze("--pages", tmp_path / "pages.jsonl").splitlines())
    assert first["url"] == "/b"
    assert first["concepts"] == [
        {"id": "term:kubernetes", "label": "Kubernetes", "weight": 1, "words": ["Kubernetes"]}
    ]
    assert (second["url"], second["concepts"]) == ("/a", [])


def test_an_html_file_gives_a_table_without_its_menus_or_control_codes(tmp_path):
    html = "<title>[red]Lava\x1b[2J</title><nav>Penguins</nav><main><p>Lava flows from a volcano.</p></main>"
    (tmp_path / "page.html").write_text(html)
    table = analyze(tmp_path / "page.html", "--format", "table")
    assert "[red]Lava" in table and "14930989-n" in table and "volcanic rock" in table
    assert "penguin" not in table and "\x1b" not in table


@pytest.mark.parametrize("name", ["page.txt", "page.HTML"])
def test_the_pages_option_also_takes_text_and_html(tmp_path, name):
    (tmp_path / name).write_text(TEXT, "utf-8")
    assert "lava" in analyze("--pages", tmp_path / name)
    assert analyze("--pages", tmp_path / name) == analyze(tmp_path / name)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_text_reads_alike_in_any_encoding(tmp_path, encoding):
    path = tmp_path / "page.txt"
    path.write_text(TEXT, "utf-8")
    expected = analyze(path)
    path.write_text("\n" + TEXT, encoding, newline="\r\n")
    assert analyze(path, *(["--encoding", encoding] if encoding == "cp1252" else [])) == expected


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Name a text or HTML file"),
        (["missing.txt"], "Cannot read missing.txt"),
        (["missing.html"], "Cannot read missing.html"),
        (["pages.jsonl"], "--pages"),
        (["old.txt"], "line 2: not UTF-8"),
        (["old.txt", "--top", "0"], "at least 1"),
        (["old.txt", "--language", "English"], "not a language tag"),
    ],
)
def test_mistakes_are_named(tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "old.txt").write_text(TEXT, "cp1252")
    with pytest.raises(InputError, match=message):
        analyze(*arguments)
