"""One small site and the visits to it. Each fault test tells this story, and must end as a quiet run does."""

import json
from concurrent.futures import ThreadPoolExecutor
from hashlib import md5
from itertools import cycle

import pytest
import urllib3

from tests.service.running import wait_for

ORIGIN = "https://example.org"
TOPICS = {
    "The volcano": ["lava", "magma", "crater", "eruption", "basalt", "ash"],
    "The orchestra": ["violin", "cello", "symphony", "conductor", "oboe", "concerto"],
    "The bakery": ["bread", "flour", "yeast", "oven", "dough", "pastry"],
}
PAGES = [
    {
        "url": f"{ORIGIN}/{word}",
        "title": f"{topic} and its {word}",
        "text": f"{topic} has its {word}. " * (place + 1) + f"It also has {words[place - 1]}.",
        "language": "en",
    }
    for topic, words in TOPICS.items()
    for place, word in enumerate(words)
]
VISITORS = [md5(b"visitor %d" % number).hexdigest() for number in range(6)]
STEPS = 4


def visit(visitor, step):
    """Two visitors for each topic. The `view` makes a repeated request the same visit."""
    number = VISITORS.index(visitor)
    page = PAGES[number % 3 * 6 + (number // 3 + step) % 6]
    return {"url": page["url"], "visitor": visitor, "view": md5(f"{visitor} {step}".encode()).hexdigest()}


def write_pages(folder, pages=PAGES):
    path = folder / "pages.jsonl"
    path.write_text("".join(json.dumps(page) + "\n" for page in pages))
    return path


def set_up(installation):
    """Adds the site with its pages, and returns its key."""
    key = installation.add_site(ORIGIN)["key"]
    installation.run("import", "pages", key, write_pages(installation.home.parent))
    return key


class Story:
    def __init__(self, installation, key):
        self.installation, self.key = installation, key
        self.path = f"/api/v1/sites/{key}/visits"
        self.acknowledged = set()

    def attempt(self, service, body):
        """The status, or None if no answer came."""
        try:
            status = service.post(self.path, body).status
        except urllib3.exceptions.HTTPError:
            return None
        assert status in (200, 503), service.output
        if status == 200:
            self.acknowledged.add(body["view"])
        return status

    def tell(self, *services, steps=range(STEPS)):
        """All visitors browse at once, and repeat each request until it is acknowledged."""

        def browse(visitor):
            for step, service in zip(steps, cycle(services)):
                body = visit(visitor, step)
                wait_for(
                    lambda s=service, b=body: b["view"] in self.acknowledged or self.attempt(s, b) == 200
                )

        with ThreadPoolExecutor(len(VISITORS)) as threads:
            list(threads.map(browse, VISITORS))

    def outcome(self, service):
        """The stored visits and nets, once the workers have caught up by themselves."""
        wait_for(lambda: service.get("/healthz").json().get("backlog") == 0, "the workers to catch up")
        return json.loads(self.installation.shell("from tests.service.stored import show; show()"))

    def assert_ends_as(self, service, expected):
        found = self.outcome(service)
        assert len(found["visits"]) == len(self.acknowledged) == len(VISITORS) * STEPS
        assert found["visits"] == expected["visits"]
        assert found["nets"].keys() == expected["nets"].keys()
        for visitor, net in found["nets"].items():
            # Runs differ by seconds in when their visits came, and so very slightly in decay.
            assert net == pytest.approx(expected["nets"][visitor], rel=1e-3)

    def lists(self, service):
        """What each visitor would be shown next. A crawler's request is answered and not stored."""
        robot = {"User-Agent": "Googlebot/2.1"}
        return [
            service.post(self.path, visit(each, STEPS), **robot).json()["recommendations"]
            for each in VISITORS
        ]
