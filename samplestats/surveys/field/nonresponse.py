"""How those who responded differ from the frame."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from samplestats.core.columns import level_text, levels
from samplestats.surveys.survey_estimate import survey_estimate

MOST_GROUPS, FEWEST = 30, 5
BLANK, RARE = "Not known", "Small groups"


def in_groups(column: "pd.Series[Any]") -> "pd.Series[str] | None":
    """A frame's column as ordered groups: its levels, or quarters for numbers. None if it has too many levels."""
    distinct = column.nunique()
    if column.dtype.kind in "iuf" and distinct > 12:
        values = column.to_numpy(np.float64, na_value=np.nan)
        edges = np.unique(np.nanquantile(values, [0.25, 0.5, 0.75], method="higher"))
        texts = [level_text(edge) for edge in edges]
        names = [f"Under {texts[0]}", *(f"{low} to under {high}" for low, high in pairwise(texts))]
        names.append(f"{texts[-1]} or more")
        codes = np.where(np.isnan(values), -1, np.digitize(values, edges))
    elif 1 < distinct <= MOST_GROUPS:
        codes, found = levels(column)
        # A level that few have says nothing of bias, and may say who they are.
        counts = np.bincount(codes[codes >= 0])
        names = [level_text(level) if count >= FEWEST else RARE for level, count in zip(found, counts, strict=True)]
    else:
        return None
    texts = [*names, BLANK]
    groups = pd.Categorical(np.array(texts, dtype=object)[codes], list(dict.fromkeys(texts)), ordered=True)
    return pd.Series(groups.remove_unused_categories(), index=column.index)


def nonresponse_table(cases: pd.DataFrame, frame_counts: Mapping[str, int]) -> pd.DataFrame:
    """A row for each group of the frame, from `cases` with `group`, `responded`, `weight`, `stratum` and `unit`.

    Columns: `group`; its share of the `frame`; how many were `drawn` and `responded`, and that `rate`; its share of
    `respondents` by base weight, with 95% limits `lower` and `upper`; and whether it `differs` from the frame.
    """
    counts = pd.Series(frame_counts, dtype=float)
    table = pd.DataFrame({"frame": counts / counts.sum()})
    tally = cases.groupby("group")["responded"].agg(["size", "sum"]).reindex(table.index, fill_value=0)
    table["drawn"], table["responded"] = tally["size"], tally["sum"]
    table["rate"] = table["responded"] / table["drawn"].where(table["drawn"] > 0)
    table[["respondents", "lower", "upper"]] = np.nan
    if cases["responded"].sum() > 1:
        # Those who did not respond stay in the design, and give a row to a group that has no respondent.
        found = survey_estimate(
            data=cases, column="group", statistic="proportion", by=["responded"], weights="weight",
            strata=["stratum"], clusters=["unit"], single_cluster="adjust",
        ).tables["estimates"]  # fmt: skip
        shares = found[found["responded"].astype(bool)].set_index("level").reindex(table.index)
        table[["respondents", "lower", "upper"]] = shares[["estimate", "lower", "upper"]].to_numpy(float)
        table["respondents"] = table["respondents"].fillna(0)
    table["differs"] = (table["frame"] < table["lower"] - 1e-9) | (table["frame"] > table["upper"] + 1e-9)
    return table.rename_axis("group").reset_index()
