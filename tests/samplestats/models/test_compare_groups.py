import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from samplestats import InputError, compare_groups
from samplestats.models.comparisons.pair_sums import PairSums
from samplestats.models.comparisons.studentized_range import StudentizedRange


def long(*groups):
    return pd.concat([pd.DataFrame({"y": y, "g": at}) for at, y in enumerate(groups)])


def compared(*groups, **params):
    data = long(*groups)
    if params.get("test") in ("paired", "wilcoxon"):
        data, params = data.assign(who=data.index), params | {"subject": "who"}
    return compare_groups(data=data, column="y", by="g", **params)


@pytest.mark.parametrize("unit", [1, 1e-170, 1e170])
def test_each_test_agrees_with_scipy_in_any_unit(unit):
    rng = np.random.default_rng(1)
    x, y, z = rng.normal(0, 1, 14), rng.normal(1, 2, 14), rng.normal(0, 1, 9).round()
    expected = [
        ("welch", (x, z), stats.ttest_ind(z, x, equal_var=False)),
        ("student", (x, z), stats.ttest_ind(z, x)),
        ("student", (x, y, z), stats.f_oneway(x, y, z)),
        ("welch", (x, y, z), stats.f_oneway(x, y, z, equal_var=False)),
        ("paired", (x, y), stats.ttest_rel(y, x)),
        ("mann_whitney", (x, y), stats.mannwhitneyu(y, x, method="exact")),
        ("mann_whitney", (x, z), stats.mannwhitneyu(z, x, method="asymptotic")),
        ("wilcoxon", (x, y), stats.wilcoxon(y - x, method="exact")),
        ("wilcoxon", (0 * z, z), stats.wilcoxon(z, method="asymptotic", correction=True)),
        ("kruskal_wallis", (x, y, z), stats.kruskal(x, y, z)),
    ]

    for test, groups, peer in expected:
        assert compared(*(g * unit for g in groups), test=test).values["p_value"] == pytest.approx(peer.pvalue), test


def test_the_shift_interval_holds_the_shifts_that_the_exact_test_accepts():
    x, y = np.random.default_rng(2).normal(size=(2, 9))
    found = compared(x, y, test="mann_whitney").values

    for limit, outwards in ((found["lower"], -1e-9), (found["upper"], 1e-9)):
        outside, inside = (stats.mannwhitneyu(y - limit - step, x, method="exact") for step in (outwards, -outwards))
        assert outside.pvalue < 0.05 <= inside.pvalue


@settings(derandomize=True, deadline=None, max_examples=20)
@given(st.integers(0, 999), st.sampled_from([0, 1, 2, 12]), st.sampled_from([1, 3, 15]), st.booleans())
def test_pair_sums_are_selected_as_if_all_were_sorted(seed, decimals, power, triangle):
    rng = np.random.default_rng(seed)
    x, y = np.sort((rng.normal(size=(2, 600)) ** power).round(decimals))
    falling, first = (y[::-1], np.arange(600)[::-1]) if triangle else (-x, np.zeros(600, int))
    every = np.sort(np.add.outer(falling, y)[np.arange(600) >= first[:, None]])
    ranks = [0, len(every) // 2, len(every) - 1, *rng.integers(len(every), size=3)]

    assert PairSums(falling, y, first).at(ranks) == pytest.approx(every[ranks], rel=1e-9, abs=1e-14)


@pytest.mark.parametrize(("groups", "df"), [(3, 1), (6, 65), (50, 7), (4, 50_000)])
def test_the_studentized_range_agrees_with_scipy(groups, df):
    spread = StudentizedRange(groups, df)
    q = [0.7, spread.quantile(0.95), 6.5]

    assert spread.above(q) == pytest.approx(stats.studentized_range.sf(q, groups, df), rel=1e-5)
    assert spread.above(q[1]) == pytest.approx(0.05)


def test_a_permutation_counts_differences_that_tie_with_the_observed_one():
    # Of the 20 ways to split these, only the observed one and its mirror image are as far apart.
    found = compared([0.1, 0.2, 0.3], [0.4, 0.5, 0.7], test="permutation", seed=1).values

    assert found["p_value"] == pytest.approx(0.1, abs=0.012)


def test_each_note_fires_for_its_own_fault_and_seldom_for_none():
    rng = np.random.default_rng(4)
    x, y = rng.normal(size=(2, 30))
    twice = long(x, x + y / 3)
    faults = {
        "unequal variances": compared(x, 4 * y, test="student"),
        "skewed": compared(np.exp(1.5 * x), np.exp(1.5 * y)),
        "autocorrelation": compared(np.sin(np.arange(30) / 3), np.cos(np.arange(30) / 3)),
        "repeated measures": compare_groups(data=twice.assign(oven=twice.index), column="y", by="g"),
    }

    for word, result in faults.items():
        assert [word in note for note in result.notes] == [True], word
    assert compared(np.sort(x), np.sort(y)).notes == []
    assert sum(bool(compared(*rng.normal(size=(2, 25))).notes) for _ in range(60)) <= 4


@pytest.mark.parametrize("dtype", ["Int64", "str", "datetime64[ns, UTC]"])
def test_a_repeated_unit_is_found_among_many_rows_and_columns(dtype):
    rng, n = np.random.default_rng(5), 24_000
    oven, noise = rng.integers(n // 4, size=n), rng.normal(size=n)
    others = {f"x{size}": rng.integers(size**3, size=n) for size in range(2, 20)}
    data = pd.DataFrame({"g": np.arange(n) % 2, **others, "oven": pd.Series(oven).astype(dtype)})
    data["oven"] = data["oven"].mask(rng.random(n) < 0.1)

    def notes(y, **more):
        return " ".join(compare_groups(data=data.assign(y=y, **more), column="y", by="g").notes)

    assert '"oven"' in notes(noise + rng.normal(size=n)[oven])
    assert '"id"' in notes(noise, id=np.arange(n) % 20_000)
    assert notes(noise, id=np.arange(n) % 23_500) == ""


@pytest.mark.parametrize(
    ("groups", "test", "word"),
    [
        ([[1, 2], [np.nan]], "welch", "groups"),
        ([[1, 2], [3]], "welch", "only one value"),
        ([[0.1] * 3, [0.1] * 3], "mann_whitney", "constant"),
        ([[0.1, 0.2, 0.3], [0.2, 0.3, 0.4]], "paired", "same amount"),
        ([[1, 2], [1, 2]], "wilcoxon", "nothing to rank"),
        ([[1, 2], [3, 4], [5, 6]], "mann_whitney", "Kruskal"),
    ],
)
def test_groups_that_cannot_be_compared_are_refused(groups, test, word):
    with pytest.raises(InputError, match=word):
        compared(*groups, test=test)
