"""Carrying a control chart's limits over to later data, and finding its latest signal."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from samplestats.core.errors import InputError
from samplestats.core.result import Result
from samplestats.quality.process.counted import Tallies
from samplestats.quality.process.findings import baseline_notes
from samplestats.quality.process.track import signalling

BEHIND_THE_LIMITS = ("chart", "column", "subgroup", "size", "baseline", "center", "sigma")
"""The parameters of `control_chart` that its centre and sigma depend on."""


def freeze(result: Result, data: pd.DataFrame, params: Mapping[str, Any]) -> dict[str, float]:
    """What `known_limits` and `frozen_notes` need, from a run of `control_chart`."""
    points = result.tables["points"][: params.get("baseline")]
    frozen = {"center": result.values["center"] / _sample_size(data, params), "points": len(points)}
    weaknesses = {"beyond": points["beyond"], "without_width": points["lower"] == points["upper"]}
    frozen |= {name: int(which.sum()) for name, which in weaknesses.items() if which.any()}
    for name in {"sigma", "sigma_z"} & result.values.keys():
        if not result.values[name]:
            raise InputError("baseline", "shows no variation to set limits from. Use more points, or give a sigma.")
        frozen["sigma"] = result.values[name]
    return frozen


def known_limits(frozen: Mapping[str, float], data: pd.DataFrame, params: Mapping[str, Any]) -> dict[str, Any]:
    """The parameters that chart `data` against the frozen limits."""
    return {**params, "center": frozen["center"] * _sample_size(data, params), "sigma": frozen.get("sigma")}


def frozen_notes(frozen: Mapping[str, float], params: Mapping[str, Any]) -> list[str]:
    """Limits from a weak baseline stay weak, however many points follow."""
    if params.get("center") is not None and ("sigma" not in frozen or params.get("sigma")):
        return []
    return baseline_notes(
        int(frozen["points"]), has_signals="beyond" in frozen, has_width="without_width" not in frozen
    )


def latest_signal(result: Result) -> int | None:
    """The number of the last point that breaks any rule, on the chart of levels or of spread."""
    flagged = [table["point"][signalling(table)] for table in result.tables.values()]
    return max((int(points.max()) for points in flagged if len(points)), default=None)


def _sample_size(data: pd.DataFrame, params: Mapping[str, Any]) -> float:
    """An np chart's centre is a count, and so moves with the sample size. The share behind it is what stays."""
    if params["chart"] != "np":
        return 1
    return float(Tallies.of(data, "np", params["column"], params.get("size")).sizes[: params.get("baseline")].mean())
