import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy import stats
from statsmodels.stats.contingency_tables import StratifiedTable
from statsmodels.stats.proportion import confint_proportions_2indep

from samplestats import InputError, contingency

# Charig and others (1986): by size of stone, open surgery then keyhole, failures then successes.
KIDNEY_STONES = [[[6, 81], [36, 234]], [[71, 192], [25, 55]]]


def crossed(layers, **params):
    data = pd.DataFrame([(*at, n) for at, n in np.ndenumerate(layers)], columns=["stratum", "group", "level", "count"])
    return contingency(data=data, column="level", by="group", count="count", **params)


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.lists(st.integers(0, 12) | st.integers(0, 5_000), min_size=4, max_size=4))
def test_a_two_by_two_table_agrees_with_scipy_even_with_empty_cells(cells):
    table = np.reshape(cells, (2, 2))
    assume(table.sum(axis=0).all() and table.sum(axis=1).all())
    found = crossed([table]).values
    a, b, c, d = cells

    assert found["fisher_p_value"] == pytest.approx(stats.fisher_exact(table).pvalue, rel=1e-6, abs=1e-250)
    assert found["statistic"] == pytest.approx(stats.chi2_contingency(table, correction=False).statistic)
    assert found["odds_ratio"] == (pytest.approx(a * d / (b * c)) if b * c else None)
    assert (found["odds_ratio_lower"] is None) == (0 in cells)
    assert (found["difference_lower"], found["difference_upper"]) == pytest.approx(
        confint_proportions_2indep(d, c + d, b, a + b, method="newcomb")
    )


def test_a_reversal_is_found_and_leads_the_summary():
    result, peer = crossed(KIDNEY_STONES, strata="stratum"), StratifiedTable(list(np.array(KIDNEY_STONES)))
    found = result.values

    assert found["mh_odds_ratio"] < 1 < found["odds_ratio"]
    assert found["simpson_reversal"]
    assert "Simpson" in result.summary
    assert (found["mh_lower"], found["mh_upper"]) == pytest.approx(peer.oddsratio_pooled_confint())
    assert found["mh_statistic"] == pytest.approx(peer.test_null_odds().statistic)


def test_one_stratum_of_a_larger_table_gives_pearsons_statistic_times_n_less_one_over_n():
    lone_row = [[1, 0, 0, 0], [0] * 4, [0] * 4]
    table = [[9, 2, 5, 1], [3, 8, 4, 4], [2, 2, 9, 6]]
    found = crossed([table, lone_row], strata="stratum").values

    assert found["mh_statistic"] == pytest.approx(stats.chi2_contingency(table).statistic * 54 / 55)
    assert found["mh_df"] == 6


def test_notes_fire_only_for_small_counts_unlike_strata_and_repeated_subjects():
    twice = pd.DataFrame({"Patient ID": [*range(40)] * 2, "visit": [1] * 40 + [2] * 40, "well": [0, 1] * 40})

    assert crossed(KIDNEY_STONES).notes == []
    assert "expected count" in crossed([[[3, 1], [1, 3]]]).notes[0]
    assert "varies" in crossed([[[40, 10], [10, 40]], [[20, 30], [30, 20]]], strata="stratum").notes[0]
    assert "repeated measures" in contingency(data=twice, column="well", by="visit").notes[0]


@pytest.mark.parametrize(("table", "word"), [([[1, 2.5], [3, 4]], "whole"), ([[1, 0], [3, 0]], "has 1 in use")])
def test_a_table_that_cannot_be_tested_is_refused(table, word):
    with pytest.raises(InputError, match=word):
        crossed([table])
