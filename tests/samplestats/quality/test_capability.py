import math

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from samplestats import InputError, capability


def study(values, **params):
    return capability(data=pd.DataFrame({"x": values}), column="x", **params)


def test_the_indices_of_three_readings_match_algebra():
    # The mean is 10, the standard deviation 1, and each moving range 1.
    result, within = study([9, 10, None, 11], lsl=7, usl=16), math.sqrt(math.pi) / 2

    expected = {"pp": 1.5, "ppk": 1, "cp": 1.5 / within, "cpk": 1 / within, "cpm": 1.5 / math.hypot(within, 1.5)}
    assert {name: result.values[name] for name in expected} == pytest.approx(expected)
    assert result.values["ppm_overall"] == pytest.approx(1e6 * stats.norm.sf([3, 6]).sum())
    assert result.tables["intervals"]["lower"][0] == pytest.approx(1.5 * math.sqrt(-math.log(0.975)))
    assert "do not settle" in result.summary


def test_one_limit_gives_only_the_one_sided_indices():
    values = study([9, 10, 11], lsl=4).values

    assert (values["ppk"], values["pp"], values["cp"], values["cpm"]) == (2, None, None, None)


def test_drift_and_skew_are_pointed_out():
    rng = np.random.default_rng(0)

    assert "steady" in study(rng.normal(np.linspace(0, 8, 100)), usl=20).notes[0]
    assert any("not look normal" in note for note in study(rng.exponential(size=200), usl=20).notes)


@pytest.mark.parametrize(
    ("values", "params", "cause"),
    [
        ([1, 2], {}, "at least one"),
        ([1, 2], {"lsl": 3, "usl": 3}, "usl"),
        ([1, 2], {"usl": 3, "target": 4}, "target"),
        ([2, 2], {"usl": 3}, "never varies"),
    ],
)
def test_a_study_without_an_answer_is_refused(values, params, cause):
    with pytest.raises(InputError, match=cause):
        study(values, **params)
