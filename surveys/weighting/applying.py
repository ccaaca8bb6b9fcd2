"""A scheme applied to one wave's rows."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
from django.db.models import Q

import samplestats
from surveys.questionnaire.models import Question
from surveys.questionnaire.recoding import labels_of, moved_codes
from surveys.waves.columns import codes_in, column_name
from surveys.waves.models import Wave
from surveys.weighting.models import Weighting
from surveys.weighting.scheme import Margin, Scheme, read_range

_BASE = "base weight"  # No question's name has a space.


@dataclass(frozen=True)
class Weighed:
    result: samplestats.Result
    categories: dict[int, "pd.Categorical[str]"]
    """Each row's category, by the id of the weighting variable."""
    targets: dict[int, dict[str, float]]


def weighting_of(wave: Wave) -> Weighting | None:
    covering = Weighting.objects.filter(Q(wave=wave.pk) | Q(wave=None), survey=wave.survey_id)
    return covering.select_related("by").order_by("pk").last()


def scheme_of(wave: Wave) -> Scheme:
    return following_choices(Scheme(**weighting.scheme)) if (weighting := weighting_of(wave)) else Scheme()


def following_choices(scheme: Scheme) -> Scheme:
    """A target stays with its choice in a version that gives that another code."""
    margins = [margin for margin in scheme.margins if not margin.ranges]
    questions = Question.objects.filter(variable__in=[margin.variable for margin in margins]).order_by("-version")
    for margin in margins:
        versions = [(each.version_id, labels_of(each)) for each in questions if each.variable_id == margin.variable]
        margin.recoded = dict(moved_codes([(0, margin.labels), *versions]))
    return scheme


def categories_in(table: pa.Table, margin: Margin) -> "pd.Categorical[str]":
    """Blank for a row that did not answer, or whose answer has no target."""
    categories, name = margin.categories(), column_name(margin.variable)
    place = {each.answer: at for at, group in enumerate(categories.values()) for each in group}
    if margin.ranges and name in table.column_names:
        values, codes = table[name].to_numpy(), np.full(len(table), -1)
        for answer, at in place.items():
            low, high = read_range(answer) or (0, 0)
            codes[(values >= low) & (values < high)] = at
    else:
        answers = codes_in(table, margin.variable, margin.recoded)
        codes = np.array([*(place.get(answer, -1) for answer in answers.categories), -1])[answers.codes]
    return pd.Categorical.from_codes(codes, pd.Index(list(categories), dtype=str), ordered=True)


def weigh(table: pa.Table, scheme: Scheme) -> Weighed | None:
    """None if the rows answer no weighting question. Targets that cannot be met raise `InputError`."""
    found = [(margin, categories_in(table, margin)) for margin in scheme.margins]
    if not (found := [(margin, rows) for margin, rows in found if (rows.codes >= 0).any()]):
        return None
    population = next((margin.total for margin in scheme.margins if not margin.in_shares), 1)
    targets = {
        margin.variable: {
            label: sum(each.target for each in group) / margin.total * population
            for label, group in margin.categories().items()
        }
        for margin, _ in found
    }
    result = samplestats.survey_weights(
        data=pd.DataFrame({margin.name: rows for margin, rows in found} | {_BASE: table["base_weight"].to_numpy()}),
        weights=_BASE,
        targets={margin.name: targets[margin.variable] for margin, _ in found},
        bounds=scheme.bounds,
    )
    return Weighed(result, {margin.variable: rows for margin, rows in found}, targets)
