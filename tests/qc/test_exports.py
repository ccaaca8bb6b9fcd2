from io import BytesIO
from zipfile import ZipFile

import pandas as pd
import pytest

from tests.qc.inspecting import PNG, Plant


@pytest.fixture
def export(plant, run_jobs, api_as, stranger):
    others = Plant(api_as(stranger), run_jobs)
    others.log(others.lot(others.plan()), 0)
    plant.part({"name": "Offset", "kind": "measurement", "lower": -1}, {"name": "Thread", "kind": "pass_fail"})
    lot = plant.lot(plant.plan(), code="=1+1")
    plant.log(lot, *({"defects": 0, "observations": {"Offset": each}} for each in (-0.5, -1.5, -2)))
    plant.photograph(lot, PNG)
    plant.call(f"lots/{lot['id']}/dispositions/", {"action": "scrap", "reason": "Short"})

    def export(format):
        queued = plant.call("lots/exports/", {"format": format})
        run_jobs()
        return BytesIO(b"".join(plant.api.get(f"/api/v1/exports/{queued['id']}/").streaming_content))

    return export


def test_the_workbook_holds_the_teams_records_and_no_others(export):
    sheets = pd.read_excel(export("xlsx"), sheet_name=None, engine="openpyxl")

    assert sheets["lots"][["lot", "decision", "n", "disposition"]].values.tolist() == [["=1+1", "reject", 3, "scrap"]]
    assert sheets["items"]["found"].tolist() == ["Good", "Offset (major)", "Offset (major)"]
    assert sheets["observations"]["value"].tolist() == [-0.5, "pass", -1.5, "pass", -2, "pass"]
    assert sheets["corrections"].empty


def test_the_csv_files_keep_text_inert_and_come_with_the_photos(export):
    archive = ZipFile(export("csv"))
    items, observations = (pd.read_csv(archive.open(f"{name}.csv")) for name in ("items", "observations"))

    assert set(items["lot"]) == {"'=1+1"}
    assert observations["value"][0] == "-0.5"
    assert archive.read(items["photo"][0]) == PNG
