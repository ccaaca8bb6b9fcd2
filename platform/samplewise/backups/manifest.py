"""What a backup says of itself. Later releases must read it, so fields may only be added."""

import zlib
from datetime import datetime
from typing import Literal
from zipfile import BadZipFile, ZipFile

from pydantic import BaseModel, ValidationError

from samplewise.errors import Conflict

NAME = "manifest.json"
DAMAGED = (BadZipFile, zlib.error, EOFError)
BACKED_UP, RESTORED = "site.backed_up", "site.restored"
"""Actions in the audit trail. Each gives a backup's `made_at`, which shows that the trail went on from that backup."""


class StoredTable(BaseModel):
    columns: list[str]
    rows: int
    last_id: int | None
    """The highest ever given out. The audit trail names deleted rows by id, so none may be given again."""


class Manifest(BaseModel):
    format: Literal[1] = 1
    release: str
    made_at: datetime
    secret_key: str
    """Sessions and links to unfinished interviews are signed with it."""
    migrations: list[tuple[str, str]]
    """A restore builds the tables as these left them, and migrates onwards."""
    tables: dict[str, StoredTable]
    files: list[str]


def read(archive: ZipFile) -> Manifest:
    try:
        return Manifest.model_validate_json(archive.read(NAME))
    except (KeyError, ValidationError):
        raise Conflict("That is not a backup, or it comes from a newer release of Samplewise.") from None


def table_member(table: str) -> str:
    return f"tables/{table}.jsonl"


def file_member(name: str) -> str:
    return f"files/{name}"
