import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from samplestats import InputError, survey_estimate
from tests.samplestats.surveys.textbook import TARGETS, random_sample

DESIGN = {"weights": "weight", "strata": "stratum", "clusters": "cluster"}
SAMPLE = random_sample(1)


def estimates(data, **params):
    return survey_estimate(data=data, **params).to_dict()["tables"]["estimates"]


def test_a_simple_random_sample_gets_the_t_interval():
    y = [3.0, 1, 4, 1, 5, 9, 2, 6]

    [row] = estimates(pd.DataFrame({"y": y}), column="y", statistic="mean")

    assert (row["lower"], row["upper"]) == pytest.approx(stats.ttest_1samp(y, 0).confidence_interval())
    assert (row["deff"], row["n_effective"]) == pytest.approx((1, 8))


def test_an_answer_nobody_in_a_group_gave_gets_the_exact_upper_limit():
    data = pd.DataFrame({"q": ["no"] * 30 + ["yes", "no"], "g": [1] * 30 + [2, 2]})

    no, yes, *_ = estimates(data, column="q", by="g")

    assert (yes["estimate"], yes["lower"], yes["deff"], no["upper"]) == (0, 0, None, 1)
    assert yes["upper"] == pytest.approx(1 - 0.025 ** (1 / 30))


@pytest.mark.parametrize("variance", ["linearization", "jackknife"])
def test_a_weighting_question_is_known_without_error(variance):
    women, _ = estimates(SAMPLE, column="sex", targets=TARGETS, variance=variance, **DESIGN)

    assert (women["estimate"], women["se"]) == (pytest.approx(0.55), 0)


def test_a_quantile_is_the_first_value_whose_share_reaches_it():
    data = pd.DataFrame({"y": [*range(10, 0, -1)] * 2, "w": 0.1, "g": np.repeat([1, 2], 10)})

    rows = estimates(data, column="y", statistic="quantile", quantiles=[0, 0.3, 0.31, 0.8, 1], weights="w", by="g")

    assert [row["estimate"] for row in rows] == [1, 3, 4, 8, 10] * 2
    assert rows[3]["upper"] is None  # 0.8 plus its margin is past 1.


@pytest.mark.parametrize("convert", ["category", "pyarrow", "numpy_nullable"])
def test_column_types_do_not_change_the_answer(convert):
    if convert == "category":
        data = SAMPLE.astype("category")
        data["stratum"] = data["stratum"].cat.add_categories([99])
        data["answer"] = data["answer"].cat.set_categories(["unused", "c", "b", "a"])
    else:
        data = SAMPLE.convert_dtypes(dtype_backend=convert)

    for params in ({"column": "answer"}, {"column": "y", "statistic": "mean"}):
        params |= {"by": ["wave", "group"], "targets": TARGETS, **DESIGN}
        assert estimates(data, **params) == [pytest.approx(row) for row in estimates(SAMPLE, **params)]


def test_ordered_answers_keep_their_order():
    data = SAMPLE.astype({"answer": pd.CategoricalDtype(["c", "a", "b"], ordered=True)})

    assert [row["level"] for row in estimates(data, column="answer")] == ["c", "a", "b"]


@pytest.mark.parametrize(("scale", "offset"), [(1e200, 0), (1e-200, 0), (1, 1e9)])
def test_units_do_not_change_the_precision(scale, offset):
    [plain] = estimates(SAMPLE, column="x", statistic="mean", **DESIGN)
    [moved] = estimates(SAMPLE.assign(x=SAMPLE["x"] * scale + offset), column="x", statistic="mean", **DESIGN)

    assert (moved["se"] / scale, moved["deff"]) == pytest.approx((plain["se"], plain["deff"]))


def test_a_constant_has_no_error_and_no_design_effect():
    [row] = estimates(SAMPLE.assign(y=0.1), column="y", statistic="mean", **DESIGN)

    assert (row["estimate"], row["se"], row["deff"]) == (0.1, 0, None)


@pytest.mark.parametrize("rule", ["certainty", "adjust", "average"])
@pytest.mark.parametrize("variance", ["linearization", "jackknife"])
@pytest.mark.parametrize("statistic", ["proportion", "mean", "total", "quantile"])
def test_one_row_has_an_estimate_and_no_interval(rule, variance, statistic):
    [row] = estimates(SAMPLE.head(1), column="wave", statistic=statistic, single_cluster=rule, variance=variance)

    assert row["estimate"] is not None
    assert (row["df"], row["lower"], row["upper"]) == (0, None, None)


def test_a_row_without_weight_counts_as_a_blank():
    unweighted, blank = SAMPLE.copy(), SAMPLE.copy()
    unweighted.loc[:9, "weight"], blank.loc[:9, "x"] = 0, np.nan
    params = {"column": "x", "statistic": "mean", **DESIGN}

    assert estimates(unweighted, **params) == estimates(blank, **params)


@pytest.mark.parametrize("extra", [{}, {"variance": "jackknife"}, {"targets": {"sex": {0: 0.5, 1: 0.5}}}])
def test_memory_does_not_grow_with_rows_times_domains(extra):
    rng, n = np.random.default_rng(0), 40_000
    data = pd.DataFrame({name: rng.integers(size, size=n) for name, size in {"q": 5, "g": 1000, "sex": 2}.items()})
    survey_estimate(data=data.head(50), column="q", **extra)

    tracemalloc.start()
    survey_estimate(data=data, column="q", by="g", **extra)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()

    assert peak < 600 * n  # One figure for each row and domain would take 8,000 bytes a row.


def test_a_calibrated_jackknife_past_its_limit_is_refused():
    data = pd.DataFrame({"q": np.arange(20_000) % 50})

    with pytest.raises(InputError, match=r"20,000 times.*linearization"):
        survey_estimate(data=data, column="q", variance="jackknife", targets={"q": dict.fromkeys(range(50), 10)})


@pytest.mark.parametrize(
    ("data", "params", "message"),
    [
        (SAMPLE.head(0), {}, "no rows"),
        (SAMPLE.assign(answer=None), {}, "no row with"),
        (SAMPLE, {"statistic": "mean"}, "must hold numbers"),
        (SAMPLE, {"column": "x", "statistic": "ratio"}, "denominator is missing"),
        (SAMPLE.assign(x=0), {"column": "y", "statistic": "ratio", "denominator": "x"}, "adds up to 0"),
        (SAMPLE, {"strata": "y"}, '"y" is missing in row'),
        (SAMPLE, {"strata": "stratum", "fpc": "units"}, "varies within"),
        (SAMPLE.assign(part=0.1), {"fpc": "part"}, "not a fraction"),
        (SAMPLE.assign(weight=0), {"weights": "weight"}, "usable weights"),
        (SAMPLE.assign(n=1), {"by": "n"}, "also a column of the result"),
        (SAMPLE, {"bounds": [0.5, 2]}, "without targets"),
        (random_sample(1, lonely=True), DESIGN, "stratum 0 has only one sampled cluster"),
    ],
)
def test_bad_input_names_its_cause(data, params, message):
    with pytest.raises(InputError, match=message):
        survey_estimate(data=data, **{"column": "answer"} | params)
