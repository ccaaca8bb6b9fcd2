"""At an AQL of 6.5 and level S-1, a lot of 20 takes 2 items under normal inspection and 3 under tightened."""

import pytest


@pytest.fixture
def deliver(plant):
    plant.part(plans={"": plant.plan({"aql": 6.5, "level": "S-1"}, "standard_plan")})

    def deliver(verdicts, lot=None, **given):
        """Inspect a lot for each letter, A to pass and R to fail. Returns the initial of each one's regime."""
        regimes = ""
        for verdict in verdicts:
            opened = lot or plant.lot(size=20, **given)
            regime = opened["inspections"][0]["regime"]
            reply = plant.log(opened, int(verdict == "R"), *[0] * {"normal": 1, "tightened": 2}[regime])
            assert reply["decision"][0] == verdict.lower()
            regimes += regime[0]
        return regimes

    return deliver


@pytest.mark.parametrize(
    ("verdicts", "regimes"),
    [("RAAARA", "nnnnnt"), ("RAAAARA", "nnnnnnn"), ("RRAARAAAAARA", "nnttttttttnn")],
)
def test_inspection_tightens_and_relaxes_by_the_standards_rules(deliver, verdicts, regimes):
    assert deliver(verdicts) == regimes


def test_each_supplier_switches_by_itself_and_resubmissions_do_not_count(plant, deliver):
    deliver("R")
    first = plant.get("lots/")["results"][0]["id"]
    plant.call(f"lots/{first}/dispositions/", {"action": "sort", "reason": "Needed"})
    deliver("R", plant.call(f"lots/{first}/resubmit/", {"size": 20}))

    assert deliver("RRA", supplier="Other") == "nnt"
    assert deliver("A") == "n"


def test_five_rejections_under_tightened_inspection_stop_it_until_an_editor_restarts_it(
    plant, deliver, pages_as, editor
):
    deliver("RRRARRRR")
    supplier, part = (plant.get(path)["results"][0]["id"] for path in ("suppliers/", "parts/"))

    assert "stopped" in plant.lot(plant.plan(), status=409)["detail"]
    assert plant.get(f"suppliers/{supplier}/switching/")["parts"][0]["regime"] == "stopped"
    assert f"/lots/restart/{supplier}/{part}/" in pages_as(editor).get(f"/suppliers/{supplier}/").text
    pages_as(editor).post(f"/lots/restart/{supplier}/{part}/", {"reason": "New tooling"})

    assert deliver("AAAAAA") == "tttttn"
    plant.call(f"suppliers/{supplier}/parts/{part}/restart/", {"reason": "Again"}, status=409)
