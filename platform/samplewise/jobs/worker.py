"""The Celery worker: one task, which claims a job and keeps its heartbeat."""

import logging
import os
import resource
import threading
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module

from celery import signals
from celery.exceptions import SecurityWarning
from django.db import DatabaseError, close_old_connections, connection

import samplestats
from samplewise.jobs import presence
from samplewise.jobs.broker import TASK, app
from samplewise.jobs.claim import Claim
from samplewise.jobs.models import Queue
from samplewise.jobs.running import carry_out, claim_job
from samplewise.outages import riding_out

log = logging.getLogger(__name__)

GRACE_SECONDS = 3


@app.task(name=TASK)
def run_job(job_id: int) -> None:
    with riding_out():
        close_old_connections()
        if claim := claim_job(job_id):
            with _heartbeat(claim):
                carry_out(claim)


@contextmanager
def _heartbeat(claim: Claim) -> Iterator[None]:
    ended = threading.Event()
    thread = threading.Thread(target=_keep_beating, args=(claim, ended), daemon=True)
    thread.start()
    try:
        yield
    finally:
        ended.set()
        thread.join()


def _keep_beating(claim: Claim, ended: threading.Event) -> None:
    started = time.monotonic()
    while not claim.lost and not ended.wait(0.3 if time.monotonic() - started < 5 else 1):
        try:
            claim.beat()
        except DatabaseError as error:
            log.warning("Job %s missed a heartbeat: %s", claim.job.pk, error)
            connection.close()
    connection.close()
    if not ended.wait(GRACE_SECONDS):
        # Nobody wants this work, and it has not stopped by itself. The pool starts a new process.
        os._exit(1)


@signals.worker_process_init.connect
def _cap_memory(**signal: object) -> None:
    """Work that asks for too much gets a MemoryError, instead of taking the site down with it."""
    installed = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    cap = int(os.environ.get("SAMPLEWISE_JOB_MEMORY_MB", 0)) * 2**20 or max(installed // 2, 4 * 2**30)
    hard = resource.getrlimit(resource.RLIMIT_DATA)[1]
    if hard == resource.RLIM_INFINITY or cap < hard:
        resource.setrlimit(resource.RLIMIT_DATA, (cap, hard))


@signals.setup_logging.connect
def _keep_the_sites_logging(**signal: object) -> None:
    """Celery leaves logging alone when this signal has a receiver."""


def load_libraries() -> None:
    """Before forking, so that no job waits for an import and the processes share the memory."""
    samplestats.all_methods()
    for module in ("scipy.stats", "scipy.optimize", "pyarrow.parquet"):
        import_module(module)


def work(*, queues: list[str], concurrency: int) -> None:
    load_libraries()
    connection.close()
    if queues == [Queue.LONG]:
        os.nice(5)  # Pages and quick work get the processor first.
    signals.worker_process_init.connect(lambda **signal: presence.keep_reporting(*queues), weak=False)
    warnings.simplefilter("ignore", SecurityWarning)  # It is about pickled messages run as root. Ours are JSON.
    alone = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
    app.worker_main(["--quiet", "worker", "--pool=prefork", f"-c{concurrency}", f"-Q{','.join(queues)}", *alone])
