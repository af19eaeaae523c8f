"""What an operator meets at the command line."""

import os
import re
import runpy
import signal
import socket
import stat
import subprocess
import sys
from urllib.parse import urlsplit

import pytest
from django.contrib.auth import authenticate
from django.core.management import get_commands

from agents.errors import InputError
from siteif.cli import HELP
from siteif.core import environment
from siteif.core.hsts import Reach, reach_from
from siteif.service.admin_account import ensure_admin, reset_password
from siteif.service.checks import VARIABLES, check_installation
from tests.service.family import children, is_alive
from tests.service.running import ROOT, assert_refused, free_port

pytestmark = pytest.mark.slow


def test_help_names_every_command_of_ours(install):
    ours = {name for name, app in get_commands().items() if app.startswith("siteif")}
    assert set(re.findall(r"^  (\w+)", HELP, re.MULTILINE)) == ours | {"build"}
    assert install().run("--help") == HELP + "\n"
    assert re.fullmatch(r"siteif \d+\.\d+\.\d+\n", install().run("--version"))


def test_first_start_second_start_and_stop(install):
    installation = install()
    first = installation.start("serve")
    assert len(first.password) >= 24
    for name in ("secret_key", "siteif.sqlite3", "."):
        assert stat.S_IMODE((installation.home / name).stat().st_mode) & 0o077 == 0
    assert_refused(installation.attempt("serve", "--port", free_port()), "already running", first.url)
    before = children(first)
    assert first.stop() == 0
    assert not any(map(is_alive, before))
    assert len(first.output.splitlines()) == 4, first.output
    assert f'src="{first.url}/s/' in installation.run("site", "add", "https://example.org", "--no-crawl")

    second = installation.start("serve", port=first.port)
    assert second.stop(signal.SIGTERM) == 0
    assert "password" not in second.output


def test_busy_port(story_in):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        assert_refused(story_in().installation.attempt("serve", "--port", port), f"Port {port}", "in use")


def test_home_that_cannot_be_written(install, tmp_path):
    (tmp_path / "file").touch()
    assert_refused(install(SITEIF_HOME=str(tmp_path / "file/home")).attempt("serve"), "SITEIF_HOME")


def test_database_that_cannot_be_used(install):
    absent = install(DATABASE_URL=f"postgres://siteif:hunter2@127.0.0.1:{free_port()}/siteif").attempt(
        "password"
    )
    assert_refused(absent, "DATABASE_URL", "refused")
    assert "hunter2" not in absent.stderr
    installation = install()
    installation.home.mkdir()
    (installation.home / "siteif.sqlite3").write_text("Not a database. " * 100)
    assert_refused(installation.attempt("password"), str(installation.home), "not a database")


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("SITEIF_URL", "next.example.org"),
        ("SITEIF_URL", "https://example.org/?page=1"),
        ("SITEIF_URL", "https://me:hunter2@example.org"),
        ("SITEIF_TRUSTED_PROXIES", "proxy"),
        ("SITEIF_WEB_PROCESSES", "0"),
        ("DATABASE_URL", "mysql://me:hunter2@127.0.0.1/siteif"),
        ("DATABASE_URL", "postgres://me:hunter2/x@127.0.0.1/siteif"),
        ("DATABASE_URL", "hunter2"),
        ("REDIS_URL", "127.0.0.1:6379"),
        ("REDIS_URL", "redis://:hunter2/x@127.0.0.1"),
    ],
)
def test_wrong_variable_is_named_and_its_password_is_not(name, value, monkeypatch):
    monkeypatch.setenv(name, value)
    with pytest.raises(InputError, match=name) as raised:
        runpy.run_path(ROOT / "siteif/settings.py")
    assert "hunter2" not in str(raised.value)


def test_url_is_spelled_as_a_browser_would(monkeypatch):
    monkeypatch.setenv("SITEIF_URL", " HTTPS://Next.Example.org:443/read/ ")
    assert environment.public_url() == "https://next.example.org/read"


def test_password_is_made_once_and_can_be_reset(db):
    first = ensure_admin()
    assert authenticate(username="admin", password=first).is_superuser
    assert ensure_admin() is None
    second = reset_password("admin")
    assert authenticate(username="admin", password=second)
    assert not authenticate(username="admin", password=first)
    with pytest.raises(InputError, match="no account"):
        reset_password("nobody")


@pytest.mark.parametrize(
    ("url", "header", "silenced"),
    [
        ("https://next.example.org", "max-age=15552000; includeSubDomains; preload", 0),
        ("https://example.org", "max-age=15552000", 2),
        ("https://example.org/next", None, 1),
    ],
)
def test_deploy_check_is_clean_and_hsts_binds_no_other_site(story_in, url, header, silenced):
    installation = story_in(SITEIF_URL=url).installation
    assert f"no issues ({silenced} silenced)" in installation.run("check", "--deploy")
    assert installation.start("web").get("/healthz").headers.get("Strict-Transport-Security") == header


@pytest.mark.parametrize(
    ("host", "reach"),
    [
        ("next.example.co.uk", Reach.HOST_AND_BELOW),
        ("example.co.uk", Reach.HOST),
        ("example.org.", Reach.HOST),
        ("next.example.org:8443", Reach.NOWHERE),
        ("localhost", Reach.NOWHERE),
        ("192.0.2.1", Reach.NOWHERE),
    ],
)
def test_hsts_tells_a_subdomain_from_a_whole_domain(host, reach):
    assert reach_from(urlsplit(f"https://{host}")) == reach


def test_checks_come_with_hints(settings, monkeypatch):
    assert check_installation() == []
    monkeypatch.setenv("SITEIF_RATELIMIT", "5")
    settings.SITEIF_METRICS_TOKEN, settings.SITEIF_TRUSTED_PROXIES = "short", ["0.0.0.0/0"]
    hints = {warning.id: warning.hint for warning in check_installation()}
    assert hints.keys() == {"siteif.W001", "siteif.W004", "siteif.W006"}
    assert hints["siteif.W001"] == "Did you mean SITEIF_RATE_LIMIT?"


def test_every_variable_is_in_the_checks_the_manual_and_compose():
    def named(pattern, *files):
        return {name for file in files for name in re.findall(pattern, (ROOT / file).read_text())}

    read = named(r'"(SITEIF_\w+)"', "siteif/settings.py", "siteif/core/environment.py", "siteif/core/home.py")
    assert read == set(VARIABLES) == named(r"\n\| `(SITEIF_\w+)`", "docs/deployment.md")
    # Compose alone reads the domain, and the image sets the home.
    assert read | {"SITEIF_DOMAIN"} == named(r"\$\{(SITEIF_\w+)", "docker-compose.yml") | {"SITEIF_HOME"}


def test_a_database_of_a_later_version_is_left_alone(story_in):
    installation = story_in().installation
    installation.shell("""
from django.db.migrations.recorder import MigrationRecorder
MigrationRecorder.Migration.objects.create(app="catalog", name="9999_future")
""")
    assert_refused(installation.attempt("serve", "--port", 0), "later SiteIF")


def test_a_command_leaves_the_unused_parts_of_numpy_unloaded_until_they_are_used(tmp_path):
    script = "import sys, scipy.sparse, numpy; print('unittest' in sys.modules, numpy.fft.fft([2, 0]).real)"
    command = [sys.executable, "-c", "from siteif.cli import main; main()", "shell", "-v0", "-c", script]
    environment = os.environ | {"SITEIF_HOME": str(tmp_path)}
    assert subprocess.check_output(command, env=environment, text=True) == "False [2. 2.]\n"
