import os
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import samplestats
from samplestats import InputError

STATISTICS = {
    "mean": ({"column": "y"}, lambda x, y, axis: y.mean(axis)),
    "median": ({"column": "y"}, lambda x, y, axis: np.median(y, axis)),
    "sd": ({"column": "y"}, lambda x, y, axis: y.std(axis, ddof=1)),
    "quantile": ({"column": "y", "quantile": 0.7}, lambda x, y, axis: np.quantile(y, 0.7, axis)),
    "ratio": ({"column": "y", "denominator": "x"}, lambda x, y, axis: y.mean(axis) / x.mean(axis)),
    "correlation": ({"columns": ["x", "y"]}, lambda x, y, axis: stats.pearsonr(x, y, axis=axis).statistic),
    "slope": (
        {"formula": "y ~ x"},
        lambda x, y, axis: ((x * y).mean(axis) - x.mean(axis) * y.mean(axis)) / x.var(axis),
    ),
}
PARAMS = {name: params for name, (params, _) in STATISTICS.items()} | {"difference": {"column": "y", "by": "side"}}
INTERVALS = ["percentile", "basic", "normal", "bca", "studentized"]


def skewed(n, seed=1):
    rng = np.random.default_rng(seed)
    x, row = rng.gamma(3, size=n), np.arange(n)
    return pd.DataFrame(
        {"x": x, "y": x + rng.gamma(1, 2, n), "side": row % 2, "region": row * 3 // n, "batch": row // 4}
    )


def run(data, statistic="mean", **params):
    if not isinstance(data, pd.DataFrame):
        data = pd.DataFrame({"y": data})
    return samplestats.bootstrap(data=data, statistic=statistic, **{"seed": 1, **PARAMS[statistic], **params})


def figures(result, *names):
    return np.array([result.values[name] for name in names or ("estimate", "se", "lower", "upper")])


@pytest.mark.parametrize("statistic", STATISTICS)
def test_bca_agrees_with_scipy(statistic):
    data, formula = skewed(60), STATISTICS[statistic][1]
    theirs = stats.bootstrap((data.x, data.y), formula, paired=True, n_resamples=20_000, rng=1)

    ours = run(data, statistic, interval="bca", resamples=100_000)

    assert ours.values["estimate"] == pytest.approx(formula(data.x.to_numpy(), data.y.to_numpy(), 0))
    assert ours.values["se"] == pytest.approx(theirs.standard_error, rel=0.025)
    assert figures(ours, "lower", "upper") == pytest.approx(
        theirs.confidence_interval, abs=0.17 * theirs.standard_error
    )


@pytest.mark.parametrize("values", [skewed(257).y, skewed(700).y, skewed(3000).y.round(), np.arange(20_000) % 300])
def test_the_error_of_a_mean_is_what_theory_gives_across_blocks_and_ties(values):
    se = np.std(values) / len(values) ** 0.5

    result = run(values, interval="normal", resamples=10_000)

    assert result.values["se"] == pytest.approx(se, rel=0.025)
    assert result.values["bias"] == pytest.approx(0, abs=0.04 * se)


def test_a_studentized_interval_follows_strata_and_clusters():
    data = skewed(90).assign(batch=lambda frame: frame.index % 30 * 7 // 30 + (frame.index % 30 == 0) * 7)
    cells = data.groupby(["region", "batch"]).y.agg(["sum", "size"]).to_numpy().reshape(3, 8, 2)

    def mean_and_error(cells):
        total, rows = cells[..., 0], cells[..., 1]
        mean = total.sum((-2, -1)) / rows.sum((-2, -1))
        scores = total - mean[..., None, None] * rows
        return mean, np.sqrt(8 * scores.var(-1, ddof=1).sum(-1)) / rows.sum((-2, -1))

    mean, error = mean_and_error(cells)
    means, errors = mean_and_error(
        cells[np.arange(3)[:, None], np.random.default_rng(1).integers(8, size=(10**5, 3, 8))]
    )
    expected = mean - error * np.quantile((means - mean) / errors, [0.975, 0.025])

    result = run(data, strata="region", clusters="batch", resamples=100_000)

    assert figures(result, "lower", "upper") == pytest.approx(expected, abs=0.05 * error)


@pytest.mark.parametrize("design", [{"strata": "region"}, {"clusters": "batch"}])
def test_a_median_follows_the_design(design):
    data = skewed(48).assign(y=lambda frame: frame.y + frame.batch)
    rng, y = np.random.default_rng(1), data.y.to_numpy()
    if "strata" in design:
        drawn = y[rng.integers(16, size=(30_000, 48)) + np.arange(48) // 16 * 16]
    else:
        drawn = y.reshape(12, 4)[rng.integers(12, size=(30_000, 12))].reshape(-1, 48)
    medians = np.median(drawn, axis=1)

    result = run(data, "median", resamples=30_000, **design)

    assert result.values["se"] == pytest.approx(medians.std(), rel=0.025)
    assert result.values["bias"] == pytest.approx(medians.mean() - np.median(y), abs=0.03 * medians.std())


def test_clusters_with_rows_in_both_groups_are_kept_whole():
    data = skewed(80).assign(y=lambda frame: frame.y + 100 * frame.batch)
    changes = data.pivot_table("y", "batch", "side").diff(axis=1)[1]

    result = run(data, "difference", clusters="batch")

    assert result.values["se"] == pytest.approx(changes.std(ddof=0) / 20**0.5, rel=0.03)


def test_a_slope_holds_the_other_terms_fixed():
    data = skewed(60).assign(z=lambda frame: frame.x + frame.region, y=lambda frame: frame.y + 5 * frame.region)
    x, y = np.column_stack([np.ones(60), data.x, data.z]), data.y.to_numpy()
    rows = np.random.default_rng(1).integers(60, size=(10_000, 60))
    slopes = (np.linalg.pinv(x[rows]) @ y[rows, None])[:, 1, 0]

    result = run(data, "slope", formula="y ~ x + z")

    assert result.values["estimate"] == pytest.approx(np.linalg.lstsq(x, y)[0][1])
    assert result.values["se"] == pytest.approx(slopes.std(), rel=0.04)


@pytest.mark.parametrize("statistic", PARAMS)
@pytest.mark.parametrize("design", [{}, {"strata": "region", "clusters": "batch"}], ids=["rows", "design"])
def test_in_a_large_sample_every_interval_is_near_the_normal_one(statistic, design):
    data = skewed(2400)
    normal, *others = (
        run(data, statistic, interval=interval, resamples=1500, **design)
        for interval in ["normal", "bca", "studentized"]
    )

    for other in others:
        assert figures(other) == pytest.approx(figures(normal), abs=0.8 * normal.values["se"])


@pytest.mark.parametrize("interval", INTERVALS)
def test_the_monte_carlo_error_is_the_spread_of_a_limit_over_seeds(interval):
    data = skewed(25)
    runs = [run(data, interval=interval, resamples=2000, seed=seed) for seed in range(100)]
    spread = np.std([figures(each, "lower", "upper") for each in runs], axis=0)
    reported = np.mean([figures(each, "lower_mc_error", "upper_mc_error") for each in runs], axis=0)

    assert reported == pytest.approx(spread, rel=0.25)


@pytest.mark.parametrize(("scale", "offset"), [(1e-200, 0), (1e200, 0), (1, 1e9)])
@pytest.mark.parametrize("statistic", ["mean", "median", "sd", "difference", "slope"])
def test_the_unit_and_the_origin_do_not_matter(statistic, scale, offset):
    data = skewed(30)
    plain, moved = run(data, statistic), run(data.assign(y=data.y * scale + offset), statistic)

    assert moved.values["se"] / scale == pytest.approx(plain.values["se"], rel=1e-4)
    assert np.ptp(figures(moved, "lower", "upper")) / scale == pytest.approx(
        np.ptp(figures(plain, "lower", "upper")), rel=1e-4
    )


@pytest.mark.parametrize(("statistic", "params"), [("mean", {}), ("correlation", {}), ("median", {"strata": "region"})])
def test_one_seed_gives_one_answer_whatever_the_threads(monkeypatch, statistic, params):
    answers = []
    for threads in (1, 2, 5):
        monkeypatch.setattr(os, "cpu_count", lambda threads=threads: threads)
        answers.append(run(skewed(3000), statistic, resamples=2000, **params).values)

    assert answers[0] == answers[1] == answers[2]


@pytest.mark.parametrize(("statistic", "params"), [("mean", {}), ("median", {"clusters": "batch"})])
def test_memory_is_far_below_resamples_times_rows(monkeypatch, statistic, params):
    monkeypatch.setattr(os, "cpu_count", lambda: 2)
    data = skewed(20_000)
    tracemalloc.start()
    run(data, statistic, resamples=4000, **params)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()

    assert peak < 20_000 * 4000 / 4


def test_progress_rises_to_the_end_and_can_cancel():
    seen = []
    run(skewed(3000), progress=lambda fraction, doing: seen.append(fraction))

    def cancel(fraction, doing):
        raise TimeoutError

    assert len(seen) > 10
    assert seen == sorted(seen)
    assert seen[-1] == 1
    with pytest.raises(TimeoutError):
        run(skewed(3000), progress=cancel)


def test_a_rare_yes_gets_an_interval_near_the_exact_binomial_one():
    result = run([1] * 2 + [0] * 28)
    exact = stats.binomtest(2, 30).proportion_ci()

    assert result.values["interval"] == "bca"
    assert figures(result, "lower", "upper") == pytest.approx(exact, abs=1 / 30)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    rows=st.lists(st.tuples(*[st.sampled_from([-0.1, 0, 0.1, 0.3, 7])] * 2, *[st.integers(0, 1)] * 2), max_size=24),
    statistic=st.sampled_from(list(PARAMS)),
    interval=st.sampled_from([None, *INTERVALS]),
    design=st.sampled_from([{}, {}, {"strata": "region"}, {"clusters": "batch"}]),
)
def test_ties_give_an_interval_with_width_or_a_refusal(rows, statistic, interval, design):
    data = pd.DataFrame(rows, columns=["x", "y", "side", "region"]).assign(batch=np.arange(len(rows)) // 3)
    try:
        result = run(data, statistic, interval=interval, resamples=200, **design)
    except InputError:
        return

    assert None not in figures(result, "estimate", "se", "bias", "lower", "upper")
    assert result.values["upper"] - result.values["lower"] > 1e-7
    assert result.charts


def test_blanks_are_left_out_whatever_the_dtypes_and_index():
    clean = skewed(24).assign(side=lambda frame: frame.side.map({0: "a", 1: "b"}))
    blanks = pd.DataFrame({"y": [None, 1, 1, 1], "side": ["a", None, "a", "c"], "region": [0, 0, None, 0]})
    messy = pd.concat([blanks, clean]).astype({"y": "Float64", "side": "category", "region": "Int64"})

    result = run(messy, "difference", groups=["a", "b"], strata="region")

    assert result.values == run(clean, "difference", strata="region").values | {"n_dropped": 3}


@pytest.mark.parametrize(
    ("data", "statistic", "params", "cause"),
    [
        ([], "mean", {}, "no complete row"),
        ([4, None], "mean", {}, "only one complete row"),
        ([0.1] * 9, "mean", {}, "constant"),
        ([0.3, 0.1 + 0.2] * 9, "mean", {}, "constant"),
        ([1, 2, 4], "mean", {}, "3 rows are too few"),
        ([1, 2, 4], "sd", {}, "3 rows are too few"),
        (skewed(30) * [1e-200, 1e200, 1, 1, 1], "ratio", {}, "too large"),
        ([1, 2, 3, 3, 3, 4, 5] * 100, "median", {}, "tied"),
        ([1] + [0] * 29, "mean", {"interval": "studentized"}, "cannot be studentized"),
        (range(20), "quantile", {"quantile": 0.99}, "about 368 rows"),
        (range(20), "mean", {"confidence": 0.999, "resamples": 500}, "at least 1,999"),
        (range(20), "median", {"quantile": 0.9}, "not used"),
        (range(20), "ratio", {"denominator": None}, "denominator is missing"),
        (skewed(30), "mean", {"column": "region", "strata": "region"}, "constant within the design"),
        (skewed(29), "mean", {"strata": "batch"}, 'only one row in "7" of "batch"'),
        (skewed(4), "mean", {"clusters": "batch"}, "only one cluster"),
        (skewed(30), "difference", {"by": "region"}, "two different levels"),
        (skewed(30).assign(x=[-1, 1.01] * 15), "ratio", {}, "denominator"),
        (skewed(30).assign(y=lambda frame: 0.1 * frame.x), "ratio", {}, "same multiple"),
        (skewed(30).assign(y=lambda frame: 3 - 0.1 * frame.x), "correlation", {}, "straight line"),
        (skewed(30).assign(y=lambda frame: 3 - 0.1 * frame.x), "slope", {}, "exactly"),
        (skewed(30).astype({"region": str}), "slope", {"formula": "y ~ region"}, "no single slope"),
        (skewed(30), "slope", {"formula": "y ~ print(x)"}, "formula"),
    ],
)
def test_what_cannot_be_answered_is_refused_with_its_cause(data, statistic, params, cause):
    with pytest.raises(InputError, match=cause):
        run(data, statistic, **params)
