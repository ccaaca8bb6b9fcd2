import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from surveys.logic import FormError
from surveys.logic.expressions.compiler import FUNCTION_NAMES
from surveys.logic.expressions.syntax import ExpressionError, parse
from tests.surveys.logic.forms import ask, calculate, check, form, repeat

QUICK = settings(derandomize=True, deadline=None, max_examples=200)


def combine(left, sign, right, space):
    """Text with only the brackets that precedence needs, its value by Python's arithmetic, and its precedence."""
    rank = 2 if sign == "*" else 1
    first = left[0] if left[2] >= rank else f"({left[0]})"
    second = right[0] if right[2] > rank else f"({right[0]})"
    value = {"+": left[1] + right[1], "-": left[1] - right[1], "*": left[1] * right[1]}[sign]
    return space.join([first, sign, second]), value, rank


SUMS = st.recursive(
    st.integers(-9, 9).map(lambda number: (str(number), number, 3)),
    lambda inner: st.builds(combine, inner, st.sampled_from("+-*"), inner, st.sampled_from(["", " ", "\n"])),
    max_leaves=10,
)
VALUES = ["${a}", "${b}", "${r}", "'x'", "''", "'2024-02-30'", "'%Y'", "0", "-1.5", "1 div 0", "0 div 0",
          "today()", "pow(10, 300)", "true()", "..",
          "/data/*", "${b}[. > 1]", "instance('towns')/root/item", "'1 inf'"]  # fmt: skip
CALLS = st.recursive(
    st.sampled_from(VALUES),
    lambda inner: (
        st.builds("{}({})".format, st.sampled_from(FUNCTION_NAMES), st.lists(inner, max_size=3).map(", ".join))
        | st.builds("({} {} {})".format, inner, st.sampled_from(["+", "div", "mod", "=", "<", "or"]), inner)
    ),
    max_leaves=4,
)


@QUICK
@given(SUMS)
def test_arithmetic_follows_the_usual_precedence(case):
    assert check(form(calculate("x", case[0])), {}).answers["x"] == str(case[1])


@QUICK
@given(st.text("ab1 .,'\"()[]${}/*+-=<>!|@:é", max_size=12))
def test_any_text_is_parsed_or_refused_with_a_reason(text):
    try:
        assert parse(text) == parse(f"({text})")
    except ExpressionError as error:
        assert "xpression" in str(error)  # noqa: PT017


@settings(QUICK, max_examples=400)
@given(CALLS)
def test_any_call_is_refused_at_import_or_gives_text(text):
    try:
        compiled = form(ask("text", "a"), repeat("r", ask("integer", "b")), calculate("x", text))
    except FormError:
        return
    assert isinstance(check(compiled, {"a": "😀 z", "r": [{"b": 1}, {"b": 2}]}).answers["x"], str | None)


@pytest.mark.parametrize(
    ("text", "advice"),
    [("${a} == 1", "single ="), ("${a} = 'x", "Close the quotation"), ("1 AND 2", "small letters"),
     ("(1 + 2", "ends too soon"), ("${a b}", "character 1"), ("__import__('os').system('x')", "cannot be read"),
     pytest.param("not(" * 2000 + "1" + ")" * 2000, "nested over", id="deep"),
     pytest.param("1+" * 10_000 + "1", "characters long", id="long")],
)  # fmt: skip
def test_a_malformed_expression_is_refused_with_advice(text, advice):
    with pytest.raises(ExpressionError, match=advice):
        parse(text)


def test_curly_quotes_are_quotes():
    assert parse("${a} = ‘x’ or ${a} = “y”") == parse("${a} = 'x' or ${a} = 'y'")
