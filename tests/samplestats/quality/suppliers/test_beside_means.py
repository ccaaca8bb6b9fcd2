import math
from itertools import product

import pytest

from samplestats.quality.limits import Limits, Row
from samplestats.quality.plans.sum_limits import SumLimits
from samplestats.quality.suppliers.beside_means import rate_beside_means
from samplestats.quality.suppliers.unbiased import Finding, lot_rate

DEFECTS = Limits((Row(2, None, 2), Row(3, None, 2), Row(4, 0, 2), Row(5, 1, 2)))
MEAN = SumLimits(((1, -1.5, 2.5), (2, -1.5, 2.5), (3, -1.5, 2.5), (4, 0.5, 0.5)), 1)
# The chance of each reading. One of 3 is outside the limits, and one of 2 comes with a critical defect.
READINGS = {-1: 0.45, 1: 0.3, 2: 0.05, 3: 0.2}


def inspected(readings):
    mean = "continue"
    for n in range(1, 6):
        mean = MEAN.decide(n, sum(readings[:n])) if mean == "continue" else mean
        defective = sum(each > 1 for each in readings[:n])
        if mean == "reject" or readings[n - 1] == 2 or DEFECTS.decide(n, defective) != "continue":
            break
    return readings[:n]


def test_over_every_possible_lot_the_estimate_averages_the_true_rate_where_ignoring_the_mean_does_not():
    ours = ignoring = 0
    for readings in product(READINGS, repeat=5):
        chance, seen = math.prod(READINGS[each] for each in readings), inspected(readings)
        items = [Finding((int(each > 1),), int(each > 1), each == 2) for each in seen]
        ours += chance * rate_beside_means([DEFECTS], items, [(MEAN, seen)]).defective
        ignoring += chance * lot_rate([DEFECTS], items).defective

    assert ours == pytest.approx(0.25)
    assert ignoring > 0.27
