"""The result of an analysis of extremes: its tables, its sentence and what limits it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from samplestats.core.columns import Floats
from samplestats.core.display import figure, percent
from samplestats.core.result import Result
from samplestats.core.wording import blank_notes, p_text
from samplestats.distributions.family import Family
from samplestats.distributions.notation import shortened, write
from samplestats.distributions.words import PARAMETER_CELLS
from samplestats.inference.bayes import checks, findings, posterior_charts
from samplestats.inference.bayes.beliefs import in_words
from samplestats.inference.fitting.fitted import Fitted
from samplestats.inference.mcmc.posterior import Posterior
from samplestats.inference.tails import charts
from samplestats.inference.tails.belief import Belief
from samplestats.inference.tails.checks import record_checks
from samplestats.inference.tails.likelihood import Tail

_FEW = 20
_MOST_DRAWS = 40_000
_LABELS = {
    "log_likelihood": "Log-likelihood",
    "events_per_year": "Events a year",
    "statistic": "Likelihood ratio statistic of the trend",
    "p_value": "p-value of the trend",
    "at": "Levels hold at time",
    "period": "Return period (years)",
    "return_levels.estimate": "Level",
    "return_levels.predictive": "Level allowing for uncertainty",
    **PARAMETER_CELLS,
}


@dataclass(frozen=True)
class Account:
    tail: Tail
    periods: Floats
    horizon: float
    confidence: float

    def of_fit(self, fitted: Fitted) -> Result:
        tail, errors = self.tail, fitted.standard_errors()
        result = self._result(
            fitted.member,
            {name: error * abs(tail.units[name]) for name, error in errors.items()},
            lambda periods: tail.profiled(fitted, periods, self.confidence),
            "interval",
        )
        # Whatever is named `notation` is offered to `simulate` as it stands, which would give lows the wrong sign.
        name = "negated_notation" if tail.record.sign < 0 and tail.record.threshold is None else "notation"
        steady = tail.steady(fitted.member)
        return replace(
            result,
            values={**result.values, "log_likelihood": fitted.log_likelihood, name: write(steady)},
            notes=[*self._on_fit(fitted), *result.notes],
            labels={**result.labels, **shortened(name, steady)},
        )

    def of_posterior(self, belief: Belief, posterior: Posterior, rng: np.random.Generator) -> Result:
        record, confidence = self.tail.record, self.confidence
        notes = list(findings.prior_notes(belief.priors, belief.given, posterior.words))
        if posterior.failure:
            return findings.unconverged(posterior, {"n": len(record.values), "n_dropped": record.n_dropped}, notes)
        figures, draws = findings.summarise(posterior.draws, confidence), posterior.thinned(_MOST_DRAWS)
        table = findings.posterior_table(posterior, figures)
        typical = belief.member({name: np.array(each["median"]) for name, each in figures.items()})
        result = self._result(
            typical,
            dict(zip(table["parameter"], table["sd"], strict=True)),
            lambda periods: belief.levels(draws, periods, confidence),
            "credible interval",
        )
        levels = result.tables["return_levels"].copy()
        levels.insert(4, "predictive", record.in_data_units(belief.predictive(draws, self.periods)))
        wider = findings.wider_draws(posterior, rng)
        wider_table, wider_note = findings.sensitivity(
            self._longest(belief, draws),
            None if wider is None else self._longest(belief, wider),
            {self._level_name: self._level_name},
        )
        kept = posterior.thinned(findings.KEPT_DRAWS)
        new = record.in_data_units(belief.member(kept).draw(rng, kept["scale"].shape))
        after = belief.member(posterior.thinned(checks.REPLICATES))
        before = belief.member(checks.prior_draws(belief.priors, rng))
        checked = record_checks("prior", before, record, typical, rng) if belief.given else []
        checked += record_checks("posterior", after, record, typical, rng)
        fitted, chart_seed = self.tail.fit("mle"), int(rng.integers(2**32))
        likelihood = None if isinstance(fitted, str) else fitted.log_likelihood
        return replace(
            result,
            values={**result.values, "log_likelihood": likelihood, "converged": True},
            tables={
                **result.tables,
                "return_levels": levels,
                "posterior": table,
                "priors": findings.priors_table(belief.priors, belief.given),
                **wider_table,
                "checks": checks.checks_table(checked),
                "draws": pd.DataFrame({name: value[:, 0] for name, value in (kept | {"prediction": new}).items()}),
            },
            notes=[*checks.check_notes(checked, remedy="Try another model."), *result.notes, wider_note, *notes],
            draw=lambda: {
                **result.draw(),
                **posterior_charts.parameter_charts(posterior, chart_seed),
                **posterior_charts.trace_charts(posterior),
            },
            labels={**findings.labels_of(posterior), **result.labels},
            percent=[*result.percent, "wider_priors.move"],
            row_level=[*result.row_level, "checks"],
        )

    def _longest(self, belief: Belief, draws: Mapping[str, Floats]) -> dict[str, findings.Figures]:
        levels = self.tail.record.in_data_units(self.tail.levels(belief.member(draws), self.periods[-1:]))
        return findings.summarise({self._level_name: levels}, self.confidence)

    @property
    def _level_name(self) -> str:
        return f"{figure(self.periods[-1], 5)}-year {'level' if self.tail.record.sign > 0 else 'low'}"

    def _result(self, member: Family, errors: Mapping[str, float], levels: charts.Levels, kind: str) -> Result:
        tail, record = self.tail, self.tail.record
        interval = f"{figure(self.confidence * 100, 8)}% {kind}"
        table = charts.levels_table(record, self.periods, levels(self.periods))
        table["exceedance_probability"] = record.within(self.horizon, self.periods)
        lead, test, estimates = table.iloc[-1].to_dict(), tail.trend_test(), tail.parameters(member)
        parameters = [(name, float(value), errors.get(name, np.nan)) for name, value in estimates.items()]
        return Result(
            summary=" ".join([*self._finding(lead, interval), *self._on_trend(estimates, test)]),
            values={
                **{name: lead[name] for name in ("estimate", "lower", "upper")},
                "n": len(record.values),
                "n_dropped": record.n_dropped,
                "events_per_year": record.rate,
                "at": record.trend.at if record.trend else None,
                **dict.fromkeys(["statistic", "df", "p_value"]),
                **test,
            },
            tables={
                "return_levels": table,
                "parameters": pd.DataFrame(parameters, columns=["parameter", "estimate", "se"]),
            },
            notes=[*self._on_reach(lead), *self._on_record(), *blank_notes(record.n_dropped)],
            draw=lambda: charts.draw(tail, member, levels, self.periods[-1], interval),
            headline=["estimate", *(["lower", "upper"] if np.isfinite(lead["lower"]) else []), "n"],
            labels={
                **_LABELS,
                "estimate": self._level_name,
                "parameters.estimate": "Estimate",
                "n": record.noun.capitalize(),
                "notation": f"Distribution of the {'values' if record.threshold is None else 'excesses'}",
                "negated_notation": "Distribution of minus the values",
                "exceedance_probability": f"Chance within {self._years}",
            },
            percent=["return_levels.exceedance_probability"],
            row_level=charts.names(record),
        )

    @property
    def _years(self) -> str:
        return f"{figure(self.horizon, 8)} year{'s' * (self.horizon != 1)}"

    def _finding(self, lead: Mapping[object, float], interval: str) -> Iterator[str]:
        record, size = self.tail.record, figure(lead["estimate"])
        if np.isfinite(lead["lower"]):
            middle, limits = in_words({"median": lead["estimate"], "lower": lead["lower"], "upper": lead["upper"]})
            size = f"{middle} ({interval} {limits})"
        when = f" at {record.trend.name} {record.trend.at:g}" if record.trend else ""
        basis = f"{len(record.values):,} {record.noun}"
        yield f'The {self._level_name} of "{record.name}"{when} is about {size}, from {basis}.'
        if not record.trend:
            passing = "exceeding" if record.sign > 0 else "falling below"
            yield f"The chance of {passing} it within {self._years} is {percent(lead['exceedance_probability'], 0)}."

    def _on_trend(self, estimates: Mapping[str, float], test: Mapping[str, float]) -> Iterator[str]:
        if trend := self.tail.record.trend:
            slope, verdict = estimates["slope"], ""
            if test:
                chance = "is more than chance explains" if test["p_value"] < 1 - self.confidence else "may be chance"
                verdict = f", which {chance} ({p_text(test['p_value'])})"
            moves = "rise" if slope > 0 else "fall"
            yield f'The extremes {moves} by {figure(abs(slope), 3)} for each unit of "{trend.name}"{verdict}.'

    def _on_fit(self, fitted: Fitted) -> Iterator[str]:
        shape = fitted.member.values().get("shape")
        if fitted.model.estimator != "mle":
            yield "L-moments give estimates only. For intervals, choose maximum likelihood or the Bayesian method."
            if not np.isfinite(fitted.log_likelihood):
                yield "Some of the observed values are impossible under this fit, so do not rely on its tail."
        elif fitted.axes is None or (shape is not None and shape < -0.5):
            yield "The fitted tail ends so abruptly that standard errors and intervals are unreliable."
        if len(self.tail.record.values) < _FEW:
            yield f"With fewer than {_FEW} extremes the tail is poorly known. Priors can bring in what else you know."

    def _on_reach(self, lead: Mapping[object, float]) -> Iterator[str]:
        record = self.tail.record
        if (
            record.sign < 0
            and np.fmin(lead["lower"], lead["estimate"]) < 0 <= record.in_data_units(record.values).min()
        ):
            yield "The fitted tail reaches below 0, and no value does. If none can, read a negative level as 0."
        if lead["upper"] - lead["lower"] > 100 * np.ptp(record.values) > 0:
            yield f"These data set no practical bound on the {self._level_name}: read its far limit as open."

    def _on_record(self) -> Iterator[str]:
        record = self.tail.record
        if record.clustered:
            yield "Peaks come in runs, so one event may be counted several times. Give the gap that ends an event."
        if short := record.short_blocks:
            years = "year has" if short == 1 else "years have"
            yield f"{short:,} {years} far fewer rows than the others, and may lack the true extreme."
        if self.periods[-1] > 2 * record.years:
            yield (
                f"The {self._level_name} lies far beyond the record of {figure(record.years)} years, "
                "so it rests on the fitted shape of the tail."
            )
        if "shape" not in self.tail.model.free:
            yield "The Gumbel fixes the tail's shape, so its intervals leave out the doubt about that shape."
        if record.trend:
            yield "The levels, and the chances of passing them, are for the time stated, as if the trend stopped there."
        if record.sign < 0 and record.threshold is None:
            yield "Here the shape describes the low values: a negative one means that they have a floor."
