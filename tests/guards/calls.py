"""The table of routes as calls, each of which is undone once it has been answered."""

import json
import re
import traceback
from collections import Counter
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from string import Template
from urllib.parse import urlsplit

from django.db import connection, transaction
from django.test.client import MULTIPART_CONTENT, encode_multipart
from django.urls import resolve

from tests.surveys.samples import file_of


@dataclass(frozen=True)
class Call:
    who: str
    method: str
    address: str
    body: str

    def __str__(self):
        return f"{self.method} {self.address}"

    def path(self, ids):
        return Template(self.address).substitute(ids)

    @property
    def caller(self):
        """The name of one whom it lets through."""
        return {"collector": "collector", "anyone": "visitor"}.get(self.who, "admin")

    @property
    def is_printed(self):
        """Whether the reply is a PDF or a workbook."""
        return bool(re.search("pdf|xlsx|/record/|/tally-sheet/", self.address))

    def match(self, ids):
        return resolve(urlsplit(self.path(ids)).path)

    def fields(self, ids):
        given = json.loads(Template(self.body).substitute(ids))
        return {name: file_of("name,label\n1,2") if each == "FILE" else each for name, each in given.items()}


def _read():
    for line in Path(__file__).with_name("routes.txt").read_text().splitlines():
        if line and not line.startswith("#"):
            who, methods, address, *body = line.split(maxsplit=3)
            for method in methods.split(","):
                yield Call(who, method, address, body[0] if body and method not in ("GET", "DELETE") else "{}")


CALLS = list(_read())


@contextmanager
def undone():
    """Gives the list of statements that wrote."""
    writes = []

    def note(execute, sql, *rest):
        if not sql.lstrip().upper().startswith(("SELECT", "SAVEPOINT", "RELEASE", "ROLLBACK")):
            writes.append(sql)
        return execute(sql, *rest)

    with transaction.atomic(), connection.execute_wrapper(note):
        yield writes
        transaction.set_rollback(True)


@contextmanager
def statements():
    """Gives a count of each statement that is put to the database, whatever its values."""
    counts = Counter()

    def note(execute, sql, *rest):
        if not sql.startswith(("SAVEPOINT", "RELEASE", "ROLLBACK", "BEGIN")):
            counts[sql] += 1
        return execute(sql, *rest)

    with connection.execute_wrapper(note):
        yield counts


def _has_file(value):
    return any(map(_has_file, value)) if isinstance(value, list) else hasattr(value, "read")


def send(caller, method, path, fields):
    """As `ask`, but undone. The reply also has its `writes`."""
    with undone() as writes:
        reply = ask(caller, method, path, fields)
    reply.writes = writes
    return reply


def ask(caller, method, path, fields):
    """The reply, with its whole `body`. The caller's cookies stay as they were."""
    is_api = path.startswith("/api/")
    client = caller.api if is_api else caller.pages
    if method in ("GET", "DELETE"):
        content = ()
    elif (is_api or "/bench/items/" in path) and not _has_file(list(fields.values())):
        content = (json.dumps(fields), "application/json")
    else:
        content = (encode_multipart("BoUnDaRyStRiNg", fields), MULTIPART_CONTENT)
    cookies = {name: each.value for name, each in client.cookies.items()}
    client.raise_request_exception = False
    reply = client.generic(method, path, *content)
    reply.body = reply.getvalue()
    client.cookies = type(client.cookies)(cookies)
    return reply


def fault_in(reply):
    """Where a request failed, for a test's message."""
    if not reply.exc_info:
        return reply.status_code
    _, error, trace = reply.exc_info
    own = [each for each in traceback.extract_tb(trace) if not re.search("lib/python|/tests/", each.filename)]
    return f"{error!r:.150} at {own[-1].filename}:{own[-1].lineno}" if own else repr(error)
