import numpy as np
import pytest

from samplestats.core.arithmetic import parse_expression
from samplestats.inference.curves.logarithm import log_of


@pytest.mark.parametrize("formula", ["a * x^b", "a * x^2 + 9", "x^a / exp(b)", "9 + a * exp(b * x)", "(x^b)^a * x"])
@pytest.mark.parametrize("a", [[0.0, 1.5], [-0.5, 2.0], [0.3, 1.7]])
def test_the_logarithm_of_a_formula_is_that_of_its_value_for_any_signs(formula, a):
    values = {"a": np.array(a)[:, None], "b": np.array([[0.7], [-1.2]]), "x": np.array([-2, 0, 0.5, 3])}
    with np.errstate(all="ignore"):
        expected = np.log(parse_expression(formula)(values))

    assert log_of(parse_expression(formula), values) == pytest.approx(expected, nan_ok=True)
