"""Carrying a control chart's limits over to later data, and finding its latest signal."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from samplestats.core.errors import InputError
from samplestats.core.result import Result
from samplestats.quality.process.counted import Tallies
from samplestats.quality.process.track import RULES

BEHIND_THE_LIMITS = ("chart", "column", "subgroup", "size", "baseline", "center", "sigma")
"""The parameters of `control_chart` that its centre and sigma depend on."""


def freeze(result: Result, data: pd.DataFrame, params: Mapping[str, Any]) -> dict[str, float]:
    """What `known_limits` needs, from a run of `control_chart`."""
    frozen = {"center": result.values["center"] / _sample_size(data, params)}
    for name in {"sigma", "sigma_z"} & result.values.keys():
        if not result.values[name]:
            raise InputError("baseline", "shows no variation to set limits from. Use more points, or give a sigma.")
        frozen["sigma"] = result.values[name]
    return frozen


def known_limits(frozen: Mapping[str, float], data: pd.DataFrame, params: Mapping[str, Any]) -> dict[str, Any]:
    """The parameters that chart `data` against the frozen limits."""
    return {**params, **frozen, "center": frozen["center"] * _sample_size(data, params)}


def latest_signal(result: Result) -> int | None:
    """The number of the last point that breaks any rule, on the chart of levels or of spread."""
    flagged = [
        table["point"][table[table.columns.intersection(["beyond", "run", *RULES])].any(axis=1)]
        for table in result.tables.values()
    ]
    return max((int(points.max()) for points in flagged if len(points)), default=None)


def _sample_size(data: pd.DataFrame, params: Mapping[str, Any]) -> float:
    """An np chart's centre is a count, and so moves with the sample size. The share behind it is what stays."""
    if params["chart"] != "np":
        return 1
    return float(Tallies.of(data, "np", params["column"], params.get("size")).sizes[: params.get("baseline")].mean())
