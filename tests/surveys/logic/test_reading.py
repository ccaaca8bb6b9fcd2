from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from surveys.logic.engine.conversions import answer_text
from surveys.logic.reading import Unreadable, read_answer
from tests.surveys.logic.forms import ask, form

KINDS = ["integer", "decimal", "date", "time", "datetime", "geopoint", "geotrace", "text", "acknowledge"]
NODES = form(*(ask(kind, kind) for kind in KINDS), ask("date", "month", appearance="month-year")).by_key


@pytest.mark.parametrize(
    ("kind", "typed", "stored"),
    [
        ("decimal", "12,5", 12.5),
        ("decimal", "١٢٫٥", 12.5),
        ("decimal", "\u200f−۳", -3),
        ("decimal", "0,125", 0.125),
        ("decimal", "1.250", 1.25),
        ("decimal", "1.234,5", 1234.5),
        ("decimal", "1,234.5", 1234.5),
        ("decimal", "1\u202f234,5", 1234.5),
        ("decimal", "1.0E-4", 0.0001),
        ("integer", " ４２ ", 42),
        ("integer", "1,234,567", 1234567),
        ("integer", "١٬٢٣٤", 1234),
        ("integer", 7.0, 7),
        ("date", "٢٠٢٦/٣/٤", "2026-03-04"),
        ("date", "4.3.2026", "2026-03-04"),
        ("date", "31/03/2026", "2026-03-31"),
        ("date", "03/31/2026", "2026-03-31"),
        ("date", "2026-03-04T23:30:00-11:00", "2026-03-04"),
        ("date", date(2026, 3, 4), "2026-03-04"),
        ("month", "2026-03", "2026-03-01"),
        ("time", "9:05", "09:05:00.000"),
        ("time", "12:30 am", "00:30:00.000"),
        ("time", "14:30:00.000+03:00", "14:30:00.000+03:00"),
        ("datetime", "2026-03-04 23:30", "2026-03-04T23:30:00.000"),
        ("datetime", "2026-03-04T00:10:00.000+13:00", "2026-03-04T00:10:00.000+13:00"),
        ("geopoint", "59.9, 10.7", "59.9 10.7"),
        ("geopoint", "59,9 10,7", "59.9 10.7"),
        ("geotrace", "1 2 0 0; 3 4 0 0;", "1 2 0 0;3 4 0 0"),
        ("text", "007", "007"),
        ("text", "٧", "٧"),
        ("text", "  ", None),
        ("acknowledge", True, "OK"),
    ],
)
def test_an_answer_is_read_as_people_type_it(kind, typed, stored):
    assert read_answer(NODES[kind], typed) == stored


@pytest.mark.parametrize(
    ("kind", "typed", "advice"),
    [
        ("decimal", "1,250", "1250 or 1.250"),
        ("decimal", "12 kg", "Enter a number"),
        ("decimal", "1,2,3", "Enter a number"),
        ("decimal", "1e999", "Enter a number"),
        ("decimal", "1_0", "Enter a number"),
        ("integer", "12,5", "whole number"),
        ("integer", "1.000", "digits alone"),
        ("integer", "2²", "whole number"),
        ("integer", "9007199254740993", "15 digits"),
        ("integer", True, "text or a number"),
        ("date", "03/04/2026", "2026-04-03 or 2026-03-04"),
        ("date", "2026-02-29", "no such day"),
        ("date", "26-03-04", "year-month-day"),
        ("time", "25:00", "hours:minutes"),
        ("datetime", "2026-03-04", "date and a time"),
        ("geopoint", "91 0", "latitude"),
        ("text", "a\ud800", "cannot be stored"),
        pytest.param("text", "a" * 100_001, "Shorten", id="long"),
    ],
)
def test_an_unclear_answer_is_refused_with_advice(kind, typed, advice):
    with pytest.raises(Unreadable, match=advice):
        read_answer(NODES[kind], typed)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.sampled_from(KINDS), st.text("0123456789٣.,:;-+/ TZe", min_size=1, max_size=12).filter(str.strip))
def test_typed_text_is_read_or_refused_and_never_dropped(kind, typed):
    try:
        stored = read_answer(NODES[kind], typed)
    except Unreadable:
        return
    assert stored is not None
    assert read_answer(NODES[kind], stored) == stored


@settings(derandomize=True, deadline=None)
@given(st.floats(allow_nan=False, allow_infinity=False))
def test_a_number_survives_being_shown_and_submitted_again(number):
    assert read_answer(NODES["decimal"], answer_text(number)) == number
