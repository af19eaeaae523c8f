import shutil
import sys
from contextlib import ExitStack
from itertools import count
from pathlib import Path
from typing import NamedTuple

import pytest

from tests.service.running import Installation
from tests.service.servers import Postgres, Redis
from tests.service.story import STEPS, VISITORS, Story, set_up


class Seed(NamedTuple):
    home: Path
    key: str
    backup: Path


@pytest.fixture(scope="session")
def seed(tmp_path_factory):
    """The story's site before any visit, with an account."""
    installation = Installation(tmp_path_factory.mktemp("seed"))
    key, backup = set_up(installation), installation.home.parent / "seed.backup"
    installation.run("password")
    installation.run("backup", backup)
    return Seed(installation.home, key, backup)


@pytest.fixture(scope="session")
def undisturbed(seed, tmp_path_factory):
    with Installation(tmp_path_factory.mktemp("undisturbed")) as installation:
        shutil.copytree(seed.home, installation.home)
        story, service = Story(installation, seed.key), installation.start("serve")
        story.tell(service)
        outcome = story.outcome(service)
    assert len(outcome["visits"]) == len(VISITORS) * STEPS
    assert len(outcome["nets"]) == len(VISITORS)
    assert all(len(net) > 10 for net in outcome["nets"].values())
    return outcome


@pytest.fixture
def install(tmp_path):
    """Makes installations, each with its own home. `fault` names one of those in faulty.py."""
    numbers = count()

    def make(fault=None, **variables):
        folder = tmp_path / str(next(numbers))
        folder.mkdir()
        installation = stack.enter_context(Installation(folder, **variables))
        if fault:
            installation.program = (sys.executable, str(Path(__file__).with_name("faulty.py")))
            installation.environment["FAULT"] = fault
        return installation

    with ExitStack() as stack:
        yield make


@pytest.fixture
def story_in(install, seed):
    """Makes an installation that holds the story's site."""

    def make(fault=None, **variables):
        installation = install(fault, **variables)
        if "DATABASE_URL" in variables:
            installation.run("restore", seed.backup)
        else:
            shutil.copytree(seed.home, installation.home)
        return Story(installation, seed.key)

    return make


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as server:
        yield server


@pytest.fixture
def redis():
    with Redis() as server:
        yield server


@pytest.fixture(params=["sqlite", "postgresql"])
def either_database(request):
    """The variables for an empty one."""
    if request.param == "sqlite":
        return {}
    return {"DATABASE_URL": request.getfixturevalue("postgres").new_database()}


@pytest.fixture
def full_stack(postgres, redis):
    return {"DATABASE_URL": postgres.new_database(), "REDIS_URL": redis.url}
