"""The megabytes that the largest of a site's processes holds."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil


def _processes(site: int) -> list[psutil.Process]:
    return psutil.Process(site).children(recursive=True)


def highest_so_far(site: int) -> int:
    statuses = [Path(f"/proc/{each.pid}/status").read_text() for each in _processes(site)]
    return max(int(status.partition("VmHWM:")[2].split()[0]) for status in statuses) * 1024 // 10**6


@contextmanager
def watched(site: int) -> Iterator[list[int]]:
    """Gives a list to which each process's size is added five times a second."""
    done, sizes = threading.Event(), []

    def watch() -> None:
        while not done.wait(0.2 if sizes else 0):
            with suppress(psutil.NoSuchProcess):
                sizes.extend(each.memory_info().rss // 10**6 for each in _processes(site))

    threading.Thread(target=watch, daemon=True).start()
    yield sizes
    done.set()
