"""Every route of the catalog, plans, lots, imports and exports, for each role and for another team."""

import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from django.urls import URLResolver, get_resolver

from tests.qc.inspecting import PNG, SHORT

REASON = {"reason": "So"}
DESIGN = {"method": "evaluate_plan", "params": SHORT}
CHECK = {"name": "New", "kind": "count"}
KEY = {"key": "5b0c1f0e-6f5e-4d0b-9d53-2f6a4c9e7a11", "defects": 0}

# Each is a method and a path, with the body that gets it past the check of its fields.
FOR_INSPECTORS = {
    **dict.fromkeys(["GET /lots/", "GET /lots/new/", "GET /plans/", "GET /parts/", "GET /suppliers/"]),
    **dict.fromkeys(f"GET /api/v1/{name}/" for name in ("lots", "plans", "parts", "suppliers")),
    **dict.fromkeys(
        f"GET {root}/{path}"
        for root in ("", "/api/v1")
        for path in (
            *("lots/LOT/", "lots/LOT/record/", "lots/LOT/tally-sheet/", "lots/LOT/items/KEY/photo/"),
            *("plans/PLAN/", "plans/PLAN/versions/1/tally-sheet/", "parts/PART/", "suppliers/SUPPLIER/"),
        )
    ),
    **dict.fromkeys(f"POST {root}/lots/LOT/{verb}/" for root in ("", "/api/v1") for verb in ("pause", "resume")),
    **dict.fromkeys(
        f"GET /lots/LOT/{path}/" for path in ("bench", "bench/state", "cancel", "resubmit", "dispositions", "items/KEY")
    ),
    **dict.fromkeys(
        f"GET /api/v1/{path}/"
        for path in (
            *("lots/LOT/items", "lots/LOT/draws", "plans/PLAN/versions/1"),
            *("parts/PART/assignments", "suppliers/SUPPLIER/switching"),
        )
    ),
    "GET /lots/LOT/bench/items/KEY/photo/": None,
    "POST /lots/LOT/bench/items/": KEY,
    "POST /lots/LOT/bench/items/KEY/undo/": {},
    "POST /api/v1/lots/": {"code": "New", "part": "Valve", "supplier": "Nordic", "size": 9},
    "POST /api/v1/lots/LOT/items/": KEY,
    "PUT /api/v1/lots/LOT/items/KEY/": REASON | {"defects": 0},
    "POST /api/v1/lots/LOT/items/KEY/undo/": {},
    "POST /api/v1/lots/LOT/cancel/": REASON,
    "POST /api/v1/lots/LOT/dispositions/": REASON | {"action": "scrap"},
    "POST /api/v1/lots/LOT/resubmit/": {"size": 9},
}
FOR_EDITORS = {
    **dict.fromkeys(
        f"GET /{path}/"
        for path in (
            *("plans/new", "plans/PLAN/revise", "plans/assign/PART", "lots/restart/SUPPLIER/PART"),
            *("parts/new", "parts/PART/change", "parts/PART/characteristics/new", "parts/PART/defect-types/new"),
            *("parts/characteristics/CHARACTERISTIC", "parts/defect-types/TYPE"),
            *("suppliers/new", "suppliers/SUPPLIER/change"),
            *("lots/imports", "lots/imports/IMPORT", "api/v1/lots/imports/IMPORT"),
        )
    ),
    **dict.fromkeys(
        f"POST /{path}/"
        for path in (
            *("plans/PLAN/retire", "plans/PLAN/restore", "plans/PLAN/versions/1/switch/single"),
            *("plans/unassign/ASSIGNMENT", "lots/export/xlsx", "lots/export/csv", "api/v1/lots/imports"),
        )
    ),
    **dict.fromkeys(
        f"POST {root}/lots/LOT/{path}/"
        for root in ("", "/api/v1")
        for path in ("corrections/CORRECTION/confirm", "corrections/CORRECTION/decline", "dispositions/PROPOSAL/sign")
    ),
    "POST /api/v1/lots/exports/": {"format": "csv"},
    "POST /api/v1/plans/": DESIGN | {"name": "New"},
    "PATCH /api/v1/plans/PLAN/": {"retired": False},
    "POST /api/v1/plans/PLAN/versions/": DESIGN,
    "POST /api/v1/parts/": {"name": "New"},
    "PUT /api/v1/parts/PART/": {"name": "New"},
    "POST /api/v1/parts/PART/assignments/": {"plan": 0},
    "DELETE /api/v1/assignments/ASSIGNMENT/": None,
    "POST /api/v1/parts/PART/characteristics/": CHECK,
    "PUT /api/v1/characteristics/CHARACTERISTIC/": CHECK,
    "POST /api/v1/parts/PART/defect-types/": {"name": "New"},
    "PUT /api/v1/defect-types/TYPE/": {"name": "New"},
    "POST /api/v1/suppliers/": {"name": "New"},
    "PUT /api/v1/suppliers/SUPPLIER/": {"name": "New"},
    "POST /api/v1/suppliers/SUPPLIER/parts/PART/restart/": REASON,
}
ROUTES = FOR_INSPECTORS | FOR_EDITORS
MARKUP = "<img src=x>"


@pytest.fixture
def ids(plant, inspector):
    plan = plant.plan(name=MARKUP)
    part = plant.part({"name": MARKUP, "kind": "count"}, types={f"{MARKUP}2": "minor"}, plans={"": plan})
    lot = inspector.lot(code=MARKUP, supplier=MARKUP)
    inspector.log(lot, {"defects": 1, "note": MARKUP, "serial": MARKUP}, 1)
    inspector.photograph(lot, PNG)
    key = inspector.items(lot)[0]["key"]
    inspector.call(f"lots/{lot['id']}/dispositions/", {"action": "sort", "reason": MARKUP})
    state = inspector.call(f"lots/{lot['id']}/items/{key}/undo/", {"reason": MARKUP})
    upload = plant.api.post("/api/v1/lots/imports/", {"file": SimpleUploadedFile("a.csv", b"a\n1")}, format="multipart")
    checks = plant.get(f"parts/{part}/")
    return {
        "LOT": lot["id"],
        "KEY": key,
        "PLAN": plan,
        "PART": part,
        "SUPPLIER": plant.get("suppliers/")["results"][0]["id"],
        "ASSIGNMENT": plant.get(f"parts/{part}/assignments/")["results"][0]["id"],
        "CHARACTERISTIC": checks["characteristics"][0]["id"],
        "TYPE": checks["defect_types"][0]["id"],
        "CORRECTION": state["corrections"][0]["id"],
        "PROPOSAL": state["dispositions"][0]["id"],
        "IMPORT": upload.json()["id"],
    }


def path_of(route, ids):
    return re.sub(r"[A-Z]{3,}", lambda name: str(ids[name[0]]), route.split()[1])


@pytest.mark.parametrize("who", ["editor", "collector", "viewer", "stranger", None])
def test_each_route_answers_as_the_role_allows(request, ids, pages_as, api_as, client, who):
    user = who and request.getfixturevalue(who)
    pages, api = (pages_as(user), api_as(user)) if user else (client, client)
    for route, body in ROUTES.items():
        send = getattr(api if "/api/" in route else pages, route.split()[0].lower())
        sent = {} if body is None else {"data": body, "content_type": "application/json"}
        with transaction.atomic():
            reply = send(path_of(route, ids), **sent)
            transaction.set_rollback(True)

        if who is None:
            assert reply.status_code in (401, 403) or "/sign-in/" in reply.url, route
        elif who == "stranger":
            assert reply.status_code == 404 if re.search(r"/[A-Z]", route) else b"src=x" not in reply.content, route
        elif who == "viewer" or (who == "collector" and route in FOR_EDITORS):
            assert reply.status_code == 403, route
        else:
            assert reply.status_code in ((200,) if route.startswith("GET") else (200, 201, 202, 204, 302, 400, 409)), (
                route
            )
            assert "html" not in reply.get("Content-Type", "") or MARKUP not in reply.text, route


def test_no_route_is_missing_from_the_table(ids):
    def routes(patterns, prefix=""):
        for each in patterns:
            if isinstance(each, URLResolver):
                yield from routes(each.url_patterns, prefix + str(each.pattern))
            elif re.match(r"qc\.(catalog|plans|lots|imports|exports)", each.callback.__module__):
                yield prefix + str(each.pattern)

    tested = {get_resolver().resolve(path_of(route, ids)).route for route in ROUTES}
    assert set(routes(get_resolver().url_patterns)) - tested == {"lots/offline.js"}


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


def test_no_pages_query_count_grows_with_its_rows(plant, pages_as, editor):
    pages, plan = pages_as(editor), plant.plan()
    part, lot = plant.part(plans={"": plan}), plant.lot()
    own = [f"/lots/{lot['id']}/{page}" for page in ("", "bench/", "record/")]

    def queries_after_more(number):
        plant.part(name=f"Part {number}", plans={"": plant.plan()})
        plant.log(plant.lot(supplier=f"Supplier {number}"), 1)
        plant.log(lot, 0, 0)
        plant.call(f"lots/{lot['id']}/items/{plant.items(lot)[-1]['key']}/undo/", {})
        with CaptureQueriesContext(connection) as queries:
            for path in ("/", "/lots/", "/plans/", "/parts/", "/suppliers/", f"/parts/{part}/", *own):
                assert pages.get(path).status_code == 200
        return len(queries)

    assert queries_after_more(1) == queries_after_more(2)
