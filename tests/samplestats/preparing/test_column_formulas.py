import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from samplestats import InputError
from samplestats.core.arithmetic import Text, written
from samplestats.preparing.formulas import compute

DATA = pd.DataFrame(
    {
        "x": [0, 2.5, np.nan],
        "town": ["Ely", None, 'O"Hare'],
        "sent": pd.to_datetime(["2026-03-01 18:00", "2026-03-08 06:00", None]),
        "risk": pd.Categorical(["high", "low", None], ["low", "medium", "high"], ordered=True),
    }
)


def cells(formula, data=DATA):
    return [None if pd.isna(cell) else cell for cell in compute(formula, data).tolist()]


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("x > 1 or town != 'Ely'", [False, True, True]),
        ('not (x > 1 and town = "Ely")', [True, None, True]),
        ('if(x > 1, "far", town)', ["Ely", "far", None]),
        ("if(x != 0, round(x))", [None, 3, None]),
        ('if_blank(town, "none") < "F"', [True, False, False]),
        ("is_blank(1 / x) and is_blank(x^0)", [False, False, True]),
        ('contains(town, "HARE")', [False, None, True]),
        ('sent - "2026-03-01"', [0.75, 7.25, None]),
        ('sent + 1 >= "2026-03-02 18:00"', [True, True, None]),
        ("0.1 + 0.2 = 0.3 and 1.1 * 100 <= 110 and 1 - 2 / 3 = 1 / 3 and x != 2.50000000000001", [True, True, None]),
        ("x + 12.3 - 12", [0.3, 2.8, None]),
        ("9e15 + 1 > 9e15 and 1e-30 + 2e-30 > 0", [True, True, True]),
        ('if_blank(risk, "medium") >= "medium"', [True, False, True]),
        ('max(risk, "medium")', ["high", "medium", None]),
        ("weekday(sent) * 100 + hour(sent)", [718, 706, None]),
    ],
)
def test_text_dates_and_blanks_give_what_a_reader_expects(formula, expected):
    assert cells(formula) == expected


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("town + 1", "holds text"),
        ('x = "1"', "mixes"),
        ("town = Ely", "quotation"),
        ('sent > "3/4/26"', "for a date"),
        ('risk > "Low"', 'mean "low"'),
    ],
)
def test_a_formula_that_mixes_kinds_is_refused_without_any_rows(formula, cause):
    with pytest.raises(InputError, match=cause):
        compute(formula, DATA.head(0))


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.text("a `\"'not", min_size=1, max_size=4), st.text("a `\"'", min_size=1, max_size=4))
def test_any_name_and_text_can_be_written(name, text):
    assert cells(f"{written(name)} = {written(Text(text))}", pd.DataFrame({name: [text, "z"]})) == [True, False]


_VALUES = st.sampled_from(["x", "town", "sent", "1", '""', '"2026-03-01"', "(x > 1)"])
_SHAPES = ["{} + {}", "{} - {}", "{} < {}", "{} and {}", "if(x, {}, {})", "min({}, {})", "contains({}, {})"]


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.sampled_from([*_SHAPES, "if_blank({}, {})", "year({}) * {}"]), _VALUES, _VALUES)
def test_any_mix_gives_a_column_or_a_refusal(shape, left, right):
    try:
        assert len(compute(shape.format(left, right), DATA)) == 3
    except InputError as error:
        assert error.parameter == "formula"  # noqa: PT017
