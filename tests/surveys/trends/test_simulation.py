"""A short run of the simulation. The limits are about three standard errors wide at this length."""

import numpy as np

from benchmarks.accuracy.survey_simulation import SHIFTED, UNMOVED, simulate


def test_intervals_cover_and_chance_raises_few_alarms():
    tallies = [simulate(scenario, polls=10) for scenario in UNMOVED]

    assert 0.93 <= np.mean([each.covered for each in tallies]) <= 0.98
    assert 0.915 <= np.mean([each.changes_covered for each in tallies]) <= 0.985
    # Uncorrected, ten tests would raise an alarm in 16 of these 40 polls.
    assert np.sum([each.false_alarms for each in tallies]) <= 6


def test_a_five_point_shift_is_mostly_found():
    # It is 3.87 standard errors, against the 2.81 that ten tests ask for, which gives a power of 86%.
    assert sum(simulate(SHIFTED, polls=20).found) >= 13
