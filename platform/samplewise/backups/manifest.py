"""What a backup says of itself. Later releases must read it, so fields may only be added."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel

NAME = "manifest.json"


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


def table_member(table: str) -> str:
    return f"tables/{table}.jsonl"


def file_member(name: str) -> str:
    return f"files/{name}"
