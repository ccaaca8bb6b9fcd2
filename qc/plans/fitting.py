"""The table by which a plan's version inspects a lot of a given size."""

from dataclasses import dataclass
from functools import lru_cache

import samplestats
from qc.plans.designing import requirement_of
from qc.plans.models import Counts, PlanVersion
from qc.plans.tables import freeze, limits_of, sum_limits_of
from samplestats.quality.limits import Limits
from samplestats.quality.plans.single import single_limits
from samplestats.quality.plans.small_lots import for_exact_lot, full_inspection

_ALL = "The lot is too small to sample, so every item is inspected."


@dataclass(frozen=True)
class Fitted:
    table_id: str
    single_n: int | None
    finite: bool = False
    remark: str = ""


def fit_to_lot(version: PlanVersion, size: int, regime: str = "") -> Fitted:
    """`regime` is for a plan from the standard."""
    assert version.table_id
    params = version.params
    if version.is_standard:
        limits, remark = _from_the_standard(size, params["aql"], params["level"], regime or "normal")
        return Fitted(freeze(limits), None, limits.longest_run == size, remark)
    if version.counts == Counts.READINGS:
        sums = sum_limits_of(version.table_id)
        fits = size >= sums.longest_run
        return (
            Fitted(version.table_id, version.single_n)
            if fits
            else Fitted(freeze(sums.for_whole_lot(size)), size, True, _ALL)
        )
    limits = limits_of(version.table_id)
    exact = params["model"] == "hypergeometric" and "p2" in params
    if size == params["lot_size"] if exact else size >= limits.longest_run:
        return Fitted(version.table_id, version.single_n, finite=exact)
    if "p2" in params and version.counts == Counts.DEFECTIVES:
        sequential = version.method == "sequential_plan"
        if plan := for_exact_lot(requirement_of(params), size, sequential=sequential):
            remark = f"Worked out for a lot of exactly {size:,} items, with both risks kept."
            return Fitted(freeze(plan[0]), plan[1], True, remark)
    last = limits.rows[-1]
    return Fitted(freeze(full_inspection(size, params.get("p1") or (last.accept or 0) / last.n)), size, True, _ALL)


@lru_cache(maxsize=256)
def _from_the_standard(size: int, aql: float, level: str, regime: str) -> tuple[Limits, str]:
    if size == 1:
        return full_inspection(size, aql / 100), _ALL
    plan = samplestats.standard_plan(lot_size=size, aql=aql, level=level, inspection=regime).values
    remark = f"{regime.capitalize()} inspection, code letter {plan['code_letter']}."
    return single_limits(plan["n"], plan["accept"]), f"{remark} {_ALL}" if plan["inspect_all"] else remark
