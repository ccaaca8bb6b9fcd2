import pandas as pd
import pyreadstat
import pytest

from samplewise.jobs.models import Job
from surveys.imports import writing
from surveys.interviews.models import Response, Revision
from surveys.questionnaire.engine import form_of
from surveys.questionnaire.models import Version
from surveys.waves.models import Respondent, Snapshot, Wave
from tests.surveys.samples import DESIGN, file_of, poll

GOOD = "year,id,weight,stratum,day,trust\n2020,1,1.5,a,2020-03-01,yes\n2020,2,0.5,a,2020-03-09,no\n"
NAMED = {"wave": "year", "respondent": "id", "weights": "weight", "strata": "stratum", "date": "day"}


def waves_in(api, survey):
    return {wave["name"]: wave for wave in api.get(f"/api/v1/surveys/{survey}/waves/").json()["results"]}


@pytest.mark.parametrize(
    ("row", "says"),
    [
        ("2020,3,,a,2020-03-01,yes", 'weights column "weight" is blank in line 4'),
        ("2020,3,-2,a,2020-03-01,yes", "negative weight -2 in line 4"),
        ("2020,3,heavy,a,2020-03-01,yes", '"heavy" in line 4'),
        ("2020,1,1,a,2020-03-01,yes", '"1" is repeated in wave 2020: see line 2 and line 4'),
        (",3,1,a,2020-03-01,yes", 'wave column "year" is blank in line 4'),
        ("2020,3,1,,2020-03-01,yes", 'strata column "stratum" is blank in line 4'),
        ("2020,3,1,a,soon,yes", '"soon" in line 4'),
        ("2021,3,0,a,2021-03-01,yes", "is 0 throughout wave 2021"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_imported(bring, row, says):
    job = bring(f"{GOOD}{row}\n", **NAMED)

    assert job["status"] == "failed"
    assert says in job["error"]
    assert not Wave.objects.exists()


def test_a_mistyped_column_can_be_put_right_without_uploading_again(bring, api, survey, run_jobs):
    job = bring(GOOD, wave="year", weights="wieght")
    assert 'Did you mean "weight"?' in job["error"]

    api.post(f"/api/v1/imports/{job['import']}/retry/", {"weights": "WEIGHT", "date": "day"}, format="json")
    run_jobs()
    wave = waves_in(api, survey)["2020"]
    assert (wave["responses"], wave["starts_on"], wave["ends_on"]) == (2, "2020-03-01", "2020-03-09")


def test_a_wave_that_exists_is_refused_with_the_rest_of_its_file(bring, api, survey):
    bring(poll(years=[2020]), **DESIGN)

    assert "already has a wave named 2020" in bring(poll(years=[2020, 2021]), **DESIGN)["error"]
    assert list(waves_in(api, survey)) == ["2020"]


def test_a_later_file_continues_the_questions_whatever_its_letter_case(bring, trend):
    bring("Trust,age\nyes,30\nno,41\n", wave_name="Wave 10")
    bring("TRUST,Age\nyes,50\nyes,2\n", wave_name="Wave 9")

    assert [(row["wave"], row["estimate"]) for row in trend("age")["estimates"]] == [("Wave 9", 26), ("Wave 10", 35.5)]
    assert [row["estimate"] for row in trend("trust")["estimates"] if row["level"] == "yes"] == [1, 0.5]
    assert '"old" in line 3' in bring("age\n20\nold\n", wave_name="Wave 11")["error"]


def test_an_answer_in_another_letter_case_or_given_by_its_label_is_the_same_answer(bring, trend, wave):
    bring("trust,rating,pet\nYES,Well,cat\nYes,3,cat\nno,badly,ｃａｔ.\nyes,1,dog\n", wave_name="Before")

    shares = {
        name: {r["level"]: r["estimate"] for r in trend(name)["estimates"]} for name in ("trust", "rating", "pet")
    }
    assert shares == {
        "trust": {"yes": 0.75, "no": 0.25},
        "rating": {"1": 0.5, "3": 0.5},
        "pet": {"cat": 0.75, "dog": 0.25},
    }


def test_missing_codes_and_dont_know_never_enter_a_mean(bring, trend):
    rows = "weight,age,scale,kids\n99,20,1,1\n99,40,3,9\n99,99,9,2\n99,Don't know,dk,0\n99,Not applicable,9,3\n"
    bring(rows, wave_name="One", weights="weight", missing_codes=["99", "scale: 9"])

    means = {name: trend(name, statistic="mean")["estimates"][0]["estimate"] for name in ("age", "scale", "kids")}
    assert means == pytest.approx({"age": 30, "scale": 2, "kids": 3})
    assert [row["level"] for row in trend("scale")["estimates"]] == [1, 3, "dk"]


def test_spss_labels_become_the_questionnaire(bring, trend, tmp_path):
    pyreadstat.write_sav(
        pd.DataFrame({"round": [2.0, 2, 2, 2, 1], "q1": [1.0, 2, 8, 9, 1]}),
        tmp_path / "poll.sav",
        column_labels={"q1": "How is it going?"},
        variable_value_labels={
            "q1": {1: "Badly", 2: "Well", 8: "Don't know", 9: "Lost"},
            "round": {1: "Pre", 2: "Post"},
        },
        missing_ranges={"q1": [9]},
    )
    bring((tmp_path / "poll.sav").read_bytes(), "poll.sav", wave="round")

    found = trend("q1")
    assert (found["waves"], found["labels"]) == (["Pre", "Post"], {"1": "Badly", "2": "Well", "8": "Don't know"})
    assert trend("q1", statistic="mean")["estimates"][1]["estimate"] == 1.5
    assert form_of(Version.objects.get().pk).by_key["q1"].item.label == {"": "How is it going?"}


def test_answers_are_stored_as_codes_with_unanswered_apart_from_not_asked(bring, api, survey):
    bring('w,How happy?,zip,cost\n1,"very ""much""",007,1.5\n1,,012,2\n2,,007,\n', wave="w")

    stored = [row["answers"] for row in Revision.objects.order_by("pk").values("answers")]
    assert stored == [
        {"How_happy": 'very "much"', "zip": "007", "cost": 1.5},
        {"How_happy": None, "zip": "012", "cost": 2},
        {"zip": "007"},
    ]


def test_a_lost_snapshot_is_rebuilt_the_same(bring, monkeypatch, trend):
    monkeypatch.setattr(writing, "BATCH", 100)
    bring(poll(years=[2020, 2021]), **DESIGN, respondent="person", missing_codes=["views: 7", "age: 20"])
    written = [pd.read_parquet(snapshot.file.path) for snapshot in Snapshot.objects.order_by("pk")]
    Snapshot.objects.first().file.delete(save=False)
    Snapshot.objects.last().delete()

    trend("trust")
    for before, snapshot in zip(written, Snapshot.objects.order_by("pk"), strict=True):
        pd.testing.assert_frame_equal(before, pd.read_parquet(snapshot.file.path), check_like=True)
    assert Respondent.objects.count() == 240


def test_a_cancelled_import_shows_nothing_and_a_retry_stores_each_row_once(bring, api, survey, run_jobs, monkeypatch):
    def cancel_halfway(fraction, doing):
        if fraction > 0.5:
            assert waves_in(api, survey) == {}
            assert api.get(f"/api/v1/waves/{Wave.objects.first().pk}/responses/").status_code == 404
            api.post(f"/api/v1/jobs/{Job.objects.get().pk}/cancel/")

    with monkeypatch.context() as patch:
        patch.setattr(writing, "BATCH", 100)
        patch.setattr(writing, "report", cancel_halfway)
        job = bring(poll(), **DESIGN, respondent="person")

    assert job["status"] == "cancelled"
    assert [model.objects.count() for model in (Wave, Version, Response, Revision, Respondent)] == [0] * 5
    assert waves_in(api, survey) == {}
    assert api.get(f"/api/v1/surveys/{survey}/questions/").json()["results"] == []

    api.post(f"/api/v1/imports/{job['import']}/retry/", {}, format="json")
    run_jobs()
    assert [wave["responses"] for wave in waves_in(api, survey).values()] == [240] * 3
    assert (Response.objects.count(), Respondent.objects.count(), Version.objects.count()) == (720, 240, 1)


def test_the_next_import_clears_what_a_killed_one_left(bring, monkeypatch):
    def run_out(fraction, doing):
        raise MemoryError

    with monkeypatch.context() as patch:
        patch.setattr(writing, "report", run_out)
        patch.setattr("surveys.imports.running.clear_after", lambda *given: None)
        assert bring(poll(), **DESIGN, respondent="person")["status"] == "failed"
    assert bring(GOOD, **NAMED)["status"] == "done"

    assert [model.objects.count() for model in (Wave, Version, Response, Revision, Respondent)] == [1, 1, 2, 2, 2]


def test_a_wave_opened_during_an_import_keeps_its_name(bring, api, survey, wave, monkeypatch):
    monkeypatch.setattr(writing, "report", lambda *_: api.post(f"/api/v1/surveys/{survey}/waves/", {"name": "2020"}))

    assert "already has a wave named 2020" in bring(poll(years=[2020]), **DESIGN)["error"]
    assert waves_in(api, survey)["2020"]["responses"] == 0


def test_the_page_suggests_columns_and_asks_what_carries_over(pages_as, editor, survey, run_jobs):
    pages = pages_as(editor)
    address = pages.post(f"/surveys/{survey}/imports/", {"file": file_of(poll())}).url
    run_jobs()

    assert pages.get(address).context["form"].initial == DESIGN | {"respondent": "person"}
    assert "Say whether clusters or respondents carry over" in pages.post(address, DESIGN).text
    for _ in range(2):
        assert pages.post(address, DESIGN | {"carry_over": "none"}).url == address
    run_jobs()
    assert "Imported 720 responses in 3 waves" in pages.get(address).text
