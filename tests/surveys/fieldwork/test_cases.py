from datetime import timedelta
from uuid import uuid4

import pytest
from django.utils import timezone


def attempt(call, case, outcome, **more):
    return call("post", f"cases/{case['id']}/attempts/", {"key": uuid4(), "outcome": outcome, **more})


def test_clusters_are_shared_evenly_and_a_collector_sees_only_their_own(draw, call, wave, collector, api_as, pages_as):
    draw(n=20, clusters="area", per_cluster=5)

    assert call("post", f"waves/{wave}/assignments/", {"interviewers": ["collector", "editor"]}) == {"assigned": 20}

    own = call("get", f"waves/{wave}/cases/", client=api_as(collector))["results"]
    other = next(case for case in call("get", f"waves/{wave}/cases/")["results"] if case not in own)
    pages = pages_as(collector)
    assert (len(own), len({case["cluster"] for case in own})) == (10, 2)
    assert pages.get(f"/cases/{own[0]['id']}/").status_code == 200
    assert pages.get(f"/cases/{other['id']}/").status_code == 403
    assert {case.pk for case in pages.get("/cases/").context["page"]} == {case["id"] for case in own}


def test_the_worklist_has_call_backs_first_and_nothing_that_has_ended(draw, call, wave, respond, collector, pages_as):
    cases = draw(n=5)
    call("post", f"waves/{wave}/assignments/", {"interviewers": ["collector"]})
    respond(cases[0])
    attempt(call, cases[1], "refused")
    for case, hours in ((cases[3], 5), (cases[4], 1)):
        attempt(call, case, "call_back", call_back_at=timezone.now() + timedelta(hours=hours))

    listed = pages_as(collector).get("/cases/").context["page"]

    assert [case.pk for case in listed] == [cases[at]["id"] for at in (4, 3, 2)]


def test_an_attempt_is_stored_once_and_a_call_back_needs_its_time(draw, call):
    path, sent = f"cases/{draw(n=2)[0]['id']}/attempts/", {"key": uuid4(), "outcome": "no_answer"}

    assert call("post", path, sent) == call("post", path, sent)
    call("post", path, sent | {"outcome": "refused"}, status=409)
    assert call("post", path, {"key": uuid4(), "outcome": "call_back"}, status=400)["field"] == "call_back_at"


def test_a_case_counts_once(draw, respond, call):
    case = draw(n=2)[0]

    assert [respond(case)["excluded"] for _ in range(2)] == [False, True]
    call("post", f"cases/{case['id']}/interview/", {"key": uuid4()}, status=409)


def test_rates_follow_from_the_outcomes(draw, respond, call, wave):
    cases = draw(strata="region", sizes={"North": 10, "South": 10})
    for case in cases[:8]:
        respond(case)
    for case, outcome in zip(cases[8:], ["refused"] * 4 + ["no_answer"] * 3 + ["ineligible"] * 3, strict=False):
        attempt(call, case, outcome)

    found = call("get", f"waves/{wave}/rates/")

    # 8 complete, 4 refused, 3 not contacted and 2 never tried, of whom 15/18 are taken as eligible.
    assert [found["rates"][name] for name in ("rr1", "rr3", "coop1")] == pytest.approx(
        [8 / 17, 8 / (15 + 2 * 15 / 18), 8 / 12]
    )
    north, south = found["nonresponse"][0]["groups"]
    assert (north["frame"], north["rate"], north["respondents"], south["respondents"]) == (0.75, 0.8, 1, 0)
    assert [table["column"] for table in found["nonresponse"]] == ["region", "area"]


def test_completes_are_set_against_the_target(draw, respond, call, wave):
    cases = draw(n=20, strata="region")
    today = timezone.localdate()
    call("put", f"waves/{wave}/fieldwork/target/", {"completes": 12, "due_on": today + timedelta(days=3)})
    for case in (cases[0], cases[1], cases[-1], None):
        respond(case)

    now = call("get", f"waves/{wave}/fieldwork/")

    assert now["finding"] == "4 of 12 completes, 1 ahead of an even pace."
    assert [(row["name"], row["completes"], row["target"]) for row in now["strata"]] == [
        ("North", 2, 9),
        ("South", 1, 3),
    ]
    assert now["days"] == [{"day": today.isoformat(), "completes": 4, "total": 4, "target": 3}]
    assert (now["outside_sample"], now["interviewers"][0]["name"]) == (1, "editor")


def test_the_planner_gives_the_librarys_figures(pages_as, editor):
    pages = pages_as(editor)

    # 1.96² × 0.25 / 0.03² = 1,067.1
    assert b"A sample of 1,068" in pages.get("/planner/?plan=sample_size&margin=0.03").content
    assert b"exactly one" in pages.get("/planner/?plan=sample_size&margin=0.03&n=5").content
    assert all(pages.get(f"/planner/?plan={plan}").context["result"] for plan in ("allocate_sample", "power"))


def test_a_corrected_case_id_moves_the_response_to_that_case(draw, respond, call, wave):
    mistyped, meant, done = draw(n=3)
    response, _ = respond(mistyped), respond(done)

    def states_after(case):
        call("post", f"responses/{response['id']}/revisions/", {"changes": {"case_id": case["code"]}, "reason": "Typo"})
        states = [each["state"] for each in call("get", f"waves/{wave}/cases/")["results"][::-1]]
        return states, call("get", f"waves/{wave}/")["responses"]

    assert states_after(meant) == (["new", "complete", "complete"], 2)
    assert states_after(done) == (["new", "new", "complete"], 1)
