"""A plan applied to one lot's results."""

from collections.abc import Iterator
from typing import Annotated

import numpy as np
import pandas as pd

from samplestats.core.errors import InputError
from samplestats.core.kinds import Column
from samplestats.core.registry import Example, method
from samplestats.core.result import Result
from samplestats.quality.limits import Limits, Outcome
from samplestats.quality.path_chart import path_chart
from samplestats.quality.plans import inputs, wording
from samplestats.quality.plans.in_order import readings_in_order
from samplestats.quality.plans.sampling import Sampling
from samplestats.quality.sequential_plan import sequential_plan


def _inspected_lot() -> pd.DataFrame:
    return pd.DataFrame({"defective": np.random.default_rng(4).binomial(1, 0.02, 160)})


@method(
    title="Sequential test of a lot",
    question="Do these results accept or reject the lot?",
    example=Example({"column": "defective", "p1": 0.01, "p2": 0.06}, _inspected_lot),
)
def sequential_test(
    *,
    data: pd.DataFrame,
    column: Annotated[
        str,
        Column("Results", "In the order inspected: 0 if good and 1 if defective, or a count.", holds="numbers"),
    ],
    p1: Annotated[float | None, inputs.GOOD_LOT] = None,
    p2: Annotated[float | None, inputs.BAD_LOT] = None,
    alpha: inputs.SuppliersRisk = 0.05,
    beta: inputs.BuyersRisk = 0.10,
    model: inputs.Model = "binomial",
    lot_size: inputs.LotSize = None,
    boundaries: inputs.Boundaries = "optimal",
    max_items: inputs.MaxItems = None,
    limits: Annotated[list[dict[str, int | None]] | None, inputs.LIMITS] = None,
) -> Result:
    """Accept a lot, reject it or go on inspecting, from its results so far.

    Give either the two quality levels, from which a sequential plan is designed, or a plan's own table.

    Method: the running count is held against the plan after each item. Rows after the verdict are not used, and a
    blank before it is an error.

    Returns: `decision` (accept, reject or continue), `n`, `defects`, and `good_items_to_accept` while undecided.

    Reference: Wald (1947), Sequential Analysis.
    """
    sampling, notes = Sampling(model, lot_size), []
    if limits:
        if p1 is not None or p2 is not None:
            raise InputError("limits", "is a plan already. Leave out either it or the two quality levels.")
    elif p1 is None or p2 is None:
        raise InputError("p1" if p1 is None else "p2", "is missing. Give both quality levels, or a plan's limits.")
    else:
        designed = sequential_plan(
            p1=p1,
            p2=p2,
            alpha=alpha,
            beta=beta,
            model=model,
            lot_size=lot_size,
            boundaries=boundaries,
            max_items=max_items,
        )
        limits = designed.to_dict()["tables"]["limits"]
        notes.append(designed.summary)
    plan = Limits.from_rows(limits or [])
    counts: list[int] = []
    outcome = plan.follow(_counts(data, column, sampling, plan.longest_run, counts))
    to_go = plan.good_items_to_accept(outcome.n, outcome.defects) if outcome.decision == "continue" else None
    if unused := len(data) - outcome.n:
        notes.append(f"{wording.counted(unused, 'row')} after the verdict played no part in it.")
    return Result(
        summary=_summary(outcome, to_go, sampling),
        values={**outcome._asdict(), "good_items_to_accept": to_go},
        notes=[*notes, wording.RANDOM_DRAW],
        headline=["decision", "n", "defects"],
        labels=wording.LABELS | {"n": "Items used", "good_items_to_accept": "More good items needed to accept"},
        row_level=["path"],
        draw=lambda: {"path": path_chart(plan, counts, title="The lot's path between the limits")},
    )


def _summary(outcome: Outcome, to_go: int | None, sampling: Sampling) -> str:
    seen = f"{wording.found(outcome.defects, sampling)} among {outcome.n:,} inspected"
    if outcome.decision != "continue":
        return f"{outcome.decision.capitalize()} the lot: {seen}."
    if to_go is None:
        return f"Keep inspecting: {seen}. The lot can no longer be accepted."
    return f"Keep inspecting: {seen}. It takes at least {wording.counted(to_go, 'more good item')} to accept."


def _counts(data: pd.DataFrame, column: str, sampling: Sampling, most: int, read: list[int]) -> Iterator[int]:
    """Each item's count, checked only when the plan asks for it, and added to `read`."""
    for row, value in enumerate(readings_in_order(data, column, most), start=1):
        if value < 0 or value % 1:
            raise InputError("column", f'"{column}" has {value:g} in row {row}. Give whole numbers, 0 or more.')
        if value > 1 and not sampling.counts_defects:
            raise InputError(
                "column", f'"{column}" has {value:g} in row {row}. Give 0 or 1, or count defects (the poisson model).'
            )
        read.append(int(value))
        yield read[-1]
