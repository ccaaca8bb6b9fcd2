from datetime import date
from types import SimpleNamespace

import pytest

from surveys.waves.order import in_order, next_name


def ordered(names, days=None):
    waves = [SimpleNamespace(name=name, starts_on=(days or {}).get(name)) for name in names]
    return [wave.name for wave in in_order(waves)]


@pytest.mark.parametrize(
    "names",
    [
        ["1", "2", "10"],
        ["1.25", "1.5", "2"],
        ["Wave 2", "wave 9", "W10"],
        ["Q4 2023", "Q1 2024", "Q2 2024"],
        ["Dec 2023", "February 2024", "April 2024"],
        ["11/2023", "02/2024"],
        ["2023-12-01", "2024-02-15"],
        ["Autumn 2023", "Spring 2024", "Autumn 2024"],
        ["2022", "Spring 2024"],
    ],
)
def test_names_that_tell_the_time_set_the_order(names):
    assert ordered(names[::-1]) == names


@pytest.mark.parametrize(
    "names",
    [
        ["Baseline", "Midline", "Endline"],
        ["November", "December", "January"],
        ["Q4 23", "Q1 24"],
        ["15.03.2024", "02.04.2024"],
    ],
)
def test_other_names_stay_as_they_came(names):
    assert ordered(names) == names


def test_dates_order_the_waves_whose_names_do_not():
    assert ordered(["After", "Before"], {"After": date(2024, 5, 1), "Before": date(2024, 1, 1)}) == ["Before", "After"]


def test_only_a_numbered_wave_suggests_the_next_name():
    following = {"Wave 9": "Wave 10", "W08": "W09", "3": "4", "Q4": "", "March 26": "", "2024": "", "Spring": ""}

    assert {name: next_name([name]) for name in following} == following
