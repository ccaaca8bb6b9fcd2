"""What a control chart shows, in words."""

import pandas as pd

from samplestats.quality.plans.wording import counted
from samplestats.quality.process.track import FALSE_ALARMS, RULES

_FIRM_BASELINE = 20
LABELS = {
    "center": "Centre",
    "sigma_z": "Laney's factor",
    "n": "Rows used",
    "n_beyond": "Points beyond the limits",
    "beyond": "Beyond the limits",
    "n_run": "Points in a long run",
    "run": "In a long run",
    "cusum_high": "Drift up",
    "cusum_low": "Drift down",
    **{f"{prefix}{name}": label for name, (label, _) in RULES.items() for prefix in ("", "n_")},
}


def signals_sentence(points: pd.DataFrame, spread: pd.DataFrame | None, patterns: list[str], run: int | None) -> str:
    names = {"run": f"{run} in a row on one side of the centre", **{rule: label for rule, (label, _) in RULES.items()}}
    checks = [
        ("beyond the limits", points["point"][points["beyond"]]),
        *([] if spread is None else [("an unusual spread", spread["point"][spread["beyond"]])]),
        *((names[pattern].lower(), points["point"][points[pattern]]) for pattern in patterns),
    ]
    if found := [f"{what} at {_listed(where.tolist())}" for what, where in checks if len(where)]:
        if (by_chance := round(FALSE_ALARMS * len(points))) > 1 and points["upper"].notna().any():
            return (
                f"The chart signals: {'; '.join(found)}. In a series this long, chance alone puts about "
                f"{by_chance:,} points beyond the limits."
            )
        return f"The process shows signs of change: {'; '.join(found)}."
    return f"The process shows no sign of change in {counted(len(points), 'point')}."


def baseline_notes(estimated_from: int, *, has_signals: bool, has_width: bool) -> list[str]:
    """What weakens limits that were estimated from the first points."""
    notes = []
    if not has_width:
        notes.append("The points that set the limits show no variation, so any other value signals.")
    elif estimated_from < _FIRM_BASELINE:
        notes.append(f"The limits rest on {counted(estimated_from, 'point')}. They are rough below {_FIRM_BASELINE}.")
    if has_signals:
        notes.append(
            "Some of the points that set the limits lie beyond them. Find the cause, then estimate without those."
        )
    return notes


def _listed(points: list[int]) -> str:
    if len(points) > 5:
        return f"{len(points):,} points, from point {points[0]} to {points[-1]}"
    *rest, last = map(str, points)
    return f"points {', '.join(rest)} and {last}" if rest else f"point {last}"
