"""The table by which a plan's version inspects a lot of a given size."""

import math
from dataclasses import dataclass, replace
from functools import lru_cache

from qc.plans.designing import QUICK_SINGLE_N, requirement_of
from qc.plans.models import Counts, PlanVersion
from qc.plans.tables import freeze, limits_of
from samplestats import InputError
from samplestats.quality.limits import Limits
from samplestats.quality.plans.design import design_sequential
from samplestats.quality.plans.requirement import Requirement
from samplestats.quality.plans.sampling import Sampling
from samplestats.quality.plans.single import single_limits, smallest_single


@dataclass(frozen=True)
class Fitted:
    table: str
    single_n: int | None
    finite: bool = False
    remark: str = ""


def fit_to_lot(version: PlanVersion, size: int) -> Fitted:
    assert version.table_id
    limits = limits_of(version.table_id)
    exact = version.params.get("model") == "hypergeometric" and "p2" in version.params
    if size == version.params["lot_size"] if exact else size >= limits.longest_run:
        return Fitted(version.table_id, version.single_n, finite=exact)
    if "p2" in version.params and version.counts == Counts.DEFECTIVES:
        try:
            limits, single_n = _for_exact_lot(requirement_of(version.params), size, version.method)
            remark = f"Worked out for a lot of exactly {size:,} items, with both risks kept."
            return Fitted(freeze(limits.rows), single_n, True, remark)
        except InputError:
            pass
    last = limits.rows[-1]
    tolerated = version.params.get("p1") or (last.accept or 0) / last.n
    table = freeze(single_limits(size, math.floor(tolerated * size + 1e-9)).rows)
    return Fitted(table, size, True, "The lot is too small to sample, so every item is inspected.")


@lru_cache(maxsize=256)
def _for_exact_lot(wanted: Requirement, size: int, method: str) -> tuple[Limits, int]:
    wanted = replace(wanted, sampling=Sampling("hypergeometric", size))
    single_n, accept = smallest_single(wanted)
    if method == "single_plan" or single_n > QUICK_SINGLE_N:
        return single_limits(single_n, accept), single_n
    return design_sequential(wanted, "optimal", None).limits, single_n
