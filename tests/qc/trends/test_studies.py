import json

import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

import samplestats
from samplewise.accounts.users import set_profile
from samplewise.uploads.models import Upload
from tests.qc.inspecting import Plant, table

STEADY = [10.0, 10.2, 9.8, 10.1, 9.9, 10.0, 10.2, 9.8]
BORE = {"name": "Bore", "kind": "measurement", "unit": "mm", "lower": 5, "upper": 15}


def csv(text):
    return SimpleUploadedFile("data.csv", text.encode())


def readings(values):
    return csv("bore\n" + "\n".join(map(str, values)))


def latest(plant, queued):
    plant.run_jobs()
    assert plant.get(f"jobs/{queued['job']}/")["error"] is None
    return plant.get(f"studies/{queued['id']}/")


def from_file(plant, method, file, **params):
    body = {"name": "Study", "method": method, "file": file, "params": json.dumps(params)}
    reply = plant.api.post("/api/v1/studies/", body)
    assert reply.status_code == 202, reply.content
    return latest(plant, reply.json())


def from_log(plant, method, part, **body):
    characteristic = plant.get(f"parts/{part}/")["characteristics"][0]["id"]
    body = {"name": "Study", "method": method, "characteristic": characteristic, **body}
    return latest(plant, plant.call("studies/", body, status=202))


def measure(plant, values, **lot):
    plant.log(plant.lot(**lot), *({"observations": {"Bore": value}} for value in values))
    plant.run_jobs()


@pytest.fixture
def bores(plant):
    part = plant.part(BORE, plans={"": plant.plan(table((4, 0, 1)))})
    measure(plant, STEADY[:4])
    measure(plant, STEADY[4:])
    return part


@pytest.fixture
def classifier(plant):
    rows = samplestats.find_method("sequential_classify").example.data().to_csv(index=False)
    return from_file(plant, "sequential_classify", csv(rows), columns=["mass_g", "surface", "ring_hz"], by="state")


def test_a_chart_follows_new_lots_with_frozen_limits_and_tells_of_a_signal_once(plant, bores, editor, inbox):
    set_profile(by=editor, name="", email="editor@example.org")
    study = from_log(plant, "control_chart", bores, params={"chart": "individuals", "subgroup": None})
    limits = {"center": 10, "points": 8, "sigma": np.abs(np.diff(STEADY)).mean() / 1.128379}
    assert (study["frozen"], study["signalling"]) == (pytest.approx(limits), False)

    measure(plant, [10, 12, 10, 10])
    measure(plant, STEADY[:4])
    now = plant.get(f"studies/{study['id']}/")
    assert now["frozen"] == study["frozen"]
    assert "rest on 8 points" in now["result"]["notes"][0]
    assert [row["point"] for row in now["result"]["tables"]["points"] if row["beyond"]] == [10]
    assert [alert["kind"] for alert in plant.get("alerts/")["results"]] == ["chart"]
    assert len(inbox) == 1

    reset, again = (latest(plant, plant.call(f"studies/{study['id']}/{each}/", {})) for each in ("limits", "run"))
    assert reset["frozen"]["center"] > 10.1
    assert "set the limits lie beyond them" in again["result"]["notes"][1]
    assert again["result"]["notes"] == reset["result"]["notes"]


def test_readings_are_charted_singly_where_their_mean_stops_the_lot(plant, bores):
    assert len(from_log(plant, "control_chart", bores, params={})["result"]["tables"]["points"]) == 2

    # Chosen for one lot, and not assigned to the part.
    mean = plant.plan({"mean_good": 10, "mean_bad": 11, "sigma": 0.2}, "variables_plan", name="Mean")
    measure(plant, STEADY[:4], plan=mean)
    by_default, chosen = (from_log(plant, "control_chart", bores, params=each) for each in ({}, {"chart": "xbar_s"}))

    assert [row["statistic"] for row in by_default["result"]["tables"]["points"]] == STEADY + STEADY[:4]
    assert len(chosen["result"]["tables"]["points"]) == 3


def test_changing_the_rules_or_the_file_keeps_the_limits(plant):
    params = {"chart": "individuals", "column": "bore", "baseline": 8}
    study = from_file(plant, "control_chart", readings(STEADY), **params)
    path = f"studies/{study['id']}/"
    plant.api.post(f"/api/v1/{path}file/", {"file": readings([10.3] * 6)})
    shifted = latest(plant, plant.call(f"{path}run/"))  # A file that is on its way is not dropped for this.
    ruled = latest(plant, plant.call(path, {"params": params | {"run_length": 5}}, method="put"))

    assert shifted["frozen"] == ruled["frozen"] == study["frozen"]
    assert (shifted["signalling"], ruled["signalling"], ruled["result"]["values"]["n_run"]) == (False, True, 2)


def test_a_frozen_np_chart_keeps_its_share_when_samples_grow(plant):
    study = from_file(plant, "control_chart", csv("bad,n\n4,50\n6,50"), chart="np", column="bad", size="n")
    reply = plant.api.post(f"/api/v1/studies/{study['id']}/file/", {"file": csv("bad,n\n20,200\n21,200")})
    assert latest(plant, reply.json())["result"]["values"]["center"] == pytest.approx(20)


def test_capability_takes_the_parts_limits_and_follows_one_suppliers_readings(plant, bores):
    nordic = next(each["id"] for each in plant.get("suppliers/")["results"] if each["name"] == "Nordic")
    study = from_log(plant, "capability", bores, supplier=nordic)
    measure(plant, [14, 14, 14, 14], supplier="Other")
    measure(plant, STEADY[:4])
    values = plant.get(f"studies/{study['id']}/")["result"]["values"]
    assert (values["n"], values["pp"]) == (12, pytest.approx(10 / 6 / np.std(STEADY + STEADY[:4], ddof=1)))


def test_inspectors_are_compared_on_the_pieces_that_they_logged(plant, inspector):
    plan = plant.plan(table((50, 20, 21)))
    gauged, judged = plant.part(BORE), plant.part({"name": "Finish", "kind": "pass_fail"}, name="Cover")
    first, second = plant.lot(plan), plant.lot(plan, part="Cover")
    for who, offset, passes in ((plant, 0, "1100"), (inspector, 0.5, "1000")):
        for serial, size, passed in zip("ABCD", (8, 9, 11, 12), passes, strict=True):
            who.log(first, *({"serial": serial, "observations": {"Bore": size + offset + e}} for e in (-0.1, 0.1)))
            who.log(second, {"serial": serial, "observations": {"Finish": passed == "1"}})

    components = from_log(plant, "gauge_rr", gauged)["result"]["tables"]["components"]
    # Eight pairs 0.2 apart make a sum of squares of 0.16, on 8 + 3 degrees of freedom once the interaction is pooled.
    assert next(row["variance"] for row in components if row["source"] == "repeatability") == pytest.approx(0.16 / 11)
    # They agree on 3 of 4, and would on 2 of 4 by chance.
    assert from_log(plant, "agreement", judged)["result"]["values"]["estimate"] == pytest.approx(0.5)


def test_a_stored_classifier_asks_for_the_most_telling_feature_first(classifier, inspector):
    path, data = f"studies/{classifier['id']}/classify/", samplestats.find_method("sequential_classify").example.data()
    observation = {"ring_hz": 2170, "mass_g": 825}
    params = {"columns": ["mass_g", "surface", "ring_hz"], "by": "state", "order": "separation"}
    direct = samplestats.sequential_classify(data=data, observation=observation, **params).values

    assert inspector.call(path, {"observation": {}})["values"]["next_column"] == "ring_hz"
    assert inspector.call(path, {"observation": {"ring_hz": 2170}})["values"]["decision"] == "continue"
    found = inspector.call(path, {"observation": observation})["values"]
    assert (found["decision"], found["log_ratio"]) == ("porous", pytest.approx(direct["log_ratio"]))
    assert [row["nominal"] for row in classifier["result"]["tables"]["errors"]] == [0.05, 0.1]
    for wrong in ({"ring": 1}, {"ring_hz": "loud"}, {"ring_hz": 1e300}, {"ring_hz": [1]}, {"mass_g": 825}):
        inspector.call(path, {"observation": wrong}, status=400)


def test_the_classifying_page_keeps_earlier_entries_on_a_slip(classifier, collector, pages_as):
    page = pages_as(collector).get(f"/studies/{classifier['id']}/classify/?value=2170,0&value=heavy").text
    assert 'type="hidden" name="value" value="2170,0"' in page
    assert " is &quot;heavy&quot;. Give a number." in page


def test_the_pages_lead_from_a_file_past_a_refusal_to_a_chart(editor, pages_as, run_jobs):
    pages = pages_as(editor)
    study = pages.post("/studies/new/control_chart/", {"name": "Bores", "file": csv("depth\n1\n2")}).url
    assert pages.get(study).status_code == 200
    pages.post(f"{study}file/", {"file": readings(STEADY)})
    run_jobs()
    settings = pages.get(study).url
    for baseline, shown in (("50", "there are 8 points"), ("8", "no sign of change")):
        pages.post(settings, {"name": "Bores", "chart": "individuals", "column": "bore", "baseline": baseline})
        run_jobs()
        assert shown in pages.get(study, follow=True).text
    assert pages.get(f"{study}?table=points").status_code == 200
    assert pages.post(f"{study}delete/").status_code == 302
    assert pages.get(study).status_code == 404


def test_a_chart_of_nothing_says_what_to_do(plant, editor, pages_as):
    characteristic = plant.get(f"parts/{plant.part(BORE)}/")["characteristics"][0]["id"]
    body = {"name": "Bores", "characteristic": characteristic}
    assert "Nothing has been logged" in pages_as(editor).post("/studies/new/control_chart/", body, follow=True).text
    for wrong in ({"method": "agreement"}, {"params": {"colum": "x"}}, {"params": [1]}, {"supplier": 999}):
        plant.call("studies/", body | {"method": "control_chart"} | wrong, status=400)


def test_each_role_gets_only_its_share(plant, bores, viewer, collector, stranger, pages_as, api_as):
    singly = {"chart": "individuals", "subgroup": None}
    study = f"studies/{from_log(plant, 'control_chart', bores, params=singly)['id']}/"
    seen = Plant(api_as(viewer), None).get(study)
    assert (list(seen["result"]["tables"]), "params" in seen) == (["stretches"], False)
    assert [row["mean"] for row in seen["result"]["tables"]["stretches"]] == [pytest.approx(10)]
    assert list(api_as(viewer).get(f"/api/v1/{study}charts/").json()) == ["stretches"]
    assert "<sw-chart" in pages_as(viewer).get(f"/{study}").text
    assert pages_as(viewer).get(f"/{study}?table=points").status_code == 404
    assert api_as(collector).get("/api/v1/studies/").json()["results"] == []

    for user, reads, edits in ((viewer, 200, 403), (collector, 403, 403), (stranger, 404, 404)):
        pages, api = pages_as(user), api_as(user)
        assert pages.get("/studies/").status_code == 200
        assert pages.get(f"/{study}").status_code == api.get(f"/api/v1/{study}").status_code == reads
        for action in ("settings", "file", "limits", "run", "delete"):
            assert pages.post(f"/{study}{action}/").status_code == edits
        calls = [api.post(f"/api/v1/{study}{action}/", {}, format="json") for action in ("run", "limits")]
        calls += [api.delete(f"/api/v1/{study}"), api.put(f"/api/v1/{study}", {"params": {}}, format="json")]
        assert {call.status_code for call in calls} == {edits}
    theirs = {"name": "Theirs", "method": "capability", "characteristic": seen["characteristic"]}
    assert api_as(stranger).post("/api/v1/studies/", theirs, format="json").status_code == 400


def test_a_studys_file_goes_only_when_a_newer_one_works_or_the_study_is_deleted(
    plant, editor, pages_as, django_capture_on_commit_callbacks
):
    study = from_file(plant, "control_chart", readings(STEADY), chart="individuals", column="bore")
    pages, path, first = pages_as(editor), f"/studies/{study['id']}/", Upload.objects.get()

    def after(action, **body):
        with django_capture_on_commit_callbacks(execute=True):
            assert pages.post(action, body).status_code == 302
            plant.run_jobs()
        return pages.get(path).text

    for text, cause in (("depth\n1\n2", "&quot;bore&quot;"), ("\n\n", "did not work")):
        page = after(f"{path}file/", file=csv(text))
        assert all(each in page for each in (cause, "is still in use", "no sign of change in 8 points"))
        assert first.original.storage.exists(first.original.name)
    assert "did not work" not in after(f"{path}run/")
    assert Upload.objects.get() == first

    page = after(f"{path}file/", file=csv("n;bore\n1;1,250\n2;2.500"))
    assert "more than one way" in page
    second = Upload.objects.latest("pk")
    page = after(f"/uploads/{second.pk}/questions/", **{"answer-decimal": "point"})
    assert "is still in use" not in page
    assert len(plant.get(path[1:])["result"]["tables"]["points"]) == 2
    kept = Upload.objects.get()
    assert kept == second

    pages.post(f"{path}file/", {"file": readings(STEADY)})
    waiting = Upload.objects.latest("pk")
    after(f"{path}delete/")
    assert not Upload.objects.exists()
    files = (first.original, first.table_file, kept.original, kept.table_file, waiting.original)
    assert not any(file.storage.exists(file.name) for file in files)
