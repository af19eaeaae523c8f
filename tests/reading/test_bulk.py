import multiprocessing
from concurrent.futures import ThreadPoolExecutor

import pytest

from agents.pages_file import PageText
from agents.reading import bulk
from agents.reading.reader import read_page, reader_for

TOPICS = ["Lava flows from the volcano.", "The bank raised its rates.", "Cranes nest in the marsh."]
PAGES = [PageText(f"/{number}", f"Zork{number}", TOPICS[number % 3], "en") for number in range(40)]


def one_by_one():
    return [read_page(page.title, page.text, language=page.language) for page in PAGES]


@pytest.mark.parametrize("batch_characters", [1, 10**6], ids=["in a pool", "in this process"])
def test_readings_come_in_order(monkeypatch, batch_characters):
    monkeypatch.setattr(bulk, "BATCH_CHARACTERS", batch_characters)
    assert list(bulk.read_many(iter(PAGES))) == one_by_one()


def test_a_daemon_which_may_have_no_children_reads_by_itself(monkeypatch):
    monkeypatch.setattr(bulk, "BATCH_CHARACTERS", 1)
    monkeypatch.setattr(multiprocessing.current_process(), "daemon", True)
    assert list(bulk.read_many(PAGES)) == one_by_one()


def test_threads_may_share_a_cold_reader():
    reader_for.cache_clear()
    with ThreadPoolExecutor(8) as threads:
        readings = list(threads.map(lambda page: read_page(page.title, page.text, language="en"), PAGES))
    assert readings == one_by_one()
