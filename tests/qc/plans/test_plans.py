import re

import pytest
from scipy.stats import binom

from tests.qc.inspecting import WALD, table

RISKS = {"p1": 0.02, "p2": 0.2}


def pages_in(reply):
    content = b"".join(reply.streaming_content)
    assert content.startswith(b"%PDF")
    return len(re.findall(rb"/Type\s*/Page\b", content))


def test_the_default_plan_is_optimal_and_stands_beside_its_rivals(plant):
    plan = plant.get(f"plans/{plant.plan(RISKS, 'sequential_plan')}/")

    assert (plan["params"]["boundaries"], plan["meets_risks"]) == ("optimal", True)
    optimal, wald, single = plan["comparison"]["tables"]["plans"]
    # The smallest binomial plan for these levels takes 18 items and accepts one defective.
    assert single["producer_risk"] == pytest.approx(binom.sf(1, 18, 0.02))
    assert single["consumer_risk"] == pytest.approx(binom.cdf(1, 18, 0.2))
    assert optimal["saved_bad"] == pytest.approx(1 - plan["result"]["values"]["asn_bad"] / 18)
    assert (wald["kind"], wald["max_items"]) == ("wald", 27)


def test_a_plan_that_misses_a_risk_says_so_wherever_it_is_offered_and_is_replaced_in_one_click(
    plant, pages_as, editor, run_jobs
):
    plan, pages = plant.plan(WALD, "sequential_plan"), pages_as(editor)
    assert "accepts a bad lot 10.46% of the time" in pages.get(f"/plans/{plan}/").text
    part = plant.part(plans={"": plan})
    for path in ("/plans/", "/lots/new/", f"/parts/{part}/", f"/lots/{plant.lot()['id']}/bench/"):
        assert "misses its risks" in pages.get(path).text.lower()

    for _ in range(2):
        pages.post(f"/plans/{plan}/versions/1/switch/optimal/")
    run_jobs()

    latest = plant.get(f"plans/{plan}/")
    assert (latest["version"], latest["meets_risks"]) == (2, True)
    assert latest["result"]["values"]["consumer_risk"] <= 0.1


def test_a_lot_keeps_the_version_that_it_began_with(plant, run_jobs):
    plan = plant.plan()
    earlier = plant.lot(plan)
    plant.call(f"plans/{plan}/versions/", {"method": "evaluate_plan", "params": table((1, 0, 1))})
    while_queued = plant.lot(plan)
    run_jobs()

    assert [plant.log(lot, 0)["decision"] for lot in (earlier, while_queued)] == ["continue", "continue"]
    assert plant.log(plant.lot(plan), 0)["decision"] == "accept"


@pytest.mark.parametrize(
    ("method", "params", "field"),
    [
        ("sequential_plan", {"p1": 0.2, "p2": 0.1}, "p2"),
        ("sequential_plan", RISKS | {"model": "hypergeometric"}, "lot_size"),
        ("evaluate_plan", table((5, 0, 3)), "limits"),
        ("standard_plan", {"aql": 1, "inspection": "reduced"}, "inspection"),
        ("standard_plan", {"aql": 1.2}, "aql"),
        ("describe", {}, "method"),
    ],
)
def test_a_plan_that_cannot_be_is_refused_at_once_by_its_field(plant, method, params, field):
    assert plant.call("plans/", {"name": "No", "method": method, "params": params}, status=400)["field"] == field
    assert plant.get("plans/")["results"] == []


def test_a_plan_whose_job_failed_says_why_in_the_forms_words_and_takes_no_lot(plant, pages_as, editor):
    plan = plant.plan(RISKS | {"max_items": 3}, "sequential_plan")

    assert "Most items to inspect is 3" in pages_as(editor).get(f"/plans/{plan}/").text
    plant.lot(plan, status=409)


def test_a_retired_plan_takes_no_new_lot_and_an_assigned_one_cannot_retire(plant):
    assigned, free = plant.plan(), plant.plan()
    plant.part(plans={"": assigned})

    plant.call(f"plans/{assigned}/", {"retired": True}, method="patch", status=409)
    plant.call(f"plans/{free}/", {"retired": True}, method="patch")
    assert "retired" in plant.lot(free, status=400)["detail"]


@pytest.mark.parametrize(
    ("method", "params"),
    [
        ("sequential_plan", WALD),
        ("sequential_plan", {"p1": 0.01, "p2": 0.02, "boundaries": "wald"}),
        ("evaluate_plan", table((40, 0, 3), (80, 3, 4))),
        ("standard_plan", {"aql": 1}),
        ("variables_plan", {"mean_good": 500, "mean_bad": 499.7, "sigma": 2, "boundaries": "wald"}),
    ],
)
def test_every_kind_of_plan_has_a_page_and_prints_on_one_sheet(plant, pages_as, editor, monkeypatch, method, params):
    monkeypatch.setattr("samplestats.quality.plans.comparison._LARGEST_RIVAL", 0)
    plan, pages = plant.plan(params, method, name="#panic() $ *"), pages_as(editor)

    assert "Tally sheet" in pages.get(f"/plans/{plan}/").text
    assert pages.get(f"/plans/{plan}/revise/").status_code == 200
    assert pages_in(pages.get(f"/plans/{plan}/versions/1/tally-sheet/")) == 1
