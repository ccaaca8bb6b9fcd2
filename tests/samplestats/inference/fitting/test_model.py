"""Each estimator against its definition."""

import numpy as np
import pytest
from scipy import integrate, optimize, stats

from samplestats.distributions.notation import parse_family
from samplestats.inference.fitting.coordinates import pick
from samplestats.inference.fitting.eligibility import FITTED
from samplestats.inference.fitting.model import ESTIMATORS, Model
from samplestats.inference.fitting.sample import Sample

TRUTHS = [
    parse_family(text, "truth")
    for text in (
        "normal(mean=3, sd=2)",
        "lognormal(log_mean=1, log_sd=0.5)",
        "exponential(rate=4)",
        "gamma(shape=0.7, rate=0.5)",
        "inverse_gamma(shape=6, scale=3)",
        "weibull(shape=1.7, scale=3)",
        "rayleigh(scale=2)",
        "beta(alpha=2, beta=5)",
        "uniform(min=-1, max=3)",
        "student_t(location=1, scale=2, df=4)",
        "chi_square(df=3.5)",
        "f(df1=3, df2=9)",
        "cauchy(location=1, scale=2)",
        "gumbel(location=1, scale=2)",
        "gev(location=1, scale=2, shape=0.15)",
        "gpd(scale=2, shape=-0.2)",
        "pareto(scale=2, shape=5)",
        "poisson(rate=3.5)",
        "binomial(trials=12, p=0.3)",
        "geometric(p=0.23)",
        "negative_binomial(size=2.5, p=0.3)",
    )
]


def each_of(truths):
    return pytest.mark.parametrize("truth", truths, ids=lambda truth: truth.name)


every_family, with_moments = each_of(TRUTHS), each_of([truth for truth in TRUTHS if truth.name != "cauchy"])


def tallied(x):
    values, counts = np.unique(x, return_counts=True)
    return Sample(values[None], counts.astype(float))


def model_of(truth, estimator):
    return Model(type(truth), estimator, {"trials": 12} if truth.name == "binomial" else {})


def fitted(truth, estimator, n=300):
    x = np.sort(truth.draw(np.random.default_rng(4), n))
    model = model_of(truth, estimator)
    return x, pick(model.estimate(tallied(x)), 0), model.free


def lowest_nearby(loss, member, free):
    values = member.values()

    def at(factors):
        trial = member.of(
            *(values | {name: values[name] * by for name, by in zip(free, factors, strict=True)}).values()
        )
        return min(1e300, loss(trial)) if trial.valid() else 1e300

    return optimize.minimize(at, np.ones(len(free)), method="Nelder-Mead", options={"fatol": 1e-8}).fun


def test_every_fitted_family_is_covered():
    assert {truth.name for truth in TRUTHS} == set(FITTED)


@every_family
def test_no_member_nearby_is_more_likely(truth):
    x, member, free = fitted(truth, "mle")

    def loss(trial):
        return -trial.log_density(x).sum()

    assert loss(member) < lowest_nearby(loss, member, free) + 1e-7


@each_of([truth for truth in TRUTHS if truth.name in ("weibull", "student_t", "f", "gev")])
def test_condensing_a_large_sample_loses_no_likelihood(truth):
    x, member, free = fitted(truth, "mle", 20_000)

    def loss(trial):
        return -trial.log_density(x).sum()

    assert loss(member) < lowest_nearby(loss, member, free) + 1e-6


@every_family
def test_no_member_nearby_is_closer_to_the_plotting_positions(truth):
    x, member, free = fitted(truth, "least_squares")

    def loss(trial):
        return ((trial.cdf(x) - (np.arange(300) + 0.5) / 300) ** 2).sum()

    assert loss(member) < lowest_nearby(loss, member, free) + 1e-7


@with_moments
def test_the_moments_are_matched(truth):
    x, member, free = fitted(truth, "moments")

    assert member.moments()[: len(free)] == pytest.approx((x.mean(), x.var())[: len(free)], rel=1e-8)
    if truth.name == "gev":
        assert stats.genextreme(-member.shape).stats("s") == pytest.approx(stats.skew(x))
    if truth.name == "student_t":
        assert stats.t(member.df).stats("k") == pytest.approx(stats.kurtosis(x))


@with_moments
def test_the_l_moments_are_matched(truth):
    x, member, free = fitted(truth, "l_moments")
    orders = [1, 2, 4] if truth.name == "student_t" else [1, 2, 3][: len(free)]

    def l_moment(order):
        weight = np.polynomial.Legendre.basis(order - 1, domain=[0, 1])
        if member.discrete:
            counts = np.arange(300)
            return counts @ np.diff(weight.integ()(member.cdf(np.r_[-1, counts])))
        return integrate.quad(lambda p: member.quantile(p) * weight(p), 0, 1)[0]

    assert list(map(l_moment, orders)) == pytest.approx(stats.lmoment(x, orders, standardize=False), rel=2e-5)


@pytest.mark.parametrize(
    ("truth", "estimator"),
    [
        pytest.param(truth, estimator, id=f"{truth.name}-{estimator}")
        for truth in TRUTHS
        for estimator in ESTIMATORS
        if truth.name != "cauchy" or "moments" not in estimator
    ],
)
def test_samples_refitted_as_one_array_get_their_own_estimates(truth, estimator):
    draws, model = truth.draw(np.random.default_rng(5), (3, 400)), model_of(truth, estimator)
    together, levels = model.estimate(Sample.drawn(draws)), truth.quantile([0.1, 0.5, 0.9])

    for row, x in enumerate(draws):
        alone = model.estimate(tallied(x)).cdf(levels)[0]
        assert pick(together, row).cdf(levels) == pytest.approx(
            alone, abs=3e-3 if estimator == "least_squares" else 1e-5
        )


@each_of([truth for truth in TRUTHS if len(truth.values()) > 1 and truth.name != "binomial"])
def test_any_one_parameter_can_be_fixed(truth):
    x = truth.draw(np.random.default_rng(6), 100)

    def loss(trial):
        return -trial.log_density(x).sum()

    for name, value in truth.values().items():
        model = Model(type(truth), "mle", {name: value})
        member = pick(model.estimate(tallied(x)), 0)

        assert member.values()[name] == value
        assert loss(member) < lowest_nearby(loss, member, model.free) + 1e-7


@pytest.mark.parametrize(
    ("family", "fixed", "expected"),
    [("normal", {"mean": 0}, [0, np.sqrt(3.5)]), ("normal", {"sd": 9}, [3, 9]), ("gamma", {"shape": 2}, [2, 2 / 3])],
)
def test_with_a_fixed_parameter_the_first_moment_that_can_move_is_matched(family, fixed, expected):
    member = pick(Model(FITTED[family], "moments", fixed).estimate(tallied([1.0, 2, 3, 6])), 0)

    assert list(member.values().values()) == pytest.approx(expected)
