"""Predictive checks: do data sets simulated from the priors, and from the posterior, look like the real one?"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from samplestats.core.columns import Floats
from samplestats.distributions.family import Family, Real
from samplestats.inference.bayes.prediction import tame
from samplestats.inference.fitting.coordinates import pick
from samplestats.inference.fitting.rounding import rounding_of
from samplestats.inference.fitting.sample import Sample
from samplestats.inference.mcmc.prior import Prior

REPLICATES = 1_000
_SURPRISING = 0.01
_PLACES = {"smallest value": 0, "lower quartile": 0.25, "median": 0.5, "upper quartile": 0.75, "largest value": 1}

LABELS = {
    "checks": "Real data beside simulated data",
    "checks.source": "Simulated from",
    "checks.lower": "Simulated, 2.5% below",
    "checks.upper": "Simulated, 2.5% above",
    "source=prior": "Priors",
    "source=posterior": "Posterior",
}


@dataclass(frozen=True)
class Check:
    source: str
    """`prior` or `posterior`."""
    statistic: str
    least: Real
    most: Real
    """What the statistic of the real data is at least and at most, as censoring and rounding leave it open."""
    simulated: Floats
    censored: bool = False

    @property
    def p_value(self) -> float:
        # What is undefined counts as neither above nor below.
        beyond = min(np.count_nonzero(~(self.simulated < self.least)), np.count_nonzero(~(self.simulated > self.most)))
        return min(2 * (int(beyond) + 1) / (len(self.simulated) + 1), 1)


def prior_draws(priors: Mapping[str, Prior], rng: np.random.Generator) -> dict[str, Floats]:
    return {name: prior.quantile(rng.random((REPLICATES, 1))) for name, prior in priors.items()}


def sample_checks(source: str, member: Family, sample: Sample, rng: np.random.Generator) -> list[Check]:
    """Of a few order statistics, which can be drawn from sums of exponentials without drawing the sample itself."""
    if (rows := np.flatnonzero(tame(member))).size < REPLICATES / 10:
        return []
    named = {1 + round(place * (sample.n - 1)): name for name, place in _PLACES.items()}
    named |= {1: "smallest value" if sample.n > 1 else "value"}
    ranks = np.array(list(named))
    sums = rng.standard_gamma(np.diff([0, *ranks, sample.n + 1]), (len(rows), len(ranks) + 1)).cumsum(axis=1)
    simulated = pick(member, rows).quantile(sums[:, :-1] / sums[:, -1:])
    least, most = _order_statistics(sample, ranks, discrete=member.discrete)
    checks = [Check(source, name, least[at], most[at], simulated[:, at]) for at, name in enumerate(named.values())]
    if len(ranks) == len(_PLACES):
        spread = simulated[:, 3] - simulated[:, 1]
        checks.append(Check(source, "interquartile range", least[3] - most[1], most[3] - least[1], spread))
    return [replace(check, censored=bool(sample.censored)) for check in checks]


def _order_statistics(sample: Sample, ranks: Real, *, discrete: bool) -> Floats:
    """The least and the most that the values at these ranks can be."""
    rounding = None if discrete else rounding_of(sample)
    slack = rounding.step / 2 if rounding else 0
    counts = np.concatenate(sample.all_counts)
    found = []
    for side, ends in ((-1, [part.lower for part in sample.censored]), (1, [part.upper for part in sample.censored])):
        parts = zip(ends, sample.censored, strict=True)
        limits = (np.full(len(part.counts), side * np.inf) if end is None else end for end, part in parts)
        values = np.concatenate([sample.values[0] + side * slack, *limits])
        order = np.argsort(values, kind="stable")
        found.append(values[order][np.searchsorted(np.cumsum(counts[order]), ranks - 0.5)])
    return np.array(found)


def checks_table(checks: list[Check]) -> pd.DataFrame:
    rows = []
    for check in checks:
        lower, upper = np.sort(check.simulated)[(np.array([0.025, 0.975]) * len(check.simulated)).astype(np.intp)]
        observed = np.nan if check.censored and check.least != check.most else np.mean(check.least + check.most) / 2
        rows.append((check.source, check.statistic, observed, lower, upper, check.p_value))
    return pd.DataFrame(rows, columns=["source", "statistic", "observed", "lower", "upper", "p_value"])


def surprise(checks: list[Check], source: str) -> Check | None:
    """The check from this source that fails by most, if any fails."""
    failed = (each for each in checks if each.source == source and each.p_value < _SURPRISING)
    return min(failed, key=lambda each: each.p_value, default=None)


def check_notes(checks: list[Check], *, remedy: str) -> Iterator[str]:
    if surprise(checks, "prior"):  # Priors that pull against the data can spoil the fit of the right model.
        remedy = f"Check the priors first. {remedy}"
    verdicts = {
        "posterior": f"The model does not fit, so its intervals may mislead: {{}}. {remedy}",
        "prior": "The priors and the data disagree: {}. The answer is a compromise, so check both.",
    }
    for source, verdict in verdicts.items():
        if worst := surprise(checks, source):
            simulated = f"99 of 100 data sets simulated from the {'priors' if source == 'prior' else 'fitted model'}"
            odd = f"the {worst.statistic} is more extreme in the real data than in {simulated}"
            yield verdict.format(odd)
