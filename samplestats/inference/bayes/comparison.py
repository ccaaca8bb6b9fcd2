"""Models weighed by their marginal likelihoods, and what they predict together."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import special

from samplestats.core.charts import ACCENT, MUTED, Spec, category, chart, layer, share
from samplestats.core.columns import Floats
from samplestats.core.display import figure, percent
from samplestats.distributions.family import Family
from samplestats.inference.bayes.family_model import FamilyModel
from samplestats.inference.bayes.marginal import Marginal

_ROWS = 8_000
_NOTABLE_CHANGE = 0.1
_STRENGTHS = {3: "too weak to tell them apart", 20: "moderate", 150: "strong", np.inf: "very strong"}


@dataclass(frozen=True)
class Comparison:
    models: Mapping[str, FamilyModel]
    marginals: Mapping[str, Marginal]
    beforehand: Floats
    """Each model's probability before the data."""

    @cached_property
    def _logs(self) -> Floats:
        return np.array([each.log_likelihood for each in self.marginals.values()])

    @cached_property
    def probabilities(self) -> Floats:
        return np.asarray(special.softmax(self._logs + np.log(self.beforehand)))

    @cached_property
    def _ranked(self) -> list[int]:
        return [int(at) for at in np.argsort(-(self._logs + np.log(self.beforehand)), kind="stable")]

    @property
    def possible(self) -> bool:
        return bool(np.isfinite(self._logs + np.log(self.beforehand)).any())

    @property
    def failures(self) -> list[str]:
        return [f'for "{name}", {each.failure}' for name, each in self.marginals.items() if each.failure]

    @property
    def best(self) -> str:
        return list(self.models)[self._ranked[0]]

    def table(self) -> pd.DataFrame:
        errors = np.array([each.se for each in self.marginals.values()])
        log_factors = self._logs - self._logs[0]
        factor_errors = np.append(0, np.hypot(errors[1:], errors[0]))
        sensitivities = self.probabilities[:, None] * (np.eye(len(errors)) - self.probabilities)
        columns = {
            "model": list(self.models),
            "prior_probability": self.beforehand,
            "probability": self.probabilities,
            "probability_se": np.hypot.reduce(sensitivities * errors, axis=1),
            "bayes_factor": np.exp(log_factors),
            "bayes_factor_se": np.exp(log_factors) * factor_errors,
            "log_bayes_factor": log_factors,
            "log_marginal_likelihood": self._logs,
            "log_marginal_likelihood_se": errors,
        }
        return pd.DataFrame(columns).replace([np.inf, -np.inf], np.nan)

    def member(self, name: str, rows: int) -> Family:
        """The model's distribution at this many draws from its posterior."""
        member = self.models[name].member(self.marginals[name].draws(rows))
        return member.of(*(np.broadcast_to(value, (rows, 1)) for value in member.values().values()))

    def members(self) -> list[Family]:
        """Draws from all of the models, from each in proportion to its probability."""
        counts = np.rint(self.probabilities * _ROWS).astype(int).tolist()
        return [self.member(name, count) for name, count in zip(self.models, counts, strict=True) if count]

    def finding(self) -> str:
        first, second = self._ranked[:2]
        names, log_factor = list(self.models), self._logs[first] - self._logs[second]
        lead = f'"{self.best}" is the most probable model, at {percent(self.probabilities[first])}.'
        if np.isinf(log_factor):
            return f"{lead} The data are impossible under the others."
        ahead, behind = (first, second) if log_factor >= 0 else (second, first)
        factor = np.exp(min(abs(log_factor), 20))
        times = "over a million" if factor > 1e6 else figure(factor, 3)
        strength = next(words for limit, words in _STRENGTHS.items() if factor < limit)
        odds = f'{times} times as likely under "{names[ahead]}" as under "{names[behind]}"'
        if ahead != first:
            lead += " It leads because it was more probable before the data."
        return f"{lead} The data are {odds}. That evidence is {strength}."

    def wider_note(self, wider: "Comparison") -> str:
        if wider.failures or not wider.possible:
            return "With priors twice as wide the run does not converge, so the answer may lean on the priors."
        change = np.abs(wider.probabilities - self.probabilities).max()
        notable = change > _NOTABLE_CHANGE or (wider.best != self.best and change > _NOTABLE_CHANGE / 2)
        verdict = "The answer leans on the priors" if notable else "The priors' width matters little"
        then = percent(wider.probabilities[self._ranked[0]])
        return f'{verdict}: were they twice as wide, "{self.best}" would have a probability of {then}.'

    def impossible_notes(self) -> Iterator[str]:
        for name, model in self.models.items():
            if self.marginals[name].log_likelihood == -np.inf:
                why = (
                    f"{model.model.family.label} {model.obstacle}" if model.obstacle else "its parameters rule them out"
                )
                yield f'The data are impossible under "{name}": {why}.'

    def chart(self) -> Spec:
        times = {"Before the data": self.beforehand, "After the data": self.probabilities}
        bars = pd.concat(pd.DataFrame({"model": list(self.models), "share": p, "time": t}) for t, p in times.items())
        marks = layer(
            "bar",
            x=share("share", "Probability", scale={"domain": [0, 1]}),
            y=category("model", "Model", self.models),
            yOffset=category("time", "", times),
            color=category("time", "", scale={"domain": list(times), "range": [MUTED, ACCENT]}),
            tips=[category("time", "When")],
        )
        return chart("How probable each model is", marks, data=bars, height=48 * len(self.models))
