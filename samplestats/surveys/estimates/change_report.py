"""A table of changes as a result."""

import pandas as pd

from samplestats.core.charts import Spec
from samplestats.core.columns import level_text
from samplestats.core.display import figure, percent
from samplestats.core.interval_charts import interval_chart
from samplestats.core.result import Result
from samplestats.core.wording import p_text, row_at, with_interval
from samplestats.surveys.design.domains import Domains
from samplestats.surveys.design.sample import Design
from samplestats.surveys.estimates.wording import group_name, precision_notes

_FRACTIONS = ("estimate_from", "estimate_to", "estimate", "se", "lower", "upper")
_UNANIMOUS = (
    "Where a share is 0% or 100% in both waves, its standard error is zero and its interval has no width. "
    "That does not make the change certain: judge it by each wave's own interval."
)


def changes_result(
    table: pd.DataFrame, design: Design, domains: Domains, column: str, waves: list[str], confidence: float
) -> Result:
    by = list(domains.labels)
    shares = "level" in table and "level" not in by
    compared = table[table["estimate"].notna()]
    notes = precision_notes(compared, compared[["n_from", "n_to"]].min(axis=1))
    if shares and compared[list(_FRACTIONS[:2])].round(12).isin([0, 1]).all(axis=1).any():
        notes.append(_UNANIMOUS)
    if len(compared) < len(table):
        notes.append("A group with answers in only one of the two waves has no change.")
    if len(compared) > (2 if shares else 1):
        notes.append("The table tests each change on its own. Among many, a few will look real by chance.")

    def draw() -> dict[str, Spec]:
        title, axis = (
            f"Change in {column}, wave {waves[0]} to {waves[1]}",
            "Change in share" if shares else "Change in mean",
        )
        key = ("level", "Answer") if shares else None
        return {
            "changes": interval_chart(table, title=title, axis=axis, by=by, key=key, in_percent=shares, zero_line=True)
        }

    return Result(
        summary=_summary(compared, column, by, waves, confidence, shares=shares),
        values={"n": len(domains.codes)},
        tables={"changes": table},
        notes=[*notes, *design.notes()],
        draw=draw,
        headline=["n"],
        labels={
            "level": "Answer",
            "estimate_from": f"Wave {waves[0]}",
            "estimate_to": f"Wave {waves[1]}",
            "estimate": "Change",
            "statistic": "t",
            "n_from": f"n in {waves[0]}",
            "n_to": f"n in {waves[1]}",
            **{f"changes.{name}": name for name in by},
        },
        percent=[f"changes.{name}" for name in _FRACTIONS if shares],
    )


def _summary(
    table: pd.DataFrame, column: str, by: list[str], waves: list[str], confidence: float, *, shares: bool
) -> str:
    """The clearest change."""
    if table.empty:
        return "No group has answers in both waves, so no change can be given."
    # Searching from the end picks "yes" over "no", which mirror each other.
    row = row_at(table, len(table) - 1 - int(table["p_value"].fillna(2).round(12).to_numpy()[::-1].argmin()))
    subject = f'share answering "{level_text(row["level"])}" to {column}' if shares else f"mean of {column}"
    where = f" where {group_name(row, by)}" if by else ""
    before, after = (percent(row[end]) if shares else figure(row[end], beside=row["se"]) for end in _FRACTIONS[:2])
    change = with_interval(row, confidence, (lambda value: f"{value * 100:+.1f}") if shares else None)
    finding = (
        f"The {subject}{where} went from {before} in wave {waves[0]} to {after} in wave {waves[1]}, "
        f"a change of {change.replace(' (', ' points (') if shares else change}."
    )
    if pd.isna(row["p_value"]):
        return finding
    # The clearest of many changes looks real far too often. Two answers mirror each other, and are one test.
    tests = int(table["p_value"].notna().sum()) // (2 if shares and table["level"].nunique() == 2 else 1) or 1
    p_value = min(row["p_value"] * tests, 1)
    verdict = "is more than sampling error explains" if p_value < 1 - confidence else "could be sampling error"
    opening = f"It is the clearest of {tests:,} changes. Allowing for that, it" if tests > 1 else "This change"
    return f"{finding} {opening} {verdict} ({p_text(p_value)})."
