"""Makes the fixture that every later version must restore: python -m tests.service.make_backup"""

import tempfile
from importlib.metadata import version
from pathlib import Path

from tests.service.running import Installation
from tests.service.story import ORIGIN, Story, set_up

BACKUPS = Path(__file__).with_name("backups")
# No login comes with the fixture, and the visits are never too old to keep.
SETTLE = """
from django.contrib.auth.models import User
from siteif.catalog.models import Site
Site.objects.update(retention_days=36500, half_life_days=3650)
editor = User.objects.create_user("editor", is_staff=True)
editor.sites.set(Site.objects.all())
User.objects.update(password="!")
"""


def main():
    path = BACKUPS / f"{version('siteif')}.backup"
    with tempfile.TemporaryDirectory() as folder, Installation(folder) as installation:
        story, web = Story(installation, set_up(installation)), installation.start("web")
        story.tell(web)
        web.post(story.path, {"url": f"{ORIGIN}/lava"})
        web.stop()
        installation.shell(SETTLE)
        installation.run("maintain")
        path.unlink(missing_ok=True)
        print(installation.run("backup", path), end="")


if __name__ == "__main__":
    main()
