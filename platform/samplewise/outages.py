"""Failures that are no fault of the request or the code, and that pass once the server is put right."""

import errno
import logging
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from django import db

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Outage:
    status: int
    code: str
    title: str
    detail: str


NO_DATABASE = Outage(
    503,
    "unavailable",
    "The site is out of service for a moment",
    "Its database does not answer. What you saved earlier is safe. Wait a moment, then try again.",
)
DISK_FULL = Outage(
    507,
    "disk_full",
    "This could not be saved",
    "The server's disk is full. What you saved earlier is safe. Tell whoever runs the site, then try again.",
)

_SQLITE = {sqlite3.SQLITE_FULL: DISK_FULL, sqlite3.SQLITE_BUSY: NO_DATABASE, sqlite3.SQLITE_IOERR: NO_DATABASE}
# Lost connections, deadlocks, exhausted resources and shutdowns.
_POSTGRES_CLASSES = ("08", "40", "53", "57")


def outage_behind(error: BaseException | None) -> Outage | None:
    """Logs it in a line. Libraries wrap errors, and cleaning up after one may raise another, so the first counts."""
    chain: list[BaseException] = []
    while error and error not in chain:
        chain.append(error)
        error = error.__cause__ or error.__context__
    for each in reversed(chain):
        if outage := _outage_in(each):
            log.warning("%s: %s", outage.code, str(each).partition("\n")[0])
            return outage
    return None


@contextmanager
def riding_out() -> Iterator[None]:
    """An outage ends the block and nothing more."""
    try:
        yield
    except Exception as error:
        if not outage_behind(error):
            raise


def _outage_in(error: BaseException) -> Outage | None:
    if isinstance(error, OSError):
        return DISK_FULL if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG) else None
    if not isinstance(error, db.OperationalError | db.InterfaceError):
        return None
    if isinstance(error.__cause__, sqlite3.Error):
        return _SQLITE.get(getattr(error.__cause__, "sqlite_errorcode", 0) & 0xFF)
    state = getattr(error.__cause__, "sqlstate", None) or "08"  # A server that is gone sends none.
    return DISK_FULL if state == "53100" else NO_DATABASE if state.startswith(_POSTGRES_CLASSES) else None
