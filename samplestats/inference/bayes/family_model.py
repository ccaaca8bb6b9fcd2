"""Values from one family, with a prior for each parameter that is not fixed."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from samplestats.core.errors import InputError
from samplestats.distributions.family import Family, Real
from samplestats.distributions.words import PARAMETER_WORDS
from samplestats.inference.bayes.default_priors import default_prior, rough_member
from samplestats.inference.bayes.expert import QUANTILE, ExpertRange
from samplestats.inference.fitting.eligibility import cannot_hold, models_to_try
from samplestats.inference.fitting.model import Model
from samplestats.inference.fitting.observations import Observations
from samplestats.inference.fitting.sample import Sample
from samplestats.inference.mcmc.prior import Prior, read_prior
from samplestats.inference.mcmc.span import Span
from samplestats.inference.mcmc.target import Target, Values


@dataclass(frozen=True)
class FamilyModel:
    model: Model
    observations: Observations
    given: Mapping[str, Prior]
    expert: ExpertRange | None = None

    @classmethod
    def read(
        cls, distribution: str, priors: Mapping[str, str], fixed: Mapping[str, float], observations: Observations
    ) -> "FamilyModel":
        (model,) = models_to_try([distribution], "mle", {distribution: fixed})
        kinds = model.family.parameters()
        for name in priors:
            if name not in kinds:
                raise InputError("priors", f"has {name}, which {distribution} does not take: only {', '.join(kinds)}.")
            if name in fixed:
                raise InputError("priors", f"has {name}, which is fixed too. Leave one of the two out.")
        return cls(model, observations, {n: read_prior(text, n, Span.of(kinds[n])) for n, text in priors.items()})

    def told(self, expert: ExpertRange) -> "FamilyModel":
        """With the expert's quantile in place of one parameter."""
        for parameter, names in (("priors", self.given), ("fixed", self.model.fixed)):
            if expert.replaced in names:
                raise InputError(parameter, f"has {expert.replaced}, which the expert's range sets. Leave one out.")
        return replace(self, given={QUANTILE: expert.prior, **self.given}, expert=expert)

    @property
    def words(self) -> Mapping[str, str]:
        return PARAMETER_WORDS | ({QUANTILE: self.expert.label} if self.expert else {})

    @property
    def obstacle(self) -> str | None:
        return cannot_hold(self.model, self.observations)

    @cached_property
    def sample(self) -> Sample:
        return self.observations.sample_for(self.model.family)

    @cached_property
    def _rough(self) -> Family | None:
        enough = self.observations.informative and len(self.observations.recorded) >= min(len(self.model.free), 2)
        return rough_member(self.model, self.sample) if enough else None

    @cached_property
    def priors(self) -> dict[str, Prior]:
        names = self.model.free
        if self.expert:
            names = [QUANTILE, *(name for name in names if name != self.expert.replaced)]
        return {name: self.given.get(name) or self._default(name) for name in names}

    def _default(self, name: str) -> Prior:
        if prior := default_prior(self.model.family, name, self._rough, self.sample):
            return prior
        raise InputError("priors", f"lacks {name}, and these data are too few or too alike to suggest one. Add it.")

    def member(self, values: Values) -> Family:
        """The distributions at these draws, one a row."""
        every = {**values, **self.model.fixed, **self._derived(values)}
        return self.model.family.of(*(every[name] for name in self.model.family.parameters()))

    def _derived(self, values: Values) -> dict[str, Real]:
        return {self.expert.replaced: self.expert.solved({**values, **self.model.fixed})} if self.expert else {}

    def _starts(self) -> list[dict[str, Real]]:
        if self._rough is None:
            return []
        return [self._rough.values() | ({QUANTILE: self._rough.quantile(self.expert.level)} if self.expert else {})]

    def target(self) -> Target:
        sample = self.model.smooth(self.sample)
        return Target(
            lambda values: sample.log_likelihood(self.member(values)),
            self.priors,
            size=sum(map(len, sample.all_counts)),
            bounds=self._bounds(),
            starts=self._starts(),
            words=self.words,
            derived=self._derived,
        )

    def _bounds(self) -> dict[str, Span]:
        """An end of the support must leave room for every value."""
        lowest, highest = self.sample.reach
        return {name: Span(low=highest) if name == "max" else Span(high=lowest) for name in self.model.ends}
