"""A comparison of fits in words: what was found, and what limits it."""

import math
from collections.abc import Iterator, Mapping, Sequence

import pandas as pd

from samplestats.core.display import figure, percent
from samplestats.core.wording import listed, p_text
from samplestats.distributions.family import Family
from samplestats.distributions.positive import Gpd
from samplestats.distributions.unbounded import Gev
from samplestats.inference.fitting.comparison import Candidate, Comparison
from samplestats.inference.fitting.coordinates import endless
from samplestats.inference.fitting.simulation import LARGEST_SIMULATED, STAND_IN_SIZE
from samplestats.inference.fitting.tables import EMPIRICAL

_FEW, _MANY = 30, 5000
_CLOSE_AIC = 2
_NAMED_AFTER_PEOPLE = {"weibull", "rayleigh", "student_t", "f", "cauchy", "gumbel", "pareto", "poisson"}
_LIMITS = {"student_t": "the normal", "negative_binomial": "the Poisson", "f": "a gamma or inverse gamma"}


def summary(comparison: Comparison, tables: Mapping[str, pd.DataFrame], confidence: float, *, asked: bool) -> str:
    """`asked` says that the user wanted the quantiles or exceedances among the tables."""
    best, name, tried = comparison.best, comparison.observations.name, len(comparison.candidates)
    # Those who may not see single rows read this too, and the ends of a fit are single values.
    member = f"{_called(best)} distribution" + (
        "" if best.fitted.model.ends else f" ({_parameters(best.fitted.member)})"
    )
    test = ""
    if verdict := comparison.verdicts.get(best.fitted.name):
        test = f"{verdict[0]} {p_text(verdict[1])}"
    if comparison.nothing_fits and tried > 1:
        finding = f'None of the {tried} distributions fits "{name}". The closest is the {member}, with {test}.'
    elif comparison.nothing_fits:
        finding = f'The {member} does not fit "{name}": {test}.'
    else:
        finding = f'The {member} fits "{name}" best of {tried}' if tried > 1 else f'"{name}" is fitted by the {member}'
        if best is not comparison.by_score[0]:
            finding = f'Of {tried} distributions, the one to use for "{name}" is the {member}'
        if comparison.rejected(best):
            passing = next(
                each
                for each in comparison.candidates
                if each.fitted.name in comparison.verdicts and not comparison.rejected(each)
            )
            finding += f", but a test rejects it ({test}). The best that passes is the {_called(passing)}."
        else:
            finding += f", and the data are consistent with it ({test})." if test else "."
            finding += _on_hard_limit(comparison)
        if tried > 1 and (n := comparison.observations.sample.n) < _FEW:
            finding += f" With only {n} values, that choice is tentative."
    source = EMPIRICAL if comparison.nothing_fits else best.fitted.name
    return " ".join([finding, *(_first_figures(tables, source, confidence) if asked else ())])


def _on_hard_limit(comparison: Comparison) -> str:
    """AIC assumes that no parameter is an end of the support, and favours a family in which one is."""
    if not (comparison.best.fitted.model.ends and (sound := comparison.sound)):
        return ""
    return (
        " It has a hard limit set by these data, which flatters its score. Unless such a limit is real, "
        f"use the {_called(sound)} ({_parameters(sound.fitted.member)})."
    )


def notes(comparison: Comparison) -> list[str]:
    return [
        *_on_choice(comparison),
        *_on_tests(comparison),
        *_on_estimates(comparison),
        *comparison.observations.notes(),
    ]


def _first_figures(tables: Mapping[str, pd.DataFrame], source: str, confidence: float) -> Iterator[str]:
    opening, level = "In the data" if source == EMPIRICAL else "Under this fit", f"{confidence * 100:g}%"
    for name in ("quantiles", "exceedances"):
        if name not in tables:
            continue
        _, at, estimate, lower, upper = next(row for row in tables[name].to_numpy() if row[0] == source)
        width = upper - lower
        shown = [
            figure(each, beside=width) if name == "quantiles" else percent(each) for each in (estimate, lower, upper)
        ]
        interval = f" ({level} interval {shown[1]} to {shown[2]})" if math.isfinite(width) else ""
        if name == "quantiles":
            yield f"{opening}, {at * 100:.10g}% of values are at most {shown[0]}{interval}."
        else:
            yield f"{opening}, {shown[0]} of values exceed {figure(at, 12)}{interval}."


def _on_choice(comparison: Comparison) -> Iterator[str]:
    best, n = comparison.best, comparison.observations.sample.n
    if (lowest := comparison.by_score[0]) is not best:
        cause = (
            "ends where these data happen to end" if lowest.fitted.model.ends else "suits this unit of measure alone"
        )
        yield (
            f"The {_called(lowest)} has the lowest score (AIC), by {figure(best.score - lowest.score, 2)}, but it "
            f"{cause}, which flatters it. Use it only if theory calls for it."
        )
    if comparison.nothing_fits:
        yield (
            "Every family that could be tested was rejected. Use the data's own (empirical) distribution instead, "
            'listed as "The data alone" among the quantiles, or look for groups that are mixed in the data.'
        )
    elif close := [each for each in comparison.candidates[1:] if abs(each.score - best.score) < _CLOSE_AIC]:
        rivals = f"the {_listed(close)}" if len(close) < 5 else f"{len(close)} other families"
        yield (
            f"The data cannot tell the {_called(best)} from {rivals}: their scores (AIC) differ by less than "
            f"{_CLOSE_AIC}. Their tails may differ a great deal, so compare them before reading beyond the data."
        )
    if n < _FEW:
        yield f"With only {n} values, tests can hardly reject a wrong family, and the ranking is largely chance."
    elif n > _MANY and comparison.rejected(best):
        gap = best.distances.ks
        size = f" The best fit's cumulative probabilities are off by at most {percent(gap)}." if gap >= 0 else ""
        yield f"With {n:,} values, tests reject departures too small to matter. Judge by the Q-Q plot.{size}"
    zeros = comparison.observations.sample.values[0, :1].tolist() == [0]
    if zeros and comparison.skipped.keys() & {"gamma", "weibull", "lognormal"} and not best.fitted.member.discrete:
        yield (
            "Zeros rule out the gamma, Weibull and lognormal among others. If they are small values that were rounded "
            "down, record each as the smallest measurable value and mark it as left-censored."
        )
    if len({each.fitted.member.discrete for each in comparison.candidates}) > 1:
        yield (
            "Families for counts and continuous families are ranked apart. To choose between the two kinds, each "
            "continuous family was scored by its probability of rounding to the recorded values."
        )


def _on_tests(comparison: Comparison) -> Iterator[str]:
    observations, rounding = comparison.observations, comparison.rounding
    n = observations.sample.n
    if observations.n_censored:
        exact = n - observations.n_censored
        yield f"{observations.n_censored:,} of {n:,} values are censored, so the families are ranked but not tested."
        if 0 < exact < 10 and all(part.lower is None or part.upper is None for part in observations.sample.censored):
            yield f"The estimates rest on only {exact} exact value{'s' * (exact > 1)}, and are very uncertain."
        return
    if all(each.fitted.member.discrete for each in comparison.candidates):
        return
    if not comparison.resamples:
        yield "No samples were simulated, so the Kolmogorov-Smirnov and Anderson-Darling tests have no p-values."
    elif n > LARGEST_SIMULATED:
        yield f"The p-values come from simulated samples of {STAND_IN_SIZE} values, scaled to the size of the data."
    if rounding and not comparison.best.fitted.member.discrete:
        allowed = "The simulated p-values allow for that, but the" if comparison.resamples else "The"
        yield (
            f"The values are rounded to steps of {figure(rounding.step)}. {allowed} chi-square test of a continuous "
            "family can fail through rounding alone."
        )


def _on_estimates(comparison: Comparison) -> Iterator[str]:
    for each in comparison.candidates[:5]:
        member, model = each.fitted.member, each.fitted.model
        if set(endless(member)) & set(model.free):
            yield (
                f"The {_called(each)} fit has turned into {_LIMITS[member.name]} distribution: "
                "its huge parameter stands for infinity."
            )
        if isinstance(member, Gev | Gpd) and member.shape < -0.5 and model.estimator == "mle" and not model.fixed:
            yield f"The {_called(each)} shape is below -0.5, where standard errors and intervals are unreliable."
    if impossible := [each for each in comparison.candidates if not math.isfinite(each.fitted.log_likelihood)]:
        yield f"Some values are impossible under the fitted {_listed(impossible)}, which leaves no likelihood."
    if comparison.best.fitted.model.estimator != "mle":
        source = "come from the refitted samples" if comparison.resamples else "need simulated samples"
        yield f"With this estimator, standard errors and intervals {source}, and AIC is only a rough guide."


def _called(candidate: Candidate) -> str:
    member = candidate.fitted.member
    return member.label if member.name in _NAMED_AFTER_PEOPLE else member.label[0].lower() + member.label[1:]


def _listed(candidates: Sequence[Candidate]) -> str:
    return listed([*map(_called, candidates)], len(candidates), joined_by="or")


def _parameters(member: Family) -> str:
    q1, q3 = member.quantile([0.25, 0.75])
    placed = ("mean", "location", "min", "max")
    return ", ".join(
        f"{member.parameters()[name].label.lower()} {figure(value, beside=q3 - q1 if name in placed else None)}"
        for name, value in member.values().items()
    )
