"""Which lots, plans and photos a member reaches, beyond what the table of routes says."""

from tests.qc.inspecting import PNG

REASON = {"reason": "So"}


def test_an_inspector_sees_a_closed_lot_only_if_they_worked_on_it(plant, inspector):
    plan = plant.plan()
    theirs, others, waiting = (plant.lot(plan) for _ in range(3))
    inspector.log(theirs, 1)
    plant.log(theirs, 1)
    plant.log(others, 1, 1)

    assert {lot["id"] for lot in inspector.get("lots/")["results"]} == {theirs["id"], waiting["id"]}
    inspector.call(f"lots/{others['id']}/", method="get", status=403)
    inspector.call(f"lots/{waiting['id']}/cancel/", REASON, status=403)


def test_another_teams_plan_cannot_be_used(plant, api_as, stranger):
    new = {"code": "A", "part": "Valve", "supplier": "Nordic", "size": 9, "plan": plant.plan()}

    assert api_as(stranger).post("/api/v1/lots/", new, format="json").json()["field"] == "plan"


def test_a_viewers_home_page_counts_lots_and_names_none(plant, pages_as, viewer):
    plant.log(plant.lot(plant.plan(), code="SECRET-7"), 0, 0, 0)
    home = pages_as(viewer).get("/").text

    assert "Lots decided in 30 days" in home
    assert "SECRET-7" not in home


def test_a_photo_must_be_a_picture_and_is_never_served_as_a_page(plant, pages_as, editor):
    lot = plant.lot(plant.plan())
    plant.log(lot, 1)

    assert [plant.photograph(lot, each).status_code for each in (b"<html>", PNG, PNG, PNG + b"2")] == [
        400,
        204,
        204,
        409,
    ]
    reply = pages_as(editor).get(f"/lots/{lot['id']}/items/{plant.items(lot)[0]['key']}/photo/")
    assert (reply["Content-Type"], reply["X-Content-Type-Options"]) == ("image/png", "nosniff")
    assert reply["Content-Disposition"].startswith("attachment")
