"""Finding the programs that some tests need, and ports for them."""

import os
import shutil
import socket
import time
from contextlib import suppress

import psutil
import pytest


def program(*names, path=None):
    """The first of these that is installed. Without one the test is skipped; in CI it fails."""
    for name in names:
        if found := shutil.which(name, path=path):
            return found
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not installed")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def kill_family(pid):
    """End a process that the tests started and all below it, with no chance to tidy up."""
    parent = psutil.Process(pid)
    parent.suspend()  # Or it would replace them.
    family = [*parent.children(recursive=True), parent]
    for process in family:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    eventually(lambda: all_gone(family))


def all_gone(processes):
    try:
        return all(not each.is_running() or each.status() == psutil.STATUS_ZOMBIE for each in processes)
    except psutil.NoSuchProcess:
        return False


def eventually(look, *, seconds=60):
    """The first true thing that `look` returns."""
    deadline = time.monotonic() + seconds
    while not (seen := look()):
        assert time.monotonic() < deadline, f"Still {seen!r} after {seconds} s"
        time.sleep(0.05)
    return seen
