"""A lot's defect rate where a plan for a mean can also end the inspection.

Readings are all different, so their orders are too many to count. The first item is averaged over the rotations of the
observed order instead. They form a group, so the observed one is as likely as any other that ends at the same item,
and the average stays unbiased.
"""

from collections.abc import Sequence

import numpy as np

from samplestats.quality.limits import Limits
from samplestats.quality.plans.sum_limits import SumLimits
from samplestats.quality.suppliers.unbiased import Finding, LotRate

_MOST_CELLS = 2_000_000


def rate_beside_means(
    plans: Sequence[Limits], items: Sequence[Finding], means: Sequence[tuple[SumLimits, Sequence[float]]]
) -> LotRate:
    """From the items up to the first verdict of `plans`, rejection by a mean or critical defect.

    Each of `means` comes with its readings of those items. It serves every lot that has such a plan, rejected or not.
    """
    n = len(items)
    # Holding later items in place costs precision and adds no bias.
    turned = min(n, max(_MOST_CELLS // n, 1))
    orders = np.tile(np.arange(n), (turned, 1))
    orders[:, :turned] = (orders[:, :turned] + np.arange(turned)[:, None]) % turned

    ends = np.array([item.critical for item in items])[orders]
    for at, plan in enumerate(plans):
        accept, reject = np.full(n, -1.0), np.full(n, np.inf)
        for row in (row for row in plan.rows if row.n <= n):
            accept[row.n - 1], reject[row.n - 1] = -1 if row.accept is None else row.accept, row.reject or np.inf
        counts = np.array([item.counts[at] for item in items])[orders].cumsum(axis=1)
        ends |= (counts <= accept) | (counts >= reject)
    for limits, readings in means:
        ends |= limits.rejections(np.array(readings)[orders].cumsum(axis=1))

    alike = ends[:, -1] & ~ends[:, :-1].any(axis=1)
    alike[0] = True
    defects = np.array([item.defects for item in items[:turned]])[alike]
    return LotRate(float((defects > 0).mean()), float(defects.mean()))
