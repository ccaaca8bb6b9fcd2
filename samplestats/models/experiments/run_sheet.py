"""A layout as a table to fill in, and the formula that analyses it."""

from collections.abc import Collection, Mapping, Sequence
from itertools import product

import numpy as np
import pandas as pd

from samplestats.core.columns import level_text
from samplestats.core.errors import InputError
from samplestats.core.kinds import LevelValue
from samplestats.core.model_formula import as_written
from samplestats.models.experiments.layouts import Layout

Factors = Mapping[str, Sequence[LevelValue]]
RESPONSE = "response"
_MOST_BLOCKS_AS_A_TERM = 100
"""Each takes one of the coefficients that a model may have. As an error stratum they give the same tests with none."""


def check_factors(factors: Factors) -> None:
    if not factors:
        raise InputError("factors", "is empty. Name something to vary, and give its levels.")
    for name, levels in factors.items():
        if not name.strip() or "`" in name:
            raise InputError("factors", f'has one named "{name}". Give it a name without backticks.')
        texts = [level_text(level).strip() for level in levels]
        if len(texts) < 2:
            raise InputError("factors", f'gives "{name}" fewer than two levels. Give at least two to compare.')
        if "" in texts or len(set(texts)) < len(texts):
            raise InputError("factors", f'gives "{name}" a blank level or the same level twice. Name each level once.')


def treatment_names(factors: Factors) -> list[str]:
    names = [":".join(parts) for parts in product(*([*map(level_text, levels)] for levels in factors.values()))]
    if len(set(names)) < len(names):
        raise InputError("factors", "gives two treatments the same name. Take the colons out of the levels.")
    return names


def factor_columns(factors: Factors, layout: Layout) -> dict[str, str]:
    """Each factor's column: its own name, unless the sheet needs that for something else."""
    taken = {"unit", RESPONSE, *layout.places, *(["treatment"] if len(factors) > 1 else [])}
    columns = {}
    for name in factors:
        column = name
        while column in taken or (column != name and column in factors):
            column += "_factor"
        columns[name] = column
    return columns


def run_sheet(layout: Layout, factors: Factors, columns: Mapping[str, str], names: Sequence[str]) -> pd.DataFrame:
    given = layout.treatments.ravel()
    settings = np.unravel_index(given, [len(levels) for levels in factors.values()])
    set_to = {
        columns[name]: pd.Series(levels).array.take(setting)
        for (name, levels), setting in zip(factors.items(), settings, strict=True)
    }
    sheet = {"unit": np.arange(1, len(given) + 1), **layout.places, **set_to}
    return pd.DataFrame(sheet | {"treatment": pd.Series(names).array.take(given)}, copy=False)


def balance(layout: Layout, names: Sequence[str]) -> pd.DataFrame:
    """How often each treatment occurs in each block, row, column or subject."""
    within, given, k = layout.balanced_within, layout.treatments.ravel(), len(names)
    counts = np.array([np.bincount((layout.places[place] - 1) * k + given) for place in within])
    place, level, treatment = np.indices((len(within), counts.shape[1] // k, k)).reshape(3, -1)
    columns = {
        "within": pd.Series(within).array.take(place),
        "level": level + 1,
        "treatment": pd.Series(names).array.take(treatment),
    }
    return pd.DataFrame({**columns, "n": counts.ravel()}, copy=False)


def analysis_formula(columns: Collection[str], layout: Layout, whole_plot: Sequence[str]) -> str:
    terms = [" * ".join(map(as_written, columns))]
    if len(layout.treatments) > 1 and whole_plot:
        terms.append(f"Error(block/{as_written(whole_plot[0]) if len(whole_plot) == 1 else 'whole_plot'})")
    elif len(layout.treatments) > _MOST_BLOCKS_AS_A_TERM and len(layout.balanced_within) == 1:
        terms.append(f"Error({layout.balanced_within[0]})")
    elif len(layout.treatments) > 1:
        terms = [*layout.balanced_within, *terms]
    return f"{RESPONSE} ~ {' + '.join(terms)}"
