import io
from datetime import date, datetime
from decimal import Decimal

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from samplestats import InputError
from samplewise.tables import Table, limits
from tests.samplewise.tables.table_reading import read, refusal, values


def parquet(metadata=None, **columns):
    file = io.BytesIO()
    pq.write_table(pa.table(columns, metadata=metadata), file)
    return file.getvalue()


@pytest.fixture
def table():
    frame = read("q,code,kg,day,ok,none\n1,007,1.5,2026-04-03,true,\n,,,,,\n9,NA,,,,\n,x,2,,false,\n").frame
    frame["rank"] = pd.Categorical(["low", "high", None], ["low", "high"], ordered=True)
    value_labels = {"q": {1: "Yes", 9: "Refused"}, "code": {"1": "One"}, "kg": {1.5: "Light"}}
    return Table(frame, labels={"q": "Agree?"}, value_labels=value_labels, missing_codes={"q": [9]})


@pytest.mark.parametrize("load", [read, Table.from_parquet])
def test_a_stored_table_comes_back_whole(table, load):
    again = load(table.to_parquet())

    pd.testing.assert_frame_equal(again.frame, table.frame)
    assert (again.labels, again.value_labels, again.missing_codes) == (table.labels, table.value_labels, {"q": [9]})


def test_chosen_columns_come_back_with_their_own_labels(table, tmp_path):
    (tmp_path / "stored").write_bytes(table.to_parquet())

    part = Table.from_parquet(tmp_path / "stored", ["kg", "day"])

    pd.testing.assert_frame_equal(part.frame, table.frame[["kg", "day"]])
    assert (part.labels, part.value_labels, part.missing_codes) == ({}, {"kg": {1.5: "Light"}}, {})
    with pytest.raises(InputError, match='no column "dya"'):
        Table.from_parquet(tmp_path / "stored", ["dya"])


def test_the_stored_form_of_the_first_release_still_opens():
    codebook = '{"labels": {"q": "Agree?"}, "value_labels": {"q": [[9, "Refused"]]}, "missing_codes": {"q": [9]}}'

    table = Table.from_parquet(parquet({"samplewise": codebook}, q=[1, 9]))

    assert (table.labels, table.value_labels, table.missing_codes) == (
        {"q": "Agree?"},
        {"q": {9: "Refused"}},
        {"q": [9]},
    )


def test_other_programs_types_become_the_usual_ones():
    content = parquet(
        small=pa.array([1, None], pa.uint8()),
        code=[1.0, float("nan")],
        long_id=[2**62 + 1, None],
        price=[Decimal("1.10"), None],
        day=[date(2026, 4, 3), None],
        group=pa.array(["a", None]).dictionary_encode(),
        __index_level_0__=[5, 9],
    )

    assert values(content) == {
        "small": [1, None],
        "code": [1, None],
        "long_id": [str(2**62 + 1), None],
        "price": [1.1, None],
        "day": [datetime.fromisoformat("2026-04-03"), None],
        "group": ["a", None],
    }
    assert read(content).frame["code"].dtype == "Int64"


def test_what_cannot_be_a_table_is_refused(monkeypatch):
    assert 'Column "a" holds lists' in refusal(parquet(a=[[1, 2]]))
    assert 'Column "a" holds binary' in refusal(parquet(a=[b"\xff"]))
    assert 'Column "a" has a NUL' in refusal(parquet(a=["x\0"]))
    assert "damaged" in refusal(parquet(a=[1])[:-10])
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 100_000)
    assert "unpacks to" in refusal(parquet(a=["x" * 1000] * 1000))
