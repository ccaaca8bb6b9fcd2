"""A table of estimates as a result."""

from collections.abc import Sequence

import pandas as pd

from samplestats.core.charts import Spec
from samplestats.core.interval_charts import interval_chart
from samplestats.core.result import Result
from samplestats.surveys.design.domains import Domains
from samplestats.surveys.design.sample import Design
from samplestats.surveys.estimates.wording import dropped_note, estimates_summary, precision_notes


def estimates_result(
    table: pd.DataFrame, design: Design, domains: Domains, subject: str, confidence: float, notes: Sequence[str] = ()
) -> Result:
    by, n = list(domains.labels), len(domains.codes)
    dropped = len(domains.used) - n
    key = next((name for name in ("level", "quantile") if name in table and name not in by), None)
    title = {"level": f"Answers to {subject}", "quantile": f"Quantiles of {subject}", None: f"The {subject}"}[key]

    def draw() -> dict[str, Spec]:
        axis = {"level": "Share", "quantile": subject, None: "Estimate"}[key]
        series = (key, "Answer" if key == "level" else "Quantile") if key else None
        return {
            "estimates": interval_chart(table, title=title, axis=axis, by=by, key=series, in_percent=key == "level")
        }

    return Result(
        summary=estimates_summary(table, by, key, subject, confidence),
        values={"n": n, "n_dropped": dropped},
        tables={"estimates": table},
        notes=[*notes, *precision_notes(table, table["n"]), *dropped_note(dropped), *design.notes()],
        draw=draw,
        headline=["n"],
        labels={"level": "Answer", **{f"estimates.{column}": column for column in by}},
        percent=[f"estimates.{name}" for name in ("estimate", "se", "lower", "upper") if key == "level"],
    )
