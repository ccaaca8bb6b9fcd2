"""Survey estimates beside svy, and raking beside weightipy, on one simulated poll."""

import argparse
from collections.abc import Iterator

import numpy as np
import pandas as pd
import polars as pl
import svy
import weightipy

import samplestats
from benchmarks.timing import Comparison, print_table, seconds

WAVES, STRATA, CLUSTERS, LEVELS = 20, 50, 2_000, 5
TARGETS = {
    "sex": {0: 0.51, 1: 0.49},
    "age": {0: 0.12, 1: 0.17, 2: 0.17, 3: 0.16, 4: 0.17, 5: 0.21},
    "region": {0: 0.17, 1: 0.21, 2: 0.38, 3: 0.24},
    "education": {0: 0.1, 1: 0.28, 2: 0.26, 3: 0.22, 4: 0.14},
    "area": {0: 0.3, 1: 0.5, 2: 0.2},
}


def simulated_poll(rows: int) -> pd.DataFrame:
    rng = np.random.default_rng(1)
    cluster = rng.integers(CLUSTERS, size=rows)
    return pd.DataFrame(
        {
            "wave": rng.integers(WAVES, size=rows),
            "stratum": cluster % STRATA,
            "cluster": cluster,
            "weight": rng.lognormal(0, 0.4, rows),
            "answer": rng.integers(LEVELS, size=rows),
            **{column: rng.integers(len(shares), size=rows) for column, shares in TARGETS.items()},
        }
    )


def estimates(poll: pd.DataFrame, written: str) -> Comparison:
    """svy gets its own kind of frame and a ready-made sample, while our time includes reading the design."""
    sample = svy.Sample(pl.from_pandas(poll), svy.Design(stratum="stratum", psu="cluster", wgt="weight"))

    def ours() -> pd.DataFrame:
        design = {"weights": "weight", "strata": "stratum", "clusters": "cluster"}
        return samplestats.survey_estimate(data=poll, column="answer", by="wave", **design).tables["estimates"]

    def peer() -> svy.Estimate:
        return sample.estimation.prop("answer", by="wave", ci_method="korn-graubard")

    np.testing.assert_allclose(np.sort(ours()["se"]), np.sort([each.se for each in peer().estimates]), rtol=1e-6)
    work = f"`survey_estimate`, {LEVELS} levels by wave, {len(poll):,} rows of {written}"
    return Comparison(work, seconds(ours), "svy", seconds(peer, budget=3), target=10)


def weights(poll: pd.DataFrame) -> Comparison:
    answers = poll[list(TARGETS)]
    in_percent = {column: {level: 100 * share for level, share in shares.items()} for column, shares in TARGETS.items()}

    def ours() -> pd.Series:
        return samplestats.survey_weights(data=answers, targets=TARGETS).tables["weights"]["weight"]

    def peer() -> pd.Series:
        return weightipy.weight(answers, weightipy.scheme_from_dict(in_percent))

    np.testing.assert_allclose(ours(), peer(), rtol=1e-3)
    work = f"`survey_weights`, {len(TARGETS)} margins, {len(poll):,} rows"
    return Comparison(work, seconds(ours), "weightipy", seconds(peer, budget=1.5), target=5)


def comparisons(rows: int) -> Iterator[Comparison]:
    poll = simulated_poll(rows)
    yield estimates(poll, "codes")
    yield estimates(poll.astype(dict.fromkeys(["wave", "stratum", "cluster", "answer"], "str")), "text")
    yield weights(poll)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    print_table(comparisons(parser.parse_args().rows))
