"""The table by which a plan's version inspects a lot of a given size."""

from dataclasses import dataclass
from functools import lru_cache

import samplestats
from qc.plans.designing import requirement_of
from qc.plans.models import Counts, PlanVersion
from qc.plans.tables import freeze, limits_of, sum_limits_of
from samplestats.core.display import percent
from samplestats.quality.limits import Limits
from samplestats.quality.plans.requirement import Requirement
from samplestats.quality.plans.single import single_limits
from samplestats.quality.plans.small_lots import cut_short, for_exact_lot, full_inspection, mean_items, tolerated_by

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
        return _for_a_mean(version, version.table_id, size)
    limits = limits_of(version.table_id)
    exact = params["model"] == "hypergeometric" and "p2" in params
    if size == params["lot_size"] if exact else size >= limits.longest_run:
        return Fitted(version.table_id, version.single_n, finite=exact)
    return _for_another_size(version, limits, size, may_cut=not exact)


def _for_a_mean(version: PlanVersion, table_id: str, size: int) -> Fitted:
    sums, params = sum_limits_of(table_id), version.params
    if size >= sums.longest_run:
        return Fitted(table_id, version.single_n)
    alpha, beta = params["alpha"], params["beta"]
    if size == 1 or not (cut := sums.cut_short(size, params["mean_bad"] - params["mean_good"], alpha, beta)):
        return Fitted(freeze(sums.for_whole_lot(size)), size, True, _ALL)
    table, producer, consumer = cut
    remark = _cut_remark("mean of", size, producer, consumer)
    return Fitted(freeze(table), min(version.single_n or size, size), True, remark)


def _for_another_size(version: PlanVersion, limits: Limits, size: int, *, may_cut: bool) -> Fitted:
    wanted = requirement_of(version.params) if "p2" in version.params else None
    counts_defects = version.counts == Counts.DEFECTS
    cut = cut_short(limits, size, wanted, counts_defects=counts_defects) if may_cut else None
    # Early rejections alone would leave a clean lot to be inspected in full, where a plan for its size may not.
    accepts_early = cut is not None and cut.limits.good_items_to_accept(0, 0) != size
    keeps_lines = accepts_early and version.limits_kind != "optimal"
    sequential = version.method == "sequential_plan" and not keeps_lines
    own = for_exact_lot(wanted, size, sequential=sequential) if wanted and not counts_defects else None
    if own and wanted and not keeps_lines and not (cut and _no_longer(cut.limits, own[0], size, wanted)):
        return Fitted(
            freeze(own[0]), own[1], True, f"Worked out for a lot of exactly {size:,} items, with both risks kept."
        )
    if cut:
        single_n = own[1] if own else version.single_n and min(version.single_n, size)
        remark = _cut_remark("count in", size, cut.producer_risk, cut.consumer_risk)
        return Fitted(freeze(cut.limits), single_n, True, remark)
    return Fitted(freeze(full_inspection(size, tolerated_by(limits, wanted))), size, True, _ALL)


def _no_longer(limits: Limits, other: Limits, size: int, wanted: Requirement) -> bool:
    return mean_items(limits, size, wanted) <= mean_items(other, size, wanted)


def _cut_remark(measure: str, size: int, producer_risk: float, consumer_risk: float) -> str:
    return (
        f"Without an earlier verdict, the {measure} all {size:,} items decides. "
        f"On a lot of this size the supplier's risk is {percent(producer_risk, 2)} "
        f"and ours {percent(consumer_risk, 2)}."
    )


@lru_cache(maxsize=256)
def _from_the_standard(size: int, aql: float, level: str, regime: str) -> tuple[Limits, str]:
    if size == 1:
        return full_inspection(size, aql / 100), _ALL
    plan = samplestats.standard_plan(lot_size=size, aql=aql, level=level, inspection=regime).values
    remark = f"{regime.capitalize()} inspection, code letter {plan['code_letter']}."
    return single_limits(plan["n"], plan["accept"]), f"{remark} {_ALL}" if plan["inspect_all"] else remark
