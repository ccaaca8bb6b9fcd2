"""A real `samplewise serve`, with its workers, on a free port and in a folder of its own."""

import json
import os
import re
import signal
import subprocess
import sys
import uuid
from dataclasses import dataclass
from pathlib import Path

import httpx
import psycopg
import redis

from tests.programs import eventually, free_port

SAMPLEWISE = Path(sys.executable).with_name("samplewise")


def new_database(server=None):
    """The URL of an empty database on that PostgreSQL server or the tests' own, or "" for SQLite."""
    server = server or os.environ.get("TEST_DATABASE_URL")
    if not server:
        return ""
    name = f"site_{uuid.uuid4().hex}"
    with psycopg.connect(server, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    return f"{server.rpartition('/')[0]}/{name}"


def new_queue():
    """The URL of an unused database on the tests' Redis server, or "" for the queue of files."""
    server = os.environ.get("TEST_REDIS_URL")
    if not server:
        return ""
    with redis.from_url(server) as client:
        return f"{server.rpartition('/')[0]}/{client.incr('sites')}"


class Site:
    def __init__(self, folder, command=SAMPLEWISE, **settings):
        self.folder, self.command, self.port = folder, command, free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        stores = {"SAMPLEWISE_DATA_DIR": str(folder / "data"), "DATABASE_URL": new_database(), "REDIS_URL": new_queue()}
        self.environment = os.environ | stores | settings
        self.process = self._clerk = None

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.stop()
        if self._clerk:
            self._clerk.communicate()

    @property
    def output(self):
        return (self.folder / "serve.log").read_text()

    def start(self, *options):
        with (self.folder / "serve.log").open("w") as log:
            command = [self.command, "serve", "--port", str(self.port), *options]
            self.process = subprocess.Popen(command, env=self.environment, cwd=self.folder, stdout=log, stderr=log)
        eventually(lambda: "Ctrl-C" in self.output or self.process.poll() is not None, seconds=240)
        assert self.process.poll() is None, self.output
        return self

    def stop(self, how=signal.SIGINT):
        if self.process and self.process.poll() is None:
            self.process.send_signal(how)
            self.process.wait(30)

    def run(self, *arguments, check=True):
        """Another `samplewise` command on the same data."""
        command = [self.command, *map(str, arguments)]
        done = subprocess.run(command, env=self.environment, cwd=self.folder, capture_output=True, text=True)
        assert not (check and done.returncode), done.stderr
        return done

    def ask(self, *arguments):
        """What a quick command prints. Unlike `run`, it starts no new process each time."""
        if not self._clerk:
            command, pipe = [sys.executable, "-P", Path(__file__).with_name("clerk.py")], subprocess.PIPE
            self._clerk = subprocess.Popen(command, env=self.environment, stdin=pipe, stdout=pipe, text=True)
        print(json.dumps(arguments), file=self._clerk.stdin, flush=True)
        return json.loads(self._clerk.stdout.readline())

    def member(self, role="admin", team=None):
        """A new user, in a new team unless one is named."""
        name, team = f"{role}-{uuid.uuid4().hex[:6]}", team or f"Team {uuid.uuid4().hex[:6]}"
        printed = self.ask("user", "add", name, "--team", team, "--role", role)
        return Member(self, name, team, link_in(printed))


def link_in(printed):
    return re.search(r"http\S+/sign-in/link/\S+", printed)[0]


@dataclass
class Member:
    site: Site
    name: str
    team: str
    link: str
    """Signs them in, once."""

    def api(self):
        token = self.site.ask("token", self.name).strip()
        headers = {"Authorization": f"Bearer {token}"}
        return httpx.Client(base_url=f"{self.site.url}/api/v1/", headers=headers, timeout=60, trust_env=False)


def finished(api, reply):
    """The job behind a 202 reply, once it has ended."""
    assert reply.status_code == 202, reply.text

    def ended():
        job = api.get(f"jobs/{reply.json()['job']}/").json()
        return job if job["status"] not in ("queued", "running") else None

    return eventually(ended, seconds=180)
