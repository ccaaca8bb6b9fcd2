from io import BytesIO
from uuid import uuid4
from zipfile import ZipFile

import pandas as pd
import pytest

from surveys.fieldwork.samples.drawing import draw, store
from surveys.fieldwork.samples.models import Sample
from surveys.fieldwork.samples.plan import Plan
from surveys.interviews.models import Progress
from surveys.waves.designs import design_of, units_of
from surveys.waves.models import Wave
from tests.surveys.household import exported
from tests.surveys.samples import DESIGN, file_of, poll


def test_a_top_up_draws_new_people_and_shares_the_population_with_the_first_sample(wave, editor):
    frame = pd.DataFrame({"id": range(200), "region": ["n", "s"] * 100})
    for n in (30, 10):
        sample = Sample.objects.create(wave_id=wave, by=editor, plan=Plan(id="id", n=n, strata="region").model_dump())
        store(sample, draw(sample, frame))

    units = units_of(design_of(sample.wave))

    assert sample.wave.cases.values("code").distinct().count() == 40
    assert units["weight"].tolist() == pytest.approx([200 / 40] * 40)
    assert units["stratum"].nunique() == 4


def test_estimates_use_the_base_weights_of_the_draw(draw, respond, trend):
    for case in draw(strata="region", sizes={"North": 10, "South": 10}):
        respond(case, trust="yes" if case["stratum"] == "North" else "no")

    [yes] = [row for row in trend("trust")["estimates"] if row["level"] == "yes"]

    assert yes["estimate"] == pytest.approx(90 / 120)


def test_the_recorded_seed_draws_the_same_sample_again(draw, call, survey, wave):
    first = draw(n=12, clusters="area", per_cluster=3)
    other = call("post", f"surveys/{survey}/waves/", {"name": "Wave 2"})["id"]
    seed = call("get", f"waves/{wave}/samples/")["results"][0]["plan"]["seed"]

    assert draw(n=12, clusters="area", per_cluster=3) == first
    assert [c["code"] for c in draw(other, n=12, clusters="area", per_cluster=3, seed=seed)] == [
        c["code"] for c in first
    ]
    assert len({case["cluster"] for case in first}) == 4
    assert first[0]["contact"]["email"] == f"p{int(first[0]['code'])}@example.org"
    assert len(first[0]["code"]) == 3


def test_a_frame_with_a_repeated_id_is_refused_by_its_row(draw, people):
    people.loc[7, "id"] = "002"

    assert "repeats an earlier id in row 8" in draw(n=5)


def test_a_wave_with_responses_from_outside_takes_no_sample(api, call, wave, people, respond, run_jobs):
    frame = api.post(f"/api/v1/waves/{wave}/frames/", {"file": file_of(people)}).json()["id"]
    run_jobs()
    respond()

    refusal = call("post", f"waves/{wave}/samples/", {"frame": frame, "id": "id", "n": 5}, status=409)

    assert "outside any sample" in refusal["detail"]


def test_a_panel_is_carried_over_topped_up_and_preloaded(draw, respond, call, survey, wave, reverse_the_scale):
    first = draw(n=20)
    for case in first[:10]:
        respond(case, trust="no", age=40, rating="1")
    reverse_the_scale()
    second = call("post", f"surveys/{survey}/waves/", {"name": "Wave 2"})["id"]

    call("post", f"waves/{second}/panel/", {"earlier": wave, "preload": ["age", "rating"]})
    cases = draw(second, n=10)
    begun = call("post", f"cases/{cases[9]['id']}/interview/", {"key": uuid4()})
    for case in (*cases[:6], *cases[10:13]):
        respond(case, wave=second)

    assert [case["code"] for case in cases[:10]] == [case["code"] for case in first[:10]]
    assert not {case["code"] for case in cases[10:]} & {case["code"] for case in first}
    assert units_of(design_of(Wave.objects.get(pk=second)))["weight"].tolist() == pytest.approx([120 / 20] * 20)
    assert call("get", f"waves/{second}/")["continues"] == wave
    preset = Progress.objects.get(pk=begun["id"]).state["preset"]
    assert preset == {"case_id": cases[9]["code"], "previous_trust": "no", "age": 40, "rating": "3"}
    latest = call("get", f"waves/{second}/panel/")["waves"][1]
    assert [latest[name] for name in ("stayed", "lost", "joined", "retention")] == [6, 4, 3, 0.6]


def test_an_imported_panel_is_carried_over_with_its_design(bring, call, survey):
    bring(poll(years=[2020], n=48), **DESIGN, respondent="person")
    earlier = call("get", f"surveys/{survey}/waves/")["results"][0]["id"]
    wave = call("post", f"surveys/{survey}/waves/", {"name": "2021"})["id"]

    call("post", f"waves/{wave}/panel/", {"earlier": earlier})

    then, now = (units_of(design_of(Wave.objects.get(pk=pk))).iloc[:, 1:] for pk in (earlier, wave))
    assert sorted(now["weight"]) == pytest.approx(sorted(then["weight"]))
    assert set(now["stratum"] + now["cluster"]) == set(then["stratum"] + then["cluster"])


def test_an_id_that_is_an_address_leaves_only_with_the_contact_details(draw, respond, api, survey, run_jobs):
    case = draw(n=2, id="email")[0]
    respond(case)

    def times_exported(**asked):
        files = ZipFile(BytesIO(exported(api, survey, run_jobs, format="csv", **asked)))
        return files.read("responses.csv").decode().count(case["code"])

    assert (times_exported(), times_exported(contacts=True)) == (0, 3)
