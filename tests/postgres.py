"""Runs pytest against PostgreSQL and Redis servers of its own: `python -m tests.postgres [PYTEST ARGUMENTS]`."""

import os
import secrets
import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

import psycopg
import pytest

from tests.programs import eventually, free_port, kill_family, program
from tests.redis_server import redis_server


class Postgres:
    def __init__(self, *, fsync=False):
        debian = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin")), reverse=True)
        self.programs = Path(program("initdb", path=os.pathsep.join([*debian, os.environ["PATH"]]))).resolve().parent
        self.owner = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root.
        self.port, self.password, self.fsync = free_port(), secrets.token_hex(), fsync
        self.url = f"postgresql://tests:{self.password}@127.0.0.1:{self.port}/postgres"

    def __enter__(self):
        self._folder = tempfile.TemporaryDirectory(prefix="samplewise-postgres-")
        if self.owner:
            shutil.chown(self._folder.name, self.owner)
        Path(self._folder.name, "password").write_text(self.password)
        making = self._run("initdb", "-U", "tests", "--pwfile=password", "-A", "password", "-E", "UTF8", "--no-sync")
        assert making.wait() == 0
        self.start()
        return self

    def __exit__(self, *exception):
        self.process.send_signal(signal.SIGQUIT)
        self.process.wait()
        self._folder.cleanup()

    def start(self):
        options = ["-h", "127.0.0.1", "-p", str(self.port), "-k", "", "-c", f"fsync={'on' if self.fsync else 'off'}"]
        log = Path(self._folder.name, "log")
        with log.open("w") as file:
            self.process = self._run("postgres", *options, stderr=file)

        def answers():
            assert self.process.poll() is None, log.read_text()
            with suppress(psycopg.OperationalError), psycopg.connect(self.url):
                return True

        eventually(answers, seconds=120)

    def kill(self):
        kill_family(self.process.pid)
        self.process.wait()

    def _run(self, name, *arguments, stderr=None):
        command = [self.programs / name, "-D", "data", *arguments]
        return subprocess.Popen(
            command, cwd=self._folder.name, user=self.owner, stdout=subprocess.DEVNULL, stderr=stderr
        )


@contextmanager
def postgres_server(*, fsync=False):
    """The URL of a new server on loopback."""
    with Postgres(fsync=fsync) as server:
        yield server.url


if __name__ == "__main__":
    try:
        with postgres_server() as database, redis_server() as queue:
            environment = os.environ | {"TEST_DATABASE_URL": database, "TEST_REDIS_URL": queue}
            sys.exit(subprocess.call([sys.executable, "-m", "pytest", *sys.argv[1:]], env=environment))
    except pytest.skip.Exception as skipped:
        print(f"Skipped the tests on PostgreSQL and Redis: {skipped}")
