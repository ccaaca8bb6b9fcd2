import numpy as np
import pandas as pd
import pytest

from benchmarks.accuracy.fit_calibration import TrueModel
from benchmarks.accuracy.fit_calibration import p_values as calibration_p_values
from samplestats import fit
from samplestats.inference.fitting.rounding import rounding_of
from samplestats.inference.fitting.sample import Sample

P_VALUES = ["ks_p_value", "anderson_darling_p_value"]


def p_values(x, distributions, resamples=39, seed=1):
    result = fit(data=pd.DataFrame({"x": x}), column="x", distributions=distributions, resamples=resamples, seed=seed)
    return result.tables["fits"].set_index("distribution")[P_VALUES]


@pytest.mark.parametrize(
    ("n", "log_sd", "rounded"),
    [(30, 1, False), (3000, 1, False), (400, 1, True), (400, 1.5, True), (3000, 1, True)],
    ids=["small", "large", "rounded", "rounded finely for its sd", "large and rounded"],
)
def test_a_true_model_gets_evenly_spread_p_values(n, log_sd, rounded):
    samples = np.random.default_rng(2).lognormal(1.5 * log_sd, log_sd, (80, n))
    samples = np.maximum(samples.round(), 1) if rounded else samples
    found = np.vstack([p_values(x, "lognormal", seed=seed) for seed, x in enumerate(samples)])

    # Three standard errors. Without refitting the mean is near 0.8, and without rounding near 0.
    assert found.mean(axis=0) == pytest.approx([0.51, 0.51], abs=0.1)
    assert (found <= 0.05).mean() < 0.125


@pytest.mark.parametrize(
    "model",
    [TrueModel("normal(mean=10.3, sd=1)", 100, 1, 59), TrueModel("exponential(rate=0.3)", 200, 1, 59)],
    ids=["the ties sway both distances", "the first step is always the widest gap"],
)
def test_coarse_rounding_leaves_the_tests_as_strict_as_they_claim(model):
    # Three standard errors. Ranked as they are, the Anderson-Darling statistics give under 4%.
    assert (calibration_p_values(model, 200) <= 0.2).mean(axis=0) == pytest.approx([0.2, 0.2], abs=0.085)


def test_the_number_of_threads_does_not_change_a_p_value(monkeypatch):
    x, found = np.random.default_rng(1).gamma(3, 4, 200), []
    for threads in (1, 3):
        monkeypatch.setattr("os.cpu_count", lambda threads=threads: threads)
        found.append(p_values(x, "gamma", resamples=999).to_numpy().tolist())

    assert found[0] == found[1]


@pytest.mark.parametrize("n", [300, 3000])
def test_a_wrong_model_is_rejected_in_spite_of_rounding(n):
    assert (p_values(np.random.default_rng(1).gamma(3, 4, n).round(), "normal") == 1 / 40).all(axis=None)


def test_a_seed_gives_a_family_the_same_p_values_whichever_others_are_fitted():
    x = np.random.default_rng(1).gamma(3, 4, 50)

    assert p_values(x, ["normal", "gamma"]).loc["gamma"].tolist() == p_values(x, "gamma").loc["gamma"].tolist()


@pytest.mark.parametrize(
    ("x", "step"),
    [
        ([10, 12, 15, 15, 22], 1),
        ([0.25, 0.75, 1.75, 3.25], 0.5),
        (np.array([1, 2, 2, 3, 7], dtype=np.float32) / np.float32(10), 0.1),
        (np.round(np.array([1, 2, 2, 3, 4, 9]) / 60, 5), 1 / 60),
        ([0.1 + 0.2, 0.3, 0.4, 0.7], 0.1),
        ([1, 2, 50, 99], None),
        ([1, np.sqrt(2), np.e, np.pi], None),
        ([1, np.sqrt(2), np.e, 1e30], None),
    ],
)
def test_a_step_is_found_when_it_is_above_a_twentieth_of_the_sd(x, step):
    values, counts = np.unique(np.asarray(x, dtype=float), return_counts=True)
    rounding = rounding_of(Sample(values[None], counts.astype(float)))

    assert (rounding and rounding.step) == (step and pytest.approx(step, rel=1e-3))
