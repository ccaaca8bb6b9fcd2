"""Reading the responses that a wave's figures rest on, with the weights and design that those figures use."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from django.db.models import TextField
from django.db.models.fields.json import KeyTextTransform
from django.db.models.functions import Cast
from numpy.typing import NDArray

from samplestats.core.progress import report
from samplewise.accounts.models import User
from surveys import logic
from surveys.exports.cells import answer_cells
from surveys.exports.plan import CONTACTS, Column, Table
from surveys.fieldwork.samples.models import Contact
from surveys.interviews.models import Revision
from surveys.waves.columns import column_name
from surveys.waves.models import Wave
from surveys.waves.snapshots import read_snapshots

_CELLS = 400_000
"""How many are held at a time."""
_FROM_SNAPSHOT = {
    "response_id": "response",
    "respondent_id": "respondent",
    **{name: name for name in ("weight", "base_weight", "stratum", "cluster", "mode")},
}
# As text, since making Python's own dates of them would take as long as all the rest.
_STORED = {
    "case_code": "response__case__code",
    "interviewer": "response__by",
    "language": KeyTextTransform("language", "response__paradata"),
    "interviewed_on": Cast("response__interviewed_on", TextField()),
    "received_at": Cast("response__received_at", TextField()),
    "answers": Cast("answers", TextField()),
}


def gather(waves: Sequence[Wave], tables: Sequence[Table]) -> Iterator[tuple[Table, list[pa.Array]]]:
    """Each table's columns, a part at a time."""
    size = min(max(_CELLS // sum(len(table.columns) for table in tables), 100), 20_000)
    numbers = dict(waves[0].survey.versions.values_list("pk", "number"))
    derived = {column_name(q.variable_id): q.name for c in tables[0].columns if c.derived for q in c.asked.values()}
    for position, wave in enumerate(waves):
        ((_, counted),) = read_snapshots([wave], [*_FROM_SNAPSHOT.values(), "revision", "version", *derived])
        counted = counted.sort_by("response")
        for start in range(0, len(counted), size):
            report((position + start / len(counted)) / len(waves), f"Reading {wave.name}")
            part, stored = _with_answers(wave, counted.slice(start, size))
            documents = json.loads(f"[{','.join(stored.pop('answers').to_pylist())}]")
            for name in derived.keys() & set(part.column_names):
                for document, code in zip(documents, part[name].to_pylist(), strict=True):
                    document.setdefault(derived[name], code)
            versions = part["version"].to_numpy()
            facts = _facts(wave, part, stored) | {"version": _looked_up(part["version"], numbers, pa.int64())}
            if any(column.role == "contact" for column in tables[0].columns):
                facts |= _contacts(facts["respondent_id"])
            for table in tables:
                yield table, _cells(table, documents, versions, facts)


def _with_answers(wave: Wave, part: pa.Table) -> tuple[pa.Table, dict[str, pa.Array]]:
    """The revisions that the snapshot names, which in a released wave need not be the latest."""
    ids, wanted = part["response"].to_numpy(), part["revision"].to_numpy()
    revisions = Revision.objects.filter(response__wave=wave, response__id__range=(int(ids[0]), int(ids[-1])))
    rows = revisions.order_by("response").values_list("response", "number", *_STORED.values())  # type: ignore[arg-type]
    columns = [pa.array(each) for each in zip(*rows, strict=True)] or [pa.array([], pa.int64())] * (len(_STORED) + 2)
    found, number, *stored = columns
    at = np.searchsorted(ids, found.to_numpy())
    kept = (ids[at] == found.to_numpy()) & (wanted[at] == number.to_numpy())
    return part.take(at[kept]), {name: each.filter(kept) for name, each in zip(_STORED, stored, strict=True)}


def _facts(wave: Wave, part: pa.Table, stored: Mapping[str, pa.Array]) -> dict[str, pa.Array]:
    users = User.objects.filter(pk__in=stored["interviewer"].unique().drop_null().to_pylist())
    received = pc.utf8_slice_codeunits(stored["received_at"].cast(pa.string()), 0, len("2026-03-31 14:30:00"))
    return {
        **stored,
        **{fact: part[name].combine_chunks() for fact, name in _FROM_SNAPSHOT.items()},
        "wave": pa.repeat(wave.name, len(part)),
        "sample": pa.repeat((wave.continues or wave).name, len(part)),
        "interviewer": _looked_up(stored["interviewer"], dict(users.values_list("pk", "username")), pa.string()),
        "received_at": received,
    }


def _contacts(respondents: pa.Array) -> dict[str, pa.Array]:
    found = Contact.objects.in_bulk(respondents.drop_null().to_pylist())
    details = {
        name: {pk: getattr(contact, name.removeprefix("contact_")) or None for pk, contact in found.items()}
        for name in CONTACTS
    }
    return {name: _looked_up(respondents, values, pa.string()) for name, values in details.items()}


def _looked_up(ids: pa.Array, values: Mapping[int, object], holds: pa.DataType) -> pa.Array:
    at = pc.index_in(ids.cast(pa.int64()), pa.array(values, pa.int64()))
    return pa.array(values.values(), holds).take(at)


def _cells(table: Table, rows: list[Any], versions: NDArray[np.int64], facts: Mapping[str, pa.Array]) -> list[pa.Array]:
    owners, row_ids = np.arange(len(rows)), dict[str, pa.Array]()
    for repeat in table.path:
        inner = [_rows_of(row.get(repeat)) for row in rows]
        parents = np.repeat(np.arange(len(rows)), np.array([len(each) for each in inner], int))
        rows, owners = [row for each in inner for row in each], owners[parents]
        row_ids = {name: ids.take(parents) for name, ids in row_ids.items()}
        row_ids[repeat] = pa.array([row[logic.ROW_ID] for row in rows], pa.int64())
    answers = answer_cells([column for column in table.columns if column.asked], rows, versions[owners])

    def own(column: Column) -> pa.Array:
        return row_ids[column.source] if column.role == "row" else facts[column.source].take(owners)

    return [answers[column] if column.asked else own(column) for column in table.columns]


def _rows_of(value: object) -> list[Any]:
    """In another version, a repeat's name may be a question's."""
    return value if isinstance(value, list) and value and isinstance(value[0], dict) else []
