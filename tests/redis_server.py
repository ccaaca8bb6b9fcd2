"""A Redis server of the tests' own."""

import secrets
import subprocess
import tempfile
from contextlib import contextmanager, suppress

import redis

from tests.programs import eventually, free_port, program


class Redis:
    """It keeps nothing on disk, so it comes back empty after `kill`."""

    def __init__(self):
        self.port, self.password = free_port(), secrets.token_hex()
        self.url = f"redis://:{self.password}@127.0.0.1:{self.port}/0"

    def __enter__(self):
        self._folder = tempfile.TemporaryDirectory(prefix="samplewise-redis-")
        self.start()
        return self

    def __exit__(self, *exception):
        self.kill()
        self._folder.cleanup()

    def start(self):
        options = ["--bind", "127.0.0.1", "--port", str(self.port), "--requirepass", self.password, "--save", ""]
        command = [program("redis-server"), *options, "--databases", "256"]
        self.process = subprocess.Popen(command, cwd=self._folder.name, stdout=subprocess.DEVNULL)
        eventually(self._answers)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def _answers(self):
        assert self.process.poll() is None, "Redis did not start"
        with suppress(redis.ConnectionError), redis.from_url(self.url) as client:
            return client.ping()


@contextmanager
def redis_server():
    """The URL of a new server on loopback."""
    with Redis() as server:
        yield server.url
