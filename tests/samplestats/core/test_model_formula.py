from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from samplestats import InputError
from samplestats.core.model_formula import RandomPart, Variable, parse_formula, term_name
from samplestats.core.model_matrix import design_matrix

DATA = pd.DataFrame(
    {
        "yield": [1.0, 2, 4, 3, 7, 5, None],
        "x": [1, 2, 3, 4, 5, 6, 7],
        "a": list("qpqpqpr"),
        "b": list("uuvvwwu"),
        "log": [3, 1, 3, 1, 3, 2, 2],
        "net pay": [5, 1, 2, 8, 3, 0, 1],
    },
    index=range(10, 17),
)


@pytest.mark.parametrize(
    ("right", "names"),
    [
        ("x", "Intercept, x"),
        ("1", "Intercept"),
        ("x - 1", "x"),
        ("-1 + x", "x"),
        ("0 + a + b", "a[p], a[q], b[v], b[w]"),
        ("a * x + I(x^2)", "Intercept, a[q], x, I(x^2), a[q]:x"),
        ("x + a:x", "Intercept, x, x:a[q]"),
        ("a:x", "Intercept, a[p]:x, a[q]:x"),
        ("(a + b) * x - b:x", "Intercept, a[q], b[v], b[w], x, a[q]:x"),
        ("log + log(x) + `net pay`", "Intercept, log, log(x), net pay"),
    ],
)
def test_terms_expand_and_are_named_as_in_r(right, names):
    assert ", ".join(design_matrix(f"yield ~ {right}", DATA).names) == names


def test_the_matrix_holds_the_complete_rows():
    model = design_matrix("log(yield) ~ a:I(x^2) + log", DATA, categorical=["log"])

    assert model.used.tolist() == [True] * 6 + [False]
    assert model.names == ["Intercept", "log[2]", "log[3]", "a[p]:I(x^2)", "a[q]:I(x^2)"]
    assert model.x[4:].tolist() == [[1, 0, 1, 0, 25], [1, 1, 0, 36, 0]]
    assert model.y == pytest.approx(np.log([1, 2, 4, 3, 7, 5]))


def test_the_later_level_of_a_binary_outcome_is_the_event():
    model = design_matrix("a ~ yield", DATA, binary=True)

    assert (model.response_levels, model.y.tolist()) == (["p", "q"], [1, 0, 1, 0, 1, 0])


@pytest.mark.parametrize(
    ("formula", "problem"),
    [
        ("yield ~ I(x * len('ab'))", "cannot be read"),
        ("yield ~ x +", "ends too soon"),
        ("yield ~ xx", 'Did you mean "x"'),
        ("yield ~ yield", "both sides"),
        ("yield ~ 0", "nothing on the right"),
        ("yield ~ log(`net pay`)", "row 6"),
        ("a ~ x", "must hold numbers"),
        ("yield ~ " + "*".join(f"c{at}" for at in range(40)), "more than 500 terms"),
        ("yield ~ a + Error(b/a)", "does not take.*Analysis of variance"),
        ("yield ~ x + (1 | a)", "does not take.*Mixed model"),
        ("yield ~ s(x)", "does not take.*Additive model"),
        ("yield ~ a * s(x)", "term of its own"),
        ("yield ~ (1 | a) + (1 | b)", "more than one random part"),
        ("yield ~ (0 + x | a)", "neither like"),
        ("yield ~ a / b", "cannot be read.*nested in a"),
        ("yield ~ a + double + x", 'collinear terms: "x"'),
    ],
)
def test_a_formula_that_cannot_be_fitted_says_why(formula, problem):
    with pytest.raises(InputError, match=f"^formula .*{problem}"):
        design_matrix(formula, DATA.assign(double=DATA["x"] * 2e9)).require_full_rank()


@pytest.mark.parametrize(
    ("written", "strata"),
    [("a", "a"), ("b/a/x", "b b:a b:a:x"), ("x/(a*b)", "x x:a x:b x:a:b"), ("b + b:a", "b b:a")],
)
def test_error_strata_expand_as_in_r(written, strata):
    assert " ".join(map(term_name, parse_formula(f"y ~ a + Error({written})", "strata").strata)) == strata


def test_random_parts_and_smooths_stand_apart_from_the_terms():
    mixed = parse_formula("y ~ s + (1 + log(x) | `a b`)", "random")
    additive = parse_formula("y ~ s(s) + Error", "smooths")

    assert (mixed.random, mixed.columns) == (RandomPart("a b", Variable("x", log=True)), ["y", "s", "a b", "x"])
    assert (additive.smooths, additive.predictors) == ((Variable("s"),), [Variable("Error")])


def test_deep_brackets_need_no_recursion():
    assert parse_formula("y ~ " + "(" * 2000 + "x" + ")" * 2000) == parse_formula("y ~ x")


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*"abx+-*:()01^2`~ |/", "log(", "I(", "s(", "Error("]), max_size=9).map("".join))
def test_any_text_gives_a_matrix_or_an_input_error(right):
    with suppress(InputError):
        model = design_matrix(f"yield ~ {right}", DATA)
        assert model.x.shape == (6, len(set(model.names)))
