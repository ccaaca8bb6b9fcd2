"""A record's distribution with priors."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from samplestats.core.columns import Floats
from samplestats.core.errors import InputError
from samplestats.distributions.family import Family
from samplestats.distributions.unbounded import Normal
from samplestats.distributions.words import PARAMETER_WORDS
from samplestats.inference.bayes.beliefs import limits_of
from samplestats.inference.bayes.default_priors import default_prior
from samplestats.inference.mcmc.prior import Prior, read_prior
from samplestats.inference.mcmc.span import Span
from samplestats.inference.mcmc.target import Target, Values
from samplestats.inference.tails.likelihood import Tail


@dataclass(frozen=True)
class Belief:
    tail: Tail
    given: Mapping[str, Prior]

    @classmethod
    def read(cls, tail: Tail, priors: Mapping[str, str]) -> "Belief":
        kinds = tail.model.family.parameters()
        for name in priors.keys() - kinds.keys():
            raise InputError("priors", f"has {name}, which this model does not take: only {', '.join(kinds)}.")
        return cls(tail, {name: read_prior(text, name, Span.of(kinds[name])) for name, text in priors.items()})

    @cached_property
    def _starts(self) -> list[dict[str, float]]:
        return [self.tail.parameters(member) for member in self.tail.starts()[:1]]

    @cached_property
    def priors(self) -> dict[str, Prior]:
        return {name: self.given.get(name) or self._default(name) for name in self.tail.model.free}

    def _default(self, name: str) -> Prior:
        tail = self.tail
        rough = tail.model.family.of(*self._starts[0].values()) if self._starts else None
        if name == "slope" and rough:
            return Prior(Normal(0, 10 * np.ptp(tail.record.values) * abs(tail.units[name])))
        if prior := default_prior(tail.family, name, rough, tail.sample):
            return prior
        raise InputError("priors", f"lacks {name}, and these data are too few or too alike to suggest one. Add it.")

    def member(self, values: Values) -> Family:
        return self.tail.model.family.of(*(values[name] / unit for name, unit in self.tail.units.items()))

    def target(self) -> Target:
        sample = self.tail.sample.condensed
        return Target(
            lambda values: sample.log_likelihood(self.member(values)),
            self.priors,
            size=len(sample.counts),
            starts=self._starts,
            words=PARAMETER_WORDS,
        )

    def levels(self, draws: Values, periods: Floats, confidence: float) -> Floats:
        """The levels' medians, lower limits and upper limits as rows."""
        return np.array(list(limits_of(self.tail.levels(self.member(draws), periods), confidence).values()))

    def predictive(self, draws: Values, periods: Floats) -> Floats:
        """The levels that are passed as often as each period says, averaged over the draws."""
        from scipy.optimize import brentq

        member = self.member(draws)
        found = []
        for period, wanted in zip(periods, self.tail.record.exceedance(periods), strict=True):
            own = self.tail.levels(member, period)
            middle, unit = np.median(own), np.ptp(np.quantile(own, [0.25, 0.75]))

            # On this scale a few wild draws do not stretch the search.
            def gap(step: float, middle: float = middle, unit: float = unit, wanted: float = wanted) -> float:
                return float(member.survival(middle + unit * np.sinh(step)).mean() - wanted)

            found.append(middle + unit * np.sinh(brentq(gap, -700, 700, xtol=1e-8)) if gap(700) < 0 else np.nan)
        return np.array(found)
