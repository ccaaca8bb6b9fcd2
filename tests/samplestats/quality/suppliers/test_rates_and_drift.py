import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from benchmarks.accuracy.supplier_simulation import GOOD, SUPPLIERS, plan, simulate, watch
from samplestats.quality.limits import Limits, Row
from samplestats.quality.suppliers.drift import THRESHOLD, Watch, advance
from samplestats.quality.suppliers.rates import gaffke_interval, mean_rate, pooled_interval


@pytest.mark.parametrize(("ones", "n"), [(0, 1), (1, 1), (0, 30), (3, 10), (40, 40), (0, 10**6), (500, 10**5)])
def test_on_zeros_and_ones_both_intervals_are_clopper_and_pearsons(ones, n):
    exact = tuple(stats.binomtest(ones, n).proportion_ci())
    lots_at = {value: lots for value, lots in {0.0: n - ones, 1.0: ones}.items() if lots}
    assert pooled_interval(ones, n) == pytest.approx(exact, rel=1e-5)
    # The saddlepoint formula is at its roughest for a single lot.
    assert gaffke_interval(lots_at) == pytest.approx(exact, rel=0.02 if n > 1 else 0.06)


def test_gaffkes_limits_are_quantiles_of_a_random_weighting():
    lots_at = {0.0: 20, 0.02: 6, 0.11: 3, 0.5: 1}
    weights = np.random.default_rng(1).dirichlet([*lots_at.values(), 1], 400_000)
    expected = np.quantile(weights @ [*lots_at, 0], 0.025), np.quantile(weights @ [*lots_at, 1], 0.975)
    assert gaffke_interval(lots_at) == pytest.approx(expected, rel=0.015)


@pytest.mark.parametrize("name", ["Steady at 5%", "Mixed: 0.5%, one lot in ten at 10%"])
def test_scorecards_are_unbiased_and_cover_where_the_obvious_figures_fail(name):
    found = simulate(SUPPLIERS[name], scorecards=200)

    assert abs(found.unbiased - found.truth) < 3 * found.standard_error < abs(found.raw - found.truth)
    assert found.gaffke_covers >= 0.95
    assert found.pooled_covers >= 0.92 if name.startswith("Steady") else found.pooled_covers < 0.7


@pytest.mark.parametrize(
    ("name", "least"), [("Mixed: flawless or 1.7%, averaging 1%", 0.002), ("Mixed: 0.5% or 1.5%, evenly", 0)]
)
def test_false_alarms_are_as_rare_as_stated(name, least):
    assert watch().covers(SUPPLIERS[name])
    assert least <= simulate(SUPPLIERS[name], scorecards=1, lots=100_000).alarms_per_lot < 0.0032


@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.floats(0, 0.99), st.floats(0.01, 1))
def test_every_mix_that_is_covered_runs_at_least_370_lots_between_signals(low, high):
    low, high = low * GOOD, GOOD + high * (watch().tolerated - GOOD)
    share = (GOOD - low) / (high - low)
    assert watch().lots_to_signal(plan(), {low: 1 - share, high: share}) >= 370


def test_a_slip_is_caught_soon_and_rare_bad_lots_are_not_covered():
    assert watch().lots_to_signal(plan(), {0.03: 1}) < 10
    assert not watch().covers(SUPPLIERS["Mixed: 0.5%, one lot in twenty at 10%"])


def test_a_typed_plan_for_counts_gets_its_levels_from_its_curve():
    limits = Limits((Row(20, 5, 6),))
    watch = Watch.of(limits, counts_defects=True, good=None, bad=None)
    level = alarms = 0
    for steps in watch.steps(20, np.random.default_rng(2).poisson(26 * watch.good, 200_000)).tolist():
        level = advance(level, steps)
        alarms += level == THRESHOLD

    assert stats.poisson.cdf(5, 20 * watch.good) == pytest.approx(0.95)
    assert 200_000 / alarms == pytest.approx(watch.lots_to_signal(limits, {1.3 * watch.good: 1}), rel=0.05)
    assert watch.lots_to_signal(limits, {watch.good: 1}) >= 370


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.dictionaries(st.floats(0, 1), st.integers(1, 100_000), min_size=1, max_size=6))
def test_gaffkes_interval_holds_the_mean_of_any_estimates(lots_at):
    lower, upper = gaffke_interval(lots_at)
    assert 0 <= lower <= mean_rate(lots_at) <= upper <= 1


def test_a_plan_that_accepts_every_lot_is_not_watched():
    assert Watch.of(Limits((Row(2, 2, 3),)), counts_defects=False, good=None, bad=None) is None
