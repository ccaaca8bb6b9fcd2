"""Weighted figures against the library, called by hand with the same targets."""

from uuid import uuid4

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import samplestats
from surveys.trends.figures.bands import in_bands
from surveys.weighting.scheme import read_range
from tests.surveys.samples import BY_HAND, DESIGN, assert_same, file_of, poll

SEX = {"F": 0.6, "M": 0.4}
AGES = {"18-39": 0.4, "40 to 64": 0.35, "65+": 0.25}


def banded(data):
    return data.assign(age=np.array(list(AGES))[np.digitize(data["age"], [40, 65])])


@pytest.fixture
def weigh(api):
    return lambda wave, **body: api.put(f"/api/v1/waves/{wave}/weighting/", body, format="json")


@pytest.mark.parametrize("carry_over", ["none", "clusters"])
def test_raked_estimates_and_changes_allow_for_the_calibration(bring, trend, waves, weigh, carry_over):
    data = poll(years=[2020, 2021])
    data.loc[::17, "sex"] = None
    bring(data, **DESIGN, carry_over=carry_over)
    targets = {"sex": SEX, "age": AGES}
    reply = weigh(waves()["2021"], targets=targets, bounds=[0.5, 1.6], all_waves=True).json()

    later, raking = banded(data[data["year"] == 2021]), {"targets": targets, "bounds": [0.5, 1.6]}
    assert reply["values"] == pytest.approx(samplestats.survey_weights(data=later, weights="weight", **raking).values)
    found = trend("trust")
    expected = samplestats.survey_estimate(data=later, column="trust", **BY_HAND, **raking)
    assert_same(found["estimates"][2:], expected.tables["estimates"], "n")
    design = BY_HAND | ({"strata": ["year", "stratum"]} if carry_over == "none" else {})
    expected = samplestats.survey_change(
        data=banded(data), column="trust", wave="year", waves=[2020, 2021], **design, **raking
    )
    assert_same(found["changes"], expected.tables["changes"], "p_value", "covariance")


def test_waves_of_one_sample_can_have_different_targets(bring, trend, waves, weigh):
    bring(poll(), **DESIGN, carry_over="clusters")
    weigh(waves()["2021"], targets={"sex": SEX})
    weigh(waves()["2022"], targets={"sex": {"f": 45, "m": 55}, "age": AGES})

    found = trend("trust")
    assert "not all weighted to the same questions" in found["notes"][0]
    yes = [row for row in found["estimates"] if row["level"] == "yes"]
    for before, after, change in zip(yes, yes[1:], found["changes"][1::2], strict=False):
        assert change["estimate"] == pytest.approx(after["estimate"] - before["estimate"])
        assert change["se"] ** 2 == pytest.approx(before["se"] ** 2 + after["se"] ** 2 - 2 * change["covariance"])
    assert [row["estimate"] for row in trend("sex")["estimates"][2::2]] == pytest.approx([0.6, 0.45])


def test_merged_categories_share_their_targets(bring, waves, weigh):
    data = poll(years=[2020])
    bring(data, **DESIGN)
    counts = {str(level): 1000 for level in range(1, 8)}

    reply = weigh(waves()["2020"], targets={"views": counts}, merges={"views": {"1": "2", "2": "3"}}).json()
    merged = reply["margins"][0]
    assert (merged["level"], merged["n"]) == ("1 + 2 + 3", (data["views"] <= 3).sum())
    assert (merged["after"], reply["values"]["weight_sum"]) == pytest.approx((3 / 7, 7000))


@pytest.mark.parametrize(
    ("body", "says"),
    [
        ({"targets": {"sex": {"F": 50, "M": 40}}}, "total of 90"),
        ({"targets": {"sex": {"F": 50, "X": 50}}}, "not an answer"),
        ({"targets": {"age": {"18-40": 50, "40+": 50}}}, "overlap"),
        ({"targets": {"age": {"young": 50, "40+": 50}}}, "Give a range"),
        ({"targets": {"age": {"0-9": 50, "10+": 50}}}, "no respondents"),
        ({"targets": {"sex": {"F": 90, "M": 10}}, "bounds": [0.9, 1.1]}, "too tight"),
        ({"targets": {"sex": {"F": 900, "M": 900}, "age": {"<50": 500, "50+": 500}}}, "same population"),
    ],
)
def test_targets_that_cannot_be_right_are_refused_with_the_cause(bring, waves, weigh, body, says):
    bring(poll(years=[2020], n=48), **DESIGN)

    assert says in weigh(waves()["2020"], **body).json()["detail"]


def test_an_open_wave_is_weighted_again_as_responses_arrive(api, wave, weigh, trend):
    def send(*answers):
        for trust, rating in answers:
            api.post(
                f"/api/v1/waves/{wave}/responses/",
                {"key": uuid4(), "answers": {"trust": trust, "rating": rating}},
                format="json",
            )
        return trend("trust")

    assert weigh(wave, targets={"rating": {"Badly": 25, "Well": 75}}).status_code == 200
    assert "could not be weighted" in send(("yes", "1"), ("no", "1"))["notes"][-1]
    assert api.post(f"/api/v1/waves/{wave}/releases/", {}, format="json").status_code == 409
    assert send(("yes", "3"))["estimates"][0]["estimate"] == pytest.approx(0.25 / 2 + 0.75)
    assert send(("no", "3"), ("no", "3"))["estimates"][0]["estimate"] == pytest.approx(0.25 / 2 + 0.75 / 3)


@pytest.mark.parametrize(
    "text",
    [
        "question,answer,target\nsex,F,0.6\nSEX,M,0.4\nage,18-39,40\nage,40+,60\n",
        "Census\n\nVariable;Category;Percent\nSex;f;60,0%\n;m;40,0%\n;Total;100%\nAge;18-39;40%\n;40+;60%\n",
    ],
)
def test_targets_come_from_a_file(api, bring, waves, text):
    bring(poll(years=[2020], n=48), **DESIGN)

    reply = api.post(f"/api/v1/waves/{waves()['2020']}/weighting/upload/", {"file": file_of(text)}).json()
    assert [row["after"] for row in reply["margins"]] == pytest.approx([0.6, 0.4, 0.4, 0.6])


def test_the_page_keeps_what_was_typed_and_then_shows_the_outcome(bring, waves, pages_as, editor):
    bring(poll(years=[2020]), **DESIGN)
    pages, address = pages_as(editor), f"/surveys/waves/{waves()['2020']}/weighting/"
    typed = {"question": "sex", "answer:sex": ["F", "M"], "target:sex": ["51,5 %", "38"]}

    refused = pages.post(address, typed).text
    assert "total of 89.5" in refused
    assert 'value="51,5 %"' in refused
    assert 'value="30 to 39"' in pages.post(address, typed | {"add": "age", "edit": ""}).text
    saved = pages.post(address, typed | {"target:sex": ["51,5 %", "48.5"]}, follow=True).text
    assert "51.5%" in saved
    assert "targets for one question," in saved


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.integers(-(10**6), 10**6), min_size=1, max_size=30), st.sampled_from([1, 8]))
def test_the_label_of_a_band_is_a_range_that_holds_its_numbers(numbers, divisor):
    values = np.array(numbers) / divisor

    for value, label in zip(values, in_bands(values), strict=True):
        low, high = read_range(label)
        assert low <= value < high
