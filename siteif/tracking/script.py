"""The one script that a site includes: the files of static/siteif/, minified, around the site's settings."""

import json
from functools import cache, lru_cache
from pathlib import Path

from django.contrib.staticfiles import finders
from rcssmin import cssmin
from rjsmin import jsmin

PARTS = ("consent.js", "tracker.js", "sidebar.js", "api.js")


@lru_cache(maxsize=1000)
def site_script(key: str, ask_consent: bool, hash_routes: bool) -> str:
    settings = {
        "key": key,
        "ask": ask_consent,
        "hashRoutes": hash_routes,
        "messages": json.loads(_source("messages.json")),
        "css": cssmin(_source("sidebar.css")),
    }
    given = json.dumps(settings, ensure_ascii=False, separators=(",", ":"))
    # A tag that is included twice runs once.
    return f'customElements.get("siteif-recommendations")||(settings=>{{"use strict";{_code()}}})({given});\n'


@cache
def _code() -> str:
    return jsmin("\n".join(map(_source, PARTS)))


def _source(name: str) -> str:
    return Path(str(finders.find(f"siteif/{name}"))).read_text(encoding="utf-8")
