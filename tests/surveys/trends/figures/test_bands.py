import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from surveys.trends.figures.bands import MOST_BANDS, in_bands


def test_ages_fall_into_decades_with_open_ends():
    bands = in_bands(np.arange(18.0, 90))

    assert list(bands.categories[[0, 1, -1]]) == ["Under 30", "30 to 39", "80 and over"]
    assert list(bands[[11, 12]]) == ["Under 30", "30 to 39"]


def test_a_decimal_on_a_limit_starts_its_band():
    assert in_bands(np.array([0.05, 0.15, 0.3, 0.45, 0.55]))[2] == "0.3 to under 0.4"


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.one_of(st.integers(-(10**15), 10**15), st.floats(-1e15, 1e15), st.just(np.nan)), max_size=30))
def test_every_number_gets_one_of_a_few_bands_in_order(numbers):
    values = np.sort(np.array(numbers, float))
    bands = in_bands(values)

    assert list(bands.isna()) == list(np.isnan(values))
    assert (np.diff(bands.dropna().codes) >= 0).all()
    assert len(bands.categories) <= MOST_BANDS
