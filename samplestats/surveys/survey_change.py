from typing import Annotated

import numpy as np
import pandas as pd

from samplestats.core.columns import find_level, level_text, levels, numbers
from samplestats.core.errors import InputError
from samplestats.core.kinds import Choice, Column, Confidence, Level, LevelValue
from samplestats.core.registry import Example, method
from samplestats.core.result import Result
from samplestats.surveys.design import parameters as shared
from samplestats.surveys.design.codes import Mask, refuse_blanks
from samplestats.surveys.design.domains import read_domains
from samplestats.surveys.design.estimator import Estimator
from samplestats.surveys.design.sample import read_design
from samplestats.surveys.estimates.answers import answer_levels
from samplestats.surveys.estimates.change_report import changes_result
from samplestats.surveys.estimates.changes import mean_changes, share_changes
from samplestats.surveys.estimates.example import DESIGN, simulated_poll


@method(
    title="Change between waves",
    question="Did opinion really move between two waves?",
    example=Example({"column": "trust", "wave": "wave", "waves": [1, 2], **DESIGN}, simulated_poll),
)
def survey_change(
    *,
    data: pd.DataFrame,
    column: Annotated[str, Column("Question", "The column to compare.")],
    statistic: Annotated[
        str,
        Choice(
            "Compare",
            "Shares suit answers that are categories. A mean needs numbers.",
            options={"proportion": "Share giving each answer", "mean": "Mean"},
        ),
    ] = "proportion",
    wave: Annotated[str, Column("Wave", "The column that says which wave each row belongs to.", holds="categories")],
    waves: Annotated[list[LevelValue], Level("From and to", "The earlier wave, then the later one.", of="wave")],
    subject: Annotated[
        str | None,
        Column(
            "Respondent", "For a panel, the column that identifies the same person in each wave.", holds="categories"
        ),
    ] = None,
    by: shared.By = None,
    weights: shared.Weights = None,
    strata: shared.Strata = None,
    clusters: shared.Clusters = None,
    fpc: shared.Fpc = None,
    single_cluster: shared.SingleCluster = "error",
    variance: shared.VarianceMethod = "linearization",
    targets: shared.Targets = None,
    targets_within: shared.TargetsWithin = None,
    bounds: shared.Bounds = None,
    confidence: Confidence = 0.95,
) -> Result:
    """The change in a share or a mean between two waves, allowing for the people or places that they share.

    Give one row for each respondent and wave. If the waves were drawn separately but reuse their stratum or cluster
    labels, list the wave column among the `strata`; otherwise equal labels mean the same clusters.

    Method: the waves are two domains of one design, so shared clusters give their estimates a covariance.
    `subject` is the cluster where no `clusters` are given. `targets` are met within each wave. Limits and the
    two-sided test use Student's t on the clusters minus strata of both waves.

    Returns: value `n`; table `changes` with the `by` columns, `level`, `estimate_from`, `estimate_to`, `estimate`
    (to minus from), `se`, `lower`, `upper`, `statistic`, `p_value`, `df`, `covariance`, `n_from` and `n_to`.
    A group with answers in only one of the waves has no change.

    Reference: Lumley (2010), Complex Surveys.
    """
    earlier, later = _wave_rows(data, wave, waves)
    compared = earlier | later
    if wave in (by or []):
        raise InputError("by", f'names "{wave}", the wave column. Leave it out: the waves are what is compared.')
    if targets_within not in (None, wave):
        raise InputError("targets_within", f'must be "{wave}" or left out, since targets are met within each wave.')
    if subject and not clusters:
        refuse_blanks(data[subject].isna().to_numpy(), subject, "subject")
    clusters, within = clusters or ([subject] if subject else None), wave if targets else None
    design = read_design(
        data, weights, strata, clusters, fpc, single_cluster, variance, targets, within, bounds, among=compared
    )

    answered = data[column].notna().to_numpy()
    for rows, name in zip((earlier, later), waves, strict=True):
        if not (answered & rows).any():
            raise InputError("column", f'"{column}" has no answers in wave {level_text(name)}. Choose another wave.')
    estimator = Estimator(design, read_domains(data, design, by, answered & compared))
    if statistic == "proportion":
        table = share_changes(estimator, later, *answer_levels(data, column), confidence)
    else:
        table = mean_changes(estimator, later, numbers(data, column), confidence)
    return changes_result(
        pd.DataFrame(table), design, estimator.domains, column, [level_text(name) for name in waves], confidence
    )


def _wave_rows(data: pd.DataFrame, wave: str, waves: list[LevelValue]) -> tuple[Mask, Mask]:
    codes, found = levels(data[wave])
    positions = [find_level(name, found, column=wave, parameter="waves") for name in waves[:3]]
    if len(positions) != 2 or positions[0] == positions[1]:
        raise InputError("waves", "must name two different waves: the earlier, then the later.")
    return np.equal(codes, positions[0]), np.equal(codes, positions[1])
