"""Under `SHORT`, a lot is accepted after three good items and rejected at its second defective one."""

from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from scipy import stats

from qc.lots.models import Correction

CASTINGS = {"p1": 0.02, "p2": 0.15}


def deliver(plant, plan, *lots, **given):
    opened = [plant.lot(plan, **given) for _ in lots]
    for lot, items in zip(opened, lots, strict=True):
        plant.log(lot, *items)
    plant.run_jobs()
    return opened


def test_a_scorecard_averages_unbiased_estimates_and_not_raw_rates(plant):
    # Of the orders that reject at item 3 (101 and 011), half start with a defective. So do a third of the
    # three that accept at item 5 with one (10000, 01000, 00100).
    deliver(plant, plant.plan(), [0, 0, 0], [1, 0, 1], [0, 1, 0, 0, 0], [0])
    card = plant.get("scorecards/")

    assert [lot["rate"] for lot in plant.get("scorecards/lots/")["results"]] == pytest.approx([1 / 3, 1 / 2, 0])
    assert card["totals"]["rate"] == pytest.approx(5 / 18, rel=1e-3)
    assert (card["totals"]["lots"], card["totals"]["accepted"], card["totals"]["items"]) == (3, 2, 11)
    assert card["totals"]["steady_interval"] == pytest.approx(tuple(stats.binomtest(3, 11).proportion_ci()))
    assert "27.8% of items were defective in the last 12 months" in card["finding"]
    assert card["up_to_date"]


def test_a_critical_defect_does_not_inflate_the_estimate(plant):
    plant.part(types={"Crack": "critical", "Burr": "minor"}, plans={"": plant.plan()})
    burr, crack = ({"defect_types": {name: 1}} for name in ("Burr", "Crack"))
    deliver(plant, None, [0, 0, crack], [burr, 0, 0, crack], [burr, burr])

    assert [lot["rate"] for lot in plant.get("scorecards/lots/")["results"]] == pytest.approx([1, 1 / 3, 0])
    pareto = plant.get("scorecards/")["pareto"]
    assert [(row["defect"], row["count"], row["running"]) for row in pareto] == [("Burr", 3, 0.6), ("Crack", 2, 1)]
    assert len(plant.get("scorecards/lots/?defect=Crack&decision=reject")["results"]) == 2


def test_items_saved_are_counted_against_the_single_plan(plant):
    plan = plant.plan(CASTINGS, "sequential_plan")
    deliver(plant, plan, [1, 1])
    single_n = plant.get(f"plans/{plan}/")["result"]["values"]["single_n"]
    assert plant.get("scorecards/")["totals"]["items_saved"] == single_n - 2


def test_a_supplier_that_slips_is_named_and_listed_first(plant, viewer, pages_as):
    plan = plant.plan(CASTINGS, "sequential_plan")
    deliver(plant, plan, [1, 1], supplier="Once bad")
    deliver(plant, plan, *[[0, 0, 1, 1]] * 4, supplier="Keel")
    lines = plant.get("scorecards/suppliers/")["results"]

    assert [(line["name"], line["drifting"]) for line in lines] == [("Keel", True), ("Once bad", False)]
    assert plant.get("scorecards/")["finding"].startswith("Quality has slipped for Valve from Keel.")
    assert [line["totals"]["lots"] for line in plant.get("scorecards/parts/")["results"]] == [5]
    assert plant.get(f"scorecards/?supplier={lines[1]['id']}")["drifting"] == []
    assert b"Quality has slipped" in pages_as(viewer).get("/").content


def test_good_lots_make_up_for_a_signal(plant):
    plan = plant.plan(CASTINGS, "sequential_plan")
    to_accept = next(
        row["n"] for row in plant.get(f"plans/{plan}/")["result"]["tables"]["limits"] if row["accept"] == 0
    )
    deliver(plant, plan, *[[1, 1]] * 3, [0] * to_accept)
    assert len(plant.get("scorecards/")["drifting"]) == 1
    deliver(plant, plan, *[[0] * to_accept] * 6)
    assert plant.get("scorecards/")["drifting"] == []


def test_a_correction_that_reopens_a_lot_takes_it_off_the_scorecard_and_the_alerts(plant):
    [lot] = deliver(plant, plant.plan(), [1, 1])
    assert len(plant.get("alerts/")["results"]) == 1
    item = f"lots/{lot['id']}/items/{plant.items(lot)[1]['key']}/"
    plant.call(item, {"defects": 0, "reason": "Slip"}, method="put")
    correction = Correction.objects.get().pk
    plant.call(f"lots/{lot['id']}/corrections/{correction}/confirm/")
    plant.run_jobs()

    assert plant.get("scorecards/")["totals"]["lots"] == 0
    assert plant.get("alerts/")["results"] == []


def test_imported_history_falls_in_its_own_period_and_raises_no_alert(plant):
    day = timezone.localdate() - timedelta(days=500)
    rows = "lot,part,supplier,size,date,defects\n" + f"Old,Valve,Nordic,100,{day},1\n" * 2
    plan = plant.plan()
    plant.api.post("/api/v1/lots/imports/", {"file": SimpleUploadedFile("past.csv", rows.encode()), "plan": plan})
    deliver(plant, plan, [0, 0, 0])

    lots_in = {p: plant.get(f"scorecards/?period={p}")["totals"]["lots"] for p in ("12", "all", f"{day:%Y-%m}", "1999")}
    assert list(lots_in.values()) == [1, 2, 1, 0]
    assert plant.get("scorecards/")["earlier"]["rate"] == 1
    assert plant.get("alerts/")["results"] == []
    assert "period" in str(plant.call("scorecards/?period=soon", method="get", status=400))


def test_viewers_see_sums_and_never_a_lot(plant, editor, viewer, collector, stranger, pages_as, api_as):
    deliver(plant, plant.plan(), [1, 1], code="SECRET-7")
    supplier, part = (plant.get(f"scorecards/{side}/")["results"][0]["id"] for side in ("suppliers", "parts"))
    own = [f"/scorecards/suppliers/{supplier}/", f"/scorecards/parts/{part}/?supplier={supplier}"]
    lots = f"scorecards/lots/?supplier={supplier}"

    for path in ["/", "/alerts/", "/scorecards/suppliers/", "/scorecards/parts/", *own]:
        for user, sees_lots in ((viewer, False), (editor, True)):
            page = pages_as(user).get(path)
            assert (page.status_code, b"SECRET-7" in page.content) == (200, sees_lots), path
        assert pages_as(collector).get(path).status_code == (200 if path == "/" else 403)
        assert pages_as(stranger).get(path).status_code == (404 if path in own else 200)
    for user, status in ((editor, 200), (viewer, 403), (collector, 403), (stranger, 404)):
        assert pages_as(user).get(f"/{lots}").status_code == api_as(user).get(f"/api/v1/{lots}").status_code == status
    assert api_as(viewer).get("/api/v1/alerts/").json()["results"] == []
    assert api_as(viewer).get("/api/v1/scorecards/").json()["totals"]["lots"] == 1


def test_a_scorecards_queries_do_not_grow_and_read_no_item(plant, editor, pages_as):
    plan, pages, counts = plant.plan(), pages_as(editor), []
    for suppliers in ("AB", "CDEFG"):
        for supplier in suppliers:
            deliver(plant, plan, [0, 1, 0, 0, 0], supplier=supplier)
        with CaptureQueriesContext(connection) as queries:
            pages.get("/scorecards/suppliers/")
        counts.append(len(queries))
        assert not any("lots_item" in query["sql"] or "lots_lot" in query["sql"] for query in queries)
    assert counts[0] == counts[1]
