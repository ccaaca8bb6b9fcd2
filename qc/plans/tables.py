"""Storing tables of limits, and reading them back."""

import hashlib
import json
from functools import lru_cache

from qc.plans.models import LimitsTable
from samplestats.quality.limits import Limits, Row
from samplestats.quality.plans.sum_limits import SumLimits


def freeze(limits: Limits | SumLimits) -> str:
    """Store a table, unless it is stored already, and return its digest."""
    table = LimitsTable(rows=limits.rows, unit=limits.unit if isinstance(limits, SumLimits) else None)
    table.digest = hashlib.sha256(json.dumps([table.rows, table.unit]).encode()).hexdigest()
    LimitsTable.objects.bulk_create([table], ignore_conflicts=True)
    return table.digest


@lru_cache(maxsize=128)
def limits_of(digest: str) -> Limits:
    """The table of a plan that counts defectives or defects."""
    return Limits(tuple(Row(*row) for row in LimitsTable.objects.get(pk=digest).rows))


@lru_cache(maxsize=128)
def sum_limits_of(digest: str) -> SumLimits:
    """The table of a plan that adds up readings."""
    table = LimitsTable.objects.get(pk=digest)
    assert table.unit is not None
    return SumLimits(tuple(map(tuple, table.rows)), table.unit)
