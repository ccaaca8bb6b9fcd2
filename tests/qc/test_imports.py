import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from qc.imports import running
from qc.lots.models import DefectTally, Lot, LotImport
from tests.browsing import inputs_of

TOTALS = """Batch No.;Part;Vendor;Qty;Date;Sample size;Defects;Decision
007;Valve;Nordic;500;31.03.2026;50;1;Accepted
008;valve;Nordic;500;01.04.2026;50;4;REJECT
"""
HEAD = "lot,part,supplier,size,defects,defect type\n"
ITEMS = HEAD + "A,Valve,N,90,1,Dent\nB,Valve,N,90,0,\nA,Valve,N,,1,dent\nB,Valve,N,90,pass,\nA,Valve,N,90,0,\n"


@pytest.fixture
def bring(plant, run_jobs):
    def bring(text, **given):
        file = SimpleUploadedFile("lots.csv", text.encode())
        queued = plant.api.post("/api/v1/lots/imports/", {"file": file, **given}, format="multipart")
        assert queued.status_code == 202, queued.content
        run_jobs()
        return plant.get(f"jobs/{queued.json()['job']}/")["error"]

    return bring


def lots_in(plant):
    return [
        (lot["code"], lot["status"], lot["decision"], lot["n"], lot["defects"]) for lot in plant.get("lots/")["results"]
    ][::-1]


def test_past_lots_keep_their_totals_dates_and_verdicts(plant, bring, pages_as, editor):
    typed = TOTALS.replace("Decision", "Decision;Defect type;Dock").replace("Accepted", "Accepted;;A")
    typed = typed.replace("REJECT", "REJECT;Dent;B")
    assert 'not used: "Dock"' in bring(typed, unused_columns=["Gate"])
    assert bring(typed) is None

    assert plant.get(f"lots/imports/{LotImport.objects.latest('pk').pk}/")["unused_columns"] == ["Dock"]
    assert set(DefectTally.objects.values_list("name", "count")) == {("", 1), ("Dent", 4)}
    assert lots_in(plant) == [("007", "decided", "accept", 50, 1), ("008", "decided", "reject", 50, 4)]
    latest = plant.get("lots/")["results"][0]
    assert latest["decided_at"].startswith("2026-04-01")
    assert plant.get("lots/?show=attention")["results"] == []
    for page in ("", "bench/", "record/"):
        assert pages_as(editor).get(f"/lots/{latest['id']}/{page}").status_code == 200
    assert "on record already" in bring(TOTALS)


def test_items_are_put_through_the_plan_and_an_unfinished_lot_can_go_on(plant, bring):
    assert bring(ITEMS, plan=plant.plan()) is None

    assert lots_in(plant) == [("A", "decided", "reject", 2, 2), ("B", "open", "continue", 2, 0)]
    assert list(DefectTally.objects.values_list("name", "count")) == [("Dent", 2)]
    assert plant.log(plant.get("lots/")["results"][0], 0)["decision"] == "accept"


def test_characteristics_are_judged_as_at_the_bench_and_each_defect_counts_once(plant, bring, pages_as, editor):
    bore = {"name": "Bore", "kind": "measurement", "unit": "mm", "upper": 10.1}
    part = plant.part(bore, {"name": "Crack", "kind": "pass_fail", "severity": "critical"}, plans={"": plant.plan()})
    head = "lot;part;supplier;size;BORE (mm)\n"

    assert "line 3" in bring(head + "A;Valve;N;90;10,0\nA;Valve;N;90;\n")
    assert '"pass" or "fail"' in bring("lot,part,supplier,size,Crack\nA,Valve,N,90,TRUE\nA,Valve,N,90,FALSE\n")
    assert 'no column for "Crack"' in bring(head + "A;Valve;N;90;10,0\n")
    assert 'no part named "Vlave"' in bring(head + "A;Vlave;N;90;10,0\n" * 2)
    for slip in ("Boer", "bore (in)"):
        assert f'"{slip}" looks like "Bore (mm)"' in bring(f"lot,part,supplier,size,Crack,{slip}\nA,Valve,N,90,ok,11\n")
    rows = ["A;10,2;1;", "A;10,1;0;", "B;10,2;1;bore", "B;10,2;2;", "C;10,0;0;", "C;10,0;1;crack"]
    text = "part;supplier;size;lot;BORE (mm);defects;defect type\n" + "".join(f"Valve;N;90;{row}\n" for row in rows)
    assert bring(text) is None

    assert [lot[2:] for lot in lots_in(plant)] == [("continue", 2, 1), ("reject", 2, 2), ("reject", 2, 1)]
    tallies = {("A", "Bore", 1), ("B", "Bore", 2), ("B", "", 1), ("C", "Crack", 1)}
    assert set(DefectTally.objects.values_list("lot__code", "name", "count")) == tallies
    assert plant.get(f"parts/{part}/")["defect_types"] == []

    assert bring(HEAD + "D,Valve,N,90,0,\n" * 2) is None
    unfinished = plant.get("lots/")["results"][0]
    assert 'lack "Bore"' in plant.log(unfinished, 0, status=400)["detail"]
    assert plant.log(unfinished, {"defects": 0, "observations": {"Bore": 10}})["decision"] == "accept"
    assert "Bore 10 mm" in pages_as(editor).get(f"/lots/{unfinished['id']}/").text


def test_lot_codes_that_look_like_decimals_stay_as_typed(plant, bring):
    assert bring("lot,part,supplier,size\n24.1,Valve,N,90\n24.10,Valve,N,90\n", plan=plant.plan()) is None
    assert [lot[0] for lot in lots_in(plant)] == ["24.1", "24.10"]


def test_a_list_of_deliveries_opens_its_lots_after_a_preview(plant, pages_as, editor, run_jobs):
    plant.part(plans={"": plant.plan()})
    text = b"Ref,Part,Supplier,Lot size,Dock,Note\nD1,Valve,N,90,A,Late\n"
    pages, file = pages_as(editor), SimpleUploadedFile("due.csv", text)
    path = pages.post("/lots/imports/", {"file": file}).url
    run_jobs()
    # That a note has no item to go with shows only in the rows, and is told before any is imported.
    for unused in ("“Ref”, “Dock”", "“Dock”, “Note”"):
        page = pages.get(path).text
        assert f"Not used:</strong> {unused}." in page
        assert not Lot.objects.exists()
        pages.post(path, inputs_of(page) | {"code": "Ref"})
        run_jobs()

    assert "Imported 1 lot. 1 has no verdict yet." in pages.get(path).text
    assert lots_in(plant) == [("D1", "open", "continue", 0, 0)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (ITEMS + "B,Valve,N,90,,\n", 'line 7, "defects" is blank'),
        (ITEMS + "B,Valve,N,90,maybe,\n", 'line 7, "defects" is "maybe"'),
        (TOTALS.replace("Sample size", "Checked"), 'needs a column for "Items inspected"'),
        (ITEMS + "B,Valve,N,91,0,\n", "differs from line 3"),
        (ITEMS + ",Valve,N,90,0,\n", 'line 7, "lot" is blank'),
        (ITEMS.replace("supplier", "from"), '"Supplier"'),
        (TOTALS.replace(";4;", ";51;"), "from 0 to 50"),
        (TOTALS.replace("REJECT", ""), 'line 3, "Decision" is blank'),
        ("lot,part,supplier,size,defects,verdict\nA,Valve,N,90,1,accept\nA,Valve,N,90,0,\n", "that lot is undecided"),
    ],
)
def test_one_bad_cell_is_named_and_nothing_is_imported(plant, bring, text, cause):
    assert cause in bring(text, plan=plant.plan())
    assert plant.get("lots/")["results"] == plant.get("suppliers/")["results"] == []


@pytest.mark.parametrize("cancelled", [False, True])
def test_an_import_that_breaks_off_leaves_nothing_behind(plant, bring, monkeypatch, cancelled):
    write = running._write

    def write_then_fail(*given):
        write(*given)
        if not cancelled:
            raise MemoryError
        plant.call(f"jobs/{given[0].job.pk}/cancel/")

    monkeypatch.setattr(running, "_write", write_then_fail)
    bring(ITEMS, plan=plant.plan())

    assert not Lot.objects.exists()
    assert plant.get("parts/")["results"] == plant.get("suppliers/")["results"] == []
