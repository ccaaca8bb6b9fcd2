"""Changes between any two waves, breaks, and what changed."""

import numpy as np
import pandas as pd
import pytest

import samplestats
from samplewise.tables import Table
from tests.surveys.samples import BY_HAND, DESIGN, assert_same, poll


def test_any_two_waves_of_a_panel_are_compared_and_followed(bring, trend, pages_as, editor, viewer, survey):
    data = poll(years=range(2020, 2024)).drop(index=range(30))
    bring(data, **DESIGN, respondent="person")

    found = trend("trust", wave_from="2020", wave_to="2022", moves=True)
    expected = samplestats.survey_change(data=data, column="trust", wave="year", waves=[2020, 2022], **BY_HAND)
    assert_same(found["compared"], expected.tables["changes"], "covariance")
    earlier = data[data["year"] == 2020].set_index("person")["trust"]
    later = data[data["year"] == 2022].pipe(lambda rows: rows.assign(before=rows["person"].map(earlier)))
    expected = samplestats.survey_estimate(data=later, column="trust", by="before", **BY_HAND)
    assert_same(found["moves"], expected.tables["estimates"], "n")
    page = f"/surveys/{survey}/trend/?question=trust&wave_from=2020&wave_to=2022"
    assert "Who moved where, from 2020 to 2022" in pages_as(editor).get(page).text
    # Fewer than ten went from yes to no, and with the totals any one cell of four gives the rest.
    assert "Who moved where" not in pages_as(viewer).get(page).text


@pytest.mark.parametrize("what", ["wording", "choices", "mode"])
def test_no_change_is_tested_across_a_break_until_an_editor_says_so(api, survey, bring, trend, what):
    for years, changed in (([2020, 2021], ""), ([2022], what)):
        data = poll(years=years).assign(how="web" if changed == "mode" else "phone")
        data.loc[: 30 if changed == "choices" else -1, "trust"] = "it depends"
        table = Table(data, labels={"trust": "Do you trust them?" if changed == "wording" else "Do you trust us?"})
        bring(table.to_parquet(), "poll.parquet", **DESIGN, mode="how")
    across = {"wave_from": "2020", "wave_to": "2022"}

    found = trend("trust", **across)
    assert [(each["wave_to"], each["differences"][0]["what"]) for each in found["breaks"]] == [("2022", what)]
    assert ({row["wave_to"] for row in found["changes"]}, found["compared"]) == ({"2021"}, [])
    assert "trust" in api.get(f"/api/v1/surveys/{survey}/changed/").json()["broken"]

    word = {"question": "trust", "reason": "A bridge study agreed", "all_questions": True, **across}
    (made,) = api.post(f"/api/v1/surveys/{survey}/comparable/", word, format="json").json()
    assert trend("trust", **across)["compared"]
    assert "views" not in api.get(f"/api/v1/surveys/{survey}/changed/").json()["broken"]
    api.delete(f"/api/v1/comparable/{made['id']}/")
    assert not trend("trust", **across)["compared"]


def test_a_rare_answer_that_a_file_lacked_is_no_break(bring, trend):
    bring(poll(years=[2020]), **DESIGN)
    bring(
        poll(years=[2021]).pipe(lambda data: data.assign(trust=data["trust"].mask(data.index < 2, "maybe"))), **DESIGN
    )

    assert trend("trust")["breaks"] == []


def test_what_changed_is_corrected_by_holms_method(api, survey, bring, pages_as, viewer):
    later = {"big": 140, "fair": 240, "slight": 230, **{f"flat{at}": 200 + at for at in range(3)}}
    columns = {name: np.repeat(["yes", "no"] * 3, [200, 200, 200, 200, yes, 400 - yes]) for name, yes in later.items()}
    bring(pd.DataFrame(columns | {"wave": np.repeat(["Q2 2023", "Q1 2024", "Q2 2024"], 400)}), wave="wave")

    found = api.get(f"/api/v1/surveys/{survey}/changed/").json()
    rows = found["movements"] + found["steady"]
    assert [row["p_adjusted"] for row in rows] == pytest.approx(
        [min((6 - at) * row["p_value"], 1) for at, row in enumerate(rows)]
    )
    assert [row["question"] for row in found["movements"]] == ["big", "fair"]
    assert found["steady"][0]["p_value"] < 0.05
    assert found["year_before"] == "Q2 2023"
    for address in ("/", f"/surveys/{survey}/changed/"):
        assert "“yes” fell 15.0 points (8.2 to 21.8), from 50.0% to 35.0%." in pages_as(viewer).get(address).text


@pytest.mark.parametrize("sample", [{}, {"respondent": "id"}])
def test_unanimous_waves_give_a_change_limits_from_their_own(bring, trend, sample):
    sizes = {1: 48, 2: 28}
    rows = [(wave, at, "yes", wave % 2, 5.5) for wave, n in sizes.items() for at in range(n)]
    bring(pd.DataFrame(rows, columns=["wave", "id", "same", "swung", "price"]), wave="wave", **sample)
    # With no "no" among n, its share's upper limit is the p at which (1 - p) ** n = 0.025.
    first, second = (1 - 0.025 ** (1 / n) for n in sizes.values())

    [same], (rose, _) = (trend(question)["changes"] for question in ("same", "swung"))

    assert (same["lower"], same["upper"], same["p_value"]) == (pytest.approx(-second), pytest.approx(first), None)
    assert (rose["lower"], rose["upper"]) == pytest.approx((1 - np.hypot(first, second), 1))
    assert rose["p_value"] < 1e-6
    assert "no interval" in trend("price")["summary"]


def test_an_open_wave_is_not_among_those_that_changed(api, survey, wave, bring):
    bring(poll(years=[2020, 2021], n=48), **DESIGN)

    assert api.get(f"/api/v1/surveys/{survey}/changed/").json()["wave_to"] == "2021"
    assert api.get(f"/api/v1/surveys/{survey}/changed/?wave_to=Wave 1").status_code == 400


def test_an_annotation_shows_on_its_own_question(api, survey, bring, trend):
    bring(poll(n=48), **DESIGN)
    note = {"date": "2021-03-01", "text": "Fares rose", "question": "trust"}

    made = api.post(f"/api/v1/surveys/{survey}/annotations/", note, format="json").json()
    assert (trend("trust")["annotations"], trend("views")["annotations"]) == ([note | {"id": made["id"]}], [])
    api.delete(f"/api/v1/annotations/{made['id']}/")
    assert trend("trust")["annotations"] == []
