import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from samplestats import InputError, fit, simulate
from samplestats.distributions.notation import parse_family

NORMAL = "normal(mean=0, sd=1)"


def test_a_sum_of_normals_is_normal_and_its_wider_input_drives_it():
    variables = {"a": "normal(mean=1, sd=3)", "b": "normal(mean=2, sd=4)"}
    result = simulate(variables=variables, formula="a + b", threshold=8, seed=1)

    assert [result.values[name] for name in ("mean", "sd", "lower", "upper")] == pytest.approx(
        [3, 5, *stats.norm(3, 5).interval(0.95)], abs=0.15
    )
    assert result.values["probability_above"] == pytest.approx(stats.norm.sf(1), abs=0.004)
    assert result.tables["influence"]["variable"].tolist() == ["b", "a"]
    assert (
        result.to_dict()
        == simulate(variables=dict(reversed(variables.items())), formula="a + b", threshold=8, seed=1).to_dict()
    )


def test_the_hypergeometric_draws_without_putting_back():
    notation, peer = "hypergeometric(population=20, successes=12, draws=15)", stats.hypergeom(20, 12, 15)
    values = simulate(variables={"x": notation}, formula="x", threshold=9, seed=1).values
    ours = parse_family(notation, "population", ["hypergeometric"])

    assert [values["mean"], values["sd"], values["probability_above"]] == pytest.approx(
        [peer.mean(), peer.std(), peer.sf(9)], abs=0.01
    )
    assert ours.moments() == pytest.approx(peer.stats())
    assert ours.quantile([0.001, 0.3, 0.999]).tolist() == peer.ppf([0.001, 0.3, 0.999]).tolist()


def test_rows_of_the_data_stay_together_and_those_with_blanks_are_left_out():
    data = pd.DataFrame({"a": [1, 2, 3, None], "twice a": [2, 4, 6, 8], "other": None}, index=[7, 3, 3, 1])
    values = simulate(data=data, formula="`twice a` / a", seed=1).values

    assert (values["mean"], values["sd"], values["n"], values["n_dropped"]) == (2, 0, 3, 1)


def test_the_notation_of_a_fit_feeds_a_simulation():
    data = pd.DataFrame({"x": np.random.default_rng(1).gamma(3, 2, 50)})
    notation = fit(data=data, column="x", distributions=["gamma"], resamples=0).values["notation"]

    assert simulate(variables={"x": notation}, formula="x", seed=1).values["mean"] == pytest.approx(
        data["x"].mean(), rel=0.01
    )


def test_a_heavy_tail_and_a_threshold_never_reached_are_put_in_words():
    heavy = simulate(variables={"x": "cauchy(location=0, scale=1)"}, formula="x", seed=1)
    safe = simulate(variables={"x": NORMAL}, formula="x", threshold=9, draws=1000, seed=1)

    assert "extreme draws sway the mean" in heavy.notes[0]
    assert "likely under 0.30%" in safe.summary
    assert not any("sway" in note for note in safe.notes)


def test_memory_does_not_grow_with_the_variables_times_the_draws_and_progress_is_reported():
    variables, seen = {f"x{at}": "uniform(min=0, max=1)" for at in range(30)}, []
    tracemalloc.start()
    simulate(
        variables=variables, formula="+".join(variables), draws=500_000, progress=lambda done, _: seen.append(done)
    )
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()

    assert peak < 30 * 500_000 * 8 / 3
    assert seen == sorted(seen)
    assert len(seen) > 10


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"formula": "log(x)"}, "undefined .* such as x = -"),
        ({"formula": "x + y"}, 'formula uses "y"'),
        ({"formula": "__import__('os')"}, "text in quotation marks"),
        ({"formula": "2"}, "nothing to simulate"),
        ({"variables": {}}, "variables is missing"),
        ({"variables": {"x": "normal(mean=0)"}}, "for x lacks sd"),
        ({"variables": {"x": "poisson(rate=1e30)"}}, "too large to draw"),
        ({"variables": {"x": "hypergeometric(population=5, successes=6, draws=2)"}}, "outnumber"),
        ({"data": pd.DataFrame({"y": [None]}), "formula": "y"}, "no row with a value in y"),
        ({"data": pd.DataFrame({"y": ["a"]}), "formula": "y"}, "must hold numbers"),
    ],
)
def test_what_cannot_be_simulated_is_refused_with_its_cause(options, message):
    with pytest.raises(InputError, match=message):
        simulate(**{"variables": {"x": NORMAL}, "formula": "x"} | options)
