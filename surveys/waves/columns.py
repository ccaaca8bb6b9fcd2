"""The columns of a snapshot.

- The ids `response`, `version`, `case` and `respondent`, the `revision` of the answers, and the `mode`.
- The design's `base_weight`, `stratum` and `cluster`.
- `weight`, the final one: the base weight, raked to the wave's targets if it has any.
- For each variable that the wave asks, its answers and whether it was asked. Missing codes are blank, and several
  choices are joined by spaces.
- For each weighting variable, the category that a row was weighted in.
"""

import math
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow as pa

from samplestats.core.columns import level_text
from surveys.questionnaire.models import Kind
from surveys.waves.models import Wave

IDS = ("response", "version", "case", "respondent")

DERIVED: list[Callable[[Wave, pa.Table], Mapping[str, pa.Array]]] = []
"""Each gives columns that it works out from the answers, such as coded ones. Apps add theirs at start-up."""


def column_name(variable_id: int) -> str:
    return f"v{variable_id}"


def asked_name(variable_id: int) -> str:
    return f"a{variable_id}"


def margin_name(variable_id: int) -> str:
    return f"m{variable_id}"


def column_of(answers: Iterable[object], kind: str, missing_codes: Collection[str]) -> pa.Array:
    """Stored answers to one question as a snapshot holds them."""
    given = (None if missing_codes and level_text(answer) in missing_codes else answer for answer in answers)
    if kind == Kind.NUMBER:
        return pa.array([_number(each) for each in given], pa.float64())
    texts = (" ".join(each) if isinstance(each, list) else each for each in given)
    return pa.array([None if each is None else str(each) for each in texts], pa.string())


def _number(answer: object) -> float | None:
    """A calculation's number is stored as text, and can be infinite."""
    with suppress(ValueError):
        if isinstance(answer, int | float | str) and math.isfinite(number := float(answer)):
            return number
    return None


def labels_in(table: pa.Table, name: str) -> "pd.Categorical[str]":
    """A column of text, blank throughout if the table lacks it."""
    if name not in table.column_names:
        return pd.Categorical.from_codes(np.full(len(table), -1), pd.Index([], dtype=str))
    coded = table[name].dictionary_encode().combine_chunks()
    return pd.Categorical.from_codes(coded.indices.fill_null(-1).to_numpy(), pd.Index(coded.dictionary, dtype=str))


def codes_in(
    table: pa.Table, variable_id: int, recoded: Mapping[int, Mapping[str, str]], *, several: bool = False
) -> "pd.Categorical[str]":
    """A variable's answers, with the codes of each version in `recoded` replaced as it says."""
    answers = labels_in(table, column_name(variable_id))
    if not recoded:
        return answers
    texts, places, versions = list(answers.categories), answers.codes.astype(np.intp), table["version"].to_numpy()
    picks = [text.split() if several else [text] for text in texts]
    for version, moved in recoded.items():
        places[(versions == version) & (places >= 0)] += len(texts)
        texts += [" ".join(moved.get(code, code) for code in pick) for pick in picks]
    merged, labels = pd.factorize(pd.Index(texts, dtype=str))
    return pd.Categorical.from_codes(np.append(merged, -1)[places], labels).remove_unused_categories()
