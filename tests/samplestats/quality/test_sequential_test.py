import pandas as pd
import pytest

from samplestats import InputError, sequential_test

WALD = {"p1": 0.1, "p2": 0.2, "alpha": 0.1, "beta": 0.1, "model": "poisson", "boundaries": "wald"}
SINGLE = [{"n": 3, "accept": 0, "reject": 1}]


def run(results, **params):
    return sequential_test(data=pd.DataFrame({"result": results}), column="result", **params)


@pytest.mark.parametrize(("defects", "n"), [(0, 22), (1, 29)])
def test_a_lot_is_accepted_where_walds_line_reaches_its_count(defects, n):
    # The line is (0.1 n - ln 9) / ln 2.
    assert run([defects] + [0] * 50, **WALD).values["n"] == n


@pytest.mark.parametrize(("inspected", "to_go"), [(15, 7), (0, 22)])
def test_an_unfinished_lot_says_how_far_acceptance_is(inspected, to_go):
    result = run([0] * inspected, **WALD)

    assert result.values["decision"] == "continue"
    assert f"at least {to_go} more good items" in result.summary


def test_what_follows_the_verdict_is_not_read():
    assert run([0, 0, 0, None, "scrap", 7], limits=SINGLE).values["decision"] == "accept"


@pytest.mark.parametrize(
    ("entry", "cause"), [(None, "blank"), ("ok", "numbers"), (2, "0 or 1"), (-1, "whole"), (0.5, "whole")]
)
def test_a_doubtful_entry_before_the_verdict_is_never_a_pass(entry, cause):
    with pytest.raises(InputError, match=f'"result".*{cause}'):
        run([0, entry, 0], limits=SINGLE)


def test_one_plan_must_be_given():
    with pytest.raises(InputError, match="p1 is missing"):
        run([0])
    with pytest.raises(InputError, match="limits"):
        run([0], limits=SINGLE, p1=0.1, p2=0.2)
