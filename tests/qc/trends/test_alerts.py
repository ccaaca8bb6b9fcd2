from qc.lots.models import Lot
from samplewise.accounts.users import set_profile
from samplewise.jobs.models import Job


def reject(plant, plan, code, **names):
    plant.log(plant.lot(plan, code=code, **names), 1, 1)
    plant.run_jobs()


def test_a_rejected_lot_is_mailed_once_to_each_editor_with_an_address(
    plant, admin, editor, viewer, stranger, inbox, monkeypatch
):
    monkeypatch.setattr("samplewise.site.folder.last_address", lambda: "https://qc.example.org")
    for user in (editor, viewer, stranger):
        set_profile(by=user, name="", email=f"{user.username}@example.org")
    plan = plant.plan()
    reject(plant, plan, "L-1")
    plant.log(plant.lot(plan), 0, 0, 0)
    plant.run_jobs()

    [message] = inbox
    assert message["Delivered-To"] == "editor@example.org"
    assert "Lot L-1 of Valve from Nordic was rejected" in message["Subject"]
    assert f"https://qc.example.org/lots/{Lot.objects.get(code='L-1').pk}/" in message.get_payload(decode=True).decode()


def test_mail_that_fails_goes_out_later_and_only_to_those_who_missed_it(plant, admin, editor, inbox):
    set_profile(by=admin, name="", email="refused@example.org")
    set_profile(by=editor, name="", email="editor@example.org")
    plan = plant.plan()
    reject(plant, plan, "L-1")
    assert "No such user" in Job.objects.get(kind="trends.mail").error

    set_profile(by=admin, name="", email="admin@example.org")
    plant.log(plant.lot(plan), 0, 0, 0)
    plant.run_jobs()
    assert [message["Delivered-To"] for message in inbox] == ["editor@example.org", "admin@example.org"]


def test_an_alert_stays_on_the_home_page_until_an_editor_has_seen_it(plant, editor, viewer, stranger, pages_as, api_as):
    reject(plant, plant.plan(), "L" * 100, part="P" * 100, supplier="S" * 100)
    [alert] = plant.get("alerts/")["results"]
    pages, seen = pages_as(editor), f"/alerts/{alert['id']}/seen/"

    assert b"Quality alerts" in pages.get("/").content
    assert "S… was rejected, with 2 of 2 items defective." in pages.get("/alerts/").text
    assert not Job.objects.filter(kind="trends.mail").exists()
    assert [api_as(user).post(f"/api/v1{seen}").status_code for user in (viewer, stranger)] == [403, 404]
    assert pages.post(f"{seen}?home").url == "/"
    assert b"Quality alerts" not in pages.get("/").content
    assert b"seen by editor" in pages.get("/alerts/?closed=1").content
    assert len(plant.get("alerts/?closed=true")["results"]) == 1
