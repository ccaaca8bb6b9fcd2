"""The trend's figures against the library, called by hand on the same rows, and against arithmetic."""

import numpy as np
import pandas as pd
import pytest

import samplestats
from tests.surveys.samples import BY_HAND, DESIGN, assert_same, poll


@pytest.mark.parametrize(
    ("question", "asked", "statistic"),
    [
        ("trust", {}, "proportion"),
        ("views", {}, "proportion"),
        ("views", {"statistic": "mean"}, "mean"),
        ("age", {}, "mean"),
    ],
)
def test_each_wave_is_estimated_from_its_own_rows(bring, trend, question, asked, statistic):
    data = poll()
    bring(data.sample(frac=1, random_state=1), **DESIGN)

    tables = [
        samplestats.survey_estimate(data=rows, column=question, statistic=statistic, **BY_HAND).tables["estimates"]
        for _, rows in data.groupby("year")
    ]
    assert_same(trend(question, **asked)["estimates"], pd.concat(tables), "n")


def test_a_filter_and_a_split_are_domains_of_the_whole_design(bring, trend):
    data = poll(years=[2020])
    bring(data, **DESIGN)

    table = samplestats.survey_estimate(data=data, column="trust", by="sex", **BY_HAND).tables["estimates"]
    split = trend("trust", by="sex")["estimates"]
    assert [row["sex"] for row in split] == [row["group"] for row in split] == list(table["sex"])
    assert_same(split, table, "n")
    assert_same(trend("trust", where="sex:M")["estimates"], table[table["sex"] == "M"], "n")


def test_waves_that_reuse_labels_are_independent_unless_the_import_says_otherwise(bring, trend):
    bring(poll(years=[2020, 2021]), **DESIGN)

    found = trend("trust")
    before, after = (row for row in found["estimates"] if row["level"] == "yes")
    change = found["changes"][1]
    assert (change["wave_from"], change["wave_to"], change["level"]) == ("2020", "2021", "yes")
    assert change["estimate"] == pytest.approx(after["estimate"] - before["estimate"])
    assert change["se"] == pytest.approx(np.hypot(before["se"], after["se"]))


@pytest.mark.parametrize("files", [1, 2])
@pytest.mark.parametrize(
    ("named", "by_hand"),
    [
        (DESIGN | {"carry_over": "clusters"}, BY_HAND),
        ({"wave": "year", "weights": "weight", "respondent": "person"}, {"weights": "weight", "subject": "person"}),
    ],
)
def test_a_shared_sample_gives_a_change_its_covariance(bring, trend, named, by_hand, files):
    data = poll(years=[2020, 2021]).drop(index=range(30))
    for part in [data] if files == 1 else [rows for _, rows in data.groupby("year")]:
        bring(part, **named)

    expected = samplestats.survey_change(data=data, column="trust", wave="year", waves=[2020, 2021], **by_hand)
    changes = trend("trust")["changes"]
    assert changes[0]["covariance"] > 0
    assert_same(changes, expected.tables["changes"], "covariance", "p_value")


def test_ids_that_do_not_recur_share_no_sample(bring, trend):
    data = poll(years=[2020, 2021])
    bring(data.assign(person=range(len(data))), **DESIGN, respondent="person")

    assert trend("trust")["changes"][0]["covariance"] == pytest.approx(0, abs=1e-15)


def test_a_wave_that_did_not_ask_is_a_gap_that_the_change_steps_over(bring, trend):
    data = poll()
    bring(data.assign(trust=data["trust"].mask(data["year"] == 2021)), **DESIGN)

    found = trend("trust")
    assert found["waves"] == ["2020", "2021", "2022"]
    assert {row["wave"] for row in found["estimates"]} == {"2020", "2022"}
    assert {(row["wave_from"], row["wave_to"]) for row in found["changes"]} == {("2020", "2022")}


def test_a_stratum_with_one_cluster_gets_the_conservative_rule_and_a_note(bring, trend):
    data = poll(years=[2020, 2021]).pipe(lambda d: d[(d["year"] == 2020) | (d["stratum"] > 1) | (d["cluster"] == 1)])
    bring(data, **DESIGN)

    later = data[data["year"] == 2021]
    expected = samplestats.survey_estimate(data=later, column="trust", single_cluster="adjust", **BY_HAND)
    found = trend("trust")
    assert_same(found["estimates"][2:], expected.tables["estimates"])
    assert "single cluster in 2021." in found["notes"][0]


def test_a_number_splits_in_bands(bring, trend):
    data = poll(years=[2020])
    bring(data, **DESIGN)

    thirties = data[data["age"].between(30, 39)]
    (row,) = (r for r in trend("trust", by="age")["estimates"] if (r["group"], r["level"]) == ("30 to 39", "yes"))
    assert row["n"] == len(thirties)
    assert row["estimate"] == pytest.approx(np.average(thirties["trust"] == "yes", weights=thirties["weight"]))


def test_waves_of_one_row_and_groups_in_one_wave_still_answer(bring, trend):
    bring("w,q,g,x\n1,a,f,5.5\n2,b,m,6.5\n3,a,m,\n", wave="w")

    assert [row["estimate"] for row in trend("x")["estimates"]] == [5.5, 6.5]
    assert {row["wave_to"] for row in trend("q", by="g")["changes"]} == {"3"}
    assert trend("q", where=["g:f"])["changes"] == []
    assert trend("q")["summary"]


def test_a_viewer_gets_no_small_cell_and_no_free_text(bring, trend, api_as, viewer, pages_as, survey):
    data = poll(years=[2020, 2021])
    place = np.tile(np.repeat(["town", "Ann's farm", "village"], [227, 4, 9]), 2)
    bring(data.assign(place=place, remark=[f"My own words, number {at}" for at in data.index]), **DESIGN)
    reader = api_as(viewer)

    seen = trend("trust", reader, by="place")
    assert {row["group"] for row in seen["estimates"] + seen["changes"]} == {"town"}
    assert seen["estimates"] == [row for row in trend("trust", by="place")["estimates"] if row["group"] == "town"]
    assert trend("trust", reader, where="place:village")["estimates"] == []
    assert "farm" not in str(trend("place", reader))
    assert "farm" not in pages_as(viewer).get(f"/surveys/{survey}/trend/?question=trust").text
    for asked in ({"question": "remark"}, {"question": "trust", "by": "remark"}):
        assert reader.get(f"/api/v1/surveys/{survey}/trend/", asked).status_code == 403


@pytest.mark.parametrize(
    ("asked", "field", "says"),
    [
        ({"question": "trsut"}, "question", 'Did you mean "trust"?'),
        ({"question": "trust", "by": "trust"}, "by", "the question itself"),
        ({"question": "trust", "statistic": "mean"}, "statistic", "not numbers"),
        ({"question": "trust", "where": "sex:X"}, "where", "not an answer"),
    ],
)
def test_a_request_that_makes_no_sense_is_told_why(bring, api, survey, asked, field, says):
    bring(poll(years=[2020]), **DESIGN)

    refusal = api.get(f"/api/v1/surveys/{survey}/trend/", asked).json()
    assert refusal["field"] == field
    assert says in refusal["detail"]


def test_the_same_request_again_reads_no_snapshot(bring, trend, monkeypatch):
    bring(poll(), **DESIGN)
    first = trend("trust", by="sex")
    monkeypatch.delattr("surveys.trends.figures.cache.rows_for")

    assert trend("trust", by="sex") == first


def test_the_page_leads_with_the_finding(bring, pages_as, viewer, survey):
    # 60% and then 40% of 200: the standard error of the change is sqrt(2 x 0.24 / 199), or 4.91 points, and t is 1.966.
    answers = np.repeat(["yes", "no", "yes", "no"], [120, 80, 80, 120])
    bring(pd.DataFrame({"year": np.repeat([2020, 2021], 200), "trust": answers}), wave="year")

    page = pages_as(viewer).get(f"/surveys/{survey}/trend/?question=trust").text
    assert "“yes” fell 20.0 points (10.3 to 29.7) since 2020, to 40.0% in 2021." in page


def test_the_page_also_says_what_small_steps_add_up_to(bring, pages_as, viewer, survey):
    answers = np.repeat(["yes", "no"] * 3, [120, 80, 100, 100, 80, 120])
    bring(pd.DataFrame({"year": np.repeat([2020, 2021, 2022], 200), "trust": answers}), wave="year")

    page = pages_as(viewer).get(f"/surveys/{survey}/trend/?question=trust").text
    assert "From 2020 to 2022, “yes” fell 20.0 points (10.3 to 29.7)." in page
