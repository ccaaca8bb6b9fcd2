"""What an erasure leaves, because it may be someone else's data or stands in the audit trail."""

from dataclasses import dataclass
from enum import StrEnum

from django.db.models import Model


class Why(StrEnum):
    NAMED = "named"
    PART = "part"
    IN_TRAIL = "in_trail"
    UNREADABLE = "unreadable"
    EMPTIED = "emptied"
    """Not left but lost: a file that held them in rows that could not be told from others'."""


@dataclass(frozen=True)
class Left:
    """It is stored, so it quotes nothing, and fields may only be added."""

    why: str
    what: str
    model: str
    id: int | None = None
    """None if it stands for more rows than are listed."""
    field: str = ""

    @classmethod
    def of(cls, row: Model, why: Why, what: str) -> "Left":
        return cls(why, what, row._meta.label_lower, row.pk)
