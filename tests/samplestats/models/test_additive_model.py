import numpy as np
import pandas as pd
import pytest
from scipy.interpolate import make_smoothing_spline
from scipy.optimize import brentq

from samplestats import InputError, additive_model


def test_with_a_knot_at_each_value_the_curve_is_the_smoothing_spline_of_equal_flexibility():
    rng = np.random.default_rng(1)
    x = np.sort(rng.uniform(0, 6, 18))
    y = np.sin(x) + rng.normal(0, 0.2, 18)
    result = additive_model(data=pd.DataFrame({"x": x, "y": y}), formula="y ~ s(x)", predict_at=[{"x": at} for at in x])
    edf = result.tables["smooths"]["edf"].item() + 1
    penalty = brentq(lambda lam: np.trace(make_smoothing_spline(x, np.eye(18), lam=lam)(x)) - edf, 1e-4, 100)

    assert 4 < edf < 10
    assert result.tables["predictions"]["estimate"].tolist() == pytest.approx(
        make_smoothing_spline(x, y, lam=penalty)(x)
    )


@pytest.mark.parametrize("unit", [1, 1e-160, 1e160])
def test_a_curve_a_line_and_a_factor_are_recovered_in_any_units(unit):
    rng = np.random.default_rng(2)
    x, z, kind = rng.lognormal(size=600), rng.normal(size=600), rng.choice(["a", "b"], 600)
    y = 2 * np.exp(-((x - 1.5) ** 2)) + z + 3 * (kind == "b") + rng.normal(0, 0.2, 600)
    data = pd.DataFrame({"x": x * unit, "estimate": z, "kind": kind, "y": y * unit})
    places = [{"x": 1.5 * unit, "estimate": "0", "kind": "b"}, {"x": 0.5 * unit, "estimate": 10, "kind": "a"}]
    result = additive_model(data=data, formula="y ~ s(x) + s(estimate) + kind", predict_at=places)

    assert (result.tables["predictions"]["estimate"] / unit).tolist() == pytest.approx([5, 10 + 2 / np.e], rel=0.03)
    assert result.tables["smooths"]["edf"].iloc[1] < 2
    assert "prediction 2" in result.notes[0]
    with pytest.raises(InputError, match=r'^predict_at has no "estimate"'):
        additive_model(data=data, formula="y ~ s(x) + s(estimate)", predict_at=[{"x": 1}])
