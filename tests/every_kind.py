"""A method with a parameter of every kind."""

from typing import Annotated

import pandas as pd

from samplestats import Result
from samplestats.core import kinds
from samplestats.core.registry import Example, Method

_PRIOR = kinds.Distribution("Prior", families=("beta", "gamma", "dirichlet"))
_MODEL = kinds.Rows("Model", columns={"p": kinds.Number("Chance", percent=True), "prior": _PRIOR})
_TARGET = kinds.Mapping("Levels", key=kinds.Level("Level", of="key"), value=kinds.Number("Target", above=0))
_LIMITS = kinds.Rows("Limits", columns={"n": kinds.Number("Items"), "accept": kinds.Number("Accept")})


def every_kind(
    *,
    data: pd.DataFrame,
    column: Annotated[str, kinds.Column("Measurement", holds="numbers")],
    by: Annotated[str | None, kinds.Column("Split by")] = None,
    groups: Annotated[list[kinds.LevelValue] | None, kinds.Level("Groups", of="by")] = None,
    statistic: Annotated[str, kinds.Choice("Statistic", options={"mean": "Mean", "quantile": "A quantile"})] = "mean",
    at_share: Annotated[
        float | None, kinds.Number("Share", above=0, below=1, percent=True, when={"statistic": ("quantile",)})
    ] = None,
    tests: Annotated[list[str] | None, kinds.Choice("Tests", options={"a": "A", "b": "B", "c": "C"})] = None,
    periods: Annotated[list[float] | None, kinds.Number("Periods")] = None,
    formulas: Annotated[list[str] | None, kinds.Formula("Formulas")] = None,
    prior: Annotated[str | None, _PRIOR] = None,
    targets: Annotated[
        dict[str, dict[str, float]] | None, kinds.Mapping("Targets", key=kinds.Column("Column"), value=_TARGET)
    ] = None,
    models: Annotated[dict[str, dict] | None, kinds.Mapping("Models", key=kinds.Kind("Name"), value=_MODEL)] = None,
    limits: Annotated[list[dict[str, int | None]] | None, _LIMITS] = None,
    exact: Annotated[bool, kinds.Flag("Exact")] = True,
    draws: Annotated[int, kinds.Number("Draws", at_least=1, advanced=True)] = 1000,
) -> Result:
    """Has a parameter of every kind."""
    return Result(summary="Done.")


_PARAMS = {
    "column": "hours",
    "by": "depot",
    "groups": ["North, upper", "East"],
    "statistic": "quantile",
    "at_share": 0.07,
    "tests": ["c", "a"],
    "periods": [10, 2.5e-12],
    "formulas": ["max(x, 1)", "-x"],
    "prior": 'dirichlet(yes=1, "no answer"=2.5)',
    "targets": {"depot": {"St. Ives": 0.4, "<b>": 0.6}},
    "models": {"z": {"p": 0.5}, "a": {"prior": "beta(alpha=1, beta=2)"}},
    "limits": [{"n": 10, "accept": 0}, {"n": 20}],
    "exact": False,
    "draws": 10_000,
}
METHOD = Method("Every kind", "What is there?", Example(_PARAMS), every_kind)
