import re

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom, hypergeom

import samplestats
from qc.lots.models import Inspection
from qc.plans.tables import limits_of, sum_limits_of
from samplestats.quality.limits import Limits, Row
from samplestats.quality.plans.requirement import Requirement
from samplestats.quality.plans.sampling import Sampling
from samplestats.quality.plans.small_lots import cut_short
from tests.qc.inspecting import WALD, table

FILL = {"name": "Fill", "kind": "measurement", "unit": "ml"}
MEAN = {"mean_good": 500, "mean_bad": 498, "sigma": 2}


def limits_for(lot):
    return limits_of(Inspection.objects.get(lot=lot["id"]).table_id)


def chance_of_acceptance(limits, size, defectives, *, several=False):
    """By following every count from row to row. With `several`, an item can hold any number of the lot's defects."""
    alive, drawn, accepted = {0: 1.0}, 0, 0.0
    for n, accept, reject in limits.rows:
        after = {}
        for count, chance in alive.items():
            left, new, unseen = defectives - count, n - drawn, size - drawn
            found = range(left + 1)
            steps = binom.pmf(found, left, new / unseen) if several else hypergeom.pmf(found, unseen, left, new)
            for more, step in enumerate(steps):
                if step:
                    after[count + more] = after.get(count + more, 0) + chance * step
        accepted += sum(chance for count, chance in after.items() if accept is not None and count <= accept)
        alive = {k: p for k, p in after.items() if (accept is None or k > accept) and (reject is None or k < reject)}
        drawn = n
    return accepted


def test_parts_and_suppliers_are_made_on_first_use_and_found_in_any_spelling(plant):
    plan = plant.plan()
    plant.lot(plan, part="Ölpumpe  3", supplier="ÅSA")
    again = plant.lot(plan, part=" ölPumpe 3", supplier="åsa")

    assert (again["part"], again["supplier"]) == ("Ölpumpe 3", "ÅSA")


def test_a_lot_cannot_be_opened_twice_unless_it_was_cancelled(plant):
    plan = plant.plan()
    first = plant.lot(plan, code="A1")
    plant.lot(plan, code="a1", status=409)
    plant.lot(plan, code="A1", supplier="Other")
    plant.call(f"lots/{first['id']}/cancel/", {"reason": "Wrong size"})

    assert plant.lot(plan, code="A1")["id"] != first["id"]


def test_a_lot_finds_its_parts_plan_which_only_an_editor_can_set_aside(plant, inspector):
    own, lenient = plant.plan(), plant.plan(table((1, 0, 1)))
    assert inspector.lot(status=400)["field"] == "plan"
    assert plant.get("parts/")["results"] == []
    plant.part(plans={"": own})

    assert inspector.lot()["inspections"][0]["plan"] == own
    assert inspector.lot(lenient, status=400)["field"] == "plan"
    assert plant.lot(lenient)["inspections"][0]["plan"] == lenient


def test_each_severity_has_its_plan_all_must_accept_and_one_critical_defect_rejects(plant):
    types = {"Crack": "critical", "Dent": "major", "Scratch": "minor"}
    plant.part(types=types, plans={"major": plant.plan(), "minor": plant.plan(table((4, 1, 2)))})
    crack, dent, scratch = ({"defect_types": {name: 1}} for name in types)

    def verdict(*items):
        return plant.log(plant.lot(), *items)["decision"]

    assert verdict(0, 0, 0) == "continue"
    assert verdict(scratch, 0, 0, 0) == "accept"
    assert verdict(scratch, scratch, 0, 0) == "reject"
    assert verdict(dent, 1) == "reject"
    assert verdict(crack) == "reject"
    assert verdict(0, 0, 0, crack) == "reject"


def test_a_severity_without_a_plan_is_still_counted(plant):
    plant.part(types={"Scratch": "minor"}, plans={"major": plant.plan()})

    assert plant.log(plant.lot(), *[{"defect_types": {"Scratch": 1}}] * 2)["decision"] == "reject"


@pytest.mark.parametrize(
    ("method", "made_for", "size"),
    [("sequential_plan", None, 20), ("single_plan", None, 20), ("sequential_plan", 40, 200)],
)
def test_a_lot_that_the_plan_does_not_fit_gets_one_that_keeps_both_risks(plant, method, made_for, size):
    finite = {"model": "hypergeometric", "lot_size": made_for} if made_for else {}
    lot = plant.lot(plant.plan({"p1": 0.05, "p2": 0.25} | finite, method), size=size)
    limits = limits_for(lot)

    assert f" {size} items" in lot["inspections"][0]["remark"]
    assert limits.longest_run <= size
    assert chance_of_acceptance(limits, size, size // 20) >= 0.95 - 1e-9
    assert chance_of_acceptance(limits, size, size // 4) <= 0.10 + 1e-9


@pytest.mark.parametrize("model", ["poisson", "binomial"])
def test_a_lot_shorter_than_the_longest_run_keeps_the_early_verdicts_and_states_its_true_risks(plant, model):
    plan = plant.plan(WALD | {"model": model}, "sequential_plan")
    short, large = plant.lot(plan, size=100), plant.lot(plan, size=1000)
    limits = limits_for(short)
    good, bad = (chance_of_acceptance(limits, 100, count, several=model == "poisson") for count in (10, 20))

    assert (limits.rows[:-1], limits.longest_run) == (limits_for(large).rows[:99], 100)
    assert max(1 - good, bad) <= 0.1
    assert f"is {1 - good:.2%} and ours {bad:.2%}." in short["inspections"][0]["remark"]
    assert plant.log(short, *[0] * {"poisson": 22, "binomial": 19}[model])["decision"] == "accept"


def test_lines_that_would_miss_a_risk_on_a_short_lot_give_way_to_a_plan_that_keeps_both(plant):
    plan = plant.plan({"p1": 0.05, "p2": 0.25, "boundaries": "wald", "max_items": 21}, "sequential_plan")
    short, large = plant.lot(plan, size=20), plant.lot(plan)

    assert [lot["inspections"][0]["misses_risks"] for lot in (short, large)] == [False, True]
    assert chance_of_acceptance(limits_for(short), 20, 1) >= 0.95 - 1e-9
    assert chance_of_acceptance(limits_for(short), 20, 5) <= 0.10 + 1e-9


def test_an_optimal_plan_gives_a_short_lot_the_optimum_for_its_size(plant):
    levels = {"p1": 0.05, "p2": 0.25}
    lot = plant.lot(plant.plan(levels, "sequential_plan"), size=30)
    exact = samplestats.sequential_plan(**levels, model="hypergeometric", lot_size=30)

    assert limits_for(lot).rows == Limits.from_rows(exact.to_dict()["tables"]["limits"]).rows


def test_a_typed_double_plan_keeps_its_first_sample_on_a_lot_too_small_for_its_second(plant):
    lot = plant.lot(plant.plan(table((50, 1, 4), (100, 4, 5))), size=80)

    assert limits_for(lot).rows == ((50, 1, 4), (80, 3, 4))


def test_early_verdicts_are_given_up_where_they_would_raise_a_risk():
    # The good lot of 20 holds one defect, which these limits would reject whenever it is on the first item.
    limits, wanted = Limits((Row(1, None, 1), Row(400, 30, 31))), Requirement(0.03, 0.2, 0.04, 0.1, Sampling("poisson"))

    assert cut_short(limits, 20, wanted, counts_defects=True) is None
    assert cut_short(limits, 100, wanted, counts_defects=True).producer_risk == pytest.approx(1 - 0.99**3)


@pytest.mark.parametrize(
    ("method", "params", "size", "accept"),
    [
        ("sequential_plan", WALD, 2, 0),
        ("single_plan", {"p1": 0.01, "p2": 0.06}, 3, 0),
        ("evaluate_plan", table((50, 5, 6)), 10, 1),
        ("standard_plan", {"aql": 10}, 1, 0),
    ],
)
def test_a_lot_too_small_to_sample_is_inspected_in_full(plant, method, params, size, accept):
    assert limits_for(plant.lot(plant.plan(params, method), size=size)).rows == ((size, accept, accept + 1),)


@pytest.mark.parametrize("mean_bad", [498, 502])
@pytest.mark.parametrize("readings", [[500.5, 499.5] * 8, [497.5, 498] * 8, [503, 502] * 8, [499] * 16, [501] * 16])
def test_a_plan_on_a_mean_decides_as_the_library_does(plant, mean_bad, readings):
    params = MEAN | {"mean_bad": mean_bad, "boundaries": "wald"}
    expected = samplestats.variables_plan(data=pd.DataFrame({"ml": readings}), column="ml", **params).values
    plant.part(FILL)
    lot = plant.lot(plant.plan(params, "variables_plan"))

    reply = plant.log(lot, *({"observations": {"Fill": each}} for each in readings[: expected["n"]]))
    assert reply["decision"] == expected["decision"] != "continue"


def test_a_plan_on_a_mean_never_releases_a_lot_alone_where_limits_exist(plant):
    plant.part(FILL | {"lower": 495, "upper": 505}, plans={"": plant.plan(MEAN, "variables_plan")})
    assert "cannot release" in plant.lot(status=400)["detail"]
    lot = plant.lot(plant.plan())

    assert plant.log(lot, {"observations": {"Fill": 520}})["decision"] == "continue"
    assert [each["decision"] for each in plant.state(lot)["inspections"]] == ["continue", "accept"]
    assert plant.log(lot, {"observations": {"Fill": 520}})["decision"] == "reject"


def test_a_small_lot_is_judged_by_its_true_mean(plant):
    plant.part(FILL)
    lot = plant.lot(plant.plan(MEAN, "variables_plan"), size=2)

    assert [plant.log(lot, {"observations": {"Fill": ml}})["decision"] for ml in (500, 497.9)] == ["continue", "reject"]


def test_a_plan_on_a_mean_keeps_its_early_verdicts_on_a_short_lot_and_states_its_true_risks(plant):
    plant.part(FILL)
    lot = plant.lot(plant.plan(MEAN | {"boundaries": "wald"}, "variables_plan"), size=12)
    _, accept, reject = np.array(sum_limits_of(Inspection.objects.get(lot=lot["id"]).table_id).rows).T
    noise = np.random.default_rng(3).normal(0, 2, (200_000, 12))

    def share_accepted(true_mean):
        sums = np.cumsum(noise - noise.mean(axis=1, keepdims=True) + true_mean, axis=1)
        first = ((sums >= accept) | (sums <= reject)).argmax(axis=1)
        return (sums >= accept)[np.arange(len(sums)), first].mean()

    stated = [float(each) / 100 for each in re.findall(r"([\d.]+)%", lot["inspections"][0]["remark"])]
    assert stated == pytest.approx([1 - share_accepted(500), share_accepted(498)], rel=0.1)
    assert plant.log(lot, {"observations": {"Fill": 510}})["decision"] == "accept"
