import numpy as np
import pytest
from scipy import integrate, signal, stats

from samplestats import InputError
from samplestats.inference.mcmc.diagnostics import diagnose
from samplestats.inference.mcmc.prior import read_prior
from samplestats.inference.mcmc.sampler import sample, with_priors
from samplestats.inference.mcmc.span import POSITIVE, Span
from samplestats.inference.mcmc.target import Target

LEVELS = np.array([0.005, 0.025, 0.5, 0.975, 0.995])


def posterior_of(log_likelihood, seed=1, **priors):
    read = {name: read_prior(text, name, Span()) for name, text in priors.items()}
    target = Target(lambda values: log_likelihood(**values)[:, 0], read)
    return sample(target, effective_draws=4000, rng=np.random.default_rng(seed))


def assert_drawn_from(draws, cdf):
    """Each level is met to four standard errors of 4,000 independent draws."""
    reached = cdf(np.quantile(draws, LEVELS))
    assert np.abs(reached - LEVELS) / np.sqrt(LEVELS * (1 - LEVELS) / 4000) == pytest.approx(0, abs=4)


@pytest.mark.parametrize("unit", [1e-30, 1, 1e30])
def test_a_conjugate_posterior_with_its_mode_and_marginal_likelihood_in_any_unit(unit):
    # Three events in an exposure of 2 units, under a gamma(2, 1) prior: the posterior is gamma(5, 3).
    posterior = posterior_of(lambda rate: stats.poisson.logpmf(3, 2 * unit * rate), rate=f"gamma(shape=2, rate={unit})")

    assert posterior.failure is None
    assert_drawn_from(posterior.draws["rate"] * unit, stats.gamma(5, scale=1 / 3).cdf)
    assert posterior.mode["rate"] * unit == pytest.approx(4 / 3, rel=1e-4)
    error = posterior.log_marginal_likelihood - stats.nbinom.logpmf(3, 2, 1 / 3)
    assert abs(error) < 4 * posterior.log_marginal_likelihood_se < 0.05


def test_data_a_million_prior_deviations_away_are_found():
    posterior = posterior_of(lambda m: stats.norm.logpdf(1e6, m, 1e-3), m="cauchy(location=0, scale=1)")

    assert_drawn_from(posterior.draws["m"], stats.norm(1e6, 1e-3).cdf)


@pytest.mark.parametrize("seed", range(3))
def test_a_curved_ridge_is_followed_into_its_tails(seed):
    posterior = posterior_of(
        lambda a, b: stats.norm.logpdf(b, a**2, 0.1) - stats.norm.logpdf(b, 0, 30),
        seed,
        a="normal(mean=0, sd=1)",
        b="normal(mean=0, sd=30)",
    )

    assert posterior.failure is None
    assert_drawn_from(posterior.draws["a"], stats.norm.cdf)


def test_separate_peaks_get_their_shares():
    posterior = posterior_of(lambda a: stats.norm.logpdf(4, a**2, 0.01), a="normal(mean=0.25, sd=1)")

    # The prior's density at 2 is e times that at -2.
    assert (posterior.draws["a"] > 0).mean() == pytest.approx(np.e / (1 + np.e), abs=0.025)


@pytest.mark.parametrize(
    ("prior", "wider"),
    [("normal(mean=0, sd=1)", stats.norm(1.6, 0.8**0.5)), ("uniform(min=-1, max=1)", stats.truncnorm(-4, 0, loc=2))],
)
def test_a_wider_prior_gives_the_posterior_that_it_would_have_given_from_the_start(prior, wider):
    posterior = posterior_of(lambda m: stats.norm.logpdf(2, m), m=prior)

    draws = with_priors(posterior, {"m": read_prior(prior, "m", Span()).widened()}, np.random.default_rng(1))

    assert np.quantile(draws["m"], [0.05, 0.5, 0.95]) == pytest.approx(wider.ppf([0.05, 0.5, 0.95]), abs=0.12)


@pytest.mark.parametrize("text", ["normal(mean=0, sd=1)", "uniform(min=0, max=3)", "beta(alpha=2, beta=3)"])
def test_cut_and_widened_priors_hold_all_the_probability(text):
    cut = read_prior(text, "sd", POSITIVE)

    for prior in (cut, cut.widened()):
        mass = integrate.quad(lambda x, prior=prior: np.exp(prior.log_density(x)), 0, prior.quantile(0.9))[0]
        assert mass == pytest.approx(0.9, abs=1e-6)


def test_impossible_data_are_refused():
    with pytest.raises(InputError, match="priors allow no values"):
        posterior_of(lambda a: np.log(-a), a="exponential(rate=1)")


def test_the_effective_sample_size_of_an_autoregression_is_as_in_theory():
    chains = signal.lfilter([1], [1, -0.8], np.random.default_rng(1).standard_normal((4, 20_000)))

    ess, r_hat = diagnose(chains)

    assert ess == pytest.approx(80_000 * 0.2 / 1.8, rel=0.1)
    assert r_hat < 1.005
    assert diagnose(chains + np.array([[0], [0], [0], [1]]))[1] > 1.02
    assert diagnose(chains * np.array([[1], [1], [1], [2]]))[1] > 1.02
