from collections import Counter

import pytest

from analysis.demo import fieldwork
from samplewise.audit.models import Entry
from samplewise.tables import ReadOptions, read_table
from surveys.waves.models import Wave
from tests.surveys.samples import QUESTIONS, file_of, poll, small_xlsform


def test_the_four_faults_in_the_demo_are_flagged_and_its_honest_wave_is_clean(admin, team, call, run_jobs):
    fieldwork.fill(admin, team)
    honest, faulty = Wave.objects.order_by("pk")
    call("post", f"waves/{honest.pk}/flags/")
    run_jobs()

    flags = call("get", f"waves/{faulty.pk}/flags/")["results"]

    evidence = {flag["kind"]: flag["evidence"] for flag in flags}
    assert Counter(flag["kind"] for flag in flags) == Counter(
        speeding=1, straight_lining=1, near_duplicate=2, interviewer=1
    )
    assert "It took 55 s" in evidence["speeding"]
    assert "“Fair” to all 14" in evidence["straight_lining"]
    assert "17 of 17 answers" in evidence["near_duplicate"]
    assert "“No” to “Would you recommend" in evidence["interviewer"]
    assert len(call("get", f"waves/{honest.pk}/flags/")["results"]) <= 1


def test_an_imported_or_empty_wave_can_be_checked(bring, call, survey, wave, run_jobs):
    bring(poll(years=[2020], n=48), wave="year")
    for each in call("get", f"surveys/{survey}/waves/")["results"]:
        job = call("post", f"waves/{each['id']}/flags/")["job"]
        run_jobs()

        assert call("get", f"jobs/{job}/")["status"] == "done"


def test_excluding_needs_a_reason_moves_the_figures_and_can_be_undone(call, respond, trend, wave):
    path = f"responses/{respond(trust='no')['id']}/decisions/"
    respond()

    assert call("post", path, {"verdict": "exclude"}, status=400)["field"] == "reason"
    for _ in range(2):
        call("post", path, {"verdict": "exclude", "reason": "Ada made it up"})
    assert (trend("trust")["estimates"][0]["n"], call("get", f"waves/{wave}/")["responses"]) == (1, 1)
    call("post", path, {"verdict": "approve", "reason": "It was real"})
    assert (trend("trust")["estimates"][0]["n"], len(call("get", path)["results"])) == (2, 2)
    assert not Entry.objects.filter(reason__contains="Ada")


def test_coded_answers_show_in_results_also_for_viewers_and_later_waves(
    api, call, respond, trend, survey, wave, viewer, api_as, run_jobs
):
    for why in ["Too slow", " too  SLOW.", "Corrupt", "Hm"] * 3:
        respond(trust="no", why=why)
    respond()

    coded = call(
        "post", f"waves/{wave}/coding/", {"question": "why", "codes": {"too slow": "Speed", "Corrupt": "Honesty"}}
    )
    changed = file_of(small_xlsform([*QUESTIONS, ["integer", "pets", "Pets?"]]), "form.xlsx")
    api.post(f"/api/v1/surveys/{survey}/questionnaire/", {"xlsform": changed})
    second = call("post", f"surveys/{survey}/waves/", {"name": "Wave 2"})["id"]
    respond(wave=second, trust="no", why="corrupt")

    assert [(each["responses"], each["category"]) for each in coded["wordings"]] == [
        (3, ""),
        (6, "Speed"),
        (3, "Honesty"),
    ]
    shares = [row["estimate"] for row in trend(coded["coded"])["estimates"]]
    assert shares == pytest.approx([0.5, 0.25, 0.25, 0, 1, 0])
    export = call("post", f"surveys/{survey}/exports/", {"format": "xlsx", "labels": True})["id"]
    run_jobs()
    exported = read_table(
        api.get(f"/api/v1/exports/{export}/").getvalue(), "a.xlsx", ReadOptions(sheet="responses")
    ).frame
    assert exported["why_coded"].value_counts().to_dict() == {"Speed": 6, "Honesty": 4, "Not coded yet": 3}
    call("patch", f"surveys/{survey}/", {"smallest_cell": 3})
    assert len(trend("why_coded", client=api_as(viewer))["estimates"]) == 3
