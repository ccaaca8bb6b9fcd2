"""Races between threads, and the same races with the locks taken away."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Barrier
from types import SimpleNamespace

import pytest
from django.db import connection, transaction
from django.db.models import QuerySet

from samplewise.audit import trail


def together(work, items):
    gate = Barrier(len(items))

    def run(item):
        gate.wait()
        try:
            return work(item)
        finally:
            connection.close()

    with ThreadPoolExecutor(len(items)) as pool:
        return list(pool.map(run, items))


def linger_after(monkeypatch, owner, name, wait=lambda: time.sleep(0.05)):
    """Hold each racer just after the read that it is about to act on, where a race would strike."""
    read = getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *given, **named: (read(*given, **named), wait())[0])


def all_of(racers):
    """A wait that ends once every racer has come to it, which no lock would allow."""
    return Barrier(racers, timeout=60).wait


@contextmanager
def without_locks():
    """On SQLite the transaction itself is the lock."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(QuerySet, "select_for_update", lambda rows, **how: rows)
        patch.setattr(type(connection.features), "has_select_for_no_key_update", False)  # For plain statements.
        if connection.vendor == "sqlite":
            patch.setattr(transaction.Atomic, "__enter__", lambda block: None)
            patch.setattr(transaction.Atomic, "__exit__", lambda block, *failure: None)
            patch.setattr(trail, "connection", SimpleNamespace(in_atomic_block=True))
        yield
