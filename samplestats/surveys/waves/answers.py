"""What is estimated: a mean, or shares that may overlap, as those of nets and multiple choices do."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from samplestats.core.columns import Codes, Floats
from samplestats.surveys.design.codes import Mask, cross
from samplestats.surveys.design.domains import Columns, Domains
from samplestats.surveys.design.estimator import Estimator
from samplestats.surveys.design.sample import Design
from samplestats.surveys.estimates.changes import indicator_changes, mean_changes
from samplestats.surveys.estimates.statistics import mean_table, share_table


@dataclass(frozen=True)
class Answers:
    values: Floats | Codes
    """Each row's number, or else the code of its answer."""
    answered: Mask
    """The rows to use. The others stay in the design."""
    levels: Mapping[str, Mask] | None = None
    """For each share, the codes that count towards it. None asks for the mean."""
    groups: "pd.Categorical[str] | None" = None

    def take(self, rows: slice | Codes) -> "Answers":
        groups = None if self.groups is None else self.groups[rows]
        return replace(self, values=self.values[rows], answered=self.answered[rows], groups=groups)

    def used(self, design: Design) -> Mask:
        used = self.answered & (design.weights > 0)
        return used if self.groups is None else used & (self.groups.codes >= 0)

    def domains(self, design: Design) -> Domains | None:
        """None if no row can be used."""
        if not (count := np.count_nonzero(used := self.used(design))):
            return None
        whole = np.zeros(count, dtype=np.intp)
        if self.groups is None:
            return Domains(used, whole, 1, {})
        found = cross(whole, 1, self.groups.codes[used].astype(np.intp), len(self.groups.categories), ordered=True)
        return Domains(used, found.codes, found.size, {"group": self.groups.categories[found.inner]})

    def estimates(self, estimator: Estimator, confidence: float) -> Columns:
        """As from `survey_estimate`. A share also has the `count` of rows that make it up."""
        domains = estimator.domains
        if self.levels is None:
            return mean_table(estimator, self.values.astype(np.float64), confidence, total=False)
        tops = (estimator.gather(estimator.weights * hits) for hits in self._hits(domains))
        table = share_table(estimator, tops, list(self.levels), "korn_graubard", confidence)
        counts = [np.bincount(domains.codes[hits], minlength=domains.size) for hits in self._hits(domains)]
        table["count"] = np.transpose(counts).ravel()
        return table

    def differences(self, estimator: Estimator, later: Mask, confidence: float) -> Columns:
        """As from `survey_change`: the rows marked `later` less the other used rows."""
        if self.levels is None:
            return mean_changes(estimator, later, self.values.astype(np.float64), confidence)
        return indicator_changes(estimator, later, self._hits(estimator.domains), list(self.levels), confidence)

    def _hits(self, domains: Domains) -> Iterator[Mask]:
        codes = domains.pick(np.asarray(self.values, dtype=np.intp))
        return (members[codes] for members in (self.levels or {}).values())
