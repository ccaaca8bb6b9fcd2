"""Expectations are taken over every possible run of items, so they are exact."""

import itertools
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from samplestats.quality.limits import Limits, Row
from samplestats.quality.suppliers import unbiased
from samplestats.quality.suppliers.unbiased import Finding, fraction_defective, lot_rate


@st.composite
def tables(draw, longest=7):
    *earlier, last = sorted(draw(st.sets(st.integers(1, longest), min_size=1)))
    rows = []
    for n in earlier:
        accept = draw(st.none() | st.integers(0, 1))
        rows.append(Row(n, accept, draw(st.none() | st.integers((accept or 0) + 1, 4))))
    final = draw(st.integers(0, 3))
    return Limits((*rows, Row(last, final, final + 1)))


def runs(plans, chances, so_far=()):
    """Every run of items up to the first verdict or critical defect, with its chance."""
    for item in chances:
        items = (*so_far, item)
        counts = [sum(each.counts[at] for each in items) for at in range(len(plans))]
        if item.critical or any(
            plan.decide(len(items), count) != "continue" for plan, count in zip(plans, counts, strict=True)
        ):
            yield items, math.prod(chances[each] for each in items)
        else:
            yield from runs(plans, chances, items)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(tables(), st.floats(0.01, 0.99))
def test_the_estimate_is_unbiased_for_any_table(limits, p):
    every = runs([limits], {Finding((0,), 0): 1 - p, Finding((1,), 1): p})
    mean = sum(chance * fraction_defective(limits, len(run), sum(i.defects for i in run)) for run, chance in every)
    assert mean == pytest.approx(p)


@settings(derandomize=True, deadline=None, max_examples=15)
@given(tables(), st.integers(0, 8))
def test_the_estimate_is_unbiased_in_a_finite_lot(limits, bad):
    lots = [[int(at in places) for at in range(8)] for places in itertools.combinations(range(8), bad)]
    estimates = [fraction_defective(limits, *limits.follow(lot)[1:]) for lot in lots]
    assert sum(estimates) / len(lots) == pytest.approx(bad / 8)


@pytest.mark.parametrize("most_steps", [10**6, 12])
@settings(derandomize=True, deadline=None, max_examples=12)
@given(tables(5), tables(5))
def test_it_stays_unbiased_with_two_plans_counts_of_defects_and_critical_defects(most_steps, major, minor):
    chances = {
        Finding((0, 0), 0): 0.5,
        Finding((1, 0), 1): 0.1,
        Finding((0, 1), 1): 0.2,
        Finding((1, 2), 3): 0.15,
        Finding((1, 0), 1, critical=True): 0.05,
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(unbiased, "_MOST_STEPS", most_steps)
        found = [(lot_rate([major, minor], run), chance) for run, chance in runs([major, minor], chances)]
    assert sum(rate.defective * chance for rate, chance in found) == pytest.approx(0.5)
    assert sum(rate.defects * chance for rate, chance in found) == pytest.approx(0.8)


def test_stopping_at_the_third_defective_gives_haldanes_estimate():
    limits = Limits((*(Row(n, None, 3) for n in range(3, 900)), Row(900, 2, 3)))
    assert fraction_defective(limits, 801, 3) == pytest.approx(2 / 800)
