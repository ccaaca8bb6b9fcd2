import pandas as pd
import pytest

from samplestats import InputError, standard_plan
from samplestats.quality.plans.mil_std_105e import code_letter, table_plan
from tests.shared_files import shared_file


def test_every_cell_matches_a_transcription_of_the_standard():
    cells = pd.read_csv(shared_file("reference/data/mil_std_105e_plans.csv"))

    found = [table_plan(cell.code_letter, cell.aql, cell.inspection) for cell in cells.itertuples()]

    assert found == list(zip(cells["n"], cells["accept"], cells["reject"], strict=True))


def test_both_ends_of_every_lot_size_range_get_its_code_letter():
    ranges = pd.read_csv(shared_file("reference/data/mil_std_105e_code_letters.csv")).fillna(10**9)

    for row in ranges.melt(["lot_min", "lot_max"]).itertuples():
        assert code_letter(row.lot_min, row.variable) == code_letter(row.lot_max, row.variable) == row.value


def test_a_zero_acceptance_plan_reports_the_quality_that_it_lets_through():
    plan = standard_plan(lot_size=2000, aql=0.1).values

    assert (plan["n"], plan["accept"]) == (125, 0)
    assert plan["producer_risk"] == pytest.approx(1 - 0.999**125)
    assert plan["limiting_quality"] == pytest.approx(1 - 0.1 ** (1 / 125))


def test_a_count_in_the_gap_of_a_reduced_plan_passes_the_lot():
    plan = standard_plan(lot_size=2000, aql=1, inspection="reduced")

    assert plan.to_dict()["tables"]["limits"] == [{"n": 50, "accept": 3, "reject": 4}]
    assert "above 1 but below 4" in plan.notes[0]


@pytest.mark.parametrize("aql", [0.01, 10, 1000])
def test_a_lot_no_larger_than_the_sample_is_inspected_in_full(aql):
    plan = standard_plan(lot_size=2, aql=aql, inspection="tightened")

    assert (plan.values["n"], plan.values["inspect_all"]) == (2, True)


def test_an_unlisted_aql_is_refused_with_those_listed():
    with pytest.raises(InputError, match=r"aql.*2\.5, 4"):
        standard_plan(lot_size=100, aql=3)
