import io
from zipfile import ZipFile

import pandas as pd
import pyreadstat

from samplewise.tables import Table
from tests.surveys.household import exported

LABELS = {1: "Good", 2: "Fair", 3: "Poor"}


def answers(year, codes):
    return pd.DataFrame({"year": year, "q": codes * 30})


def labelled(table, labels):
    return Table(table, value_labels={"q": labels}).to_parquet()


def test_a_choice_that_labels_drop_is_a_break_and_one_that_nobody_made_is_only_doubted(bring, trend, api, survey):
    bring(labelled(pd.concat([answers(2020, [1, 2, 3]), answers(2021, [1, 2])]), LABELS), wave="year")
    assert "Nobody in 2021 answered “Poor” to q" in api.get(f"/api/v1/surveys/{survey}/changed/").json()["notes"][0]
    bring(labelled(answers(2022, [1, 2]), {1: "Good", 2: "Fair"}), wave="year")
    bring(answers(2023, [1, 2]), wave="year")

    found = trend("q")

    assert [(each["wave_to"], each["differences"]) for each in found["breaks"]] == [
        ("2022", [{"what": "choices", "before": "Poor", "after": ""}])
    ]
    assert len(found["notes"]) == 1
    assert {row["wave_to"] for row in found["changes"]} == {"2021", "2023"}

    mark = {"question": "q", "wave": "2021", "difference": "“Poor” was not read out."}
    api.put(f"/api/v1/surveys/{survey}/breaks/", mark, format="json")
    assert ({row["wave_to"] for row in trend("q")["changes"]}, trend("q")["notes"]) == ({"2023"}, [])
    api.put(f"/api/v1/surveys/{survey}/breaks/", mark | {"difference": ""}, format="json")
    assert trend("q") == found


def test_a_relabelled_code_is_exported_with_each_waves_label(bring, api, survey, run_jobs, waves, tmp_path):
    bring(labelled(pd.concat([answers(year, [1, 2, 3]) for year in (2020, 2021)]), LABELS), wave="year")
    bring(labelled(answers(2022, [1, 2, 3]), LABELS | {1: "GOOD", 2: "Adequate"}), wave="year")

    def labels(**asked):
        archive = ZipFile(io.BytesIO(exported(api, survey, run_jobs, format="spss", **asked)))
        return pyreadstat.read_sav(archive.extract("responses.sav", tmp_path))[1].variable_value_labels["q"]

    assert labels() == {1: "GOOD", 2: "Fair (2020 to 2021) / Adequate (2022)", 3: "Poor"}
    assert labels(waves=[waves()["2020"]])[2] == "Fair"


def test_the_few_responses_that_record_a_mode_make_no_break(bring, trend):
    waves = [answers(year, [1, 2]).assign(how=[mode] + [None] * 59) for year, mode in ((2020, "web"), (2021, "phone"))]
    bring(pd.concat(waves), wave="year", mode="how")

    assert trend("q")["breaks"] == []
