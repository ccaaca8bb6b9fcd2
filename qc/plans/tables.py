"""Storing tables of limits, and reading them back."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from functools import lru_cache

from qc.plans.models import LimitsTable
from samplestats.quality.limits import Limits, Row


def freeze(rows: Iterable[Sequence[float | None]]) -> str:
    """Store a table, unless it is stored already, and return its digest."""
    listed = [list(row) for row in rows]
    digest = hashlib.sha256(json.dumps(listed).encode()).hexdigest()
    LimitsTable.objects.bulk_create([LimitsTable(digest=digest, rows=listed)], ignore_conflicts=True)
    return digest


@lru_cache(maxsize=128)
def limits_of(digest: str) -> Limits:
    """The table of a plan that counts defectives or defects."""
    return Limits(tuple(Row(*row) for row in LimitsTable.objects.get(pk=digest).rows))
