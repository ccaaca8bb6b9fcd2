"""Reading a wave's stored answers into columns, taking what it can from an earlier snapshot."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import groupby
from operator import itemgetter

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from surveys.interviews.models import Response
from surveys.questionnaire.models import Kind, Question
from surveys.waves.columns import IDS, asked_name, column_name, column_of
from surveys.waves.models import Wave

_OWN = dict.fromkeys((*IDS, "revision"), pa.int64()) | {"mode": pa.string()}
_CHUNK = 5_000


def gather_answers(wave: Wave, earlier: pa.Table | None) -> pa.Table:
    """Of the responses that count. Only those that are new or corrected since `earlier` are read."""
    questions_of = cache(_questions_of)
    counting = Response.objects.filter(wave=wave).counting().order_by("pk").values_list("pk", "revision")
    now = np.array(counting, dtype=np.int64).reshape(-1, 2)
    parts, unread = [pa.schema(_OWN).empty_table()], now[:, 0]
    if earlier and len(now):
        asked = (each for version in earlier["version"].unique().to_pylist() for each in questions_of(version))
        names = [*_OWN, *{name(each.variable_id): 0 for each in asked for name in (column_name, asked_name)}]
        if set(names) <= set(earlier.column_names):
            ids, revisions = (earlier[name].to_numpy() for name in ("response", "revision"))
            at = np.minimum(np.searchsorted(unread, ids), len(now) - 1)
            same = (unread[at] == ids) & (now[at, 1] == revisions)
            parts.append(earlier.select(names).filter(same))
            unread = np.delete(unread, at[same])
    for start in range(0, len(unread), _CHUNK):
        parts += _read(unread[start : start + _CHUNK], questions_of)
    return pa.concat_tables(parts, promote_options="default").sort_by("response")


def _questions_of(version_id: int) -> list[Question]:
    asked = Question.objects.filter(version=version_id, repeat="").exclude(variable__kind=Kind.OTHER)
    return list(asked.select_related("variable"))


def _read(ids: NDArray[np.int64], questions_of: Callable[[int], list[Question]]) -> Iterator[pa.Table]:
    responses = Response.objects.filter(pk__in=ids.tolist()).with_answers()
    rows = responses.values_list("pk", "version", "case", "case__respondent", "revision", "mode", "answers")  # type: ignore[misc]
    for version_id, group in groupby(sorted(rows, key=itemgetter(1)), itemgetter(1)):
        *own, documents = zip(*group, strict=True)
        columns = {name: pa.array(values, holds) for (name, holds), values in zip(_OWN.items(), own, strict=True)}
        for question in questions_of(version_id):
            variable, answers = question.variable, [document.get(question.name) for document in documents]
            columns[column_name(variable.pk)] = column_of(answers, variable.kind, question.missing_codes)
            columns[asked_name(variable.pk)] = pa.array([question.name in document for document in documents])
        yield pa.table(columns)
