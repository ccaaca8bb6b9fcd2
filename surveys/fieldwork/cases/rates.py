"""Response rates, and how respondents compare with the frame."""

from collections import Counter
from typing import Any

from django.db.models import Count

import samplestats
from samplestats import Result
from samplestats.core.plain import records
from surveys.fieldwork.cases.states import AAPOR, with_states
from surveys.fieldwork.samples.models import Sample
from surveys.waves.designs import design_of, units_of
from surveys.waves.models import Wave


def states_in(wave: Wave) -> Counter[str]:
    """Of its sampled cases. Those who came from a provider were not drawn, and enter no rate."""
    return Counter(with_states(wave.cases.exclude(selection=None)).values_list("state", flat=True).iterator())


def response_rates(states: Counter[str]) -> Result | None:
    counts = {outcome: sum(states[state] for state in members) for outcome, members in AAPOR.items()}
    return samplestats.response_rates(counts=counts) if states.total() > counts["ineligible"] else None


def earlier_losses(wave: Wave) -> str:
    """What a panel's rate leaves out, if only the respondents of some wave were carried on."""
    samples = Sample.objects.filter(wave__survey=wave.survey_id).exclude(earlier=None).select_related("earlier")
    carried = {each.wave_id: each for each in samples.annotate(had=Count("earlier__cases"))}
    steps, at = list[str](), wave.pk
    while (sample := carried.get(at)) and sample.earlier:
        if sample.size < sample.had:
            steps.insert(0, f"{sample.size:,} of the {sample.had:,} in {sample.earlier}")
        at = sample.earlier.pk
    if not steps:
        return ""
    return f"The rate is of those asked in this wave. The panel carried on only {', then '.join(steps)}."


def nonresponse(wave: Wave) -> list[dict[str, Any]]:
    """For each `column` of the frame, its `groups` as the library's non-response table has them."""
    from samplestats.surveys.field.nonresponse import nonresponse_table

    sample, design = wave.samples.filter(size__gt=0).order_by("pk").last(), design_of(wave)
    if not (sample and design):
        return []
    groups = dict(wave.cases.values_list("pk", "selection__groups"))
    cases = units_of(design).reindex(columns=["case", "weight", "stratum", "cluster"])
    cases["stratum"] = cases["stratum"].astype(object).fillna("")
    cases["unit"] = cases["cluster"].astype(object).fillna("case " + cases["case"].astype(str))
    cases["responded"] = cases["case"].isin(list(wave.responses.counting().values_list("case", flat=True)))
    tables = []
    for column, counts in sample.population:
        cases["group"] = [(groups.get(pk) or {}).get(column) for pk in cases["case"]]
        tables.append(
            {"column": column, "groups": records(nonresponse_table(cases.dropna(subset="group"), dict(counts)))}
        )
    return tables
