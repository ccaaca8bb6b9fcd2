import pytest
import vl_convert

from samplestats import InputError
from samplestats.quality.limits import Limits
from samplestats.quality.path_chart import path_chart

DOUBLE = [{"n": 10, "accept": 0, "reject": 3}, {"n": 20, "accept": 3, "reject": 4}]


@pytest.mark.parametrize(
    ("n", "defects", "decision", "to_go"),
    [
        (0, 0, "continue", 10),
        (9, 5, "continue", None),
        (10, 0, "accept", 0),
        (10, 2, "continue", 10),
        (10, 3, "reject", None),
        (13, 3, "continue", 7),
        (20, 3, "accept", 0),
        (20, 4, "reject", None),
    ],
)
def test_a_double_plan_decides_only_at_its_rows(n, defects, decision, to_go):
    limits = Limits.from_rows(DOUBLE)

    assert limits.decide(n, defects) == decision
    assert limits.good_items_to_accept(n, defects) == to_go


def test_rows_typed_out_of_order_or_left_empty_give_the_same_plan():
    limits = Limits.from_rows([DOUBLE[1], {"n": None, "accept": None, "reject": None}, DOUBLE[0]])

    assert limits.to_rows() == DOUBLE
    assert limits.longest_run == 20


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([], "no rows"),
        (DOUBLE[:1], "undecided"),
        ([DOUBLE[1], DOUBLE[1]], "two rows"),
        ([{"accept": 0, "reject": 1}], "item number"),
        ([{"n": 5, "accept": 2, "reject": 2}, DOUBLE[1]], "above 2"),
        ([{"n": 5, "accept": 10**9, "reject": 10**9 + 1}], "smaller"),
    ],
)
def test_a_table_that_does_not_give_one_verdict_is_refused(rows, cause):
    with pytest.raises(InputError, match=f"limits.*{cause}"):
        Limits.from_rows(rows)


def test_the_chart_ends_the_path_at_the_latest_item():
    spec = path_chart(Limits.from_rows(DOUBLE), [0, 1, 0, 1, 0])

    assert spec["layer"][-1]["data"]["values"] == [{"n": 5, "count": 2, "line": "This lot"}]
    assert "This lot" in vl_convert.vegalite_to_svg(spec)
