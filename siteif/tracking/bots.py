"""Telling people from programs by their user agent, which is looked at and never stored."""

import re
from functools import cache, lru_cache
from typing import Any

LONGEST_AGENT = 400
ROBOT_WORD = re.compile(r"bot\b|crawl|spider|externalhit", re.IGNORECASE)
VERSION = re.compile(r"(?<=\d)\.[\d.]+")


def is_browser(agent: str) -> bool:
    """For access logs, where every script and monitor shows up."""
    return agent.startswith(("Mozilla/", "Opera/")) and not _is_listed(agent)


def is_bot(agent: str) -> bool:
    """For the API. An owner's own HTTP client or browser test calls it on purpose, and is no bot."""
    claims_to_be_more_than_a_client = agent.startswith("Mozilla/") or ROBOT_WORD.search(agent)
    return bool(claims_to_be_more_than_a_client) and _is_listed(agent.replace("HeadlessChrome", "Chrome"))


def _is_listed(agent: str) -> bool:
    # The list is slow to search. Without minor versions, few distinct agents are left to search for.
    return _search_list(VERSION.sub(".0", agent[:LONGEST_AGENT]))


@lru_cache(maxsize=20_000)
def _search_list(agent: str) -> bool:
    return _detector().is_crawler(agent)


@cache
def _detector() -> Any:
    from crawlerdetect import CrawlerDetect

    return CrawlerDetect()
