from datetime import date, datetime

import pandas as pd
import pyreadstat
import pytest

from samplewise.tables import limits
from tests.samplewise.tables.table_reading import cells, read, refusal


@pytest.fixture
def spss(tmp_path):
    frame = pd.DataFrame(
        {
            "trust": [1, 98, 99, None],
            "kg": [1.25, -1, 2.5, 3],
            "code": ["007", "NA", "", "x"],
            "day": [date(2026, 4, 3), None, None, None],
        }
    )
    pyreadstat.write_sav(
        frame,
        tmp_path / "poll.sav",
        column_labels={"trust": "Trust in the Größe"},
        variable_value_labels={"trust": {1: "Yes", 97: "Not asked", 99: "Refused"}, "code": {"x": "Other"}},
        missing_ranges={"trust": [{"lo": 90, "hi": 99}], "kg": [-1], "code": ["x"]},
    )
    return (tmp_path / "poll.sav").read_bytes()


def test_spss_keeps_codes_labels_and_missing_codes(spss):
    table = read(spss, "misnamed.xlsx")

    assert cells(table) == {
        "trust": [1, 98, 99, None],
        "kg": [1.25, -1, 2.5, 3],
        "code": ["007", "NA", None, "x"],
        "day": [datetime.fromisoformat("2026-04-03"), None, None, None],
    }
    assert table.frame["trust"].dtype == "Int64"
    assert table.labels == {"trust": "Trust in the Größe"}
    assert table.value_labels == {"trust": {1: "Yes", 97: "Not asked", 99: "Refused"}, "code": {"x": "Other"}}
    assert table.missing_codes == {"trust": [97, 98, 99], "kg": [-1], "code": ["x"]}


def test_missing_codes_stay_out_of_an_analysis(spss):
    table = read(spss)

    assert table.for_analysis()[["trust", "kg"]].mean().tolist() == [1, 2.25]
    assert table.frame["trust"].max() == 99


def test_options_apply_to_typed_columns_and_their_labels(spss):
    table = read(spss, text_columns=["trust"], missing_values=["2.5"])

    assert cells(table)["trust"] == ["1", "98", "99", None]
    assert (table.value_labels["trust"]["1"], table.missing_codes["trust"]) == ("Yes", ["97", "98", "99"])
    assert cells(table)["kg"] == [1.25, -1, None, 3]


def test_stata_keeps_its_lettered_missing_values_apart(tmp_path):
    pyreadstat.write_dta(
        pd.DataFrame({"trust": [1, "a", "b", None], "kg": ["a", 1.5, None, 2.0]}),
        tmp_path / "poll.dta",
        variable_value_labels={"trust": {1: "Yes", "a": "Refused"}},
        missing_user_values={"trust": ["a", "b"], "kg": ["a"]},
    )

    table = read((tmp_path / "poll.dta").read_bytes())

    assert [table.value_labels["trust"].get(code) for code in cells(table)["trust"]] == ["Yes", "Refused", ".b", None]
    assert table.for_analysis()["trust"].dropna().tolist() == [1]
    assert table.for_analysis()["kg"].dropna().tolist() == [1.5, 2]


@pytest.mark.parametrize("version", [114, 118])
def test_stata_files_from_another_writer_are_read(tmp_path, version):
    frame = pd.DataFrame({"share": pd.Series([0.1, 0.7], dtype="float32"), "vote": pd.Categorical(["no", "yes"])})
    frame.to_stata(tmp_path / "poll.dta", version=version, write_index=False, variable_labels={"vote": "Voted"})

    table = read((tmp_path / "poll.dta").read_bytes())

    assert cells(table) == {"share": [0.1, 0.7], "vote": [0, 1]}
    assert (table.labels, table.value_labels) == ({"vote": "Voted"}, {"vote": {0: "no", 1: "yes"}})


def test_a_cut_off_or_oversized_file_is_refused(spss, monkeypatch):
    assert "SPSS file cannot be read" in refusal(spss[:-20])
    monkeypatch.setattr(limits, "MAX_CELLS", 15)
    assert "16 cells" in refusal(spss)
