from uuid import uuid4

import numpy as np
import pandas as pd
import pytest

import samplestats
from tests.live import finished
from tests.shared_files import shared_file
from tests.surveys.samples import DESIGN, small_xlsform


def test_a_real_poll_becomes_a_trend(site):
    path, api = shared_file("reference/data/survey_gss_2006_2024.csv"), site.member().api()
    survey = api.post("surveys/", files={"name": (None, "General Social Survey")}).json()["id"]

    job = finished(api, api.post(f"surveys/{survey}/imports/", data=DESIGN, files={"file": path.read_bytes()}))
    assert job["status"] == "done", job
    trend = api.get(f"surveys/{survey}/trend/", params={"question": "legalize", "by": "sex"}).json()

    data = pd.read_csv(path)
    expected = samplestats.survey_estimate(
        data=data[data["year"] == 2024],
        column="legalize",
        by="sex",
        weights="weight",
        strata="stratum",
        clusters="cluster",
    ).tables["estimates"]
    figures = ["estimate", "se", "lower", "upper", "n"]
    latest = pd.DataFrame(row for row in trend["estimates"] if row["wave"] == "2024")
    assert latest[figures].to_numpy() == pytest.approx(np.asarray(expected[figures], float), rel=1e-9)
    assert len(trend["waves"]) == 10
    assert ("2018", "2022") in {(row["wave_from"], row["wave_to"]) for row in trend["changes"]}


def test_a_questionnaire_is_fielded_and_its_response_counted(site):
    api = site.member().api()
    survey = api.post("surveys/", data={"name": "Trust"}, files={"xlsform": ("form.xlsx", small_xlsform())}).json()[
        "id"
    ]
    wave = api.post(f"surveys/{survey}/waves/", json={"name": "Spring"}).json()["id"]

    body = {"key": str(uuid4()), "answers": {"trust": "yes", "age": 40}}
    replies = [api.post(f"waves/{wave}/responses/", json=body).json() for _ in range(2)]

    assert api.get(f"waves/{wave}/responses/").json()["results"] == replies[1:] == replies[:1]
    (row,) = api.get(f"surveys/{survey}/trend/", params={"question": "trust"}).json()["estimates"]
    assert (row["wave"], row["level"], row["estimate"], row["n"]) == ("Spring", "yes", 1, 1)
