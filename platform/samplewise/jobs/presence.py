"""Which workers and sweepers are alive, on whatever host."""

import os
import socket
import threading
import time
from collections import Counter
from contextlib import suppress
from datetime import timedelta

import psutil
from django.db import DatabaseError, connection
from django.utils import timezone

from samplewise.jobs.models import Process

SWEEPER = "sweeper"
STARTING = "starting"
"""What `serve` reports once, since it opens the site before its workers are up."""
INTERVAL = timedelta(seconds=20)


def report(*serves: str) -> None:
    Process(name=f"{socket.gethostname()} {os.getpid()}", serves=",".join(serves), seen_at=timezone.now()).save()
    Process.objects.filter(seen_at__lt=timezone.now() - timedelta(days=1)).delete()


def keep_reporting(*serves: str) -> None:
    """Call it only in a process that will not fork: a child must not inherit an open database."""

    def repeat() -> None:
        while True:
            with suppress(DatabaseError):
                report(*serves)
            connection.close()
            time.sleep(INTERVAL.total_seconds())

    threading.Thread(target=repeat, daemon=True).start()


def alive(*, here: bool = False) -> Counter[str]:
    """How many processes serve each queue, and how many sweep: on all hosts, or only `here`."""
    recent = Process.objects.filter(seen_at__gt=timezone.now() - 2 * INTERVAL)
    if here:
        recent = recent.filter(name__startswith=f"{socket.gethostname()} ")
    return Counter(each for process in recent if not _has_ended(process) for each in process.serves.split(","))


def _has_ended(process: Process) -> bool:
    """Known at once of a process on this host."""
    host, _, pid = process.name.rpartition(" ")
    return host == socket.gethostname() and not psutil.pid_exists(int(pid))
