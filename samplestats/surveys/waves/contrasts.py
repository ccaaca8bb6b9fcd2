"""Whether the groups of one wave differ."""

from dataclasses import replace

import numpy as np
import pandas as pd

from samplestats.core.errors import InputError
from samplestats.core.multiplicity import holm
from samplestats.surveys.design.domains import stacked
from samplestats.surveys.design.estimator import Estimator
from samplestats.surveys.design.sample import Design
from samplestats.surveys.estimates.association import rao_scott
from samplestats.surveys.waves.answers import Answers


def association(design: Design, answers: Answers) -> dict[str, float | None] | None:
    """The test of `survey_crosstab`, on answers whose codes exclude each other. None if the table has none."""
    if (groups := answers.domains(design)) is None:
        return None
    try:
        return rao_scott(design, groups, groups.pick(np.asarray(answers.values, dtype=np.intp)))
    except InputError:  # It has a single row or column, or too many cells.
        return None


def against_the_rest(design: Design, answers: Answers, confidence: float = 0.95) -> pd.DataFrame:
    """Each `group` less all the other groups together, with `p_adjusted` for all the comparisons in the table."""
    groups = answers.domains(design)
    if groups is None or groups.size < 2:
        return pd.DataFrame()
    pooled = replace(answers, answered=groups.used, groups=None)
    estimator = Estimator(design, replace(groups, codes=np.zeros_like(groups.codes), size=1, labels={}))
    parts = {
        label: pooled.differences(estimator, np.asarray(answers.groups == label), confidence)
        for label in groups.labels["group"]
    }
    table = stacked(parts, "group")
    # Two groups mirror each other, as do two answers, and are then one test.
    _, first, test = np.unique(np.abs(table["statistic"].to_numpy()).round(9), return_index=True, return_inverse=True)
    return table.assign(p_adjusted=holm(table["p_value"].to_numpy()[first])[test])
