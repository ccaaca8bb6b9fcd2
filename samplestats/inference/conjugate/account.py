"""A conjugate update as a `Result`."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from samplestats.core.charts import Spec
from samplestats.core.display import figure, percent
from samplestats.core.errors import InputError
from samplestats.core.result import Result
from samplestats.core.wording import blank_notes
from samplestats.distributions.family import Family, Parametric
from samplestats.distributions.joint import NormalInverseGamma
from samplestats.distributions.notation import write
from samplestats.distributions.words import PARAMETER_CELLS
from samplestats.inference.bayes import charts, prediction
from samplestats.inference.bayes.beliefs import NOTABLE_MOVE, figures_of, in_words, mode_of, move_between
from samplestats.inference.conjugate.evidence import Counts, Evidence, MeanWithKnownSd, Successes, Tallies
from samplestats.inference.conjugate.outlook import Outlook, OutlookWithSpread

_FIGURES = ("mean", "sd", "median", "lower", "upper")
_SURPRISING = 0.01
_MOST_OUTCOMES_TO_CHECK = 1_000_000
_MOST_OUTCOMES_TO_PREDICT = 20_000_000
_LABELS = {
    **prediction.LABELS,
    "draws": "Draws from the posterior",
    "draws.p": "Probability of success",
    "next_prior": "Posterior, to use as the next prior",
    "log_marginal_likelihood": "Log marginal likelihood",
    "predictive_mean": "Predicted: mean",
    "predictive_sd": "Predicted: standard deviation",
    "predictive_median": "Predicted: median",
    "predictive_lower": "Predicted: lower limit",
    "predictive_upper": "Predicted: upper limit",
    "posterior": "Belief after the data (posterior)",
    "posterior.parameter": "Unknown",
    "mode": "Most likely (mode)",
    "parameters": "The prior's parameters after updating",
    "parameters.estimate": "Value",
    "predictions": "Predicted count of each label",
    "unknown_exceedances": "Probabilities that the unknown is higher",
    "unknown_exceedances.parameter": "Unknown",
    "unknown_exceedances.probability": "Probability above",
}


@dataclass(frozen=True, kw_only=True)
class Update:
    evidence: Evidence[Any]
    prior: Parametric
    column: str | None
    n_dropped: int
    future: int
    quantiles: list[float]
    thresholds: list[float]
    unknown_thresholds: list[float]
    confidence: float

    def result(self) -> Result:
        log_marginal_likelihood = self.evidence.log_marginal_likelihood(self.prior)
        self._check(log_marginal_likelihood)
        predicted = {name: figures_of(each, self.confidence) for name, each in self._predictions.items()}
        rows = [
            {"parameter": name, **self._figures[name], "mode": mode_of(each)} for name, each in self._beliefs.items()
        ]
        tables = {
            "posterior": pd.DataFrame(rows),
            "parameters": pd.DataFrame(self._posterior.values().items(), columns=["parameter", "estimate"]),
        }
        if self._of_labels:
            tables["predictions"] = pd.DataFrame([{"label": label, **row} for label, row in predicted.items()])
        if self.unknown_thresholds:
            tables["unknown_exceedances"] = self._unknown_exceedances()
        if outlook := self._outlook():
            tables |= outlook.tables(self.quantiles, self.thresholds, self.confidence) | {"draws": outlook.draws()}
        lead = self._figures[self._lead]
        values = {
            "estimate": lead["median"],
            "lower": lead["lower"],
            "upper": lead["upper"],
            "n": self.evidence.n,
            "n_dropped": self.n_dropped,
            "next_prior": write(self._posterior),
            "notation": outlook.notation() if outlook else None,
            "log_marginal_likelihood": log_marginal_likelihood,
            **{f"predictive_{name}": None if self._of_labels else predicted[self._lead][name] for name in _FIGURES},
        }
        cells = {} if self._of_labels else PARAMETER_CELLS | {"parameter=variance": "Variance"}
        shares = ["estimate", "lower", "upper", *(f"posterior.{name}" for name in (*_FIGURES, "mode"))]
        return Result(
            summary=" ".join(
                [self._summary(predicted[self._lead]), *self._first_exceedance(), *self._tail_sentences(tables)]
            ),
            values=values,
            tables=tables,
            notes=[self._wider_note(), *self._conflict_notes(), *self._data_notes()],
            draw=self._draw,
            headline=["estimate", "lower", "upper", "n"],
            labels={
                **_LABELS,
                **cells,
                "estimate": _capital(self._subject(self._lead)),
                "quantiles.estimate": "Quantile",
            },
            percent=[
                *prediction.PERCENT,
                "unknown_exceedances.probability",
                *([*shares, "unknown_exceedances.threshold"] if self._of_shares else []),
            ],
        )

    @cached_property
    def _posterior(self) -> Parametric:
        posterior: Parametric = self.evidence.update(self.prior)
        return posterior

    @cached_property
    def _beliefs(self) -> Mapping[str, Family]:
        return self.evidence.unknowns(self._posterior)

    @cached_property
    def _figures(self) -> dict[str, dict[str, float]]:
        return {name: figures_of(belief, self.confidence) for name, belief in self._beliefs.items()}

    @cached_property
    def _predictions(self) -> Mapping[str, Family]:
        return self.evidence.predict(self._posterior, self.future)

    @cached_property
    def _lead(self) -> str:
        """The unknown that the summary speaks of: the first, or the commonest label."""
        if self._of_labels:
            return max(self._figures, key=lambda label: self._figures[label]["mean"])
        return next(iter(self._beliefs))

    @property
    def _of_labels(self) -> bool:
        return isinstance(self.evidence, Tallies)

    @property
    def _of_shares(self) -> bool:
        return isinstance(self.evidence, Tallies | Successes)

    def _check(self, log_marginal_likelihood: float) -> None:
        if self._of_shares and self.future > (most := _MOST_OUTCOMES_TO_PREDICT // len(self._beliefs)):
            raise InputError("future", f"is {self.future:,}. Give at most {most:,} for this prior.")
        limits = [row[end] for row in self._figures.values() for end in ("lower", "upper")]
        if not np.isfinite([log_marginal_likelihood, *self._posterior.values().values(), *limits]).all():
            raise InputError("prior", "and the data give numbers too large to work with. Check that they share a unit.")

    def _subject(self, unknown: str) -> str:
        if self._of_labels:
            return f'share of "{unknown}"'
        if unknown == "p":
            return "probability of success"
        return unknown if self.column is None else f"{unknown} of {self.column}"

    def _predicted(self) -> str:
        """What is predicted, in words that follow "the"."""
        many = f"the next {self.future:,}"
        if self._of_labels:
            return f"count in {many} rows" if self.future > 1 else "count in the next row"
        if isinstance(self.evidence, Successes):
            return (
                f"number of successes in {many} trials" if self.future > 1 else "number of successes in the next trial"
            )
        if isinstance(self.evidence, Counts):
            return f"total of {many} counts" if self.future > 1 else "next count"
        return f"mean of {many} values" if self.future > 1 else "next value"

    def _summary(self, predicted: dict[str, float]) -> str:
        level = f"{figure(self.confidence * 100, 8)}%"
        median, interval = in_words(self._figures[self._lead], share=self._of_shares)
        finding = f"The {self._subject(self._lead)} is about {median} ({level} credible interval {interval})."
        if self._of_labels or (self._of_shares and self.future == 1):
            return finding
        median, interval = in_words(predicted)
        return f"{finding} Expect the {self._predicted()} to be about {median} ({interval})."

    def _outlook(self) -> Outlook | None:
        if self._of_labels:
            for name, asked in (("quantiles", self.quantiles), ("thresholds", self.thresholds)):
                if asked:
                    raise InputError(name, "has no meaning for labels, which have no order. Leave it out.")
            return None
        if self._of_shares and (odd := [each for each in self.thresholds if 0 < each < 1]):
            raise InputError(
                "thresholds", f"has {odd[0]:g}, but counts successes. Give a share as a threshold for the unknown."
            )
        predictive = self._predictions[self._lead]
        if isinstance(self._posterior, NormalInverseGamma):
            return OutlookWithSpread(self.evidence, self._posterior, self.future, predictive)
        return Outlook(self.evidence, self._posterior, self.future, predictive)

    def _tail_sentences(self, tables: dict[str, pd.DataFrame]) -> Iterator[str]:
        many = "values"
        if self._of_shares:
            many = f"counts of successes in {self.future:,} trial{'s' * (self.future > 1)}"
        elif self.future > 1:
            many = f"{'totals' if isinstance(self.evidence, Counts) else 'means'} of {self.future:,} values"
        return prediction.tail_sentences(tables, self.confidence, one=f"The {self._predicted()}", many=many)

    def _unknown_exceedances(self) -> pd.DataFrame:
        if self._of_shares and (odd := [each for each in self.unknown_thresholds if not 0 <= each <= 1]):
            raise InputError("unknown_thresholds", f"has {odd[0]:g}, which no share can reach. Write 5% as 0.05.")
        rows = [(name, at, each.survival(at)) for name, each in self._beliefs.items() for at in self.unknown_thresholds]
        return pd.DataFrame(rows, columns=["parameter", "threshold", "probability"])

    def _first_exceedance(self) -> Iterator[str]:
        for at in self.unknown_thresholds[:1]:
            limit = f"{figure(at * 100, 10)}%" if self._of_shares else figure(at, 10)
            chance = percent(self._beliefs[self._lead].survival(at))
            yield f"The chance that the {self._subject(self._lead)} is above {limit} is {chance}."

    def _wider_note(self) -> str:
        wider = self.evidence.widen(self.prior)
        beliefs = self.evidence.unknowns(self.evidence.update(wider))
        others = {name: figures_of(beliefs[name], self.confidence) for name in self._predictions}

        def move(name: str) -> float:
            return move_between(self._figures[name], others[name])

        most = max(others, key=move)
        median, interval = in_words(others[most], share=self._of_shares)
        verdict = "The answer leans on the prior" if move(most) > NOTABLE_MOVE else "The prior's width matters little"
        return f"{verdict}: were it about twice as wide, the {self._subject(most)} would be {median} ({interval})."

    def _conflict_notes(self) -> Iterator[str]:
        """A prior predictive check: how likely the prior made data as far out as these."""
        observed = self.evidence.observed()
        if self._of_shares and self.evidence.n * len(observed) > _MOST_OUTCOMES_TO_CHECK:
            return
        for name, expected in self.evidence.predict(self.prior, self.evidence.n).items():
            at_least = expected.survival(observed[name] - expected.discrete)
            if 2 * min(expected.cdf(observed[name]), at_least) < _SURPRISING / len(observed):
                yield (
                    f"The prior and the data disagree about the {self._subject(name)}: under the prior, data this far "
                    "out come less than 1 time in 100. The answer is a compromise that neither supports, so check both."
                )
                return

    def _data_notes(self) -> Iterator[str]:
        yield from blank_notes(self.n_dropped)
        evidence = self.evidence
        if isinstance(evidence, Counts | MeanWithKnownSd) and evidence.squares and evidence.n > 1:
            variance = evidence.total / evidence.n if isinstance(evidence, Counts) else np.square(evidence.sd)
            if special.chdtrc(evidence.n - 1, evidence.squares / variance) < _SURPRISING:
                times = figure(evidence.squares / variance / (evidence.n - 1), 2)
                yield f"The data's variance is {times} times what this model allows, so the intervals are too narrow."

    def _draw(self) -> dict[str, Spec]:
        curves = {
            "Prior": self.evidence.unknowns(self.prior),
            "Likelihood": self.evidence.likelihoods(),
            "Posterior": self._beliefs,
        }
        axis = _capital(self._predicted())
        if self._of_labels:
            return {
                "update": charts.shares_chart(curves, self.confidence),
                "prediction": charts.counts_chart(self._predictions, self.confidence, axis=axis),
            }
        drawn = {
            "update" if name == self._lead else name: charts.learning_chart(
                {label: each[name] for label, each in curves.items() if name in each},
                axis=_capital(self._subject(name)),
                is_share=self._of_shares,
            )
            for name in self._beliefs
        }
        next_up = charts.range_chart(
            self._predictions[self._lead], self.confidence, title="What to expect next", axis=axis
        )
        return drawn | {"prediction": next_up}


def _capital(words: str) -> str:
    return words[0].upper() + words[1:]
