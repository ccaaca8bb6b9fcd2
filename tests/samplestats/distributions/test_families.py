"""Every family against scipy.stats, which has its own formulas and conventions."""

import numpy as np
import pytest
from scipy import stats

from samplestats.distributions.catalog import FAMILIES
from samplestats.distributions.notation import parse_family

PEERS = {
    "normal(mean=3, sd=2)": stats.norm(3, 2),
    "lognormal(log_mean=1, log_sd=0.5)": stats.lognorm(0.5, scale=np.e),
    "exponential(rate=4)": stats.expon(scale=0.25),
    "gamma(shape=2.5, rate=0.5)": stats.gamma(2.5, scale=2),
    "gamma(shape=1, rate=2)": stats.expon(scale=0.5),
    "gamma(shape=300, rate=2)": stats.gamma(300, scale=0.5),
    "inverse_gamma(shape=5, scale=3)": stats.invgamma(5, scale=3),
    "weibull(shape=1.7, scale=3)": stats.weibull_min(1.7, scale=3),
    "rayleigh(scale=2)": stats.rayleigh(scale=2),
    "beta(alpha=2, beta=5)": stats.beta(2, 5),
    "uniform(min=-1, max=3)": stats.uniform(-1, 4),
    "pert(min=2, mode=4, max=10)": stats.beta(2, 4, loc=2, scale=8),
    "student_t(location=1, scale=2, df=4.5)": stats.t(4.5, 1, 2),
    "chi_square(df=3.5)": stats.chi2(3.5),
    "f(df1=4, df2=9)": stats.f(4, 9),
    "cauchy(location=1, scale=2)": stats.cauchy(1, 2),
    "gumbel(location=1, scale=2)": stats.gumbel_r(1, 2),
    "gev(location=1, scale=2, shape=0.2)": stats.genextreme(-0.2, 1, 2),
    "gev(location=1, scale=2, shape=0)": stats.gumbel_r(1, 2),
    "gev(location=1, scale=2, shape=-0.3)": stats.genextreme(0.3, 1, 2),
    "gpd(scale=2, shape=0.3)": stats.genpareto(0.3, scale=2),
    "gpd(scale=2, shape=0)": stats.expon(scale=2),
    "gpd(scale=2, shape=-0.3)": stats.genpareto(-0.3, scale=2),
    "pareto(scale=2, shape=3)": stats.pareto(3, scale=2),
    "poisson(rate=3.5)": stats.poisson(3.5),
    "binomial(trials=12, p=0.3)": stats.binom(12, 0.3),
    "geometric(p=0.23)": stats.geom(0.23, loc=-1),
    "negative_binomial(size=2.5, p=0.3)": stats.nbinom(2.5, 0.3),
}
LEVELS = np.array([1e-6, 0.01, 0.3, 0.5, 0.9, 1 - 1e-6])
every_member = pytest.mark.parametrize(("notation", "peer"), PEERS.items(), ids=PEERS)


def test_every_family_has_a_peer():
    assert {notation.partition("(")[0] for notation in PEERS} == set(FAMILIES)


@every_member
def test_densities_and_tails_agree_inside_and_outside_the_support(notation, peer):
    ours = parse_family(notation, "distribution")
    x = np.r_[peer.ppf(LEVELS), -30, 0, 0.5, 40]

    assert ours.log_density(x) == pytest.approx(peer.logpmf(x) if ours.discrete else peer.logpdf(x), rel=1e-9)
    assert ours.cdf(x) == pytest.approx(peer.cdf(x), rel=1e-8, abs=1e-300)
    assert ours.survival(x) == pytest.approx(peer.sf(x), rel=1e-8, abs=1e-300)


@every_member
def test_a_log_likelihood_is_the_weighted_sum_of_log_densities_for_each_member(notation, peer):
    one = parse_family(notation, "distribution")
    # The second member is another of the family or none, and the third is none.
    members = one.of(*(value * np.array([[1], [-1], [np.nan]]) for value in one.values().values()))
    for x in (peer.ppf(LEVELS[1:]), np.r_[-30, peer.ppf(LEVELS[2:])], np.r_[peer.ppf(LEVELS[2:]), 40]):
        counts = np.arange(1.0, 6)

        assert members.log_likelihood(x[None], counts) == pytest.approx(members.log_density(x) @ counts, rel=1e-10)


@every_member
def test_quantiles_and_moments_agree(notation, peer):
    ours = parse_family(notation, "distribution")

    assert ours.quantile(LEVELS) == pytest.approx(peer.ppf(LEVELS), rel=1e-8)
    assert ours.moments() == pytest.approx(peer.stats("mv"), rel=1e-9, nan_ok=True)


@every_member
def test_draws_follow_the_distribution(notation, peer):
    draws = parse_family(notation, "distribution").draw(np.random.default_rng(1), 20_000)
    points = peer.ppf([0.1, 0.3, 0.5, 0.7, 0.9])

    assert (draws[:, None] <= points).mean(axis=0) == pytest.approx(peer.cdf(points), abs=0.015)


@every_member
def test_parameters_broadcast_as_arrays(notation, peer):
    one = parse_family(notation, "distribution")
    many = one.of(*(np.full((3, 1), value) for value in one.values().values()))
    x = peer.ppf(LEVELS)

    for function, at in (("log_density", x), ("cdf", x), ("survival", x), ("quantile", LEVELS)):
        assert getattr(many, function)(at) == pytest.approx(np.tile(getattr(one, function)(at), (3, 1)))
    assert many.draw(np.random.default_rng(1), (3, 5)).shape == (3, 5)


def test_parameters_out_of_range_have_no_density():
    densities = FAMILIES["weibull"](np.array([-2.0, 2.0]), np.array([-1.0, 1.0])).log_density(1.0)

    assert densities.tolist() == [-np.inf, pytest.approx(np.log(2) - 1)]


def test_a_gamma_with_a_huge_shape_has_the_density_of_its_normal_limit():
    assert FAMILIES["gamma"](1e14, 1e7).log_density(1e7 + 1) == pytest.approx(stats.norm.logpdf(1), abs=1e-6)


def test_a_count_whose_cumulative_probability_equals_the_level_is_the_quantile():
    assert FAMILIES["binomial"](3, 0.5).quantile([0, 0.125, 0.5, 0.875, 1]).tolist() == [0, 0, 1, 2, 3]
