import pytest

BORE = {"name": "Bore", "kind": "measurement", "unit": "mm"}


def test_a_part_is_set_up_through_its_pages(plant, pages_as, editor):
    pages, plan = pages_as(editor), plant.plan()
    part = pages.post("/parts/new/", {"name": "Valve", "instructions": "Wipe it first."}).url
    pages.post(f"{part}characteristics/new/", BORE | {"lower": "-0,05", "upper": "0", "severity": "critical"})
    pages.post(f"{part}defect-types/new/", {"name": "Dent", "severity": "minor"})
    pages.post(f"/plans/assign/{part.split('/')[2]}/", {"plan": plan, "purpose": "all"})

    bench = pages.post("/lots/new/", {"code": "A", "part": "valve", "supplier": "Nordic", "size": 50}, follow=True).text
    assert all(text in bench for text in ("Wipe it first.", "-0.05 to 0 mm", "Dent"))
    assert pages.get("/lots/?q=a").url.endswith("/bench/")


def test_a_name_that_is_taken_is_refused_beside_its_field(plant, pages_as, editor):
    plant.part()
    page = pages_as(editor).post("/parts/new/", {"name": "VALVE", "instructions": "Kept"}).text

    assert "belongs to another part" in page
    assert "Kept" in page


@pytest.mark.parametrize(
    ("given", "field"),
    [
        ({"lower": 2, "upper": 1}, "upper"),
        ({"upper": "inf"}, "upper"),
        ({"unit": "in"}, "unit"),
        ({"kind": "count"}, "kind"),
        ({"name": "dent"}, "name"),
    ],
)
def test_a_change_that_would_muddle_readings_is_refused(plant, given, field):
    bore = plant.get(f"parts/{plant.part(BORE, types={'Dent': 'minor'})}/")["characteristics"][0]

    assert plant.call(f"characteristics/{bore['id']}/", BORE | given, method="put", status=400)["field"] == field


def test_a_retired_characteristic_is_left_out_of_new_lots(plant):
    bore = plant.get(f"parts/{plant.part(BORE)}/")["characteristics"][0]
    plant.call(f"characteristics/{bore['id']}/", BORE | {"retired": True}, method="put")

    assert plant.lot(plant.plan())["checklist"] == []
