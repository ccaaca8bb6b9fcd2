"""Where a chain goes: its forecast and its long run."""

import numpy as np

from samplestats.core.arrays import divide
from samplestats.core.columns import Floats
from samplestats.core.progress import report


def transition_matrix(counts: Floats) -> Floats:
    """A state that nobody was followed out of keeps those who enter it."""
    filled = counts + np.diag(counts.sum(axis=1) == 0)
    matrix: Floats = filled / filled.sum(axis=1, keepdims=True)
    return matrix


def forecast(counts: Floats, start: Floats, steps: int, z: float) -> dict[str, Floats]:
    """A line of shares for each step from 0, with limits by the delta method on the logit scale."""
    matrix, k = transition_matrix(counts), len(start)
    shares, variances = np.tile(start, (steps + 1, 1)), np.zeros((steps + 1, k))
    slopes = np.zeros((k, k, k))  # Of each share (last axis) on each entry of the matrix.
    for step in range(1, steps + 1):
        report(step / steps, "Forecasting")
        slopes = slopes @ matrix + shares[step - 1, :, None, None] * np.eye(k)
        shares[step] = shares[step - 1] @ matrix
        centred = slopes - matrix[:, None] @ slopes
        variances[step] = np.tensordot(matrix / np.maximum(counts.sum(axis=1, keepdims=True), 1), centred**2)
    shares = shares.clip(0, 1)
    factor = np.exp(np.minimum(z * divide(np.sqrt(variances), shares * (1 - shares), 0), 50))
    lower, upper = (shares / (shares + (1 - shares) * odds) for odds in (factor, 1 / factor))
    return {"probability": shares, "lower": lower, "upper": upper}


def stationary(matrix: Floats) -> Floats | None:
    """The long-run shares, unless they depend on the start: that is, unless no state can be reached from all."""
    k = len(matrix)
    reaches = np.linalg.matrix_power((matrix > 0) + np.eye(k), k) > 0
    if not (lasting := reaches.all(axis=0)).any():
        return None
    size, shares = int(lasting.sum()), np.zeros(k)
    shares[lasting] = np.linalg.solve((np.eye(size) - matrix[np.ix_(lasting, lasting)] + 1).T, np.ones(size))
    return shares
