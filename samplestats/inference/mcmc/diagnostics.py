"""Effective sample size and R-hat, by Vehtari and others (2021), Bayesian Analysis 16, 667-718."""

import numpy as np
from numpy.typing import NDArray
from scipy import special

from samplestats.core.columns import Floats


def diagnose(chains: Floats) -> tuple[float, float]:
    """The smaller of the bulk and tail effective sample sizes, and R-hat, of one parameter with a chain in each row."""
    halves = chains.reshape(2 * len(chains), -1)
    _, places, ties = np.unique(halves, return_inverse=True, return_counts=True)
    if len(ties) < 20:
        return 0.0, np.inf
    shares = (np.cumsum(ties) - ties / 2) / halves.size
    ranks, scores = shares[places], special.ndtri(shares)[places]
    sizes = _effective_sizes(np.array([scores, ranks < 0.05, ranks > 0.95], dtype=np.float32))
    return float(np.nan_to_num(sizes).min()), max(_r_hat(scores), _r_hat(np.abs(scores)))


def _r_hat(chains: Floats) -> float:
    length = chains.shape[1]
    return float(np.sqrt((length - 1) / length + chains.mean(axis=1).var(ddof=1) / chains.var(axis=1, ddof=1).mean()))


def _effective_sizes(series: NDArray[np.float32]) -> Floats:
    """For each set of chains, from Geyer's initial monotone sequence of autocorrelations."""
    from scipy import fft

    _, count, length = series.shape
    means = series.mean(axis=2, keepdims=True)
    padded = fft.next_fast_len(2 * length, real=True)
    spectrum = fft.rfft(series - means, padded)
    power = (spectrum.real**2 + spectrum.imag**2).mean(axis=1)
    covariances = fft.irfft(power, padded)[:, : length // 2 * 2] / length
    correlations = 1 - (covariances[:, :1] - covariances) / (covariances[:, :1] + means.var(axis=1, ddof=1))
    pairs = np.minimum.accumulate(np.maximum(correlations[:, ::2] + correlations[:, 1::2], 0), axis=1)
    return np.asarray(count * length / np.maximum(2 * pairs.sum(axis=1) - 1, 1))
