import pandas as pd
from django.utils import timezone


def test_the_home_page_puts_what_waits_before_what_moved_and_names_no_lot_to_a_viewer(
    plant, bring, editor, viewer, api_as, pages_as
):
    year = timezone.localdate().year
    answers = ["yes"] * 150 + ["no"] * 200 + ["yes"] * 50
    bring(pd.DataFrame({"year": [year - 1] * 200 + [year] * 200, "trust": answers}), wave="year")
    lot = plant.lot(plant.plan(), code="SECRET-7")
    plant.log(lot, 1, 1)
    plant.run_jobs()

    items = plant.get("briefing/")["items"]
    assert [item["topic"] for item in items] == ["Needs a decision", "Moved"]
    assert "fell 50.0 points" in items[1]["text"]
    assert [pages_as(editor).get(item["page"]).status_code for item in items] == [200, 200]
    told = api_as(viewer).get("/api/v1/briefing/").json()
    assert [item["topic"] for item in told["items"]] == ["Moved"]
    assert {"name": "Awaiting a decision", "count": 1} in told["tallies"]
    assert "SECRET-7" not in pages_as(viewer).get("/").text
