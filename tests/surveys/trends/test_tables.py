"""Toplines and banner tables, against the library."""

import io
from uuid import uuid4

import pandas as pd
import pytest

import samplestats
from tests.surveys.samples import BY_HAND, DESIGN, assert_same, poll


@pytest.fixture
def tables(api):
    def get(wave, **asked):
        return {each["question"]: each for each in api.get(f"/api/v1/waves/{wave}/tables/", asked).json()["tables"]}

    return get


@pytest.mark.filterwarnings("ignore:The default load_merged_cells")
def test_a_banner_has_the_librarys_crosstab_and_marks_a_difference(bring, waves, tables, pages_as, viewer, api):
    data = poll(years=[2020])
    data.loc[(data["sex"] == "F") & (data.index % 2 == 0), "trust"] = "yes"
    bring(data, **DESIGN)
    wave = waves()["2020"]

    (split,) = tables(wave, by="sex")["trust"]["splits"]
    crosstab = samplestats.survey_crosstab(data=data, column="trust", by="sex", **BY_HAND)
    assert_same(split["estimates"], crosstab.tables["estimates"], "n")
    assert split["test"] == pytest.approx({name: crosstab.values[name] for name in split["test"]})
    gap = samplestats.survey_change(data=data, column="trust", wave="sex", waves=["M", "F"], **BY_HAND).tables[
        "changes"
    ]
    assert [row["p_adjusted"] for row in split["estimates"][:2]] == pytest.approx(list(gap["p_value"]))

    page = pages_as(viewer).get(f"/surveys/waves/{wave}/banner/?by=sex").text
    assert f'{split["estimates"][1]["estimate"]:.1%}<span class="visually-hidden">, higher' in page
    book = pd.read_excel(
        io.BytesIO(api.get(f"/api/v1/waves/{wave}/tables.xlsx?by=sex").getvalue()), None, engine="calamine"
    )
    in_full = book["Banner in full"].set_index("Question").loc["trust"].sort_values(["Group", "Answer"])
    assert list(in_full["Upper limit"]) == pytest.approx(list(crosstab.tables["estimates"]["upper"]))
    assert book["Tests"].set_index("Question").loc["trust", "p"] == pytest.approx(crosstab.values["p_value"])


def test_nets_and_bands_are_estimated_as_answers_of_their_own(api, survey, bring, trend):
    data = poll(years=[2020])
    bring(data, **DESIGN)
    address = f"/api/v1/surveys/{survey}/groupings/"
    api.put(address, {"question": "views", "nets": [{"label": "Right", "codes": [6, 7]}]}, format="json")
    api.put(address, {"question": "age", "edges": [55, 35]}, format="json")

    right = samplestats.survey_estimate(data=data.assign(views=data["views"] >= 6), column="views", **BY_HAND)
    assert_same(trend("views")["estimates"][-1:], right.tables["estimates"][1:])
    assert trend("views")["summary"].startswith("“Right” is at")
    bands = {row["level"]: row["count"] for row in trend("age", statistic="proportion")["estimates"]}
    assert list(bands) == ["Under 35", "35 to 54", "55 and over"]
    assert (
        bands["35 to 54"] == data["age"].between(35, 54).sum() == trend("trust", where="age:35-54")["estimates"][0]["n"]
    )


def test_the_base_is_those_who_answered(api, wave, tables, trend, pages_as, editor, api_as, viewer):
    for news, rating in ((["tv", "web"], "3"), (["web"], "8"), (["radio"], "1"), (None, None)):
        answers = {"trust": "yes", "news": news, "rating": rating}
        api.post(f"/api/v1/waves/{wave}/responses/", {"key": uuid4(), "answers": answers}, format="json")

    def figures(question, **asked):
        return {row["level"]: round(row["estimate"], 2) for row in tables(wave, **asked)[question]["estimates"]}

    assert figures("news") == {"tv": 0.33, "web": 0.67, "radio": 0.33}
    assert figures("rating") == {"1": 0.33, "3": 0.33, "8": 0.33, None: 2}
    assert figures("rating", without_dont_know=True) == {"1": 0.5, "3": 0.5, None: 2}
    assert trend("rating", where="news:web")["estimates"][0]["n"] == 2
    split = trend("rating", by="news", statistic="mean")["estimates"]
    assert {row["group"]: row["estimate"] for row in split} == {"tv": 3, "web": 3, "radio": 1}
    api.patch(f"/api/v1/waves/{wave}/", {"opt_in": True}, format="json")
    page = pages_as(editor).get(f"/surveys/waves/{wave}/").text
    assert "n = 3 of 4 asked" in page
    assert "rest on a model" in page
    assert {each["asked"] for each in api_as(viewer).get(f"/api/v1/waves/{wave}/tables/").json()["tables"]} == {0}
