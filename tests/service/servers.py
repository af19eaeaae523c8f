"""Private PostgreSQL and Redis servers, which a test may stop."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
from itertools import count
from pathlib import Path

import psycopg

from tests.needs import require
from tests.service.running import free_port, wait_for


class Server:
    stop_signal = signal.SIGKILL

    def __init__(self):
        self.port = free_port()
        self.folder = Path(tempfile.mkdtemp(prefix="siteif-server-"))
        self.options = {"cwd": self.folder, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *failure):
        self.stop()
        shutil.rmtree(self.folder)

    def start(self):
        self.process = subprocess.Popen(self.command, **self.options)
        wait_for(lambda: self.process.poll() is not None or self.answers(), self.command[0])
        assert self.process.poll() is None, f"{self.command} did not start."

    def stop(self):
        self.process.send_signal(self.stop_signal)
        self.process.wait()

    def answers(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


class Redis(Server):
    """Keeps nothing on disk, so it comes back empty."""

    def __init__(self):
        program = require(shutil.which("redis-server"), "redis-server on PATH")
        super().__init__()
        self.command = [program, "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self.url = f"redis://127.0.0.1:{self.port}/0"


class Postgres(Server):
    stop_signal = signal.SIGQUIT  # no clean shutdown: it recovers as from a crash

    def __init__(self):
        found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
        self.programs = Path(require(found, "PostgreSQL's initdb")).resolve().parent
        super().__init__()
        if os.geteuid() == 0:  # which PostgreSQL refuses
            shutil.chown(self.folder, "nobody")
            self.options["user"] = "nobody"
        arguments = ["-D.", "-Usiteif", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync"]
        subprocess.run([self.programs / "initdb", *arguments], check=True, **self.options)
        self.command = [self.programs / "postgres", "-D", ".", "-F", "-k", "", "-h", "127.0.0.1"]
        self.command += ["-p", str(self.port)]
        self._numbers = count()

    def new_database(self):
        """Its URL."""
        name = f"siteif{next(self._numbers)}"
        with self.connect() as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"postgres://siteif@127.0.0.1:{self.port}/{name}"

    def connect(self):
        return psycopg.connect(f"postgres://siteif@127.0.0.1:{self.port}/postgres", autocommit=True)

    def answers(self):
        try:
            self.connect().close()
        except psycopg.OperationalError:
            return False
        return True
