import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from samplestats.core.arithmetic import Function, parse_equation, parse_expression
from samplestats.core.errors import InputError


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1 + 2 * 3", 7),
        ("8 / 4 / 2 - 1 - 1", -1),
        ("-2^2", -4),
        ("2^-1", 0.5),
        ("2^3^2", 512),
        ("1 or 0 and 0", 1),
        ("NOT 1 = 2 AND 1 <> 2", 1),
        ("if(log(-1) > 0 or 2 > 1, 5, 6) + if(log(-1) > 0 and 0, 10, 20)", 25),
        ("+1 - -.5e1", 6),
        ("(3 > 2) + (2 >= 3) + (1 + 1 == 2) + (1 != 1) + (1 <= 1) + (1 < 1)", 3),
        ("max(1, min(5, 3, 4)) * sqrt(4) + log(exp(2))", 8),
    ],
)
def test_operators_bind_as_in_mathematics(text, expected):
    assert parse_expression(text)({}) == pytest.approx(expected)


def test_names_take_arrays_that_broadcast():
    response, curve = parse_equation("`flow (m3/s)` ~ c * (`river stage` - 1)^2")

    assert (response, curve.names) == ("flow (m3/s)", ["c", "river stage"])
    assert curve({"c": [[1], [10]], "river stage": [2, 3]}).tolist() == [[1, 4], [10, 40]]


@pytest.mark.parametrize("text", ["log(x)", "x^0.5", "sqrt(x) > 0", "max(sqrt(x), 1)"])
def test_what_is_undefined_stays_undefined_without_a_warning(text):
    assert np.isnan(parse_expression(text)({"x": -1}))


def test_a_caller_adds_and_replaces_functions():
    functions = {"mean": Function(np.mean), "max": Function(np.max)}

    assert parse_expression("max(x) - mean(x)", functions)({"x": [1, 2, 6]}) == 3


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "ends too soon"),
        ("2 x", 'from "x" on'),
        ("1 < x < 2", "cannot be read"),
        ("__import__('os')", "has text in quotation marks"),
        ("x andy", "cannot be read"),
        ("sin(x)", 'calls "sin"'),
        ("log(x, 2)", "takes 1"),
        ("max(x)", "takes 2 or more"),
        ("1e999", "too large"),
        ("x+(" * 50 + "x" + ")" * 50, "nested"),
        ("x+" * 1000 + "x", "longer than"),
    ],
)
def test_a_refusal_names_the_formula_and_the_cause(text, cause):
    with pytest.raises(InputError, match=f"estimators has a formula that.*{cause}"):
        parse_expression(text, parameter="estimators")


def test_an_unknown_name_gets_a_suggestion():
    with pytest.raises(InputError, match=r'formula uses "laod", which is not a variable.*load'):
        parse_expression("2 * laod").require_names(["load"], what="a variable")


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from([*"x1.e+-*/^(),<=` ~", "max(", "log("]), max_size=8).map("".join))
def test_any_text_gives_a_number_or_a_refusal(text):
    try:
        expression = parse_expression(text)
    except InputError as error:
        assert "formula" in str(error)  # noqa: PT017
    else:
        assert expression(dict.fromkeys(expression.names, 2)).shape == ()
